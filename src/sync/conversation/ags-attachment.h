/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Turns a file or some bytes into an attachment: an item of AGS_ATTACHMENTS_TYPE, not floating.
 * These block, and may run on any thread. An error names the file and why it is refused.
 * @remarks gets a line for text that did not say what its encoding is. */

#pragma once

#include "backends/ags-backend.h"

G_BEGIN_DECLS

#define AGS_MAX_ATTACHMENT_SIZE ((gsize) 20 << 20)

/* The agent that it is for, with its limits as in AgsTraits. */
typedef struct
{
  const char *name;
  gsize max_attachment_size;
  gboolean (*accepts_media_type) (const char *media_type);
} AgsRecipient;

GVariant *ags_attachment_read (const AgsRecipient *server, GFile *file, GString *remarks,
                               GCancellable *cancellable, GError **error);
GVariant *ags_attachment_new (const AgsRecipient *server, const char *name, GBytes *bytes,
                              GString *remarks, GError **error);

/* All of @stream, but at most one byte more than @limit. */
GBytes *ags_attachment_read_bytes (GInputStream *stream, gsize limit, GCancellable *cancellable,
                                   GError **error);

G_END_DECLS
