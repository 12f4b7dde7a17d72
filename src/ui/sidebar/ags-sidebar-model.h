/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The rows of the sidebar: an AgsHeading for each server, under it one for each folder, and under
 * those the AgsSessions; and last each AgsMachine that has no server. Folders come by name, and
 * sessions newest first; but one keeps the place that it took as its turn began, until that ends.
 *
 * As a GtkSelectionModel it selects a session, wherever that moves. A view's request to select
 * another is only passed on, by emitting "select-requested" (AgsSession). */

#pragma once

#include <gtk/gtk.h>

#include "ui/sidebar/ags-heading.h"

G_BEGIN_DECLS

#define AGS_TYPE_SIDEBAR_MODEL (ags_sidebar_model_get_type ())
G_DECLARE_FINAL_TYPE (AgsSidebarModel, ags_sidebar_model, AGS, SIDEBAR_MODEL, GObject)

AgsSidebarModel *ags_sidebar_model_new (AgsKeyedList *servers, AgsKeyedList *machines);

/* Unfolds the headings over @session, which may be NULL. */
void ags_sidebar_model_set_selected (AgsSidebarModel *self, AgsSession *session);
/* Its position, or GTK_INVALID_LIST_POSITION. */
guint ags_sidebar_model_get_selected (AgsSidebarModel *self);
/* The session after (1) or before (-1) the selected one, wrapping around. No reference. */
AgsSession *ags_sidebar_model_get_neighbor (AgsSidebarModel *self, int direction);

G_END_DECLS
