/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Why a session could not be opened, and the one thing that may help.
 *
 * Signal: chosen (), whose detail is retry, sign-in, review, cleartext, trust, choose or cancel. */

#pragma once

#include <adwaita.h>

G_BEGIN_DECLS

/* What was being done. */
typedef enum
{
  AGS_OPENING_SESSION,
  AGS_OPENING_CONNECTION, /* to a server or a machine */
  AGS_OPENING_DEMO,
  AGS_OPENING_AGENT,
} AgsOpeningStage;

#define AGS_TYPE_OPENING_FAILURE (ags_opening_failure_get_type ())
G_DECLARE_FINAL_TYPE (AgsOpeningFailure, ags_opening_failure, AGS, OPENING_FAILURE, AdwBin)

/* It must be visible by then. A server can be signed in to if it @has_address. */
void ags_opening_failure_show (AgsOpeningFailure *self, const GError *error, AgsOpeningStage stage,
                               gboolean has_address);

G_END_DECLS
