/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A prompt’s files. The daemon stores only those that were uploaded first. */

#pragma once

#include "backends/qwen/ags-qwen-request.h"

G_BEGIN_DECLS

#define AGS_QWEN_MAX_UPLOAD_SIZE ((gsize) 8 * 1024 * 1024)

gboolean ags_qwen_accepts_media_type (const char *media_type);

/* The block that stands for @attachment, a child of AGS_ATTACHMENTS_TYPE, in a session that has
 * just been loaded. A file that no prompt names reaches no model, so this is safe to repeat. */
JsonObject *ags_qwen_upload (AgsBackend *backend, const char *session_id, GVariant *attachment,
                             GError **error);

G_END_DECLS
