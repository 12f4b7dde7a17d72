/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A range of a conversation as text for elsewhere. */

#pragma once

#include "ui/selection/ags-units.h"

G_BEGIN_DECLS

/* With no markup but the markers of lists, and tabs between a table’s cells. */
char *ags_selected_text_dup_plain (AgsRowModel *rows, AgsSpot start, AgsSpot end);
char *ags_selected_text_dup_markdown (AgsRowModel *rows, AgsSpot start, AgsSpot end);

G_END_DECLS
