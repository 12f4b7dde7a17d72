/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A text cursor at the head of a selection, moved by the keys of any text field. The label or text
 * view that it is in has the focus, so a screen reader follows it. */

#pragma once

#include "ui/chat/ags-transcript-view.h"
#include "ui/selection/ags-selection.h"

G_BEGIN_DECLS

/* Its property "shown" is whether the keyboard is in use. */
#define AGS_TYPE_CARET (ags_caret_get_type ())
G_DECLARE_FINAL_TYPE (AgsCaret, ags_caret, AGS, CARET, GObject)

/* Holds no reference to either. */
AgsCaret *ags_caret_new (AgsTranscriptView *view, AgsSelection *selection);

gboolean ags_caret_get_shown (AgsCaret *self);
/* At the selection, or else where the last message in view starts. */
void ags_caret_show (AgsCaret *self);
void ags_caret_hide (AgsCaret *self);

/* Returns whether that is a key that moves it. */
gboolean ags_caret_take_key (AgsCaret *self, guint key, GdkModifierType modifiers);

G_END_DECLS
