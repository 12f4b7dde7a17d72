/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "backends/qwen/ags-qwen-history.h"

G_BEGIN_DECLS

/* As AgsBackendClass's fetch, of one session. */
void ags_qwen_fetch_session (AgsBackend *backend, const AgsTopic *topic, const char *older,
                             GTask *task);
/* Returns an AgsArrival on @task, going by the turns that have started. @prompt must last as
 * long as the task. */
void ags_qwen_search_session (AgsBackend *backend, const AgsTopic *topic,
                              const AgsPromptRecord *prompt, GTask *task);

typedef enum
{
  AGS_QWEN_READ_ANY,    /* as a snapshot does; an archived session too */
  AGS_QWEN_READ_MEMORY, /* where it can: there the daemon has cut nothing short */
  AGS_QWEN_READ_DISK,
} AgsQwenRead;

/* Gathers that turn, the later ones and at least @n_before earlier ones; or all, for NULL. */
void ags_qwen_read_turns_async (AgsBackend *backend, const AgsTopic *topic, AgsQwenRead how,
                                const char *turn, guint n_before, GCancellable *cancellable,
                                GAsyncReadyCallback callback, gpointer user_data);
AgsQwenHistory *ags_qwen_read_turns_finish (GAsyncResult *result, GError **error);

G_END_DECLS
