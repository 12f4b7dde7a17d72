/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Words drawn at the end of a label’s last line, ahead of the label itself.
 *
 * A label that changes shapes all of its text four times, and lays the whole window out again. A
 * fast stream can afford that once a line, but not once a frame. */

#pragma once

#include <gtk/gtk.h>

G_BEGIN_DECLS

/* What @markup adds to the label’s. NULL unless that is plain text, and fits on the line. */
PangoLayout *ags_run_on_new (GtkLabel *label, const char *markup);
/* In the label’s coordinates. */
void ags_run_on_snapshot (PangoLayout *run_on, GtkLabel *label, GtkSnapshot *snapshot);

G_END_DECLS
