/* SPDX-License-Identifier: GPL-3.0-or-later */

/* How to reconnect, as the user has set it. Its properties are "reconnect" (boolean),
 * "first-wait" and "longest-wait" (seconds, as doubles), and "retries". */

#pragma once

#include <glib-object.h>

G_BEGIN_DECLS

#define AGS_TYPE_POLICY (ags_policy_get_type ())
G_DECLARE_FINAL_TYPE (AgsPolicy, ags_policy, AGS, POLICY, GObject)

AgsPolicy *ags_policy_new (void);

gboolean ags_policy_get_reconnect (AgsPolicy *self);
guint ags_policy_get_retries (AgsPolicy *self);

/* Milliseconds to wait after a failure that followed @n_earlier others. @hint is the first wait
 * that the server named, or 0; @random is between 0 and 1. */
gint64 ags_policy_get_wait (AgsPolicy *self, guint n_earlier, gint64 hint, double random);

G_END_DECLS
