/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "backends/acp/ags-acp-opening.h"
#include "backends/acp/ags-acp-receipts.h"
#include "backends/acp/ags-acp-run.h"

G_BEGIN_DECLS

/* Going through the journal of an adopted process, from its latest memo on. Its run hears the
 * output again, and is told again what the earlier client did. An answer that is due and that the
 * journal lacks is sent afterwards. */

/* For fibers. The cursor that our store holds for the session, which may be NULL. */
typedef const char *(*AgsAcpCursorFunc) (gpointer data);

typedef struct
{
  GVariantDict *memo; /* it need last only until the first wait */
  gboolean is_running;
  AgsAcpCursorFunc await_cursor; /* only called at a gap */
  gpointer data;

  /* These have been loaded from the memo. */
  AgsAcpOpening *opening;
  AgsAcpRun *run;
  AgsAcpLedger *ledger;
  AgsAcpReceipts *receipts;
} AgsAcpPast;

/* For fibers. All that has happened since the memo, for applying over whatever our store holds. */
AgsBatch *ags_acp_past_read (const AgsAcpPast *past);

G_END_DECLS
