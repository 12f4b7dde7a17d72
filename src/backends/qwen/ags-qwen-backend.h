/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Qwen Code's daemon, `qwen serve`. */

#pragma once

#include "backends/ags-http-backend.h"
#include "backends/qwen/ags-qwen-attachments.h"

G_BEGIN_DECLS

/* Signals:
 *   changed-on-disk (const char *session_id)  Something other than the daemon, such as the terminal
 *                                             program, wrote to a session. No event tells of it.
 *   reverted (const char *session_id, GStrv turns)  We have taken those turns back. */
#define AGS_TYPE_QWEN_BACKEND (ags_qwen_backend_get_type ())
G_DECLARE_FINAL_TYPE (AgsQwenBackend, ags_qwen_backend, AGS, QWEN_BACKEND, AgsHttpBackend)

extern const AgsProtocol ags_qwen_protocol;

AgsQwenAttachments *ags_qwen_backend_get_attachments (AgsQwenBackend *self);
/* Prompt id → the client id of its last try, for the prompts whose outcome this run does not know.
 */
GHashTable *ags_qwen_backend_get_senders (AgsQwenBackend *self);
/* The ids of steering prompts of which a try that we cannot void may still be on its way. */
GHashTable *ags_qwen_backend_get_strays (AgsQwenBackend *self);
/* Folder → the slash commands that a session there last had. */
GHashTable *ags_qwen_backend_get_commands (AgsQwenBackend *self);
/* The bytes of recently fetched images, in base64. */
GHashTable *ags_qwen_backend_get_images (AgsQwenBackend *self);
/* Whether the session has changed on disk since this was last asked. */
gboolean ags_qwen_backend_take_change (AgsQwenBackend *self, const char *session_id);

G_END_DECLS
