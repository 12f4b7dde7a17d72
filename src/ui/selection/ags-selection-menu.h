/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What can be done with a selection: the actions "selection.*" of a view, and their menu. */

#pragma once

#include <gtk/gtk.h>

#include "ui/selection/ags-selection.h"

G_BEGIN_DECLS

#define AGS_TYPE_SELECTION_MENU (ags_selection_menu_get_type ())
G_DECLARE_FINAL_TYPE (AgsSelectionMenu, ags_selection_menu, AGS, SELECTION_MENU, GObject)

/* Holds no reference to either. */
AgsSelectionMenu *ags_selection_menu_new (GtkWidget *view, AgsSelection *selection);

/* @link is the address of one at @point, or NULL. */
void ags_selection_menu_pop_up (AgsSelectionMenu *self, const graphene_point_t *point,
                                const char *link);
/* Returns whether that is the key of an action that is enabled. */
gboolean ags_selection_menu_take_key (AgsSelectionMenu *self, GdkEvent *event);
/* For a paste with the middle button. */
void ags_selection_menu_offer_primary (AgsSelectionMenu *self);

G_END_DECLS
