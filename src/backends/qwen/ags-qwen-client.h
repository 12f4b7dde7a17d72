/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What the backend's operations share: all that this run remembers of the daemon. The backend
 * derives from it, and each @backend here is one. */

#pragma once

#include "backends/qwen/ags-qwen-attachments.h"

G_BEGIN_DECLS

/* Signals:
 *   changed-on-disk (const char *session_id)  Something other than the daemon, such as the terminal
 *                                             program, wrote to a session. No event tells of it.
 *   reverted (const char *session_id, GStrv turns)  We have taken those turns back. */
#define AGS_TYPE_QWEN_CLIENT (ags_qwen_client_get_type ())
G_DECLARE_DERIVABLE_TYPE (AgsQwenClient, ags_qwen_client, AGS, QWEN_CLIENT, AgsHttpBackend)

struct _AgsQwenClientClass
{
  AgsHttpBackendClass parent_class;
};

AgsQwenAttachments *ags_qwen_get_attachments (AgsBackend *backend);
/* Prompt id → the client id of its last try, for the prompts whose outcome this run does not know.
 */
GHashTable *ags_qwen_get_senders (AgsBackend *backend);
/* The ids of steering prompts of which a try that we cannot void may still be on its way. */
GHashTable *ags_qwen_get_strays (AgsBackend *backend);
/* Folder → the slash commands that a session there last had. */
GHashTable *ags_qwen_get_commands (AgsBackend *backend);
/* The bytes of recently fetched images, in base64. */
GHashTable *ags_qwen_get_images (AgsBackend *backend);

/* The session has changed on disk, although the daemon did nothing with it. */
void ags_qwen_note_change (AgsBackend *backend, const char *session_id);
/* Whether it has since this was last asked. */
gboolean ags_qwen_take_change (AgsBackend *backend, const char *session_id);

G_END_DECLS
