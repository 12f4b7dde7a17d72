/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <glib.h>

G_BEGIN_DECLS

#define AGS_CONNECT_MAX_MESSAGE_MIB 32

/* Reads the frames of one Connect stream, cut into pieces anywhere. Starts zeroed. */
typedef struct
{
  guint8 header[5];
  gsize header_length;
  GByteArray *payload;
} AgsConnectFrames;

void ags_connect_frames_clear (AgsConnectFrames *self);

/* Moves *@bytes towards @end, and returns the payload of a frame once that is whole. After an
 * error, @self is of no further use. */
GBytes *ags_connect_frames_read (AgsConnectFrames *self, const char **bytes, const char *end,
                                 gboolean *is_last, GError **error);

G_END_DECLS
