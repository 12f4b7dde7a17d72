/* SPDX-License-Identifier: GPL-3.0-or-later */

#include <glib/gstdio.h>

#include "ags-test-transcript.h"
#include "fixture.h"

static void
commit (Fixture *f, AgsWrite *write)
{
  g_autoptr (GError) error = NULL;

  ags_test_commit (f->store, write, &error);
  g_assert_no_error (error);
}

static void
set_up (Fixture *f, gconstpointer data)
{
  AgsWrite *write = ags_write_new ();

  fixture_set_up (f, data);
  ags_write_server (write, f->server);
  ags_write_session (write, f->session);
  commit (f, write);
}

static gboolean
save (Fixture *f, const char *cursor)
{
  AgsWrite *write = ags_write_new ();

  ags_write_transcript (write, f->session, f->unsaved, cursor);
  return ags_test_commit (f->store, write, NULL);
}

static void
relaunch (Fixture *f)
{
  g_autoptr (AgsStoredSession) stored = NULL;

  fixture_reopen (f);
  stored = ags_test_read_session (f->store, f->session);
  ags_unsaved_free (f->unsaved);
  g_object_unref (f->transcript);
  f->transcript = ags_transcript_new ();
  f->unsaved = ags_unsaved_new (f->transcript);
  ags_transcript_prepend_stored (f->transcript, stored->executions, stored->more);
}

static void
snapshot (Fixture *f, guint first, guint last, const char *older)
{
  g_autoptr (AgsBatch) batch = ags_test_turns (AGS_BATCH_SNAPSHOT, first, last, older);

  ags_transcript_apply (f->transcript, batch);
  g_assert_true (save (f, NULL));
}

static void
read_back_to_hole (Fixture *f)
{
  while (ags_transcript_get_has_older (f->transcript) && !ags_transcript_get_older (f->transcript))
    {
      AgsExecution *first = ags_keyed_list_get (ags_transcript_get_executions (f->transcript), 0);
      g_autoptr (GAsyncResult) result = NULL;
      g_autoptr (AgsStoredSession) stored = NULL;

      ags_read_older_async (f->store, f->session, ags_execution_get_position (first), NULL,
                            ags_test_keep_result, &result);
      stored = ags_test_finish (f->store, &result);
      ags_transcript_prepend_stored (f->transcript, stored->executions, stored->more);
    }
}

static void
add_page (Fixture *f, AgsBatch *taken)
{
  g_autoptr (AgsBatch) page = taken;
  g_autoptr (GAsyncResult) result = NULL;
  g_autoptr (AgsStoredSession) stored = NULL;

  ags_read_copies_async (f->store, f->session, page, NULL, ags_test_keep_result, &result);
  stored = ags_test_finish (f->store, &result);
  ags_transcript_prepend_page (f->transcript, page, stored->executions);
  g_assert_true (save (f, NULL));
}

static void
write_unsent_text (Fixture *f)
{
  AgsWrite *write = ags_write_new ();
  g_autoptr (AgsOutgoing) outgoing = ags_outgoing_new (&(AgsOutgoingRecord){
      .id = (char *) "p", .text = (char *) "Unsent ☕", .in_doubt = TRUE, .after = (char *) "e" });

  ags_write_draft (write, f->session, "Draft");
  ags_write_outgoing (write, f->session, outgoing);
  ags_write_opening (write, f->session);
  commit (f, write);
}

static void
assert_unsent_text (Fixture *f)
{
  g_autoptr (AgsStoredSession) stored = ags_test_read_session (f->store, f->session);
  const AgsOutgoingRecord *record;

  g_assert_cmpstr (stored->draft, ==, "Draft");
  g_assert_cmpuint (stored->outbox->len, ==, 1);
  record = ags_outgoing_get_record (stored->outbox->pdata[0]);
  g_assert_cmpstr (record->text, ==, "Unsent ☕");
  g_assert_cmpstr (record->after, ==, "e");
  g_assert_true (record->in_doubt);
}

static void
test_keeps_servers_and_unsent_text (Fixture *f, gconstpointer data)
{
  g_autoptr (AgsStoredServers) stored = NULL;

  write_unsent_text (f);
  fixture_reopen (f);
  stored = ags_test_read_servers (f->store);
  g_assert_cmpuint (stored->servers->len, ==, 1);
  g_assert_cmpuint (stored->with_outbox->len, ==, 1);
  g_assert_cmpstr (ags_session_get_title (stored->last_opened), ==,
                   ags_session_get_title (f->session));
  g_assert_true (ags_session_get_has_draft (stored->last_opened));
  assert_unsent_text (f);
}

static void
test_keeps_a_turn_in_progress (Fixture *f, gconstpointer data)
{
  g_autoptr (AgsBatch) batch =
      ags_test_batch (AGS_BATCH_LIVE, "@a/running t:text/active=w0 t:text/active?");
  g_autoptr (GVariant) choices =
      g_variant_ref_sink (g_variant_new_parsed ("[('y', 'It’s \"ok\"', '', uint32 0)]"));
  AgsExecution *live;

  ags_batch_put_part (batch, &(AgsPartRecord){ "r", "a", AGS_PART_APPROVAL, .details = choices });
  ags_transcript_apply (f->transcript, batch);
  save (f, NULL);
  ags_test_apply (f->transcript, AGS_BATCH_LIVE, "@a t+w2");
  save (f, NULL);

  relaunch (f);
  ags_test_assert_transcript (f->transcript, "@a/waiting t:text/active=w0…w2 r:approval/active=");
  live = ags_transcript_get_live (f->transcript);
  g_assert_cmpvariant (
      ags_part_get_record (ags_keyed_list_get_last (ags_execution_get_parts (live)))->details,
      choices);
}

static void
test_reads_a_page_at_a_time (Fixture *f, gconstpointer data)
{
  snapshot (f, 1, 60, NULL);
  relaunch (f);
  ags_test_assert_turns (f->transcript, 36, 60);

  /* A snapshot that reaches further back than the window must not disturb what is stored. */
  snapshot (f, 30, 61, "before-30");
  read_back_to_hole (f);
  ags_test_assert_turns (f->transcript, 1, 61);
}

static void
test_knows_its_holes (Fixture *f, gconstpointer data)
{
  snapshot (f, 1, 5, NULL);
  snapshot (f, 20, 22, "before-20");
  relaunch (f);
  ags_test_assert_turns (f->transcript, 20, 22);
  g_assert_cmpstr (ags_transcript_get_older (f->transcript), ==, "before-20");

  add_page (f, ags_test_turns (AGS_BATCH_PAGE, 12, 19, "before-12"));
  add_page (f, ags_test_turns (AGS_BATCH_PAGE, 4, 11, "before-4"));
  read_back_to_hole (f);
  ags_test_assert_turns (f->transcript, 1, 22);

  relaunch (f);
  ags_test_assert_turns (f->transcript, 1, 22);
  g_assert_false (ags_transcript_get_has_older (f->transcript));
}

static void
test_page_keeps_lost_text_and_drops_deleted_turns (Fixture *f, gconstpointer data)
{
  ags_test_apply (f->transcript, AGS_BATCH_SNAPSHOT, "@a/interrupted t:text/cut=Half @b/completed");
  save (f, NULL);
  snapshot (f, 9, 9, "before-9");
  add_page (f, ags_test_batch (AGS_BATCH_PAGE, "@a/interrupted @c/completed"));

  relaunch (f);
  ags_test_assert_transcript (
      f->transcript, "@a/interrupted t:text/cut=Half @c/completed @e9/completed p:prompt/done=9");
}

static void
test_delta_touches_only_its_part (Fixture *f, gconstpointer data)
{
  AgsExecution *live;
  GHashTable *parts;

  snapshot (f, 1, 50, NULL);
  ags_test_apply (f->transcript, AGS_BATCH_LIVE, "@z/running s:text/done=First t:text/active=");
  g_assert_true (save (f, NULL));
  g_assert_cmpuint (g_hash_table_size (f->unsaved->changed), ==, 0);

  ags_test_apply (f->transcript, AGS_BATCH_LIVE, "@z t+more");
  live = ags_transcript_get_live (f->transcript);
  parts = g_hash_table_lookup (f->unsaved->changed, live);
  g_assert_cmpstr (ags_execution_get_id (live), ==, "z");
  g_assert_cmpuint (g_hash_table_size (f->unsaved->changed), ==, 1);
  g_assert_cmpuint (g_hash_table_size (parts), ==, 1);
  g_assert_true (
      g_hash_table_contains (parts, ags_keyed_list_lookup (ags_execution_get_parts (live), "t")));
}

static void
test_cursor_is_saved_with_what_it_covers (Fixture *f, gconstpointer data)
{
  g_autofree char *filler = g_strnfill (100000, 'x');
  g_autofree char *words = g_strconcat ("@a/running t:text/active=", filler, NULL);
  g_autoptr (AgsStoredSession) stored = NULL;

  g_assert_true (save (f, "1"));
  ags_test_set_disk_full (f->store, TRUE);
  ags_test_apply (f->transcript, AGS_BATCH_LIVE, words);
  g_assert_false (save (f, "2"));

  stored = ags_test_read_session (f->store, f->session);
  g_assert_cmpstr (stored->cursor, ==, "1");
  g_assert_cmpuint (stored->executions->len, ==, 0);
}

static void
test_removing_a_server_erases_it (Fixture *f, gconstpointer data)
{
  g_autoptr (AgsSql) sql = ags_sql_open (f->path, SQLITE_OPEN_READONLY);
  const char *rows = "SELECT (SELECT count(*) FROM parts) + (SELECT count(*) FROM outbox)";
  AgsWrite *write = ags_write_new ();

  snapshot (f, 1, 2, NULL);
  write_unsent_text (f);
  g_assert_cmpint (ags_sql_query_number (sql, rows, NULL), ==, 3);

  ags_write_server_removal (write, f->server);
  commit (f, write);
  g_assert_cmpint (ags_sql_query_number (sql, rows, NULL), ==, 0);
}

static void
test_files_are_private (Fixture *f, gconstpointer data)
{
  g_autofree char *journal = g_strconcat (f->path, "-wal", NULL);
  const char *paths[] = { f->path, journal, f->directory };
  GStatBuf status;

  for (gsize i = 0; i < G_N_ELEMENTS (paths); i++)
    {
      g_assert_no_errno (g_stat (paths[i], &status));
      g_assert_cmpuint (status.st_mode & 077, ==, 0);
    }
}

static GBytes *
read_file (const char *path)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);

  return g_file_load_bytes (file, NULL, NULL, NULL);
}

static void
test_newer_database_is_left_untouched (Fixture *f, gconstpointer data)
{
  AgsSql *sql = ags_sql_open (f->path, SQLITE_OPEN_READWRITE);
  g_autoptr (GBytes) before = NULL;
  g_autoptr (GBytes) after = NULL;
  g_autoptr (GError) error = NULL;
  AgsWrite *write = ags_write_new ();

  fixture_reopen (f);
  ags_sql_run_script (sql, "PRAGMA user_version = 9999");
  ags_sql_close (sql);
  before = read_file (f->path);

  ags_write_server (write, f->server);
  ags_test_commit (f->store, write, &error);
  g_assert_error (error, AGS_STORE_ERROR, AGS_STORE_ERROR_TOO_NEW);

  fixture_reopen (f);
  after = read_file (f->path);
  g_assert_true (g_bytes_equal (before, after));
}

#define ADD(path, test) g_test_add (path, Fixture, NULL, set_up, test, fixture_tear_down)

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);

  ADD ("/store/keeps-servers-and-unsent-text", test_keeps_servers_and_unsent_text);
  ADD ("/store/keeps-a-turn-in-progress", test_keeps_a_turn_in_progress);
  ADD ("/store/reads-a-page-at-a-time", test_reads_a_page_at_a_time);
  ADD ("/store/knows-its-holes", test_knows_its_holes);
  ADD ("/store/page-keeps-lost-text-and-drops-deleted-turns",
       test_page_keeps_lost_text_and_drops_deleted_turns);
  ADD ("/store/delta-touches-only-its-part", test_delta_touches_only_its_part);
  ADD ("/store/cursor-is-saved-with-what-it-covers", test_cursor_is_saved_with_what_it_covers);
  ADD ("/store/removing-a-server-erases-it", test_removing_a_server_erases_it);
  ADD ("/store/files-are-private", test_files_are_private);
  ADD ("/store/newer-database-is-left-untouched", test_newer_database_is_left_untouched);

  return g_test_run ();
}
