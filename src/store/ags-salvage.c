/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "store/ags-salvage.h"

#include <glib/gi18n.h>

#include "model/ags-records.h"

/* Parents first. A table's index may outlive its rows, and still tells whom their children belong
 * to: @stubs reads nothing else. */
static const struct
{
  const char *name;
  AgsLosses loss;
  const char *stubs;
} tables[] = {
  { "servers", AGS_LOSS_SERVERS },
  { "sessions", AGS_LOSS_DRAFTS,
    "SELECT key, server, id, 0 AS updated_at, 0 AS presence, 0 AS is_workflow"
    "  FROM sessions INDEXED BY sqlite_autoindex_sessions_1" },
  { "outbox", AGS_LOSS_PROMPTS },
  { "attachments", AGS_LOSS_ATTACHMENTS },
  { "executions", AGS_LOSS_HISTORY,
    "SELECT named.key, named.session, named.id, placed.position, :ended AS phase,"
    "    0 AS started_at, 0 AS ended_at, 0 AS input_tokens, 0 AS output_tokens, 0 AS tokens,"
    "    0 AS cost"
    "  FROM (SELECT key, session, id FROM executions INDEXED BY sqlite_autoindex_executions_1"
    "    LIMIT -1) AS named"
    "  JOIN (SELECT key, position FROM executions INDEXED BY executions_in_order LIMIT -1)"
    "    AS placed USING (key)" },
  { "parts", AGS_LOSS_HISTORY,
    "SELECT key, execution, 'damaged' AS id, 1e9 AS position, :notice AS kind, :done AS state,"
    "    0 AS tool, 0 AS started_at, 0 AS ended_at, :excuse AS text"
    "  FROM parts INDEXED BY sqlite_autoindex_parts_1" },
  { "erasure" },
  { "turns", AGS_LOSS_HISTORY },
  { "changes", AGS_LOSS_HISTORY },
  { "projects", AGS_LOSS_SERVERS },
  { "machines", AGS_LOSS_SERVERS },
};

/* One query of the damaged file, and the insertion that takes its rows. */
typedef struct
{
  AgsSql *target;
  sqlite3_stmt *select;
  sqlite3_stmt *insert;
  gboolean has_lost;
} Copy;

static void
clear_copy (Copy *copy)
{
  sqlite3_finalize (copy->select);
  sqlite3_finalize (copy->insert);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Copy, clear_copy)

/* Column n of the query goes to parameter n + 1, if the new table has one of its name. */
static gboolean
prepare_copy (Copy *copy, AgsSql *source, const char *table, const char *query)
{
  g_autoptr (GString) names = g_string_new (NULL);
  g_autoptr (GString) values = g_string_new (NULL);
  g_autofree char *insertion = NULL;

  if (sqlite3_prepare_v2 (ags_sql_get_handle (source), query, -1, &copy->select, NULL) != SQLITE_OK)
    return FALSE;

  for (int i = 0; i < sqlite3_column_count (copy->select); i++)
    {
      const char *name = sqlite3_column_name (copy->select, i);

      if (g_utf8_validate (name, -1, NULL)
          && ags_sql_query_number (copy->target,
                                   "SELECT 1 FROM pragma_table_info(?1) WHERE name = ?2",
                                   g_variant_new ("(ss)", table, name)))
        {
          g_string_append_printf (names, ", %s", name);
          g_string_append_printf (values, ", ?%d", i + 1);
        }
    }
  if (names->len == 0)
    return FALSE;

  insertion = g_strdup_printf ("INSERT INTO %s (%s) VALUES (%s) ON CONFLICT DO NOTHING", table,
                               names->str + 1, values->str + 1);
  return ags_sql_succeeds (copy->target, sqlite3_prepare_v2 (ags_sql_get_handle (copy->target),
                                                             insertion, -1, &copy->insert, NULL));
}

static gboolean
copy_row (Copy *copy)
{
  int code;

  for (int i = 0; i < sqlite3_bind_parameter_count (copy->insert); i++)
    {
      if (sqlite3_column_type (copy->select, i) == SQLITE_TEXT
          && !g_utf8_validate ((const char *) sqlite3_column_text (copy->select, i), -1, NULL))
        return FALSE;
      sqlite3_bind_value (copy->insert, i + 1, sqlite3_column_value (copy->select, i));
    }

  /* An orphan, or a row of nonsense, breaks a constraint. */
  code = sqlite3_step (copy->insert);
  if (code != SQLITE_CONSTRAINT && code != SQLITE_MISMATCH)
    ags_sql_succeeds (copy->target, code);
  sqlite3_reset (copy->insert);
  return code == SQLITE_DONE;
}

/* Copies the rows beyond @key, which it moves along. Returns whether it came to their end. */
static gboolean
scan (Copy *copy, gint64 *key, gint64 floor)
{
  int code;

  sqlite3_reset (copy->select);
  sqlite3_bind_int64 (copy->select, 1, *key);
  sqlite3_bind_int64 (copy->select, 2, floor);
  while ((code = sqlite3_step (copy->select)) == SQLITE_ROW)
    {
      *key = sqlite3_column_int64 (copy->select, 0);
      copy->has_lost |= !copy_row (copy);
    }

  return code == SQLITE_DONE;
}

/* A scan ends at a bad page. We look past that in growing steps, and then come back for the rows
 * that the last step jumped over. */
static gboolean
copy_table (AgsSql *target, AgsSql *source, const char *table)
{
  g_autofree char *rising =
      g_strdup_printf ("SELECT rowid AS place, * FROM %s WHERE rowid > ?1 ORDER BY rowid", table);
  g_autofree char *falling = g_strdup_printf (
      "SELECT rowid AS place, * FROM %s WHERE rowid <= ?1 AND rowid > ?2 ORDER BY rowid DESC",
      table);
  g_auto (Copy) up = { target };
  g_auto (Copy) down = { target };
  gint64 last = 0;

  if (!prepare_copy (&up, source, table, rising) || !prepare_copy (&down, source, table, falling))
    return FALSE;
  if (scan (&up, &last, 0))
    return !up.has_lost;

  for (gint64 step = 1; step < G_MAXINT32 && last < G_MAXINT64 / 2; step += step / 8 + 1)
    {
      gint64 landing = last + step;
      gint64 reached = landing;
      gboolean is_done = scan (&up, &reached, 0);

      if (!is_done && reached <= landing)
        continue;

      scan (&down, &landing, last);
      if (is_done)
        break;
      last = reached;
      step = 0;
    }

  return FALSE;
}

static void
copy_stubs (AgsSql *target, AgsSql *source, const char *table, const char *query)
{
  g_auto (Copy) copy = { target };
  sqlite3_stmt *select;

  if (!prepare_copy (&copy, source, table, query))
    return;

  select = copy.select;
  sqlite3_bind_int (select, sqlite3_bind_parameter_index (select, ":ended"), AGS_PHASE_ENDED);
  sqlite3_bind_int (select, sqlite3_bind_parameter_index (select, ":notice"), AGS_PART_NOTICE);
  sqlite3_bind_int (select, sqlite3_bind_parameter_index (select, ":done"), AGS_PART_STATE_DONE);
  sqlite3_bind_text (select, sqlite3_bind_parameter_index (select, ":excuse"),
                     _ ("Some of this turn was lost when the saved history was damaged"), -1,
                     SQLITE_STATIC);
  while (sqlite3_step (select) == SQLITE_ROW)
    copy_row (&copy);
}

AgsLosses
ags_salvage (AgsSql *sql, const char *path)
{
  g_autoptr (AgsSql) source = ags_sql_open (path, SQLITE_OPEN_READONLY);
  AgsLosses losses = 0;

  /* Or SQLite would refuse the whole of a file that is shorter than it should be. */
  ags_sql_run_script (source, "PRAGMA writable_schema = ON");

  ags_sql_run_script (sql, "PRAGMA synchronous = FULL; BEGIN");
  for (gsize i = 0; i < G_N_ELEMENTS (tables); i++)
    if (!copy_table (sql, source, tables[i].name))
      {
        losses |= tables[i].loss;
        if (tables[i].stubs != NULL)
          copy_stubs (sql, source, tables[i].name, tables[i].stubs);
      }

  /* So that what a server still has is fetched again. */
  ags_sql_run_script (sql, "UPDATE sessions SET cursor = NULL, held_until = -1; COMMIT");
  return losses;
}

char *
ags_losses_describe (AgsLosses losses)
{
  /* Translators: items of a list of what a damaged file lost. */
  const char *names[] = { _ ("servers"), _ ("drafts and pins"), _ ("unsent messages"),
                          _ ("attachments"), _ ("saved messages") };
  g_autoptr (GString) list = g_string_new (NULL);

  if (losses == 0)
    return g_strdup (_ ("Nothing was lost."));

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    if (losses & 1u << i)
      g_string_append_printf (list, "%s%s", list->len > 0 ? _ (", ") : "", names[i]);

  /* Translators: %s is a list such as “unsent messages, attachments”. */
  return g_strdup_printf (_ ("Some of these could not be recovered: %s."), list->str);
}
