/* SPDX-License-Identifier: GPL-3.0-or-later */

/* One run of a program. It and all that it started end with this object.
 *
 * Signals:
 *   exited (int)  With its status as a shell gives it: 128 + N for signal N. */

#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

#define AGS_TYPE_PROCESS (ags_process_get_type ())
G_DECLARE_DERIVABLE_TYPE (AgsProcess, ags_process, AGS, PROCESS, GObject)

struct _AgsProcessClass
{
  GObjectClass parent_class;

  void (*end) (AgsProcess *self);
  GOutputStream *(*get_stdin) (AgsProcess *self);
  GInputStream *(*get_stdout) (AgsProcess *self);
  char *(*dup_last_words) (AgsProcess *self);
};

/* For subclasses, once. */
void ags_process_set_exited (AgsProcess *self, int status);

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
