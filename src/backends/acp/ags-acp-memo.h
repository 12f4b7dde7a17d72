/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <json-glib/json-glib.h>

G_BEGIN_DECLS

/* What a later run of the app needs in order to go on with a process from one place in its journal.
 * A memo is only written between turns. Each type that has state there adds its own entries. */

GVariantDict *ags_acp_memo_new (void);
/* One that is too large for the relay gives bytes that are no memo, and so void the earlier ones.
 */
GBytes *ags_acp_memo_pack (GVariantDict *memo);
/* NULL unless @bytes, which may be NULL, are a memo that this version can read. */
GVariantDict *ags_acp_memo_unpack (GBytes *bytes);

/* For all four, NULL is no entry. */
void ags_acp_memo_set_string (GVariantDict *memo, const char *key, const char *value);
char *ags_acp_memo_dup_string (GVariantDict *memo, const char *key);
void ags_acp_memo_set_object (GVariantDict *memo, const char *key, JsonObject *value);
JsonObject *ags_acp_memo_dup_object (GVariantDict *memo, const char *key);

/* When it was made, in milliseconds since the epoch. */
gint64 ags_acp_memo_get_time (GVariantDict *memo);

G_END_DECLS
