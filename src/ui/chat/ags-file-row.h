/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A file in the conversation: an image, or a chip with its name. The user’s are on their side. */

#pragma once

#include <adwaita.h>

#include "ui/chat/ags-row.h"

G_BEGIN_DECLS

#define AGS_TYPE_FILE_ROW (ags_file_row_get_type ())
G_DECLARE_FINAL_TYPE (AgsFileRow, ags_file_row, AGS, FILE_ROW, AdwBin)

GtkWidget *ags_file_row_new (AgsRow *row);

G_END_DECLS
