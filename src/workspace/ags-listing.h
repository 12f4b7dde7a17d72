/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "workspace/ags-checkout.h"
#include "workspace/ags-listed-file.h"

G_BEGIN_DECLS

/* The changes in a checkout, from one point of view. */

typedef enum
{
  AGS_SCOPE_TURN,
  AGS_SCOPE_SESSION,
  AGS_SCOPE_UNCOMMITTED,
  AGS_SCOPE_BRANCH,
} AgsScope;

typedef struct
{
  AgsScope scope;
  AgsSession *session;
  const char *execution_id; /* for a turn */
  gboolean has_unseen_turns;
  GHashTable *contexts; /* path → the lines to show around its changes, if not the usual; or NULL */
} AgsListingRequest;

/* An array of AgsListedFile, the staged ones first. @snapshot gets the one that they are from.
 * @request must last until this returns. */
GPtrArray *ags_listing_make (AgsCheckout *checkout, const AgsListingRequest *request,
                             AgsSnapshot **snapshot, GError **error);

G_END_DECLS
