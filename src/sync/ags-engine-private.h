/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "sync/ags-engine.h"

G_BEGIN_DECLS

const char *ags_engine_get_data_directory (AgsEngine *self);
AgsStore *ags_engine_get_store (AgsEngine *self);

/* NULL if its server has been removed. */
AgsConnection *ags_engine_get_session_connection (AgsEngine *self, AgsSession *session);
/* That of the server at the same address or in the same folder, or NULL. */
AgsConnection *ags_engine_find_connection (AgsEngine *self, const AgsServerRecord *record);
/* A connection that the engine knows nothing of until it is adopted. @record needs no id. If such a
 * server was removed and its history kept, it is that one. */
AgsConnection *ags_engine_new_connection (AgsEngine *self, const AgsServerRecord *record);
void ags_engine_adopt (AgsEngine *self, AgsConnection *connection);

/* As ags_engine_new_session_async(), in a folder that has been looked at already. */
void ags_engine_new_inspected_session_async (AgsEngine *self, AgsServer *server, const char *folder,
                                             gboolean is_trusted, GCancellable *cancellable,
                                             GAsyncReadyCallback callback, gpointer user_data);
/* Those of sessions that have been deleted, in the background. */
void ags_engine_prune_checkpoints (AgsEngine *self);

/* AgsLocalAgent: those that have been asked for so far. */
GPtrArray *ags_engine_get_known_agents (AgsEngine *self);
/* Drops those of @machine from them. */
void ags_engine_forget_agents (AgsEngine *self, const char *machine);

/* Both succeed for NULL, which is this computer. The first fails if @machine has been removed. The
 * second is for fibers, and asks the user nothing. */
gboolean ags_engine_require_machine (AgsEngine *self, const char *machine, GError **error);
gboolean ags_engine_reach (AgsEngine *self, const char *machine, GError **error);
/* Lists one that the store names, unless it is listed. @home may be NULL. */
void ags_engine_restore_machine (AgsEngine *self, const char *destination, const char *home);

G_END_DECLS
