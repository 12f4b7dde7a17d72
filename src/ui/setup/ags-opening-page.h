/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Finds the way to a session, and meanwhile stands in for it: with progress, or with what went
 * wrong and what can be done.
 *
 * Each request replaces the one before, and emits "started". It ends in "opened" (AgsSession), or
 * in "abandoned" if the user gives up. */

#pragma once

#include <adwaita.h>

#include "sync/ags-engine.h"

G_BEGIN_DECLS

#define AGS_TYPE_OPENING_PAGE (ags_opening_page_get_type ())
G_DECLARE_FINAL_TYPE (AgsOpeningPage, ags_opening_page, AGS, OPENING_PAGE, AdwBin)

void ags_opening_page_set_engine (AgsOpeningPage *self, AgsEngine *engine);

/* With no @session_id: the session that @address links to, else the last one if it is of that
 * server, else a new one. @secret is for this run only, and may be NULL. */
void ags_opening_page_open_address (AgsOpeningPage *self, const char *address, const char *secret,
                                    const char *session_id);
/* With no @session_id, a new session. With no @server, whichever is likeliest to have that one. */
void ags_opening_page_open_session (AgsOpeningPage *self, AgsServer *server,
                                    const char *session_id);
/* A new session. */
void ags_opening_page_open_folder (AgsOpeningPage *self, AgsServer *server, const char *folder);
/* On @machine, which is signed in to first, and added if it is new; or here, for NULL. */
void ags_opening_page_open_agent (AgsOpeningPage *self, const char *machine, const char *name,
                                  const char *folder, gboolean in_worktree);
/* Its last session or, with none, the choice of an agent there. */
void ags_opening_page_open_machine (AgsOpeningPage *self, const char *machine);
void ags_opening_page_open_demo (AgsOpeningPage *self);

gboolean ags_opening_page_is_active (AgsOpeningPage *self);
/* Emits nothing. */
void ags_opening_page_cancel (AgsOpeningPage *self);

G_END_DECLS
