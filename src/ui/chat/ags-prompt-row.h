/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A prompt in its bubble; and for one in the outbox, its state and what can be done with it. */

#pragma once

#include <gtk/gtk.h>

#include "ui/chat/ags-row.h"

G_BEGIN_DECLS

#define AGS_TYPE_PROMPT_ROW (ags_prompt_row_get_type ())
G_DECLARE_FINAL_TYPE (AgsPromptRow, ags_prompt_row, AGS, PROMPT_ROW, GtkBox)

GtkWidget *ags_prompt_row_new (AgsRow *row);

G_END_DECLS
