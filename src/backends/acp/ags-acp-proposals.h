/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The call with which an agent that has been planning puts its plan to the user. */

#pragma once

#include <json-glib/json-glib.h>

G_BEGIN_DECLS

gboolean ags_acp_is_proposal (JsonObject *call);
/* Where Gemini CLI has written the plan, which it does not repeat; or NULL. */
const char *ags_acp_proposal_get_path (JsonObject *call);
/* The first line of @plan, without its markup. */
char *ags_acp_proposal_dup_title (const char *plan);
/* Floating AGS_CHOICES_TYPE, each named for what it leads to. */
GVariant *ags_acp_proposal_new_choices (JsonArray *options);

G_END_DECLS
