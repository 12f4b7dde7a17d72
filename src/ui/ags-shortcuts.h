/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <gtk/gtk.h>

G_BEGIN_DECLS

/* While a terminal has the focus, it leaves out those that a shell has a use for. */
void ags_shortcuts_install (GtkApplication *application, gboolean for_terminal);
/* The dialog that lists them. */
void ags_shortcuts_present (GtkWidget *parent);

G_END_DECLS
