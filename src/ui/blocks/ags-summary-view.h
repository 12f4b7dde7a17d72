/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <adwaita.h>

#include "markdown/ags-block.h"

G_BEGIN_DECLS

/* The button that folds and unfolds details. It then activates “transcript.show-toggled-row”. */
#define AGS_TYPE_SUMMARY_VIEW (ags_summary_view_get_type ())
G_DECLARE_FINAL_TYPE (AgsSummaryView, ags_summary_view, AGS, SUMMARY_VIEW, AdwBin)

GtkWidget *ags_summary_view_new (void);
void ags_summary_view_show (AgsSummaryView *self, AgsBlock *block);

G_END_DECLS
