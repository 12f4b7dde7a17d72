/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What can be selected of a row. It comes from the model, so it is there with no widget too. */

#pragma once

#include "markdown/ags-block.h"
#include "ui/chat/ags-row.h"

G_BEGIN_DECLS

/* Empty for a row that is a control or a status. Valid until the row changes. */
const char *ags_row_get_text (AgsRow *row);
/* NULL unless that is its subject. */
AgsBlock *ags_row_get_block (AgsRow *row);

G_END_DECLS
