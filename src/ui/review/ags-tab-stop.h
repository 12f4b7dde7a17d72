/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Holds a scrolled window with a list, which Tab passes in one step rather than row by row. */

#pragma once

#include <adwaita.h>

G_BEGIN_DECLS

#define AGS_TYPE_TAB_STOP (ags_tab_stop_get_type ())
G_DECLARE_FINAL_TYPE (AgsTabStop, ags_tab_stop, AGS, TAB_STOP, AdwBin)

G_END_DECLS
