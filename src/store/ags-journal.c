/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "store/ags-journal.h"

#include "base/ags-fiber.h"

#define SELECT_TURNS                                                                               \
  "SELECT turns.key, name, server, id, title, execution, checkout, repository, tree, head,"        \
  "  marked_at, is_open, is_late, n_files, added, removed "                                        \
  "FROM turns LEFT JOIN sessions ON sessions.key = session "

#define TEXT(column) g_strdup (ags_sql_get_text (sql, row, column))
#define NUMBER(column) sqlite3_column_int64 (row, column)

static void
free_change (gpointer data)
{
  AgsChangeRecord *change = data;

  g_free (change->path);
  g_free (change->before);
  g_free (change->after);
  g_free (change);
}

/* A folder as it is stored. One on a machine comes after that and a colon. */
static char *
qualify (const char *machine, const char *folder)
{
  g_autofree char *escaped = g_uri_escape_string (machine ?: "", NULL, FALSE);

  return g_strconcat (escaped, machine != NULL ? ":" : "", folder, NULL);
}

/* Leaves the folder alone in @stored, and returns its machine. */
static char *
split_off_machine (char *stored)
{
  char *colon = *stored != '/' ? strchr (stored, ':') : NULL;
  char *machine = colon != NULL ? g_uri_unescape_segment (stored, colon, NULL) : NULL;

  if (colon != NULL)
    memmove (stored, colon + 1, strlen (colon + 1) + 1);
  return machine;
}

/* @by_key may be NULL. */
static AgsJournal *
read_turns (AgsSql *sql, sqlite3_stmt *row, GHashTable *by_key)
{
  AgsJournal *journal = g_new (AgsJournal, 1);

  journal->turns = g_ptr_array_new_with_free_func ((GDestroyNotify) ags_turn_record_free);
  journal->changes = g_ptr_array_new_with_free_func (free_change);
  while (ags_sql_next (sql, row))
    {
      AgsTurnRecord turn = { TEXT (1),
                             TEXT (2),
                             TEXT (3),
                             TEXT (4),
                             TEXT (5),
                             TEXT (6),
                             TEXT (7),
                             TEXT (8),
                             TEXT (9),
                             NUMBER (10),
                             NUMBER (11) != 0,
                             NUMBER (12) != 0,
                             { NUMBER (13), NUMBER (14), NUMBER (15) } };
      AgsTurnRecord *kept = g_memdup2 (&turn, sizeof turn);

      kept->machine = split_off_machine (kept->checkout);
      g_free (split_off_machine (kept->repository));
      g_ptr_array_add (journal->turns, kept);
      if (by_key != NULL)
        g_hash_table_insert (by_key, GSIZE_TO_POINTER (NUMBER (0)), kept);
    }
  return journal;
}

static gpointer
read_journal (AgsSql *sql, gpointer query)
{
  g_autoptr (GHashTable) turns = g_hash_table_new (NULL, NULL);
  gboolean with_changes;
  const char *checkout;
  AgsJournal *journal;
  sqlite3_stmt *row;

  g_variant_get (query, "(&sb)", &checkout, &with_changes);
  journal = read_turns (sql,
                        ags_sql_query (sql, SELECT_TURNS "WHERE checkout = ?1 ORDER BY turns.key",
                                       g_variant_new ("(s)", checkout)),
                        turns);
  if (!with_changes)
    return journal;

  row =
      ags_sql_query (sql,
                     "SELECT changes.key, turn, path, old, new, certainty, is_reverted FROM changes"
                     "  JOIN turns ON turns.key = turn WHERE checkout = ?1 ORDER BY changes.key",
                     g_variant_new ("(s)", checkout));
  while (ags_sql_next (sql, row))
    {
      AgsChangeRecord change = { NUMBER (0),
                                 g_hash_table_lookup (turns, GSIZE_TO_POINTER (NUMBER (1))),
                                 g_uri_unescape_string (ags_sql_get_text (sql, row, 2), NULL)
                                     ?: TEXT (2),
                                 TEXT (3),
                                 TEXT (4),
                                 NUMBER (5),
                                 NUMBER (6) != 0 };

      g_ptr_array_add (journal->changes, g_memdup2 (&change, sizeof change));
    }
  return journal;
}

static gpointer
read_all (AgsSql *sql, gpointer only_orphans)
{
  return read_turns (sql,
                     ags_sql_query (sql,
                                    g_variant_get_boolean (only_orphans)
                                        ? SELECT_TURNS "WHERE session IS NULL ORDER BY repository"
                                        : SELECT_TURNS "ORDER BY repository",
                                    NULL),
                     NULL);
}

static gpointer
read_project (AgsSql *sql, gpointer query)
{
  AgsProject *project = g_new0 (AgsProject, 1);
  /* The join makes one row, whether or not there is such a project. */
  sqlite3_stmt *row = ags_sql_query (
      sql,
      "SELECT uses_worktrees, ifnull (base, ''), ifnull (copied, ''), ifnull (setup, ''),"
      "  ifnull (trusted_filters, '') "
      "FROM (SELECT ?1 AS folder) LEFT JOIN projects USING (folder)",
      query);

  while (ags_sql_next (sql, row))
    *project = (AgsProject){ NUMBER (0) != 0, TEXT (1), TEXT (2), TEXT (3), TEXT (4) };
  return project;
}

/* Takes @query, which is floating. */
static gpointer
ask (AgsStore *store, AgsStoreJob job, GVariant *query, gpointer free_result, GError **error)
{
  return ags_store_run_finish (
      store,
      AGS_AWAIT (ags_store_run_async, store, job, g_variant_ref_sink (query),
                 (GDestroyNotify) g_variant_unref, free_result, AGS_JOB_READS),
      error);
}

void
ags_turn_record_free (AgsTurnRecord *turn)
{
  g_free (turn->name);
  g_free (turn->server_id);
  g_free (turn->session_id);
  g_free (turn->title);
  g_free (turn->execution_id);
  g_free (turn->checkout);
  g_free (turn->repository);
  g_free (turn->tree);
  g_free (turn->head);
  g_free (turn->machine);
  g_free (turn);
}

gboolean
ags_turn_record_is_of (const AgsTurnRecord *turn, AgsSession *session)
{
  return g_strcmp0 (turn->session_id, ags_session_get_id (session)) == 0
         && g_strcmp0 (turn->server_id, ags_session_get_server_id (session)) == 0;
}

void
ags_journal_free (AgsJournal *journal)
{
  g_ptr_array_unref (journal->changes);
  g_ptr_array_unref (journal->turns);
  g_free (journal);
}

void
ags_project_free (AgsProject *project)
{
  g_free (project->base);
  g_free (project->copied);
  g_free (project->setup);
  g_free (project->trusted_filters);
  g_free (project);
}

AgsJournal *
ags_journal_read (AgsStore *store, const char *machine, const char *checkout, gboolean with_changes,
                  GError **error)
{
  g_autofree char *key = qualify (machine, checkout);

  return ask (store, read_journal, g_variant_new ("(sb)", key, with_changes), ags_journal_free,
              error);
}

AgsJournal *
ags_journal_read_all (AgsStore *store, gboolean only_orphans, GError **error)
{
  return ask (store, read_all, g_variant_new_boolean (only_orphans), ags_journal_free, error);
}

AgsProject *
ags_project_read (AgsStore *store, const char *machine, const char *folder, GError **error)
{
  g_autofree char *key = qualify (machine, folder);

  return ask (store, read_project, g_variant_new ("(s)", key), ags_project_free, error);
}

void
ags_write_turn (AgsWrite *write, const AgsTurnRecord *turn)
{
  g_autofree char *checkout = qualify (turn->machine, turn->checkout);
  g_autofree char *repository = qualify (turn->machine, turn->repository);

  ags_write_add (
      write,
      "INSERT INTO turns (name, session, execution, checkout, repository, tree, head, marked_at,"
      "  is_open, is_late, n_files, added, removed) "
      "VALUES (?1, (SELECT key FROM sessions WHERE server = ?2 AND id = ?3), ?4, ?5, ?6, ?7, ?8,"
      "  ?9, ?10, ?11, ?12, ?13, ?14) "
      "ON CONFLICT DO UPDATE SET execution = ?4, tree = ?7, head = ?8, marked_at = ?9,"
      "  is_open = ?10, n_files = ?12, added = ?13, removed = ?14",
      "(smsmsmssssmsxbbuuu)", turn->name, turn->server_id, turn->session_id, turn->execution_id,
      checkout, repository, turn->tree, turn->head, turn->marked_at, turn->is_open, turn->is_late,
      turn->tally.n_files, turn->tally.added, turn->tally.removed);
}

void
ags_write_turn_removal (AgsWrite *write, const AgsTurnRecord *turn)
{
  ags_write_add (write, "DELETE FROM turns WHERE name = ?1", "(s)", turn->name);
}

void
ags_write_change (AgsWrite *write, const AgsChangeRecord *change)
{
  g_autofree char *path = g_uri_escape_string (change->path, "/", FALSE);

  ags_write_add (write,
                 "INSERT INTO changes (turn, path, old, new, certainty)"
                 "  SELECT key, ?2, ?3, ?4, ?5 FROM turns WHERE name = ?1",
                 "(ssssu)", change->turn->name, path, change->before, change->after,
                 change->certainty);
}

void
ags_write_reverted (AgsWrite *write, gint64 change, gboolean is_reverted)
{
  ags_write_add (write, "UPDATE changes SET is_reverted = ?2 WHERE key = ?1", "(xb)", change,
                 is_reverted);
}

void
ags_write_project (AgsWrite *write, const char *machine, const char *folder,
                   const AgsProject *project)
{
  g_autofree char *key = qualify (machine, folder);

  ags_write_add (write, "REPLACE INTO projects VALUES (?1, ?2, ?3, ?4, ?5, ?6)", "(sbssss)", key,
                 project->uses_worktrees, project->base, project->copied, project->setup,
                 project->trusted_filters);
}
