/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "store/ags-schema.h"

#include <glib/gi18n.h>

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

  "ALTER TABLE servers ADD generation INTEGER NOT NULL DEFAULT 0;"
  "ALTER TABLE parts ADD folder TEXT;"
  "ALTER TABLE sessions ADD grants TEXT;"
  "ALTER TABLE sessions ADD is_inherited INTEGER NOT NULL DEFAULT 0;"
  /* What is left to do before deleted text is gone from the disk: AgsErasureSteps. */
  "CREATE TABLE erasure (step INTEGER PRIMARY KEY);",

  "ALTER TABLE servers ADD trusted_folders TEXT;",

  "ALTER TABLE sessions ADD place TEXT;"
  "ALTER TABLE sessions ADD notes TEXT;"
  /* A turn outlives its session until its refs have been deleted. */
  "CREATE TABLE turns ("
  "  key INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE,"
  "  session INTEGER REFERENCES sessions ON DELETE SET NULL, execution TEXT,"
  "  checkout TEXT NOT NULL, repository TEXT NOT NULL, tree TEXT NOT NULL, head TEXT,"
  "  marked_at INTEGER NOT NULL, is_open INTEGER NOT NULL, is_late INTEGER NOT NULL,"
  "  n_files INTEGER NOT NULL, added INTEGER NOT NULL, removed INTEGER NOT NULL);"
  "CREATE INDEX turns_by_checkout ON turns (checkout);"
  "CREATE INDEX turns_by_session ON turns (session);"
  /* `path` is escaped as in a URI, since a name need not be text. */
  "CREATE TABLE changes ("
  "  key INTEGER PRIMARY KEY, turn INTEGER NOT NULL REFERENCES turns ON DELETE CASCADE,"
  "  path TEXT NOT NULL, old TEXT NOT NULL, new TEXT NOT NULL, certainty INTEGER NOT NULL,"
  "  is_reverted INTEGER NOT NULL DEFAULT 0);"
  "CREATE INDEX changes_by_turn ON changes (turn);"
  "CREATE TABLE projects ("
  "  folder TEXT NOT NULL PRIMARY KEY, uses_worktrees INTEGER NOT NULL DEFAULT 0, base TEXT,"
  "  copied TEXT, setup TEXT, trusted_filters TEXT);",

  /* Folding drops accents from here on. The pragma keeps the triggers on the name `search`. */
  "PRAGMA legacy_alter_table = ON;"
  "ALTER TABLE search RENAME TO retired_search;"
  "PRAGMA legacy_alter_table = OFF;"
  "CREATE VIRTUAL TABLE search USING fts5 ("
  "  searchable, content = '', columnsize = 0, detail = none, tokenize = runs);"
  "INSERT OR IGNORE INTO unindexed SELECT key FROM parts;",

  "ALTER TABLE servers ADD machine TEXT;"
  "CREATE TABLE machines ("
  "  destination TEXT NOT NULL PRIMARY KEY, home TEXT);",
};

gboolean
ags_schema_check_version (AgsSql *sql, GError **error)
{
  if (ags_sql_query_number (sql, "PRAGMA user_version", NULL) <= (gint64) G_N_ELEMENTS (migrations))
    return ags_sql_check (sql, error);

  g_set_error_literal (error, AGS_STORE_ERROR, AGS_STORE_ERROR_TOO_NEW,
                       _ ("The saved history is from a newer Agent Shell, and was left untouched. "
                          "Update Agent Shell to open it."));
  return FALSE;
}

gboolean
ags_schema_migrate (AgsSql *sql, GError **error)
{
  ags_index_register (sql);
  ags_sql_run_script (sql, "PRAGMA journal_mode = WAL; PRAGMA foreign_keys = ON;"
                           "PRAGMA synchronous = NORMAL");

  for (gint64 version = MAX (0, ags_sql_query_number (sql, "PRAGMA user_version", NULL));
       version < (gint64) G_N_ELEMENTS (migrations); version++)
    {
      g_autofree char *script = g_strdup_printf (
          "BEGIN IMMEDIATE; %s; PRAGMA user_version = %" G_GINT64_FORMAT "; COMMIT",
          migrations[version], version + 1);

      ags_sql_run_script (sql, script);
    }

  /* Reads the schema, which shows most damage now rather than later. */
  ags_sql_run (sql, "SELECT count(*) FROM servers", NULL);
  return ags_sql_check (sql, error);
}
