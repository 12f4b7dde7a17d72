/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "host/ags-trunk-shell.h"

#include "base/ags-fiber.h"

#define CHUNK_SIZE 16384

struct _AgsTrunkShell
{
  AgsRemoteShell parent_instance;

  AgsTrunkChannel *channel;
  GCancellable *cancellable;
  GString *typed; /* and not yet being sent */
  gboolean is_sending;
};

G_DEFINE_FINAL_TYPE (AgsTrunkShell, ags_trunk_shell, AGS_TYPE_REMOTE_SHELL)

static void
listen_to (gpointer data)
{
  AgsTrunkShell *self = data;
  GInputStream *in = g_io_stream_get_input_stream (G_IO_STREAM (self->channel));

  while (!ags_fiber_is_cancelled ())
    {
      /* After drawing, so that a flood of output is held back where it is made. */
      g_autoptr (GBytes) chunk = g_input_stream_read_bytes_finish (
          in, AGS_AWAIT (g_input_stream_read_bytes_async, in, CHUNK_SIZE, G_PRIORITY_DEFAULT_IDLE),
          NULL);

      if (ags_fiber_is_cancelled ())
        return;

      if (chunk == NULL || g_bytes_get_size (chunk) == 0)
        {
          gboolean has_failed = ags_trunk_channel_get_status (self->channel) != 0;

          ags_remote_shell_end (AGS_REMOTE_SHELL (self), chunk == NULL ? AGS_SHELL_LOST
                                                         : has_failed  ? AGS_SHELL_FAILED
                                                                       : AGS_SHELL_SUCCEEDED);
          return;
        }

      g_signal_emit_by_name (self, "output", chunk);
    }
}

static void
send_typed (gpointer data)
{
  AgsTrunkShell *self = data;
  GOutputStream *out = g_io_stream_get_output_stream (G_IO_STREAM (self->channel));

  self->is_sending = TRUE;
  while (self->typed->len > 0)
    {
      g_autoptr (GString) text = self->typed;

      self->typed = g_string_new (NULL);
      AGS_AWAIT (g_output_stream_write_all_async, out, text->str, text->len, G_PRIORITY_DEFAULT);
      if (ags_fiber_is_cancelled ())
        return;
    }

  self->is_sending = FALSE;
}

static void
write_text (AgsRemoteShell *shell, const char *text)
{
  AgsTrunkShell *self = AGS_TRUNK_SHELL (shell);

  g_string_append (self->typed, text);
  if (!self->is_sending)
    ags_fiber_start (self->cancellable, send_typed, self);
}

static void
resize (AgsRemoteShell *shell, guint n_columns, guint n_rows)
{
  ags_trunk_channel_resize (AGS_TRUNK_SHELL (shell)->channel, n_columns, n_rows);
}

static void
ags_trunk_shell_finalize (GObject *object)
{
  AgsTrunkShell *self = AGS_TRUNK_SHELL (object);

  g_cancellable_cancel (self->cancellable);
  g_object_unref (self->cancellable);
  g_object_unref (self->channel);
  g_string_free (self->typed, TRUE);

  G_OBJECT_CLASS (ags_trunk_shell_parent_class)->finalize (object);
}

static void
ags_trunk_shell_class_init (AgsTrunkShellClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_trunk_shell_finalize;
  AGS_REMOTE_SHELL_CLASS (klass)->write = write_text;
  AGS_REMOTE_SHELL_CLASS (klass)->resize = resize;
}

static void
ags_trunk_shell_init (AgsTrunkShell *self)
{
  self->cancellable = g_cancellable_new ();
  self->typed = g_string_new (NULL);
}

AgsRemoteShell *
ags_trunk_shell_new (AgsTrunk *trunk, const char *const *argv, GError **error)
{
  AgsTrunkChannel *channel = ags_trunk_channel_new (trunk, AGS_LANE_TERMINAL, 0, argv, error);
  AgsTrunkShell *self;

  if (channel == NULL)
    return NULL;

  self = g_object_new (AGS_TYPE_TRUNK_SHELL, NULL);
  self->channel = channel;
  ags_fiber_start (self->cancellable, listen_to, self);
  return AGS_REMOTE_SHELL (self);
}
