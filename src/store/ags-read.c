/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "store/ags-read.h"

#include "model/ags-grant.h"
#include "model/ags-review-notes.h"

#define EXECUTIONS_A_PAGE 25

#define SELECT_EXECUTIONS                                                                          \
  "SELECT key, id, position, older, prompt_id, model, phase, started_at, ended_at,"                \
  "  input_tokens, output_tokens, cost, tokens FROM executions WHERE session = ?1 "

#define TEXT(column) ((char *) ags_sql_get_text (sql, row, column))
#define NUMBER(column) sqlite3_column_int64 (row, column)

typedef struct
{
  char *server_id;
  char *session_id;
  gint64 position;
  AgsBatch *page;
} Query;

static void
free_query (gpointer data)
{
  Query *query = data;

  g_free (query->server_id);
  g_free (query->session_id);
  g_clear_pointer (&query->page, ags_batch_unref);
  g_free (query);
}

static GVariant *
parse_variant (const GVariantType *type, const char *text)
{
  return text != NULL ? g_variant_parse (type, text, NULL, NULL, NULL) : NULL;
}

static const GVariantType *
get_details_type (AgsPartKind kind)
{
  switch (kind)
    {
    case AGS_PART_TOOL:
      return AGS_EXIT_CODE_TYPE;
    case AGS_PART_PLAN:
      return AGS_PLAN_TYPE;
    case AGS_PART_APPROVAL:
      return AGS_CHOICES_TYPE;
    case AGS_PART_QUESTION:
      return AGS_QUESTIONS_TYPE;
    case AGS_PART_EVENT:
      return AGS_EVENT_TYPE;
    case AGS_PART_CHANGES:
      return AGS_CHANGES_TYPE;
    default:
      return NULL;
    }
}

static void
read_parts (AgsSql *sql, gint64 key, AgsExecution *execution)
{
  sqlite3_stmt *row = ags_sql_query (
      sql,
      "SELECT id, kind, state, tool, started_at, ended_at, name, title, link, details, gaps,"
      "  input, diff, text, folder FROM parts WHERE execution = ?1 ORDER BY position",
      g_variant_new ("(x)", key));

  while (ags_sql_next (sql, row))
    {
      g_autoptr (GVariant) details = parse_variant (get_details_type (NUMBER (1)), TEXT (9));
      g_autoptr (GVariant) gaps = parse_variant (G_VARIANT_TYPE ("au"), TEXT (10));
      AgsPartRecord record = {
        .id = TEXT (0),
        .execution_id = ags_execution_get_id (execution),
        .kind = NUMBER (1),
        .state = NUMBER (2),
        .tool = NUMBER (3),
        .started_at = NUMBER (4),
        .ended_at = NUMBER (5),
        .name = TEXT (6),
        .title = TEXT (7),
        .link = TEXT (8),
        .details = details,
        .input = TEXT (11),
        .diff = TEXT (12),
        .text = TEXT (13),
        .folder = TEXT (14),
      };

      if (ags_execution_put_part (execution, &record, NULL) && gaps != NULL)
        {
          gsize n_gaps;
          const guint32 *offsets = g_variant_get_fixed_array (gaps, &n_gaps, sizeof *offsets);

          ags_part_set_gaps (ags_keyed_list_lookup (ags_execution_get_parts (execution), record.id),
                             offsets, n_gaps);
        }
    }
}

static AgsExecution *
read_execution (AgsSql *sql, sqlite3_stmt *row)
{
  AgsExecution *execution = ags_execution_new (&(AgsExecutionRecord){
      .id = TEXT (1),
      .prompt_id = TEXT (4),
      .model = TEXT (5),
      .phase = NUMBER (6),
      .started_at = NUMBER (7),
      .ended_at = NUMBER (8),
      .input_tokens = NUMBER (9),
      .output_tokens = NUMBER (10),
      .cost = sqlite3_column_double (row, 11),
      .tokens = NUMBER (12),
  });

  ags_execution_set_position (execution, NUMBER (2));
  ags_execution_set_older (execution, TEXT (3));
  read_parts (sql, NUMBER (0), execution);
  return execution;
}

static gint64
find_session (AgsSql *sql, Query *query)
{
  return ags_sql_query_number (sql, "SELECT key FROM sessions WHERE server = ?1 AND id = ?2",
                               g_variant_new ("(ss)", query->server_id, query->session_id));
}

static AgsStoredSession *
new_stored_session (void)
{
  AgsStoredSession *stored = g_new0 (AgsStoredSession, 1);

  stored->executions = g_ptr_array_new_with_free_func (g_object_unref);
  stored->outbox = g_ptr_array_new_with_free_func (g_object_unref);
  return stored;
}

static gpointer
read_older (AgsSql *sql, gpointer data)
{
  Query *query = data;
  AgsStoredSession *stored = new_stored_session ();
  gboolean at_hole = FALSE;
  sqlite3_stmt *row = ags_sql_query (
      sql, SELECT_EXECUTIONS "AND position < ?2 ORDER BY position DESC LIMIT ?3",
      g_variant_new ("(xxu)", find_session (sql, query), query->position, EXECUTIONS_A_PAGE + 1));

  while (ags_sql_next (sql, row))
    {
      stored->more = at_hole || stored->executions->len == EXECUTIONS_A_PAGE;
      if (!stored->more)
        {
          g_ptr_array_insert (stored->executions, 0, read_execution (sql, row));
          at_hole = ags_execution_get_older (stored->executions->pdata[0]) != NULL;
        }
    }

  return stored;
}

static gpointer
read_newer (AgsSql *sql, gpointer data)
{
  Query *query = data;
  AgsStoredSession *stored = new_stored_session ();
  gboolean at_hole = FALSE;
  sqlite3_stmt *row = ags_sql_query (
      sql, SELECT_EXECUTIONS "AND position > ?2 ORDER BY position LIMIT ?3",
      g_variant_new ("(xxu)", find_session (sql, query), query->position, EXECUTIONS_A_PAGE));

  while (ags_sql_next (sql, row))
    {
      at_hole |= TEXT (3) != NULL;
      if (!at_hole)
        g_ptr_array_add (stored->executions, read_execution (sql, row));
    }

  return stored;
}

/* An @outgoing of 0 stands for the draft. */
static GVariant *
read_attachments (AgsSql *sql, gint64 session, gint64 outgoing)
{
  g_autoptr (GPtrArray) attachments = g_ptr_array_new ();
  sqlite3_stmt *row = ags_sql_query (sql,
                                     "SELECT name, media_type, bytes FROM attachments "
                                     "WHERE session = ?1 AND ifnull(outgoing, 0) = ?2 ORDER BY key",
                                     g_variant_new ("(xx)", session, outgoing));

  while (ags_sql_next (sql, row))
    {
      const void *data = sqlite3_column_blob (row, 2);
      GVariant *bytes =
          g_variant_new_fixed_array (G_VARIANT_TYPE_BYTE, data, sqlite3_column_bytes (row, 2), 1);

      g_ptr_array_add (attachments, g_variant_new ("(ss@ay)", TEXT (0), TEXT (1), bytes));
    }

  if (attachments->len == 0)
    return NULL;

  return g_variant_ref_sink (
      g_variant_new_array (NULL, (GVariant **) attachments->pdata, attachments->len));
}

static gpointer
read_session (AgsSql *sql, gpointer data)
{
  AgsStoredSession *stored = read_older (sql, data);
  gint64 session = find_session (sql, data);
  g_autoptr (GVariant) key = g_variant_ref_sink (g_variant_new ("(x)", session));
  sqlite3_stmt *row = ags_sql_query (
      sql, "SELECT draft, cursor, options, grants, notes FROM sessions WHERE key = ?1", key);

  while (ags_sql_next (sql, row))
    {
      stored->draft = g_strdup (TEXT (0));
      stored->cursor = g_strdup (TEXT (1));
      stored->options = parse_variant (AGS_CHOSEN_TYPE, TEXT (2));
      stored->grants = parse_variant (AGS_GRANTS_TYPE, TEXT (3));
      stored->notes = parse_variant (AGS_REVIEW_NOTES_TYPE, TEXT (4));
    }

  stored->attachments = read_attachments (sql, session, 0);
  row =
      ags_sql_query (sql,
                     "SELECT id, text, written_at, state, problem, in_doubt, after_execution,"
                     "  receipt, options, steers, key FROM outbox WHERE session = ?1 ORDER BY key",
                     key);
  while (ags_sql_next (sql, row))
    {
      g_autoptr (GVariant) options = parse_variant (AGS_CHOSEN_TYPE, TEXT (8));
      g_autoptr (GVariant) attachments = read_attachments (sql, session, NUMBER (10));
      AgsOutgoingRecord record = {
        .id = TEXT (0),
        .text = TEXT (1),
        .written_at = NUMBER (2),
        .state = NUMBER (3),
        .problem = TEXT (4),
        .in_doubt = NUMBER (5) != 0,
        .after = TEXT (6),
        .receipt = TEXT (7),
        .options = options,
        .attachments = attachments,
        .steers = NUMBER (9) != 0,
      };

      g_ptr_array_add (stored->outbox, ags_outgoing_new (&record));
    }

  return stored;
}

static gpointer
read_copies (AgsSql *sql, gpointer data)
{
  Query *query = data;
  AgsStoredSession *stored = new_stored_session ();
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);
  gint64 key = find_session (sql, query);

  for (guint i = 0; i < query->page->changes->len; i++)
    {
      const AgsChange *change = ags_batch_get_change (query->page, i);
      sqlite3_stmt *row;

      if (change->kind != AGS_CHANGE_PUT_EXECUTION
          || !g_hash_table_add (seen, (char *) change->execution.id))
        continue;

      row = ags_sql_query (sql, SELECT_EXECUTIONS "AND id = ?2",
                           g_variant_new ("(xs)", key, change->execution.id));
      while (ags_sql_next (sql, row))
        g_ptr_array_add (stored->executions, read_execution (sql, row));
    }

  return stored;
}

static void
read_sessions (AgsSql *sql, AgsServer *server, AgsStoredServers *stored)
{
  sqlite3_stmt *row = ags_sql_query (
      sql,
      "SELECT id, title, folder, model, updated_at, presence,"
      "  draft != '' OR notes IS NOT NULL"
      "    OR key IN (SELECT session FROM attachments WHERE outgoing IS NULL),"
      "  key IN (SELECT session FROM outbox WHERE state != ?2),"
      "  opened > 0 AND opened = (SELECT max(opened) FROM sessions), is_workflow,"
      "  shelf, is_pinned, is_unread, noted_status,"
      "  EXISTS (SELECT 1 FROM executions WHERE session = sessions.key), is_inherited, place "
      "FROM sessions WHERE server = ?1",
      g_variant_new ("(su)", ags_server_get_id (server), AGS_OUTGOING_DELIVERED));

  while (ags_sql_next (sql, row))
    {
      AgsSessionRecord record = { TEXT (0),
                                  TEXT (1),
                                  TEXT (2),
                                  TEXT (3),
                                  NUMBER (4),
                                  .is_workflow = NUMBER (9) != 0,
                                  .shelf = NUMBER (10) };
      g_autoptr (AgsSession) session = ags_session_new (ags_server_get_id (server), &record);
      g_autoptr (GVariant) place = parse_variant (AGS_PLACE_TYPE, TEXT (16));

      ags_session_set_presence (session, NUMBER (5));
      ags_session_set_place (session, place);
      ags_session_set_marks (session, (AgsSessionMarks){ NUMBER (11) != 0, NUMBER (12) != 0,
                                                         NUMBER (13), NUMBER (15) != 0 });
      ags_session_set_has_draft (session, NUMBER (6) != 0 || NUMBER (7) != 0);
      if (NUMBER (14) != 0)
        ags_session_note_history (session);
      ags_keyed_list_append (ags_server_get_sessions (server), session);

      if (NUMBER (7) != 0)
        g_ptr_array_add (stored->with_outbox, g_object_ref (session));
      if (NUMBER (8) != 0)
        g_set_object (&stored->last_opened, session);
    }
}

static GPtrArray *
read_machines (AgsSql *sql)
{
  GPtrArray *machines = g_ptr_array_new_with_free_func ((GDestroyNotify) g_strfreev);
  sqlite3_stmt *row =
      ags_sql_query (sql, "SELECT destination, home FROM machines ORDER BY rowid", NULL);

  while (ags_sql_next (sql, row))
    g_ptr_array_add (machines, g_strdupv ((char *[]){ TEXT (0), TEXT (1), NULL }));

  return machines;
}

static gpointer
read_servers (AgsSql *sql, gpointer data)
{
  AgsStoredServers *stored = g_new0 (AgsStoredServers, 1);
  sqlite3_stmt *row = ags_sql_query (
      sql,
      "SELECT id, kind, name, origin, address, folder, has_secret, has_headers, certificate,"
      "  is_removed, generation, trusted_folders, machine FROM servers ORDER BY rowid",
      NULL);

  stored->servers = g_ptr_array_new_with_free_func (g_object_unref);
  stored->with_outbox = g_ptr_array_new_with_free_func (g_object_unref);

  while (ags_sql_next (sql, row))
    {
      g_autoptr (GVariant) trusted = parse_variant (G_VARIANT_TYPE_BYTESTRING_ARRAY, TEXT (11));
      g_auto (GStrv) folders =
          trusted != NULL ? g_variant_dup_bytestring_array (trusted, NULL) : NULL;
      AgsServer *server = ags_server_new (&(AgsServerRecord){
          .id = TEXT (0),
          .kind = TEXT (1),
          .name = TEXT (2),
          .origin = NUMBER (3),
          .address = TEXT (4),
          .folder = TEXT (5),
          .has_secret = NUMBER (6) != 0,
          .has_headers = NUMBER (7) != 0,
          .certificate = TEXT (8),
          .is_removed = NUMBER (9) != 0,
          .generation = NUMBER (10),
          .trusted_folders = folders,
          .machine = TEXT (12),
      });

      g_ptr_array_add (stored->servers, server);
      read_sessions (sql, server, stored);
    }

  stored->machines = read_machines (sql);
  return stored;
}

static void
run_query (AgsStore *store, AgsStoreJob job, AgsSession *session, gint64 position, AgsBatch *page,
           GCancellable *cancellable, GAsyncReadyCallback callback, gpointer user_data)
{
  Query *query = g_new0 (Query, 1);

  query->server_id = g_strdup (ags_session_get_server_id (session));
  query->session_id = g_strdup (ags_session_get_id (session));
  query->position = position;
  query->page = page != NULL ? ags_batch_ref (page) : NULL;
  ags_store_run_async (store, job, query, free_query, (GDestroyNotify) ags_stored_session_free,
                       AGS_JOB_READS, cancellable, callback, user_data);
}

void
ags_stored_servers_free (AgsStoredServers *stored)
{
  g_ptr_array_unref (stored->servers);
  g_ptr_array_unref (stored->with_outbox);
  g_clear_object (&stored->last_opened);
  g_ptr_array_unref (stored->machines);
  g_free (stored);
}

void
ags_stored_session_free (AgsStoredSession *stored)
{
  g_ptr_array_unref (stored->executions);
  g_ptr_array_unref (stored->outbox);
  g_free (stored->draft);
  g_free (stored->cursor);
  g_clear_pointer (&stored->options, g_variant_unref);
  g_clear_pointer (&stored->grants, g_variant_unref);
  g_clear_pointer (&stored->notes, g_variant_unref);
  g_clear_pointer (&stored->attachments, g_variant_unref);
  g_free (stored);
}

void
ags_read_servers_async (AgsStore *store, GCancellable *cancellable, GAsyncReadyCallback callback,
                        gpointer user_data)
{
  ags_store_run_async (store, read_servers, NULL, NULL, (GDestroyNotify) ags_stored_servers_free,
                       AGS_JOB_READS, cancellable, callback, user_data);
}

void
ags_read_session_async (AgsStore *store, AgsSession *session, GCancellable *cancellable,
                        GAsyncReadyCallback callback, gpointer user_data)
{
  run_query (store, read_session, session, G_MAXINT64, NULL, cancellable, callback, user_data);
}

void
ags_read_older_async (AgsStore *store, AgsSession *session, gint64 position,
                      GCancellable *cancellable, GAsyncReadyCallback callback, gpointer user_data)
{
  run_query (store, read_older, session, position, NULL, cancellable, callback, user_data);
}

void
ags_read_newer_async (AgsStore *store, AgsSession *session, gint64 position,
                      GCancellable *cancellable, GAsyncReadyCallback callback, gpointer user_data)
{
  run_query (store, read_newer, session, position, NULL, cancellable, callback, user_data);
}

void
ags_read_copies_async (AgsStore *store, AgsSession *session, AgsBatch *page,
                       GCancellable *cancellable, GAsyncReadyCallback callback, gpointer user_data)
{
  run_query (store, read_copies, session, 0, page, cancellable, callback, user_data);
}
