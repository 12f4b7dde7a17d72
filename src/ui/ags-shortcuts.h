/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <gtk/gtk.h>

G_BEGIN_DECLS

void ags_shortcuts_install (GtkApplication *application);
/* The dialog that lists them. */
void ags_shortcuts_present (GtkWidget *parent);

G_END_DECLS
