/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The AgsHeading of a server: its name, its state with the remedy, and its menu. */

#pragma once

#include "ui/sidebar/ags-sidebar-row.h"

G_BEGIN_DECLS

#define AGS_TYPE_SERVER_ROW (ags_server_row_get_type ())
G_DECLARE_FINAL_TYPE (AgsServerRow, ags_server_row, AGS, SERVER_ROW, AgsSidebarRow)

G_END_DECLS
