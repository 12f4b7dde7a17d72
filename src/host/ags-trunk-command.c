/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "host/ags-trunk-command.h"

#include <glib/gi18n.h>

#include "base/ags-fiber.h"
#include "host/ags-trunk-channel.h"

#define CHUNK_SIZE 65536
#define MAX_OUTPUT_MIB 128

static gboolean
read_all (GInputStream *in, GString *text, GError **error)
{
  while (text->len <= (gsize) MAX_OUTPUT_MIB << 20)
    {
      g_autoptr (GBytes) chunk = g_input_stream_read_bytes_finish (
          in, AGS_AWAIT (g_input_stream_read_bytes_async, in, CHUNK_SIZE, G_PRIORITY_DEFAULT),
          error);

      if (chunk == NULL || g_bytes_get_size (chunk) == 0)
        return chunk != NULL;
      g_string_append_len (text, g_bytes_get_data (chunk, NULL), (gssize) g_bytes_get_size (chunk));
    }

  g_set_error (error, G_IO_ERROR, G_IO_ERROR_MESSAGE_TOO_LARGE,
               _ ("There is more to read than the limit of %d MiB."), MAX_OUTPUT_MIB);
  return FALSE;
}

gboolean
ags_trunk_run (AgsTrunk *trunk, const char *const *argv, const GString *input, AgsOutcome *outcome,
               GError **error)
{
  g_autoptr (AgsTrunkChannel) channel = NULL;
  GOutputStream *out;
  gboolean has_ended;

  if (g_cancellable_set_error_if_cancelled (ags_fiber_get_cancellable (), error))
    return FALSE;

  if (input != NULL && input->len > (gsize) AGS_TRUNK_MAX_INPUT_MIB << 20)
    {
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_MESSAGE_TOO_LARGE,
                   _ ("There is more to send than the limit of %d MiB."), AGS_TRUNK_MAX_INPUT_MIB);
      return FALSE;
    }

  channel = ags_trunk_channel_new (trunk, AGS_LANE_COMMAND, 0, argv, error);
  if (channel == NULL)
    return FALSE;

  *outcome = (AgsOutcome){ .output = g_string_new (NULL), .errors = g_string_new (NULL) };
  ags_trunk_channel_gather_errors (channel, outcome->errors);
  out = g_io_stream_get_output_stream (G_IO_STREAM (channel));

  /* Only whole input may be ended. If that cannot be sent, reading says why. */
  if (input == NULL || input->len == 0
      || g_output_stream_write_all_finish (out,
                                           AGS_AWAIT (g_output_stream_write_all_async, out,
                                                      input->str, input->len, G_PRIORITY_DEFAULT),
                                           NULL, NULL))
    g_output_stream_close (out, NULL, NULL);

  has_ended =
      read_all (g_io_stream_get_input_stream (G_IO_STREAM (channel)), outcome->output, error);
  outcome->status = ags_trunk_channel_get_status (channel);
  return has_ended;
}
