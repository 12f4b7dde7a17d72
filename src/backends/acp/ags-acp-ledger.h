/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <json-glib/json-glib.h>

#include "backends/ags-backend.h"

G_BEGIN_DECLS

/* What we have seen of a session, so that a replay can add what happened elsewhere and nothing
 * else. It is the session’s cursor, and so reaches the disk together with the turns that it counts.
 *
 * A turn’s key stands for its message’s id or, in version 1, for its prompt’s text. */

typedef struct
{
  GArray *keys; /* guint32: those of the last replay, and ours since */
  /* How many messages our latest prompts may have become in a replay, under keys that we cannot
   * foresee: agents rewrite slash commands and attachments. */
  guint n_vague;
  /* The newest turn, if we did not see its end. */
  char *tail_id;
  guint32 tail_key;
  gboolean was_running; /* that was ours, and we were gone before it ended */
  gint64 seen_at;
  AgsUsage usage;
  char *model; /* as shown to people */
} AgsAcpLedger;

/* Empty if @cursor is NULL or cannot be read. */
AgsAcpLedger *ags_acp_ledger_new (const char *cursor);
void ags_acp_ledger_free (AgsAcpLedger *self);
/* Likewise, in place of all that it holds. */
void ags_acp_ledger_load (AgsAcpLedger *self, const char *cursor);
char *ags_acp_ledger_dup_cursor (const AgsAcpLedger *self);

/* A cursor may also say how far the journal of the kept process @name had been read, and in which
 * turn if in any. The second gives 0 if @cursor, which may be NULL, does not. */
char *ags_acp_cursor_add_place (const char *cursor, const char *name, guint64 position,
                                const char *turn);
guint64 ags_acp_cursor_get_place (const char *cursor, const char *name, char **turn);

/* Takes in an update of the usage, and returns the cost that it adds. *@reported is the sum that
 * its process has given so far. */
double ags_acp_ledger_read_usage (AgsAcpLedger *self, JsonObject *update, double *reported);

guint32 ags_acp_make_key (const char *text);
/* @id is NULL once its end has been seen. */
void ags_acp_ledger_set_tail (AgsAcpLedger *self, const char *id, guint32 key, gboolean is_running,
                              gint64 time);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AgsAcpLedger, ags_acp_ledger_free)

G_END_DECLS
