/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The machines that the user has added. To have added one is to have agreed to its relay. */

#pragma once

#include "sync/ags-engine.h"
#include "sync/ags-machine.h"

G_BEGIN_DECLS

/* Of AgsMachine, by destination, oldest first. */
AgsKeyedList *ags_engine_get_machines (AgsEngine *engine);
/* NULL if @destination is NULL, or has not been added. No reference. */
AgsMachine *ags_engine_find_machine (AgsEngine *engine, const char *destination);

/* For fibers. Signs in to the machine that @typed names, and adds it if that works and it is new.
 * Gives a reference. */
AgsMachine *ags_engine_add_machine (AgsEngine *engine, const char *typed, AgsSshAskFunc ask,
                                    gpointer user_data, GError **error);

/* For fibers, once it has been reached. Removes its servers, and ends and deletes all that the app
 * put there, but for what @left then has a sentence about. The machine itself stays. */
gboolean ags_engine_clear_machine (AgsEngine *engine, AgsMachine *machine, GStrv *left,
                                   GError **error);
/* Forgets it and its servers, whose history comes back if they are started again. */
void ags_engine_remove_machine (AgsEngine *engine, AgsMachine *machine);

/* The session that was opened last if it is there, else the latest there, or NULL. No reference. */
AgsSession *ags_engine_find_last_session_on (AgsEngine *engine, AgsMachine *machine);

G_END_DECLS
