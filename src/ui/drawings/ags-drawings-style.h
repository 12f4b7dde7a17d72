/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <gtk/gtk.h>

G_BEGIN_DECLS

/* Loads this folder's templates and style sheet, once. */
void ags_drawings_ensure_style (void);

G_END_DECLS
