/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Which files can be attached to a prompt. */

#pragma once

#include <json-glib/json-glib.h>

G_BEGIN_DECLS

/* @medium is "image" or "pdf". */
typedef gboolean (*AgsOpencodeCanReadFunc) (JsonObject *model, const char *medium);

gboolean ags_opencode_accepts_media_type (const char *media_type);

/* Refuses what @model cannot read. @attachments may be NULL. */
gboolean ags_opencode_check_attachments (GVariant *attachments, JsonObject *model,
                                         AgsOpencodeCanReadFunc can_read, GError **error);

G_END_DECLS
