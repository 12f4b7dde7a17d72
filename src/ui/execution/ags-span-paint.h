/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <gtk/gtk.h>

#include "model/ags-bar.h"

G_BEGIN_DECLS

/* Each kind has a shape of its own as well as a colour. @is_quiet is for the model's own work. */
void ags_span_paint (GtkWidget *widget, cairo_t *cr, AgsSpanKind kind, gboolean is_quiet, double x,
                     double width, double middle);

/* A sample of a kind, and its name. */
GtkWidget *ags_span_legend_new (AgsSpanKind kind, gboolean is_quiet, const char *name);

G_END_DECLS
