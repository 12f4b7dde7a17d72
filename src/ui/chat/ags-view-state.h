/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What the user has done to parts in one window. It outlasts their rows and widgets, and is
 * forgotten with each part. Emits "toggled" (AgsPart) when one is expanded or folded. */

#pragma once

#include "model/ags-part.h"

G_BEGIN_DECLS

#define AGS_TYPE_VIEW_STATE (ags_view_state_get_type ())
G_DECLARE_FINAL_TYPE (AgsViewState, ags_view_state, AGS, VIEW_STATE, GObject)

AgsViewState *ags_view_state_new (void);

gboolean ags_view_state_is_expanded (AgsViewState *self, AgsPart *part);
void ags_view_state_set_expanded (AgsViewState *self, AgsPart *part, gboolean expanded);

/* Those so far: AGS_ANSWERS_TYPE, or NULL. */
GVariant *ags_view_state_get_answers (AgsViewState *self, AgsPart *question);
void ags_view_state_set_answers (AgsViewState *self, AgsPart *question, GVariant *answers);

G_END_DECLS
