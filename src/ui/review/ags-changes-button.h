/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Says what a turn changed or, with no checkpoints, what its edits add up to, and opens them
 * through "chat.show-changes". */

#pragma once

#include <gtk/gtk.h>

#include "model/ags-execution.h"

G_BEGIN_DECLS

/* NULL if it made no edits. */
GtkWidget *ags_changes_button_new (AgsExecution *execution);

G_END_DECLS
