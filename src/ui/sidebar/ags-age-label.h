/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Says briefly how long ago something was. It sets a timer only while it is mapped, for when its
 * words change, which is on the minute for all of them. */

#pragma once

#include <adwaita.h>

#include "base/ags-clock.h"

G_BEGIN_DECLS

#define AGS_TYPE_AGE_LABEL (ags_age_label_get_type ())
G_DECLARE_FINAL_TYPE (AgsAgeLabel, ags_age_label, AGS, AGE_LABEL, AdwBin)

GtkWidget *ags_age_label_new (AgsClock *clock);

/* In milliseconds since the epoch. It says nothing for 0. */
void ags_age_label_set_date (AgsAgeLabel *self, gint64 date);

G_END_DECLS
