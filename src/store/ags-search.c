/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "store/ags-search.h"

#include "store/ags-index.h"
#include "store/ags-needle.h"

#define CHARACTERS_BEFORE 24
#define CHARACTERS_AFTER 120

#define IS_PARTIAL                                                                                 \
  "(held_until < updated_at OR EXISTS (SELECT 1 FROM executions"                                   \
  "  WHERE session = sessions.key AND older IS NOT NULL))"

#define TEXT(column) g_strdup (ags_sql_get_text (sql, row, column))

typedef struct
{
  char *text;
  guint limit;
  AgsNeedle *needle;
  GCancellable *cancellable;
} Query;

static void
free_query (gpointer data)
{
  Query *query = data;

  g_free (query->text);
  g_clear_pointer (&query->needle, ags_needle_free);
  g_clear_object (&query->cancellable);
  g_free (query);
}

static void
free_hit (gpointer data)
{
  AgsHit *hit = data;

  g_free (hit->server_id);
  g_free (hit->session_id);
  g_free (hit->execution_id);
  g_free (hit->part_id);
  g_free (hit->snippet);
  g_free (hit);
}

static void
free_session_key (gpointer data)
{
  AgsSessionKey *key = data;

  g_free (key->server_id);
  g_free (key->session_id);
  g_free (key);
}

static void
append_on_one_line (GString *line, const char *from, const char *until)
{
  for (; from < until; from = g_utf8_next_char (from))
    {
      gunichar c = g_utf8_get_char (from);

      if (!g_unichar_isspace (c) && !g_unichar_iscntrl (c))
        g_string_append_unichar (line, c);
      else if (line->len > 0 && line->str[line->len - 1] != ' ')
        g_string_append_c (line, ' ');
    }
}

static void
make_snippet (AgsHit *hit, const char *text, const char *start, const char *end)
{
  GString *snippet = g_string_new (NULL);
  const char *from = start, *until = end, *space;

  for (guint i = 0; i < CHARACTERS_BEFORE && from > text; i++)
    from = g_utf8_prev_char (from);
  for (guint i = 0; i < CHARACTERS_AFTER && *until != '\0'; i++)
    until = g_utf8_next_char (until);

  if (from > text)
    {
      space = memchr (from, ' ', start - from);
      from = space != NULL ? space + 1 : from;
      g_string_append (snippet, "…");
    }

  append_on_one_line (snippet, from, start);
  hit->match_start = snippet->len;
  append_on_one_line (snippet, start, end);
  hit->match_end = snippet->len;
  append_on_one_line (snippet, end, until);
  if (*until != '\0')
    g_string_append (snippet, "…");

  hit->snippet = g_string_free (snippet, FALSE);
}

static void
add_hit (AgsSql *sql, GPtrArray *hits, gint64 key, const char *text, const char *start,
         const char *end)
{
  sqlite3_stmt *row = ags_sql_query (
      sql,
      "SELECT s.server, s.id, e.id, p.id, coalesce(nullif(e.started_at, 0), s.updated_at),"
      "  p.position, p.kind = ?2 AND p.tool = ?3 FROM parts p"
      "  JOIN executions e ON e.key = p.execution"
      "  JOIN sessions s ON s.key = e.session JOIN servers ON servers.id = s.server"
      "  WHERE p.key = ?1 AND NOT is_removed",
      g_variant_new ("(xuu)", key, AGS_PART_TOOL, AGS_TOOL_COMMAND));

  while (ags_sql_next (sql, row))
    {
      AgsHit *hit = g_new (AgsHit, 1);

      *hit = (AgsHit){ TEXT (0),
                       TEXT (1),
                       TEXT (2),
                       TEXT (3),
                       sqlite3_column_int64 (row, 4),
                       sqlite3_column_int64 (row, 5),
                       .is_command = sqlite3_column_int (row, 6) != 0 };
      make_snippet (hit, text, start, end);
      g_ptr_array_add (hits, hit);
    }
}

static void
read_candidates (AgsSql *sql, sqlite3_stmt *row, Query *query, GPtrArray *hits)
{
  while (hits->len < query->limit && !g_cancellable_is_cancelled (query->cancellable)
         && ags_sql_next (sql, row))
    {
      const char *text = ags_sql_get_text (sql, row, 1);
      const char *end;
      const char *start = ags_needle_find (query->needle, text, &end);

      if (start != NULL)
        add_hit (sql, hits, sqlite3_column_int64 (row, 0), text, start, end);
    }

  sqlite3_reset (row);
}

static int
compare_hits (gconstpointer a, gconstpointer b)
{
  const AgsHit *first = *(AgsHit *const *) a, *second = *(AgsHit *const *) b;

  if (first->time != second->time)
    return first->time > second->time ? -1 : 1;

  return (first->position < second->position) - (first->position > second->position);
}

static gpointer
search (AgsSql *sql, gpointer data)
{
  Query *query = data;
  GPtrArray *hits = g_ptr_array_new_with_free_func (free_hit);
  g_autofree char *match = NULL;

  if (query->needle == NULL)
    return hits;

  match = ags_index_build_query (query->text);
  read_candidates (sql,
                   ags_sql_query (sql,
                                  "SELECT key, searchable FROM unindexed"
                                  "  CROSS JOIN parts ON key = part ORDER BY part DESC",
                                  NULL),
                   query, hits);
  read_candidates (sql,
                   ags_sql_query (sql,
                                  "SELECT key, parts.searchable FROM search"
                                  "  CROSS JOIN parts ON key = search.rowid"
                                  "  WHERE search MATCH ?1 ORDER BY search.rowid DESC",
                                  g_variant_new ("(s)", match)),
                   query, hits);

  g_ptr_array_sort (hits, compare_hits);
  return hits;
}

static gpointer
list_partial (AgsSql *sql, gpointer data)
{
  GPtrArray *keys = g_ptr_array_new_with_free_func (free_session_key);
  sqlite3_stmt *row = ags_sql_query (
      sql,
      "SELECT server, sessions.id FROM sessions JOIN servers ON servers.id = server"
      "  WHERE NOT is_removed AND presence = ?1 AND " IS_PARTIAL "  ORDER BY updated_at DESC",
      g_variant_new ("(u)", AGS_SESSION_ON_SERVER));

  while (ags_sql_next (sql, row))
    {
      AgsSessionKey *key = g_new (AgsSessionKey, 1);

      *key = (AgsSessionKey){ TEXT (0), TEXT (1) };
      g_ptr_array_add (keys, key);
    }

  return keys;
}

static gpointer
note_current (AgsSql *sql, gpointer values)
{
  return GINT_TO_POINTER (
      ags_sql_query_number (sql,
                            "UPDATE sessions SET held_until = ?3 WHERE server = ?1 AND id = ?2"
                            "  RETURNING NOT " IS_PARTIAL,
                            values)
      != 0);
}

static void
current_noted (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (AgsSession) session = user_data;

  if (ags_store_run_finish (AGS_STORE (source), result, NULL) != NULL)
    g_signal_emit_by_name (source, "whole", session);
}

void
ags_search_async (AgsStore *store, const char *text, guint limit, GCancellable *cancellable,
                  GAsyncReadyCallback callback, gpointer user_data)
{
  Query *query = g_new0 (Query, 1);

  *query = (Query){ g_strdup (text), limit, ags_needle_new (text) };
  g_set_object (&query->cancellable, cancellable);
  ags_store_run_async (store, search, query, free_query, (GDestroyNotify) g_ptr_array_unref,
                       AGS_JOB_READS, cancellable, callback, user_data);
}

void
ags_search_list_partial_async (AgsStore *store, GCancellable *cancellable,
                               GAsyncReadyCallback callback, gpointer user_data)
{
  ags_store_run_async (store, list_partial, NULL, NULL, (GDestroyNotify) g_ptr_array_unref,
                       AGS_JOB_READS, cancellable, callback, user_data);
}

void
ags_search_note_current (AgsStore *store, AgsSession *session)
{
  GVariant *values =
      g_variant_new ("(ssx)", ags_session_get_server_id (session), ags_session_get_id (session),
                     ags_session_get_record (session)->updated_at);

  ags_store_run_async (store, note_current, g_variant_ref_sink (values),
                       (GDestroyNotify) g_variant_unref, NULL, AGS_JOB_WRITES, NULL, current_noted,
                       g_object_ref (session));
}
