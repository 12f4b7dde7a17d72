/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Makes a session’s level of asking the default of its project, says so, and takes that back. */

#pragma once

#include <gtk/gtk.h>

#include "sync/conversation/ags-agent-setup.h"

G_BEGIN_DECLS

#define AGS_TYPE_DEFAULT_LEVEL (ags_default_level_get_type ())
G_DECLARE_FINAL_TYPE (AgsDefaultLevel, ags_default_level, AGS, DEFAULT_LEVEL, GtkBox)

/* @setup has a preset. */
GtkWidget *ags_default_level_new (AgsAgentSetup *setup);

G_END_DECLS
