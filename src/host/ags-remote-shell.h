/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <glib-object.h>

G_BEGIN_DECLS

/* A shell that runs elsewhere for the user, in a terminal of its own. It ends with this object.
 *
 * Signals:
 *   output (GBytes *)
 *   ended ()             It has exited, or the connection to it is lost. */

typedef enum
{
  AGS_SHELL_FAILED, /* or nobody knows */
  AGS_SHELL_SUCCEEDED,
  AGS_SHELL_LOST, /* the link to it is */
} AgsShellEnding;

#define AGS_TYPE_REMOTE_SHELL (ags_remote_shell_get_type ())
G_DECLARE_DERIVABLE_TYPE (AgsRemoteShell, ags_remote_shell, AGS, REMOTE_SHELL, GObject)

struct _AgsRemoteShellClass
{
  GObjectClass parent_class;

  void (*write) (AgsRemoteShell *self, const char *text);
  void (*resize) (AgsRemoteShell *self, guint n_columns, guint n_rows);
};

void ags_remote_shell_write (AgsRemoteShell *self, const char *text);
void ags_remote_shell_resize (AgsRemoteShell *self, guint n_columns, guint n_rows);

/* Once it has ended. */
AgsShellEnding ags_remote_shell_get_ending (AgsRemoteShell *self);
/* For subclasses. */
void ags_remote_shell_end (AgsRemoteShell *self, AgsShellEnding ending);

G_END_DECLS
