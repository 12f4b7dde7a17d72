/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A boxed list of rows with radio buttons, each for a value. Property: chosen. */

#pragma once

#include <adwaita.h>

G_BEGIN_DECLS

#define AGS_TYPE_OPTIONS (ags_options_get_type ())
G_DECLARE_FINAL_TYPE (AgsOptions, ags_options, AGS, OPTIONS, AdwBin)

/* The texts are plain. @subtitle may be NULL. */
void ags_options_add (AgsOptions *self, const char *value, const char *title, const char *subtitle);
void ags_options_add_row (AgsOptions *self, const char *value, const char *title,
                          AdwActionRow *row);
void ags_options_clear (AgsOptions *self);

/* NULL for none. */
const char *ags_options_get_chosen (AgsOptions *self);
void ags_options_choose (AgsOptions *self, const char *value);

G_END_DECLS
