/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Nothing that was stored is lost, and nothing that was erased is left. */

#include <glib/gstdio.h>

#include "ags-test-transcript.h"
#include "fixture.h"
#include "store/ags-search.h"

#define PAGE 4096
#define N_TURNS 200

static void
commit (Fixture *f, AgsWrite *write)
{
  g_assert_true (ags_test_commit (f->store, write, NULL));
  ags_test_settle (f->store);
}

static AgsWrite *
write_session (Fixture *f, const char *draft)
{
  AgsWrite *write = ags_write_new ();

  ags_write_server (write, f->server);
  ags_write_session (write, f->session);
  ags_write_draft (write, f->session, draft);
  ags_write_transcript (write, f->session, f->unsaved, "cursor");
  return write;
}

static void
say (Fixture *f, const char *text)
{
  g_autofree char *words = g_strconcat ("@e/running t:tool/done=", text, NULL);

  ags_test_apply (f->transcript, AGS_BATCH_LIVE, words);
  commit (f, write_session (f, "Draft"));
}

static gboolean
is_on_disk (Fixture *f, const char *text)
{
  g_autofree char *pattern = g_strconcat ("--regexp=", text, NULL);
  /* In a process of its own: closing the database's file would drop the locks of this one. */
  g_autoptr (GSubprocess) grep =
      g_subprocess_new (0, NULL, "grep", "-rqF", pattern, f->directory, NULL);

  g_subprocess_wait (grep, NULL, NULL);
  g_assert_cmpint (g_subprocess_get_exit_status (grep), <, 2);
  return g_subprocess_get_successful (grep);
}

static gint64
ask (Fixture *f, const char *statement)
{
  g_autoptr (AgsSql) sql = ags_sql_open (f->path, SQLITE_OPEN_READONLY);
  gint64 number = ags_sql_query_number (sql, statement, NULL);

  g_assert_true (ags_sql_check (sql, NULL));
  return number;
}

static AgsSql *
hold (Fixture *f, const char *script)
{
  AgsSql *sql = ags_sql_open (f->path, SQLITE_OPEN_READWRITE);

  ags_sql_run_script (sql, script);
  g_assert_true (ags_sql_check (sql, NULL));
  return sql;
}

static void
replace_file (Fixture *f, const char *contents, gsize length)
{
  fixture_reopen (f);
  g_mkdir_with_parents (f->directory, 0700);
  g_assert_true (g_file_set_contents (f->path, contents, length, NULL));
}

static void
test_released_database_opens_whole (Fixture *f, gconstpointer data)
{
  g_autoptr (AgsStoredServers) servers = NULL;
  g_autoptr (AgsStoredSession) stored = NULL;
  g_autoptr (GAsyncResult) result = NULL;
  g_autoptr (GPtrArray) hits = NULL;
  g_autofree char *contents = NULL;
  const AgsServerRecord *server;
  const AgsOutgoingRecord *prompt;
  const AgsExecutionRecord *turn;
  const AgsPartRecord *tool;
  AgsKeyedList *parts;
  gsize length;

  g_assert_true (g_file_get_contents (STORES_DIR "/schema-2.db", &contents, &length, NULL));
  replace_file (f, contents, length);
  g_assert_cmpint (ask (f, "PRAGMA user_version"), ==, 2);

  servers = ags_test_read_servers (f->store);
  g_assert_cmpuint (servers->servers->len, ==, 2);
  server = ags_server_get_record (servers->servers->pdata[0]);
  g_assert_cmpstr (server->address, ==, "https://agents.example");
  g_assert_cmpstr (server->certificate, ==, "PEM");
  g_assert_true (server->has_secret && server->has_headers);
  g_assert_true (ags_server_get_record (servers->servers->pdata[1])->is_removed);
  g_assert_cmpuint (ags_keyed_list_get_size (ags_server_get_sessions (servers->servers->pdata[0])),
                    ==, 2);
  g_assert_cmpstr (ags_session_get_title (servers->last_opened), ==, "Tea timer");
  g_assert_cmpint (ags_session_get_record (servers->last_opened)->shelf, ==, AGS_SHELF_ARCHIVED);
  g_assert_true (ags_session_get_marks (servers->last_opened).is_pinned);
  g_assert_true (ags_session_get_marks (servers->last_opened).is_unread);

  stored = ags_test_read_session (f->store, f->session);
  g_assert_cmpstr (stored->draft, ==, "Draft");
  g_assert_cmpstr (stored->cursor, ==, "cursor");
  g_assert_cmpstr (ags_get_chosen (stored->options, AGS_OPTION_ASKING), ==, "commands");
  g_assert_cmpuint (g_variant_n_children (stored->attachments), ==, 1);

  prompt = ags_outgoing_get_record (stored->outbox->pdata[0]);
  g_assert_cmpstr (prompt->text, ==, "Unsent ☕");
  g_assert_cmpint (prompt->state, ==, AGS_OUTGOING_UNCONFIRMED);
  g_assert_cmpstr (prompt->receipt, ==, "receipt");
  g_assert_true (prompt->in_doubt && prompt->steers);
  g_assert_cmpvariant (prompt->options, stored->options);
  g_assert_cmpuint (g_variant_n_children (prompt->attachments), ==, 1);

  ags_transcript_prepend_stored (f->transcript, stored->executions, stored->more);
  ags_test_assert_transcript (f->transcript,
                              "@e/completed a:prompt/done=How long? b:tool/done=Edited "
                              "r:approval/done= c:text/done=緑…茶は三分です");
  turn = ags_execution_get_record (stored->executions->pdata[0]);
  g_assert_cmpint (turn->output_tokens, ==, 20);
  g_assert_cmpfloat (turn->cost, ==, 0.5);
  parts = ags_execution_get_parts (stored->executions->pdata[0]);
  tool = ags_part_get_record (ags_keyed_list_lookup (parts, "b"));
  g_assert_cmpstr (tool->diff, ==, "-a\n+b\n");
  g_assert_nonnull (ags_part_get_record (ags_keyed_list_lookup (parts, "r"))->details);

  ags_search_async (f->store, "緑茶", 10, NULL, ags_test_keep_result, &result);
  hits = ags_test_finish (f->store, &result);
  g_assert_cmpuint (hits->len, ==, 1);
  g_assert_null (ags_store_get_problem (f->store));
  g_assert_false (ags_store_has_set_aside (f->store));
}

static void
test_failed_removal_is_kept_and_holds_the_cursor_back (Fixture *f, gconstpointer data)
{
  AgsWrite *later = ags_write_new ();
  AgsSql *lock;

  say (f, "Undone");
  lock = hold (f, "BEGIN IMMEDIATE");
  ags_test_apply (f->transcript, AGS_BATCH_LIVE, "-@e");
  ags_write_commit (write_session (f, "Draft"), f->store, NULL, NULL, NULL);
  ags_write_transcript (later, f->session, f->unsaved, "later");
  ags_write_commit (later, f->store, NULL, NULL, NULL);
  ags_test_settle (f->store);
  g_assert_true (ags_store_is_behind (f->store));
  g_assert_nonnull (strstr (ags_store_get_problem (f->store), "locked"));

  ags_sql_close (lock);
  g_assert_cmpint (ask (f, "SELECT count(*) FROM sessions WHERE cursor = 'later'"), ==, 0);
  ags_test_settle (f->store);
  g_assert_null (ags_store_get_problem (f->store));
  g_assert_cmpint (ask (f, "SELECT count(*) FROM executions"), ==, 0);
  g_assert_cmpint (ask (f, "SELECT count(*) FROM sessions WHERE cursor = 'later'"), ==, 1);
}

static void
test_impossible_write_holds_up_no_other (Fixture *f, gconstpointer data)
{
  AgsWrite *orphan = ags_write_new ();

  ags_write_session (orphan, f->session);
  ags_write_commit (orphan, f->store, NULL, NULL, NULL);
  say (f, "Said");
  g_assert_false (ags_store_is_behind (f->store));
}

static void
test_one_store_owns_the_file (Fixture *f, gconstpointer data)
{
  g_autoptr (AgsStore) second = ags_store_new (f->directory);
  g_autoptr (AgsStoredServers) stored = NULL;
  g_autoptr (GAsyncResult) result = NULL;
  g_autoptr (GError) error = NULL;

  say (f, "Said");
  ags_read_servers_async (second, NULL, ags_test_keep_result, &result);
  g_assert_null (ags_store_run_finish (second, ags_test_wait (&result), &error));
  g_assert_error (error, AGS_STORE_ERROR, AGS_STORE_ERROR_TAKEN);

  ags_store_close (f->store);
  stored = ags_test_read_servers (second);
  g_assert_cmpuint (stored->servers->len, ==, 1);
}

static void
keep_message (AgsStore *store, const char *message, char **slot)
{
  *slot = g_strdup (message);
}

static gpointer
read_every_page (AgsSql *sql, gpointer data)
{
  ags_sql_run_script (sql, "SELECT * FROM servers; SELECT * FROM sessions; SELECT * FROM outbox;"
                           "SELECT * FROM executions; SELECT * FROM parts");
  return NULL;
}

/* Returns what the store said of the damage, if it met any. */
static char *
open_damaged (Fixture *f, const char *contents, gsize length)
{
  char *message = NULL;

  replace_file (f, contents, length);
  g_signal_connect (f->store, "replaced", G_CALLBACK (keep_message), &message);
  ags_store_run_async (f->store, read_every_page, NULL, NULL, NULL, AGS_JOB_READS, NULL, NULL,
                       NULL);
  ags_test_settle (f->store);
  g_signal_handlers_disconnect_by_data (f->store, &message);
  return message;
}

static char *
fill (Fixture *f, gsize *length)
{
  g_autoptr (AgsBatch) turns = ags_test_turns (AGS_BATCH_SNAPSHOT, 1, N_TURNS, NULL);
  g_autoptr (AgsOutgoing) prompt =
      ags_outgoing_new (&(AgsOutgoingRecord){ .id = (char *) "p", .text = (char *) "Unsent" });
  AgsWrite *write;
  char *contents;

  ags_transcript_apply (f->transcript, turns);
  write = write_session (f, "Draft");
  ags_write_outgoing (write, f->session, prompt);
  commit (f, write);
  fixture_reopen (f);
  g_assert_true (g_file_get_contents (f->path, &contents, length, NULL));
  return contents;
}

#define DRAFTS "SELECT count(*) FROM sessions WHERE draft = 'Draft'"
#define PROMPTS "SELECT count(*) FROM outbox WHERE text = 'Unsent'"
#define MESSAGES "SELECT count(*) FROM parts WHERE id = 'p'"

static void
test_truncated_file_is_salvaged (Fixture *f, gconstpointer data)
{
  gsize length;
  g_autofree char *contents = fill (f, &length);
  g_autofree char *message = open_damaged (f, contents, length - PAGE);

  g_assert_nonnull (strstr (message, "set aside"));
  g_assert_cmpint (ask (f, DRAFTS), ==, 1);
  g_assert_cmpint (ask (f, PROMPTS), ==, 1);
  g_assert_cmpint (ask (f, MESSAGES), >, N_TURNS / 2);
  g_assert_cmpint (ask (f, "SELECT count(cursor) FROM sessions"), ==, 0);
}

static void
test_any_lost_page_costs_only_its_rows_and_is_named (Fixture *f, gconstpointer data)
{
  gsize length;
  g_autofree char *whole = fill (f, &length);
  guint n_partial = 0, n_without_draft = 0, n_without_prompt = 0;

  for (gsize offset = PAGE; offset < length; offset += PAGE)
    {
      g_autofree char *contents = g_memdup2 (whole, length);
      g_autofree char *message = NULL;
      gint64 n_messages;

      memset (contents + offset, 0xff, PAGE);
      message = open_damaged (f, contents, length);
      if (message == NULL)
        continue;

      n_messages = ask (f, MESSAGES);
      n_without_draft += ask (f, DRAFTS) == 0;
      n_without_prompt += ask (f, PROMPTS) == 0;
      g_assert_true (ask (f, DRAFTS) == 1 || strstr (message, "drafts"));
      g_assert_true (ask (f, PROMPTS) == 1 || strstr (message, "unsent messages"));
      g_assert_true (n_messages == N_TURNS || strstr (message, "saved messages"));
      if (n_messages == 0 || n_messages == N_TURNS)
        continue;

      /* A page in the middle of the table: the rows on both sides stay, and each loss is marked. */
      n_partial++;
      g_assert_cmpint (n_messages, >=, N_TURNS - PAGE / 16);
      g_assert_cmpint (ask (f, "SELECT count(*) FROM parts WHERE id = 'damaged'"), ==,
                       N_TURNS - n_messages);
    }

  g_assert_cmpuint (n_partial, >=, 2);
  /* Their own page, that of their server, and one of the schema. */
  g_assert_cmpuint (n_without_draft, <=, 3);
  g_assert_cmpuint (n_without_prompt, <=, 3);
}

static void
test_garbage_is_set_aside_until_something_is_erased (Fixture *f, gconstpointer data)
{
  const char *garbage = "This is no database, however long one looks at it.";
  g_autofree char *message = open_damaged (f, garbage, strlen (garbage));
  AgsWrite *write = ags_write_new ();

  g_assert_nonnull (strstr (message, "could not be recovered"));
  g_assert_true (ags_store_has_set_aside (f->store));
  g_assert_true (is_on_disk (f, garbage));

  ags_write_erasure (write);
  commit (f, write);
  g_assert_false (is_on_disk (f, garbage));
  g_assert_false (ags_store_has_set_aside (f->store));
}

static void
test_erasure_outlasts_a_reader_and_a_relaunch (Fixture *f, gconstpointer data)
{
  AgsWrite *write = ags_write_new ();
  AgsSql *reader;

  say (f, "Confidential");
  reader = hold (f, "BEGIN; SELECT * FROM parts");
  ags_write_session_removal (write, f->session);
  ags_write_erasure (write);
  commit (f, write);
  g_assert_true (is_on_disk (f, "Confidential"));
  g_assert_nonnull (strstr (ags_store_get_problem (f->store), "still on the disk"));

  fixture_reopen (f);
  ags_sql_run_script (reader, "COMMIT");
  ags_test_settle (f->store);
  g_assert_null (ags_store_get_problem (f->store));
  g_assert_false (is_on_disk (f, "Confidential"));
  ags_sql_close (reader);
}

static void
test_secrets_are_masked (Fixture *f, gconstpointer data)
{
  AgsWrite *write = ags_write_new ();

  say (f, "PASSWORD=hunter22\n");
  ags_write_concealment (write, "hunter22");
  commit (f, write);
  g_assert_false (is_on_disk (f, "hunter22"));

  g_assert_true (ags_store_conceal (f->store, "swordfish"));
  g_assert_true (ags_store_conceal (f->store, "tea"));
  ags_session_update (f->session, &(AgsSessionRecord){ .title = "Is it swordfish?" });
  ags_test_apply (f->transcript, AGS_BATCH_LIVE,
                  "@f/running t:text/active=PIN=tea\nteapot,sword t+fish.");
  commit (f, write_session (f, ""));
  g_assert_false (is_on_disk (f, "swordfish"));
  g_assert_true (is_on_disk (f, "teapot,*********."));
  g_assert_true (is_on_disk (f, "PIN=***"));
}

#define ADD(path, test) g_test_add (path, Fixture, NULL, fixture_set_up, test, fixture_tear_down)

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);

  ADD ("/keeping/released-database-opens-whole", test_released_database_opens_whole);
  ADD ("/keeping/failed-removal-is-kept-and-holds-the-cursor-back",
       test_failed_removal_is_kept_and_holds_the_cursor_back);
  ADD ("/keeping/impossible-write-holds-up-no-other", test_impossible_write_holds_up_no_other);
  ADD ("/keeping/one-store-owns-the-file", test_one_store_owns_the_file);
  ADD ("/keeping/truncated-file-is-salvaged", test_truncated_file_is_salvaged);
  ADD ("/keeping/any-lost-page-costs-only-its-rows-and-is-named",
       test_any_lost_page_costs_only_its_rows_and_is_named);
  ADD ("/keeping/garbage-is-set-aside-until-something-is-erased",
       test_garbage_is_set_aside_until_something_is_erased);
  ADD ("/keeping/erasure-outlasts-a-reader-and-a-relaunch",
       test_erasure_outlasts_a_reader_and_a_relaunch);
  ADD ("/keeping/secrets-are-masked", test_secrets_are_masked);

  return g_test_run ();
}
