/* SPDX-License-Identifier: GPL-3.0-or-later */

/* An AgsSession: its title, its age, and a mark for its status. */

#pragma once

#include "base/ags-clock.h"
#include "ui/sidebar/ags-sidebar-row.h"

G_BEGIN_DECLS

#define AGS_TYPE_SESSION_ROW (ags_session_row_get_type ())
G_DECLARE_FINAL_TYPE (AgsSessionRow, ags_session_row, AGS, SESSION_ROW, AgsSidebarRow)

/* One that stands under no heading @names_machine, unless that is this computer. */
GtkWidget *ags_session_row_new (AgsClock *clock, AgsKeyedList *servers, gboolean names_machine);

G_END_DECLS
