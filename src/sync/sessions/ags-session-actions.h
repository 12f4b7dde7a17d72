/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What the user can do to a whole session, open or not. */

#pragma once

#include "sync/ags-engine.h"
#include "sync/sessions/ags-attention.h"

G_BEGIN_DECLS

/* One that watches the engine’s servers, and has their marks saved. */
AgsAttention *ags_engine_new_attention (AgsEngine *engine);

/* @ids are those of a server and a session, as actions carry them. No reference; NULL if it is
 * gone. */
AgsSession *ags_engine_look_up_session (AgsEngine *engine, GVariant *ids);

/* Whether the session is on a server that can do this. */
gboolean ags_engine_offers (AgsEngine *engine, AgsSession *session, AgsCapabilities capability);
gboolean ags_engine_can_rename (AgsEngine *engine, AgsSession *session);

void ags_engine_pin (AgsEngine *engine, AgsSession *session, gboolean pinned);

/* Finish each of these with ags_engine_act_finish (). */
void ags_engine_archive_async (AgsEngine *engine, AgsSession *session, gboolean archived,
                               GAsyncReadyCallback callback, gpointer user_data);
void ags_engine_settle_async (AgsEngine *engine, AgsSession *session, gboolean settled,
                              GAsyncReadyCallback callback, gpointer user_data);
/* From its server, if it is there, and from this computer with its draft and unsent prompts. */
void ags_engine_delete_async (AgsEngine *engine, AgsSession *session, GAsyncReadyCallback callback,
                              gpointer user_data);
void ags_engine_plan_revert_async (AgsEngine *engine, AgsSession *session, const char *execution_id,
                                   GAsyncReadyCallback callback, gpointer user_data);
AgsRevertPlan *ags_engine_plan_revert_finish (AgsEngine *engine, GAsyncResult *result,
                                              GError **error);
/* Takes back that execution and the later ones, and restores files. */
void ags_engine_revert_async (AgsEngine *engine, AgsSession *session, const char *execution_id,
                              const AgsRevertChoice *choice, GAsyncReadyCallback callback,
                              gpointer user_data);
void ags_engine_undo_revert_async (AgsEngine *engine, AgsSession *session, const char *execution_id,
                                   GAsyncReadyCallback callback, gpointer user_data);
/* Gives a new session, with all that came before that execution. */
void ags_engine_fork_async (AgsEngine *engine, AgsSession *session, const char *execution_id,
                            GAsyncReadyCallback callback, gpointer user_data);
/* The session that was acted on, or the fork; NULL after an error. */
AgsSession *ags_engine_act_finish (AgsEngine *engine, GAsyncResult *result, GError **error);

G_END_DECLS
