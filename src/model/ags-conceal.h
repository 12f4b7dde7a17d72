/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Masking a secret in text that is to be stored or exported. */

#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* Overwrites each of @secrets with asterisks, byte for byte, so that offsets stay true. One that is
 * too short to tell from a word is masked only as the value of a variable. @text may be NULL. */
void ags_conceal_text (const char *text, const char *const *secrets);
/* Likewise in each string of @value. Returns a reference. */
GVariant *ags_conceal_variant (GVariant *value, const char *const *secrets);

G_END_DECLS
