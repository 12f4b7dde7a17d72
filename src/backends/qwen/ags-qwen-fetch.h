/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Reading a session's history from the daemon. */

#pragma once

#include "backends/qwen/ags-qwen-history.h"

G_BEGIN_DECLS

/* As AgsBackendClass's fetch, of one session. */
AgsBatch *ags_qwen_fetch_session (AgsBackend *backend, const AgsTopic *topic, const char *older,
                                  GError **error);
/* Whether @prompt arrived, going by the turns that have started. */
gboolean ags_qwen_search_session (AgsBackend *backend, const AgsTopic *topic,
                                  const AgsPromptRecord *prompt, AgsArrival *arrival,
                                  GError **error);

typedef enum
{
  AGS_QWEN_READ_ANY,    /* as a snapshot does; an archived session too */
  AGS_QWEN_READ_MEMORY, /* where it can: there the daemon has cut nothing short */
  AGS_QWEN_READ_DISK,
} AgsQwenRead;

/* Gathers that turn, the later ones and at least @n_before earlier ones; or all, for NULL. */
AgsQwenHistory *ags_qwen_read_turns (AgsBackend *backend, const AgsTopic *topic, AgsQwenRead how,
                                     const char *turn, guint n_before, GError **error);

G_END_DECLS
