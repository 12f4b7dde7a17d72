/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "store/ags-index.h"

#include "model/ags-records.h"
#include "store/ags-fold.h"

#define MAX_RUN 3
/* Two characters on each side of a space. Without these, a phrase of common words rules out little.
 */
#define JOINT 5
#define MAX_CHARACTER_BYTES 4
#define CHARACTER_BITS 21
#define RECENT_BITS 11
#define MAX_QUERY_CHARACTERS 48

/* Whatever is asked of the store next waits for one batch. */
#define BATCH_PARTS 500
#define BATCH_BYTES (96 * 1024)
#define BATCH_PAGES 256

typedef int (*TokenFunc) (void *context, int flags, const char *token, int length, int start,
                          int end);

static int
create_tokenizer (void *context, const char **arguments, int n_arguments, Fts5Tokenizer **tokenizer)
{
  *tokenizer = context;
  return SQLITE_OK;
}

static void
delete_tokenizer (Fts5Tokenizer *tokenizer)
{
}

/* Telling FTS5 of a run again changes nothing, but takes far longer than this. */
static gboolean
is_recent (guint64 *recent, guint64 run)
{
  guint64 *slot = &recent[run * G_GUINT64_CONSTANT (0x9E3779B97F4A7C15) >> (64 - RECENT_BITS)];
  gboolean found = *slot == run;

  *slot = run;
  return found;
}

static int
add_run (TokenFunc add_token, void *context, const gunichar *last, int n_characters)
{
  char token[JOINT * MAX_CHARACTER_BYTES];
  int size = 0;

  while (n_characters > 0)
    size += g_unichar_to_utf8 (last[--n_characters], token + size);

  return add_token (context, 0, token, size, 0, 0);
}

/* Deleting a part takes the same tokens as indexing it did, so a change here needs a new index. */
static int
add_runs (const char *folded, const char *end, TokenFunc add_token, void *context)
{
  guint64 recent[1 << RECENT_BITS] = { 0 };
  gunichar last[JOINT] = { 0 }; /* the newest first */
  int code = SQLITE_OK;

  for (const char *at = folded; at < end && code == SQLITE_OK; at = g_utf8_next_char (at))
    {
      guint64 run = 0;

      memmove (last + 1, last, sizeof last - sizeof *last);
      last[0] = g_utf8_get_char (at);

      for (int n = 0; n < MAX_RUN && last[n] != 0 && code == SQLITE_OK; n++)
        {
          run = run << CHARACTER_BITS | last[n];
          if (!is_recent (recent, run))
            code = add_run (add_token, context, last, n + 1);
        }

      if (code == SQLITE_OK && last[JOINT / 2] == ' ' && last[JOINT - 1] != 0)
        code = add_run (add_token, context, last, JOINT);
    }

  return code;
}

static int
tokenize (Fts5Tokenizer *tokenizer, void *context, int flags, const char *text, int length,
          TokenFunc add_token)
{
  g_autofree char *terminated = NULL;
  g_autofree char *folded = NULL;

  if (flags & FTS5_TOKENIZE_QUERY)
    return add_token (context, 0, text, length, 0, length);
  if (text == NULL || !g_utf8_validate_len (text, length, NULL))
    return SQLITE_OK;

  terminated = g_strndup (text, length);
  folded = ags_fold_text (terminated);
  return add_runs (folded, folded + strlen (folded), add_token, context);
}

static int
add_term (void *match, int flags, const char *token, int length, int start, int end)
{
  g_string_append_c (match, '"');
  for (int i = 0; i < length; i++)
    {
      if (token[i] == '"')
        g_string_append_c (match, '"');
      g_string_append_c (match, token[i]);
    }
  g_string_append (match, "\" ");
  return SQLITE_OK;
}

/* The shorter ones say no more. */
static int
add_long_term (void *match, int flags, const char *token, int length, int start, int end)
{
  return g_utf8_strlen (token, length) < MAX_RUN
             ? SQLITE_OK
             : add_term (match, flags, token, length, start, end);
}

/* Dropping it at once would have to visit every page. Returns whether there was one. */
static gboolean
dismantle_retired (AgsSql *sql)
{
  if (!ags_sql_query_number (sql, "SELECT 1 FROM sqlite_schema WHERE name = 'retired_search'",
                             NULL))
    return FALSE;

  /* The rows up to 10 are FTS5's own account of the rest, which it reads to drop the table. */
  ags_sql_run_script (sql, "PRAGMA synchronous = NORMAL");
  ags_sql_run (sql,
               "DELETE FROM retired_search_data WHERE id IN"
               "  (SELECT id FROM retired_search_data WHERE id > 10 LIMIT ?1)",
               g_variant_new ("(u)", BATCH_PAGES));
  if (ags_sql_query_number (sql, "SELECT changes()", NULL) == 0)
    ags_sql_run_script (sql, "DROP TABLE retired_search");
  return TRUE;
}

static gboolean
index_batch (AgsSql *sql)
{
  g_autoptr (GArray) keys = g_array_new (FALSE, FALSE, sizeof (gint64));
  sqlite3_stmt *row = ags_sql_query (
      sql, "SELECT part FROM unindexed CROSS JOIN parts ON key = part WHERE state != ?1 LIMIT ?2",
      g_variant_new ("(uu)", AGS_PART_STATE_ACTIVE, BATCH_PARTS));
  gint64 n_bytes = 0;
  guint n_done;

  while (ags_sql_next (sql, row))
    g_array_append_vals (keys, &(gint64){ sqlite3_column_int64 (row, 0) }, 1);

  for (n_done = 0; n_done < keys->len && n_bytes < BATCH_BYTES; n_done++)
    n_bytes += ags_sql_query_number (sql, "SELECT length(searchable) FROM parts WHERE key = ?1",
                                     g_variant_new ("(x)", g_array_index (keys, gint64, n_done)));

  /* FTS5 writes a segment for each statement, so one does them all. */
  if (n_done > 0)
    {
      g_autoptr (GVariant) batch = g_variant_ref_sink (
          g_variant_new ("(ux)", AGS_PART_STATE_ACTIVE, g_array_index (keys, gint64, n_done - 1)));

      ags_sql_run_script (sql, "PRAGMA synchronous = NORMAL; BEGIN");
      ags_sql_run (sql,
                   "INSERT INTO search (rowid, searchable) SELECT key, searchable"
                   "  FROM unindexed CROSS JOIN parts ON key = part"
                   "  WHERE state != ?1 AND part <= ?2",
                   batch);
      ags_sql_run (sql,
                   "DELETE FROM unindexed"
                   "  WHERE part <= ?2 AND (SELECT state FROM parts WHERE key = part) != ?1",
                   batch);
      ags_sql_run_script (sql, "COMMIT");
    }

  return n_done > 0;
}

void
ags_index_register (AgsSql *sql)
{
  static fts5_tokenizer tokenizer = { create_tokenizer, delete_tokenizer, tokenize };
  sqlite3_stmt *row = ags_sql_query (sql, "SELECT fts5(?1)", NULL);
  fts5_api *api = NULL;

  if (row != NULL)
    sqlite3_bind_pointer (row, 1, &api, "fts5_api_ptr", NULL);
  while (ags_sql_next (sql, row))
    if (api != NULL)
      api->xCreateTokenizer (api, "runs", &tokenizer, &tokenizer, NULL);

  /* Or a REPLACE would delete its old row behind the back of the triggers. */
  ags_sql_run_script (sql, "PRAGMA recursive_triggers = ON");
}

gboolean
ags_index_advance (AgsSql *sql)
{
  /* In this order, so that the new index takes the room of the old. */
  gboolean has_worked = dismantle_retired (sql) || index_batch (sql);

  /* After a failure the parts are still found, only more slowly, and the next job tries again. */
  return ags_sql_check (sql, NULL) && has_worked;
}

void
ags_index_purge (AgsSql *sql)
{
  ags_sql_run_script (sql, "DROP TABLE IF EXISTS retired_search;"
                           "INSERT INTO search (search) VALUES ('optimize')");
}

char *
ags_index_build_query (const char *query)
{
  g_autofree char *folded = ags_fold_text (query);
  glong length = MIN (g_utf8_strlen (folded, -1), MAX_QUERY_CHARACTERS);
  GString *match = g_string_new (NULL);

  add_runs (folded, g_utf8_offset_to_pointer (folded, length),
            length < MAX_RUN ? add_term : add_long_term, match);
  return g_string_free (match, FALSE);
}
