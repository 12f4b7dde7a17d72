/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The AgsHeading of a folder: its name, and a way to start a session in it. */

#pragma once

#include "ui/sidebar/ags-sidebar-row.h"

G_BEGIN_DECLS

#define AGS_TYPE_FOLDER_ROW (ags_folder_row_get_type ())
G_DECLARE_FINAL_TYPE (AgsFolderRow, ags_folder_row, AGS, FOLDER_ROW, AgsSidebarRow)

G_END_DECLS
