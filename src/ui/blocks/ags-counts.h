/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A label such as “+3 −1”. */

#pragma once

#include <gtk/gtk.h>

G_BEGIN_DECLS

#define AGS_TYPE_COUNTS (ags_counts_get_type ())
G_DECLARE_FINAL_TYPE (AgsCounts, ags_counts, AGS, COUNTS, GtkBox)

void ags_counts_set (AgsCounts *self, guint added, guint removed);
/* @subject, and then what the counts say. */
char *ags_counts_describe (AgsCounts *self, const char *subject);

G_END_DECLS
