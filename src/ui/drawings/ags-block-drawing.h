/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "markdown/ags-block.h"
#include "ui/drawings/ags-drawing.h"

G_BEGIN_DECLS

/* The drawing of a block of code, or of the run that it is in, to be released. NULL for other code,
 * and for what is still being written. */
AgsDrawing *ags_block_acquire_drawing (AgsBlock *block);

G_END_DECLS
