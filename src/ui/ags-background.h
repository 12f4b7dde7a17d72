/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Keeps the application running with no window, while its setting says so. */

#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

#define AGS_BACKGROUND_KEY "run-in-background"

/* In a sandbox it asks the desktop, and turns the setting off if that refuses. */
void ags_background_follow (GApplication *application, GSettings *settings);

G_END_DECLS
