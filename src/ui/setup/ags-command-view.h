/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A command for the user to run in a terminal, with a button that copies it. */

#pragma once

#include <gtk/gtk.h>

G_BEGIN_DECLS

#define AGS_TYPE_COMMAND_VIEW (ags_command_view_get_type ())
G_DECLARE_FINAL_TYPE (AgsCommandView, ags_command_view, AGS, COMMAND_VIEW, GtkBox)

void ags_command_view_set_command (AgsCommandView *self, const char *command);

G_END_DECLS
