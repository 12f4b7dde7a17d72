/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The live turn’s plan on one line, which opens to the whole of it. Hidden while there is none.
 *
 * Properties: turn (write-only; NULL for none). */

#pragma once

#include <gtk/gtk.h>

G_BEGIN_DECLS

#define AGS_TYPE_PLAN_STRIP (ags_plan_strip_get_type ())
G_DECLARE_FINAL_TYPE (AgsPlanStrip, ags_plan_strip, AGS, PLAN_STRIP, GtkBox)

G_END_DECLS
