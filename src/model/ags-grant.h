/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What “Always Allow” allows, in one session: requests that are the same as the one on its card.
 * For an edit, that is any edit of the same file. */

#pragma once

#include "model/ags-records.h"

G_BEGIN_DECLS

/* (AgsTool, the server's name for the request, what it acts on, folder) */
#define AGS_GRANT_TYPE G_VARIANT_TYPE ("(usss)")
#define AGS_GRANTS_TYPE G_VARIANT_TYPE ("a(usss)")

/* A reference; NULL for a request that has to be asked about each time. */
GVariant *ags_grant_new (const AgsPartRecord *request);

/* These take AGS_GRANTS_TYPE, or NULL for none. */
gboolean ags_grants_contain (GVariant *grants, GVariant *grant);
/* A reference to a list with @grant or without it. */
GVariant *ags_grants_change (GVariant *grants, GVariant *grant, gboolean is_granted);

G_END_DECLS
