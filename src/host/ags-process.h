/* SPDX-License-Identifier: GPL-3.0-or-later */

/* One run of a program, under the guard. It and all that it started end with this object, and with
 * the app, however that ends.
 *
 * Signals:
 *   exited (int)  With its status as a shell gives it: 128 + N for signal N. */

#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

#define AGS_TYPE_PROCESS (ags_process_get_type ())
G_DECLARE_FINAL_TYPE (AgsProcess, ags_process, AGS, PROCESS, GObject)

/* For hosts. @argv[0] is an absolute path. */
AgsProcess *ags_process_new (const char *const *argv, const char *folder, GStrv environment,
                             gboolean takes_input, GError **error);

/* Ends it now, rather than with the object, for whoever has to know when it has exited. */
void ags_process_end (AgsProcess *self);
/* For fibers. @status is as for "exited". */
gboolean ags_process_await_exit (AgsProcess *self, int *status, GError **error);

/* NULL unless it takes input. */
GOutputStream *ags_process_get_stdin (AgsProcess *self);
/* It blocks unless somebody reads this. */
GInputStream *ags_process_get_stdout (AgsProcess *self);
/* The last lines of its standard error, as plain valid text. */
char *ags_process_dup_last_words (AgsProcess *self);

/* Of one that has ended, as for "exited". */
int ags_subprocess_get_status (GSubprocess *process);

G_END_DECLS
