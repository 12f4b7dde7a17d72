/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What one session takes from its project’s defaults while it is new, and what it leaves there.
 *
 * Properties: level. */

#pragma once

#include "sync/conversation/ags-defaults.h"

G_BEGIN_DECLS

#define AGS_TYPE_PRESET (ags_preset_get_type ())
G_DECLARE_FINAL_TYPE (AgsPreset, ags_preset, AGS, PRESET, GObject)

AgsPreset *ags_preset_new (AgsDefaults *defaults, AgsServer *server, AgsSession *session);

/* The level of asking that the user has made the project’s default, or NULL. Nothing else sets it.
 */
const char *ags_preset_get_level (AgsPreset *self);
void ags_preset_set_level (AgsPreset *self, const char *level);

/* For a new session, in which that option is @chosen (or NULL) from those @offered
 * (AGS_OPTIONS_TYPE, or NULL while they are not known). Returns what it should be. A default is
 * given once, and taken back if the agent turns out not to have it. */
const char *ags_preset_revise (AgsPreset *self, const char *key, const char *chosen,
                               GVariant *offered);

void ags_preset_note_choice (AgsPreset *self, const char *key, const char *value);
/* The session goes on with the model that was @chosen or else with the agent’s @own. Either may be
 * NULL. */
void ags_preset_note_model (AgsPreset *self, const char *chosen, const char *own);

G_END_DECLS
