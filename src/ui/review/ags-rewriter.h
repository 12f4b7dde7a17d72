/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <gtk/gtk.h>

#include "workspace/ags-rewrite.h"

G_BEGIN_DECLS

/* Stages, unstages and discards for one review, and undoes that, the last first. */

#define AGS_TYPE_REWRITER (ags_rewriter_get_type ())
G_DECLARE_FINAL_TYPE (AgsRewriter, ags_rewriter, AGS, REWRITER, GObject)

AgsRewriter *ags_rewriter_new (void);
/* Each tells how it went in the window of @widget. */
void ags_rewriter_do (AgsRewriter *self, GtkWidget *widget, AgsCheckout *checkout,
                      AgsRewriteKind kind, GArray *picks);
void ags_rewriter_undo (AgsRewriter *self, GtkWidget *widget);

G_END_DECLS
