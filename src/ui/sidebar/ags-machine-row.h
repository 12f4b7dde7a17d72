/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Stands for a machine that has no agent to stand for it. */

#pragma once

#include "ui/sidebar/ags-sidebar-row.h"

G_BEGIN_DECLS

#define AGS_TYPE_MACHINE_ROW (ags_machine_row_get_type ())
G_DECLARE_FINAL_TYPE (AgsMachineRow, ags_machine_row, AGS, MACHINE_ROW, AgsSidebarRow)

G_END_DECLS
