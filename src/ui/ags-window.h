/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The main window: the sidebar, and beside it a conversation or a page that stands in for one. */

#pragma once

#include <adwaita.h>

#include "sync/sessions/ags-session-actions.h"
#include "ui/setup/ags-opening-page.h"

G_BEGIN_DECLS

#define AGS_TYPE_WINDOW (ags_window_get_type ())
G_DECLARE_FINAL_TYPE (AgsWindow, ags_window, AGS, WINDOW, AdwApplicationWindow)

/* @settings may be NULL. */
AgsWindow *ags_window_new (GtkApplication *application, GSettings *settings);

/* Call once, when @engine has loaded and before the window is shown. */
void ags_window_set_engine (AgsWindow *self, AgsEngine *engine, AgsAttention *attention);

/* NULL for none. */
AgsSession *ags_window_get_session (AgsWindow *self);
void ags_window_show_session (AgsWindow *self, AgsSession *session);
/* The window shows the progress of whatever this is asked to open, and then the session. */
AgsOpeningPage *ags_window_get_opener (AgsWindow *self);

/* For when that would cut short a turn of an agent that we started. */
void ags_window_ask_to_quit (AgsWindow *self);

/* Takes plain text. */
void ags_window_show_toast (AgsWindow *self, const char *text);

G_END_DECLS
