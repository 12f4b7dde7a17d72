/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The full-text index. For each run of one, two or three characters it lists the parts that hold
 * it, so it needs no notion of a word, and narrows a search down to a few parts to read.
 *
 * Triggers put a part that is written in `unindexed`, and take one that is deleted out of both.
 *
 * A migration that needs a new index renames the old one to `retired_search`, and lists every part
 * in `unindexed`. The slow work is then done in spare time, and the parts are read until it is. */

#pragma once

#include "store/ags-sql.h"

G_BEGIN_DECLS

/* Call on each connection before it writes. */
void ags_index_register (AgsSql *sql);

/* Indexes a few parts that have stopped changing, in a transaction of its own. Returns whether
 * there may be more. */
gboolean ags_index_advance (AgsSql *sql);

/* Rids the tables of every trace of deleted parts, which they otherwise keep for a while. */
void ags_index_purge (AgsSql *sql);

/* What to MATCH for the parts that may hold @query. */
char *ags_index_build_query (const char *query);

G_END_DECLS
