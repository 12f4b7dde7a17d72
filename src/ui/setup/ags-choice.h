/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A large button that leads on. Unlike a list's row, it can be pressed by assistive technology. */

#pragma once

#include <gtk/gtk.h>

G_BEGIN_DECLS

#define AGS_TYPE_CHOICE (ags_choice_get_type ())
G_DECLARE_FINAL_TYPE (AgsChoice, ags_choice, AGS, CHOICE, GtkButton)

GtkWidget *ags_choice_new (const char *icon_name, const char *title, const char *subtitle);

G_END_DECLS
