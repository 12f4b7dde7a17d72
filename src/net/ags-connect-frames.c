/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "net/ags-connect-frames.h"

#include <glib/gi18n.h>

#include "net/ags-error.h"

/* A frame is a byte of flags, a big-endian length of four bytes, and that much JSON. */
#define FLAG_END 2
#define MAX_MESSAGE_SIZE ((gsize) AGS_CONNECT_MAX_MESSAGE_MIB * 1024 * 1024)

static guint32
get_payload_size (AgsConnectFrames *self)
{
  guint32 size;

  memcpy (&size, self->header + 1, sizeof size);
  return GUINT32_FROM_BE (size);
}

static gboolean
check_header (AgsConnectFrames *self, GError **error)
{
  if ((self->header[0] & ~FLAG_END) != 0)
    g_propagate_error (error, ags_error_new_unreadable ());
  else if (get_payload_size (self) > MAX_MESSAGE_SIZE)
    g_set_error (error, AGS_ERROR, AGS_ERROR_LIMIT,
                 _ ("The agent’s answer is larger than the limit of %d MiB."),
                 AGS_CONNECT_MAX_MESSAGE_MIB);
  else
    return TRUE;

  return FALSE;
}

void
ags_connect_frames_clear (AgsConnectFrames *self)
{
  g_clear_pointer (&self->payload, g_byte_array_unref);
}

GBytes *
ags_connect_frames_read (AgsConnectFrames *self, const char **bytes, const char *end,
                         gboolean *is_last, GError **error)
{
  gsize length = MIN ((gsize) (end - *bytes), sizeof self->header - self->header_length);

  memcpy (self->header + self->header_length, *bytes, length);
  self->header_length += length;
  *bytes += length;
  if (self->header_length < sizeof self->header || !check_header (self, error))
    return NULL;

  if (self->payload == NULL)
    self->payload = g_byte_array_new ();

  length = MIN ((gsize) (end - *bytes), get_payload_size (self) - self->payload->len);
  g_byte_array_append (self->payload, (const guint8 *) *bytes, length);
  *bytes += length;
  if (self->payload->len < get_payload_size (self))
    return NULL;

  *is_last = self->header[0] == FLAG_END;
  self->header_length = 0;
  return g_byte_array_free_to_bytes (g_steal_pointer (&self->payload));
}
