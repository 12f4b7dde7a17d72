/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <gtk/gtk.h>

G_BEGIN_DECLS

/* The items of a model, let through a few at a time whenever that fills from empty. A GtkListView
 * would otherwise build and measure 200 rows in one go. */

/* Takes @model. */
GtkSliceListModel *ags_ramp_new (GListModel *model);
/* Lets all of them through now. */
void ags_ramp_finish (GtkSliceListModel *ramp);

G_END_DECLS
