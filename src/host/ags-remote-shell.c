/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "host/ags-remote-shell.h"

#include "base/ags-property.h"

typedef struct
{
  AgsShellEnding ending;
} AgsRemoteShellPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (AgsRemoteShell, ags_remote_shell, G_TYPE_OBJECT)

static void
ags_remote_shell_class_init (AgsRemoteShellClass *klass)
{
  AGS_SIGNAL (klass, "output", 1, G_TYPE_BYTES);
  AGS_SIGNAL (klass, "ended", 0);
}

static void
ags_remote_shell_init (AgsRemoteShell *self)
{
}

void
ags_remote_shell_write (AgsRemoteShell *self, const char *text)
{
  AGS_REMOTE_SHELL_GET_CLASS (self)->write (self, text);
}

void
ags_remote_shell_resize (AgsRemoteShell *self, guint n_columns, guint n_rows)
{
  AGS_REMOTE_SHELL_GET_CLASS (self)->resize (self, n_columns, n_rows);
}

AgsShellEnding
ags_remote_shell_get_ending (AgsRemoteShell *self)
{
  return ((AgsRemoteShellPrivate *) ags_remote_shell_get_instance_private (self))->ending;
}

void
ags_remote_shell_end (AgsRemoteShell *self, AgsShellEnding ending)
{
  ((AgsRemoteShellPrivate *) ags_remote_shell_get_instance_private (self))->ending = ending;
  g_signal_emit_by_name (self, "ended");
}
