/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A long list of choices with a search entry. Emits "chosen" (const char *value). */

#pragma once

#include <gtk/gtk.h>

#include "ui/composer/ags-option.h"

G_BEGIN_DECLS

#define AGS_TYPE_CHOICE_LIST (ags_choice_list_get_type ())
G_DECLARE_FINAL_TYPE (AgsChoiceList, ags_choice_list, AGS, CHOICE_LIST, GtkBox)

GtkWidget *ags_choice_list_new (const AgsOption *option);

/* A line of text and an icon at its end, for a row or a button. */
GtkWidget *ags_choice_line_new (const char *text, const char *icon_name);

G_END_DECLS
