/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "store/ags-schema.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>

#include "store/ags-index.h"

/* Step n takes a database from version n to n + 1. Never edit a released step: add one. */
static const char *const migrations[] = {
  "CREATE TABLE servers ("
  "  id TEXT NOT NULL PRIMARY KEY, kind TEXT NOT NULL, name TEXT NOT NULL,"
  "  origin INTEGER NOT NULL, address TEXT, folder TEXT, has_secret INTEGER NOT NULL);"

  "CREATE TABLE sessions ("
  "  key INTEGER PRIMARY KEY,"
  "  server TEXT NOT NULL REFERENCES servers ON DELETE CASCADE, id TEXT NOT NULL,"
  "  title TEXT, folder TEXT, model TEXT, updated_at INTEGER NOT NULL, presence INTEGER NOT NULL,"
  "  draft TEXT NOT NULL DEFAULT '', opened INTEGER NOT NULL DEFAULT 0, cursor TEXT,"
  "  is_workflow INTEGER NOT NULL, options TEXT,"
  "  UNIQUE (server, id));"
  "CREATE INDEX sessions_by_opening ON sessions (opened);"

  "CREATE TABLE outbox ("
  "  key INTEGER PRIMARY KEY,"
  "  session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE, id TEXT NOT NULL,"
  "  text TEXT NOT NULL, written_at INTEGER NOT NULL, state INTEGER NOT NULL, problem TEXT,"
  "  in_doubt INTEGER NOT NULL, after_execution TEXT, receipt TEXT, options TEXT,"
  "  UNIQUE (session, id));"

  /* An execution with an `older` cursor follows a hole: we do not hold what comes before it. */
  "CREATE TABLE executions ("
  "  key INTEGER PRIMARY KEY,"
  "  session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE, id TEXT NOT NULL,"
  "  position INTEGER NOT NULL, older TEXT, prompt_id TEXT, model TEXT, phase INTEGER NOT NULL,"
  "  started_at INTEGER NOT NULL, ended_at INTEGER NOT NULL,"
  "  input_tokens INTEGER NOT NULL, output_tokens INTEGER NOT NULL, tokens INTEGER NOT NULL,"
  "  cost REAL NOT NULL,"
  "  UNIQUE (session, id));"
  "CREATE INDEX executions_in_order ON executions (session, position);"

  /* `details` and `gaps`, like `options` above, are in GVariant's text format. */
  "CREATE TABLE parts ("
  "  key INTEGER PRIMARY KEY,"
  "  execution INTEGER NOT NULL REFERENCES executions ON DELETE CASCADE, id TEXT NOT NULL,"
  "  position INTEGER NOT NULL, kind INTEGER NOT NULL, state INTEGER NOT NULL,"
  "  tool INTEGER NOT NULL, started_at INTEGER NOT NULL, ended_at INTEGER NOT NULL,"
  "  name TEXT, title TEXT, link TEXT, details TEXT, gaps TEXT, input TEXT, diff TEXT,"
  "  text TEXT NOT NULL,"
  "  UNIQUE (execution, id));",

  "ALTER TABLE servers ADD has_headers INTEGER NOT NULL DEFAULT 0;"
  "ALTER TABLE servers ADD certificate TEXT;"
  "ALTER TABLE servers ADD is_removed INTEGER NOT NULL DEFAULT 0;"
  "ALTER TABLE sessions ADD shelf INTEGER NOT NULL DEFAULT 0;"
  "ALTER TABLE sessions ADD is_pinned INTEGER NOT NULL DEFAULT 0;"
  "ALTER TABLE sessions ADD is_unread INTEGER NOT NULL DEFAULT 0;"
  "ALTER TABLE sessions ADD noted_status INTEGER NOT NULL DEFAULT 0;"
  "ALTER TABLE outbox ADD steers INTEGER NOT NULL DEFAULT 0;"
  /* One with no `outgoing` belongs to the draft. */
  "CREATE TABLE attachments ("
  "  key INTEGER PRIMARY KEY,"
  "  session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,"
  "  outgoing INTEGER REFERENCES outbox ON DELETE CASCADE,"
  "  name TEXT NOT NULL, media_type TEXT NOT NULL, bytes BLOB NOT NULL);"
  "CREATE INDEX attachments_by_session ON attachments (session);"
  "CREATE INDEX attachments_by_outgoing ON attachments (outgoing);"

  /* What `updated_at` was when we last held the newest messages. */
  "ALTER TABLE sessions ADD held_until INTEGER NOT NULL DEFAULT -1;"
  "UPDATE sessions SET held_until = (SELECT max(max(started_at, ended_at)) FROM executions"
  "  WHERE session = sessions.key) WHERE key IN (SELECT session FROM executions);"
  "CREATE INDEX executions_after_holes ON executions (session) WHERE older IS NOT NULL;"

  /* By AgsPartKind: prompts, replies, reasoning and remarks; tools and events; files. */
  "ALTER TABLE parts ADD searchable TEXT AS (CASE"
  "  WHEN kind IN (1, 2, 3, 8, 9, 10) THEN text"
  "  WHEN kind IN (4, 12) THEN coalesce(title, '') || char(10)"
  "    || coalesce(nullif(diff, ''), input, '') || char(10) || text"
  "  WHEN kind = 13 THEN title END);"
  "CREATE VIRTUAL TABLE search USING fts5 ("
  "  searchable, content = '', columnsize = 0, detail = none, tokenize = runs);"
  "CREATE TABLE unindexed (part INTEGER PRIMARY KEY);"
  "INSERT INTO unindexed SELECT key FROM parts;"
  "CREATE TRIGGER part_inserted AFTER INSERT ON parts BEGIN"
  "  INSERT INTO unindexed VALUES (new.key); END;"
  "CREATE TRIGGER part_deleted AFTER DELETE ON parts BEGIN"
  "  INSERT INTO search (search, rowid, searchable) SELECT 'delete', old.key, old.searchable"
  "    WHERE old.key NOT IN unindexed;"
  "  DELETE FROM unindexed WHERE part = old.key; END;"
  "CREATE TRIGGER part_updated AFTER UPDATE ON parts WHEN old.key NOT IN unindexed BEGIN"
  "  INSERT INTO search (search, rowid, searchable) VALUES ('delete', old.key, old.searchable);"
  "  INSERT INTO unindexed VALUES (new.key); END;",
};

/* What cannot be fetched again. History can, so it is left behind with its cursors. */
static const struct
{
  const char *table;
  const char *condition;
} salvaged[] = {
  { "servers", "TRUE" },
  { "sessions", "server IN (SELECT id FROM main.servers)" },
  { "outbox", "session IN (SELECT key FROM main.sessions)" },
  { "attachments", "session IN (SELECT key FROM main.sessions)"
                   "  AND (outgoing IS NULL OR outgoing IN (SELECT key FROM main.outbox))" },
};

static void
migrate (AgsSql *sql)
{
  ags_index_register (sql);
  ags_sql_run_script (sql, "PRAGMA journal_mode = WAL; PRAGMA foreign_keys = ON;"
                           "PRAGMA synchronous = NORMAL");

  for (gint64 version = MAX (0, ags_sql_query_number (sql, "PRAGMA user_version", NULL));
       version < (gint64) G_N_ELEMENTS (migrations); version++)
    {
      g_autofree char *script =
          g_strdup_printf ("BEGIN; %s; PRAGMA user_version = %" G_GINT64_FORMAT "; COMMIT",
                           migrations[version], version + 1);

      ags_sql_run_script (sql, script);
    }

  /* Reads the schema, which shows most damage now rather than later. */
  ags_sql_run (sql, "SELECT count(*) FROM servers", NULL);
}

/* SQLite gives its journal the mode of the database, so making that private covers both. */
static gboolean
create_private_file (const char *path, GError **error)
{
  g_autofree char *directory = g_path_get_dirname (path);
  g_autofree char *shown = g_filename_display_name (directory);
  int fd = -1;

  if (g_mkdir_with_parents (directory, 0700) == 0)
    fd = g_open (path, O_CREAT | O_RDWR | O_CLOEXEC, 0600);
  if (fd >= 0)
    return g_close (fd, error);

  g_set_error (error, AGS_STORE_ERROR, AGS_STORE_ERROR_FAILED,
               /* Translators: a folder, then the system's reason. */
               _ ("Nothing can be saved in %1$s: %2$s."), shown, g_strerror (errno));
  return FALSE;
}

static gboolean
check_version (const char *path, GError **error)
{
  g_autoptr (AgsSql) sql = ags_sql_open (path, SQLITE_OPEN_READONLY);

  if (ags_sql_query_number (sql, "PRAGMA user_version", NULL) <= (gint64) G_N_ELEMENTS (migrations))
    return ags_sql_check (sql, error);

  g_set_error_literal (error, AGS_STORE_ERROR, AGS_STORE_ERROR_TOO_NEW,
                       _ ("The saved history is from a newer Agent Shell, and was left untouched. "
                          "Nothing will be saved until you update."));
  return FALSE;
}

static AgsSql *
open_file (const char *path, GError **error)
{
  g_autoptr (AgsSql) sql = NULL;

  if (!create_private_file (path, error) || !check_version (path, error))
    return NULL;

  sql = ags_sql_open (path, SQLITE_OPEN_READWRITE);
  migrate (sql);
  return ags_sql_check (sql, error) ? g_steal_pointer (&sql) : NULL;
}

static AgsSql *
open_memory (void)
{
  AgsSql *sql = ags_sql_open (":memory:", SQLITE_OPEN_READWRITE);

  migrate (sql);
  return sql;
}

static char *
set_aside (const char *path)
{
  static const char *const suffixes[] = { "", "-wal", "-shm" };
  g_autoptr (GDateTime) now = g_date_time_new_now_local ();
  g_autofree char *stamp = g_date_time_format (now, "%Y%m%d-%H%M%S-%f");
  char *aside = g_strdup_printf ("%s.damaged-%s", path, stamp);

  for (gsize i = 0; i < G_N_ELEMENTS (suffixes); i++)
    {
      g_autofree char *from = g_strconcat (path, suffixes[i], NULL);
      g_autofree char *to = g_strconcat (aside, suffixes[i], NULL);

      g_rename (from, to);
    }

  return aside;
}

/* The damaged file may be of an older version, and then lacks columns, or the whole table. */
static void
salvage_table (AgsSql *sql, const char *table, const char *condition)
{
  g_autofree char *script = NULL;
  sqlite3_stmt *row =
      ags_sql_query (sql,
                     "SELECT group_concat(name) FROM pragma_table_info(?1, 'main')"
                     "  WHERE name IN (SELECT name FROM pragma_table_info(?1, 'damaged'))",
                     g_variant_new ("(s)", table));

  while (ags_sql_next (sql, row))
    {
      const char *columns = ags_sql_get_text (sql, row, 0);

      if (columns != NULL)
        script = g_strdup_printf (
            "INSERT OR IGNORE INTO main.%s (%s) SELECT %s FROM damaged.%s WHERE %s", table, columns,
            columns, table, condition);
    }

  if (script != NULL)
    ags_sql_run_script (sql, script);
  ags_sql_check (sql, NULL);
}

static void
salvage (AgsSql *sql, const char *aside)
{
  char *attach = sqlite3_mprintf ("ATTACH %Q AS damaged", aside);

  ags_sql_run_script (sql, attach);
  sqlite3_free (attach);
  if (!ags_sql_check (sql, NULL))
    return;

  for (gsize i = 0; i < G_N_ELEMENTS (salvaged); i++)
    salvage_table (sql, salvaged[i].table, salvaged[i].condition);

  ags_sql_run_script (sql, "UPDATE main.sessions SET cursor = NULL, held_until = -1;"
                           "DETACH damaged");
  ags_sql_check (sql, NULL);
}

AgsSql *
ags_schema_replace_damaged (const char *path, GError **problem)
{
  g_autofree char *aside = set_aside (path);
  g_autofree char *shown = g_filename_display_name (aside);
  AgsSql *sql = open_file (path, problem);

  if (sql == NULL)
    return open_memory ();

  salvage (sql, aside);
  g_set_error (problem, AGS_STORE_ERROR, AGS_STORE_ERROR_DAMAGED,
               _ ("The saved history was damaged, and will be fetched again. "
                  "The old file was set aside as %s."),
               shown);
  return sql;
}

AgsSql *
ags_schema_open (const char *path, GError **problem)
{
  g_autoptr (GError) error = NULL;
  AgsSql *sql = open_file (path, &error);

  if (sql != NULL)
    return sql;
  if (g_error_matches (error, AGS_STORE_ERROR, AGS_STORE_ERROR_DAMAGED))
    return ags_schema_replace_damaged (path, problem);

  g_propagate_error (problem, g_steal_pointer (&error));
  return open_memory ();
}
