/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Lets text be selected across the rows of a transcript view, and copied or quoted. It relies on
 * the actions "chat.quote" and "chat.focus-composer", and emits "typed" with a
 * GtkEventControllerKey whose key press is meant for the composer. */

#pragma once

#include "ui/chat/ags-transcript-view.h"

G_BEGIN_DECLS

#define AGS_TYPE_SELECTOR (ags_selector_get_type ())
G_DECLARE_FINAL_TYPE (AgsSelector, ags_selector, AGS, SELECTOR, GObject)

/* It belongs to @view. F7 brings a text cursor there from anywhere in @area. */
AgsSelector *ags_selector_attach (AgsTranscriptView *view, GtkWidget *area);

G_END_DECLS
