/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "sync/ags-engine.h"

G_BEGIN_DECLS

/* The agents that the app can start: those that it knows, and those that the user has added. Each
 * machine has its own; @machine is its destination, or NULL for this computer. */

/* AgsLocalAgent, in the order in which they are offered. */
GPtrArray *ags_engine_list_agents (AgsEngine *engine, const char *machine);
/* By its kind or its name, in any case; and the one that runs @server. No reference, or NULL. */
AgsLocalAgent *ags_engine_find_agent (AgsEngine *engine, const char *machine, const char *name);
AgsLocalAgent *ags_engine_get_agent_of (AgsEngine *engine, AgsServer *server);

/* After signing in: what waits for it goes on, even if it is wrong about being signed out. */
void ags_engine_retry_agent (AgsEngine *engine, AgsLocalAgent *agent);

/* The folders that they have worked in, those of @first, which may be NULL, before the rest. */
GStrv ags_engine_list_local_folders (AgsEngine *engine, const char *machine, AgsServer *first);

/* The server of the latest session in @folder’s project on @machine, or NULL. With no @folder,
 * that of the latest session anywhere. No reference. */
AgsServer *ags_engine_find_last_server (AgsEngine *engine, const char *machine, const char *folder);

/* For fibers. Adds an agent by its command once that has answered, or changes the one that runs
 * @edited. Gives a reference to its server. */
AgsServer *ags_engine_save_agent (AgsEngine *engine, const char *machine, AgsServer *edited,
                                  const char *name, const char *command, GError **error);

G_END_DECLS
