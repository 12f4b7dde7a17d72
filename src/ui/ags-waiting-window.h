/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Stands in for the app's window while the saved history cannot be read, and says why. */

#pragma once

#include <adwaita.h>

G_BEGIN_DECLS

#define AGS_TYPE_WAITING_WINDOW (ags_waiting_window_get_type ())
G_DECLARE_FINAL_TYPE (AgsWaitingWindow, ags_waiting_window, AGS, WAITING_WINDOW, AdwWindow)

GtkWindow *ags_waiting_window_new (void);
void ags_waiting_window_set_reason (AgsWaitingWindow *self, const char *reason);

G_END_DECLS
