/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A session answers only while it is loaded, each load attaches a client to it, and the daemon
 * keeps few sessions loaded. We stay attached to the last few that were used, so that a dropped
 * stream finds its session as it left it, and let go of the rest. */

#pragma once

#include "backends/qwen/ags-qwen-request.h"

G_BEGIN_DECLS

#define AGS_QWEN_CLIENT_HEADER "X-Qwen-Client-Id"
/* The approval mode in which the agent asks before commands and edits. */
#define AGS_QWEN_ASKING_MODE "default"

typedef struct _AgsQwenAttachments AgsQwenAttachments;

typedef enum
{
  AGS_QWEN_LOAD_TAIL,
  /* All that the daemon has in memory, where a prompt with no stored id still has its tag. */
  AGS_QWEN_LOAD_MEMORY,
  /* The tail, and the session is ready for a prompt. */
  AGS_QWEN_LOAD_TO_SEND,
} AgsQwenLoad;

/* @backend owns the result. */
AgsQwenAttachments *ags_qwen_attachments_new (AgsBackend *backend);
void ags_qwen_attachments_free (AgsQwenAttachments *self);

/* The daemon's answer. AGS_ERROR_GONE means that no workspace has the session. */
JsonObject *ags_qwen_attachments_load (AgsQwenAttachments *self, const AgsTopic *topic,
                                       AgsQwenLoad how, GError **error);

/* Marks the session as just used. A @client_id replaces the one held for it. */
void ags_qwen_attachments_hold (AgsQwenAttachments *self, const char *session_id,
                                const char *client_id);
/* The client id held for the session, if any, which the caller must then hold again or detach. */
char *ags_qwen_attachments_take (AgsQwenAttachments *self, const char *session_id);
/* Once @client_id is void, on a session that has just been loaded. */
gboolean ags_qwen_attachments_detach (AgsQwenAttachments *self, const char *session_id,
                                      const char *client_id, GError **error);

/* The daemon forgets a session's approval mode when it unloads it. So we keep the mode, each prompt
 * of ours notes it, and the ids of the sessions that we create bear a mark. By the last two, any
 * later run knows what to restore. */
void ags_qwen_attachments_keep_mode (AgsQwenAttachments *self, const char *session_id,
                                     const char *mode);
/* Tells the daemon, and then keeps it. */
gboolean ags_qwen_attachments_set_mode (AgsQwenAttachments *self, const char *session_id,
                                        const char *mode, GError **error);
/* The mode to restore, given the answer to a load; NULL for a session that is not ours. */
const char *ags_qwen_attachments_get_mode (AgsQwenAttachments *self, const char *session_id,
                                           JsonObject *loaded);
/* Likewise, but NULL unless that is still to be done before the next prompt. */
const char *ags_qwen_attachments_get_due_mode (AgsQwenAttachments *self, const char *session_id,
                                               JsonObject *loaded);
char *ags_qwen_new_session_id (void);

G_END_DECLS
