/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ags-test-transcript.h"
#include "fixture.h"
#include "store/ags-index.h"
#include "store/ags-search.h"

#define COUNT_INDEXED(text) "SELECT count(*) FROM search WHERE search MATCH '\"" text "\"'"

static gpointer
index_and_ask (AgsSql *sql, gpointer statement)
{
  gint64 number;

  ags_sql_run_script (sql, "COMMIT");
  while (ags_index_advance (sql))
    continue;
  ags_sql_run_script (sql, "BEGIN");

  number = ags_sql_query_number (sql, statement, NULL);
  return g_memdup2 (&number, sizeof number);
}

/* Once the index has caught up. */
static gint64
ask (Fixture *f, const char *statement)
{
  g_autoptr (GAsyncResult) result = NULL;
  g_autofree gint64 *number = NULL;

  ags_store_run_async (f->store, index_and_ask, (char *) statement, NULL, g_free, AGS_JOB_READS,
                       NULL, ags_test_keep_result, &result);
  number = ags_test_finish (f->store, &result);
  return *number;
}

static void
save (Fixture *f)
{
  AgsWrite *write = ags_write_new ();

  ags_write_server (write, f->server);
  ags_write_session (write, f->session);
  ags_write_transcript (write, f->session, f->unsaved, NULL);
  g_assert_true (ags_test_commit (f->store, write, NULL));
}

static void
put (Fixture *f, AgsPartRecord record)
{
  g_autoptr (AgsBatch) batch = ags_test_batch (AGS_BATCH_LIVE, "@e/running");

  record.execution_id = "e";
  ags_batch_put_part (batch, &record);
  ags_transcript_apply (f->transcript, batch);
  save (f);
}

static void
say (Fixture *f, const char *id, AgsPartState state, const char *text)
{
  put (f, (AgsPartRecord){ .id = id, .kind = AGS_PART_TEXT, .state = state, .text = text });
}

static GPtrArray *
search (Fixture *f, const char *query, guint limit)
{
  g_autoptr (GAsyncResult) result = NULL;

  ags_search_async (f->store, query, limit, NULL, ags_test_keep_result, &result);
  return ags_test_finish (f->store, &result);
}

static void
assert_finds (Fixture *f, const char *query, const char *part_ids)
{
  g_autoptr (GPtrArray) hits = search (f, query, 50);
  g_autoptr (GString) found = g_string_new (NULL);

  for (guint i = 0; i < hits->len; i++)
    g_string_prepend (found, ((AgsHit *) hits->pdata[i])->part_id);
  g_test_message ("Searching for %s", query);
  g_assert_cmpstr (found->str, ==, part_ids);
}

static guint
count_partial (Fixture *f)
{
  g_autoptr (GAsyncResult) result = NULL;
  g_autoptr (GPtrArray) keys = NULL;

  ags_search_list_partial_async (f->store, NULL, ags_test_keep_result, &result);
  keys = ags_test_finish (f->store, &result);
  return keys->len;
}

static void
test_finds_any_text (Fixture *f, gconstpointer data)
{
  static const char *const texts[][2] = {
    { "a", "She said \"tea\" AND left" },
    { "b", "rm -x *.o; foo(bar) 100%_" },
    { "c", "我喜欢喝绿茶。" },
    { "d", "東京でお茶を飲む" },
    { "e", "foo bar, x NEAR\nthe ΟΔΟΣ" },
    { "f", "abc bcd Über ＧＴＫ 🍵" },
    { "g", "Größe, re\u0301sume\u0301: か\u3099" },
  };
  static const char *const queries[][2] = {
    { "\"", "a" },   { "*", "b" },          { "AND", "a" },  { "-x", "b" },     { "foo(bar)", "b" },
    { "foo", "be" }, { "\"TEA\" a", "a" },  { "%_", "b" },   { "'", "" },       { "near the", "e" },
    { "茶", "cd" },  { "绿茶", "c" },       { "東京", "d" }, { "を飲む", "d" }, { "茶绿", "" },
    { "οδος", "e" }, { "üBER", "f" },       { "gtk", "f" },  { "🍵", "f" },      { "abcd", "" },
    { "aid", "a" },  { "a:b ^c", "" },      { " ", "" },     { "", "" },        { "grosse", "g" },
    { "ß", "g" },    { "résumé: が", "g" }, { "か", "" },    { "uber", "f" },
  };

  /* First by reading the parts, and then by the index. */
  for (AgsPartState state = AGS_PART_STATE_ACTIVE; state <= AGS_PART_STATE_DONE; state++)
    {
      for (gsize i = 0; i < G_N_ELEMENTS (texts); i++)
        say (f, texts[i][0], state, texts[i][1]);

      g_assert_cmpint (ask (f, "SELECT count(*) FROM unindexed"), ==,
                       state == AGS_PART_STATE_DONE ? 0 : G_N_ELEMENTS (texts));
      for (gsize i = 0; i < G_N_ELEMENTS (queries); i++)
        assert_finds (f, queries[i][0], queries[i][1]);
    }
}

static void
test_gives_snippets_up_to_a_limit (Fixture *f, gconstpointer data)
{
  g_autoptr (GPtrArray) hits = NULL;
  AgsHit *hit;

  put (f, (AgsPartRecord){ "a", .kind = AGS_PART_FILE, .title = "a.png", .input = "leaf" });
  put (f, (AgsPartRecord){ "b", .kind = AGS_PART_TOOL, .state = AGS_PART_STATE_DONE,
                           .tool = AGS_TOOL_COMMAND, .title = "ls", .input = "{\"leaf\": 1}" });
  say (f, "c", AGS_PART_STATE_DONE, "A long way before it, there is é\n\n<b>LEAF</b>\tend");
  ask (f, "SELECT 1");
  assert_finds (f, "leaf", "bc");

  hits = search (f, "leaf", 1);
  g_assert_cmpuint (hits->len, ==, 1);
  hit = hits->pdata[0];
  g_assert_cmpstr (hit->snippet, ==, "…it, there is é <b>LEAF</b> end");
  g_assert_cmpmem (hit->snippet + hit->match_start, hit->match_end - hit->match_start, "LEAF", 4);
  g_assert_false (hit->is_command);

  g_ptr_array_unref (hits);
  hits = search (f, "ls", 1);
  g_assert_true (((AgsHit *) hits->pdata[0])->is_command);
}

static void
test_index_follows_the_history (Fixture *f, gconstpointer data)
{
  AgsWrite *write;

  say (f, "a", AGS_PART_STATE_ACTIVE, "one");
  say (f, "a", AGS_PART_STATE_ACTIVE, "one two");
  g_assert_cmpint (ask (f, COUNT_INDEXED ("one")), ==, 0);
  assert_finds (f, "one two", "a");

  say (f, "a", AGS_PART_STATE_DONE, "one two");
  g_assert_cmpint (ask (f, COUNT_INDEXED ("one")), ==, 1);
  say (f, "a", AGS_PART_STATE_DONE, "six");
  g_assert_cmpint (ask (f, COUNT_INDEXED ("one")), ==, 0);
  assert_finds (f, "six", "a");

  ask (f, "UPDATE parts SET text = 'ten'");
  g_assert_cmpint (ask (f, COUNT_INDEXED ("six")), ==, 0);
  g_assert_cmpint (ask (f, COUNT_INDEXED ("ten")), ==, 1);

  ask (f, "UPDATE servers SET is_removed = 1");
  assert_finds (f, "ten", "");
  g_assert_cmpuint (count_partial (f), ==, 0);

  say (f, "b", AGS_PART_STATE_ACTIVE, "ten more");
  write = ags_write_new ();
  ags_write_server_removal (write, f->server);
  g_assert_true (ags_test_commit (f->store, write, NULL));
  g_assert_cmpint (ask (f, COUNT_INDEXED ("ten")), ==, 0);
  g_assert_cmpint (ask (f, "SELECT count(*) FROM unindexed"), ==, 0);

  write = ags_write_new ();
  ags_write_erasure (write);
  g_assert_true (ags_test_commit (f->store, write, NULL));
  ags_test_settle (f->store);
  g_assert_cmpint (
      ask (f, "SELECT count(*) FROM search_data WHERE instr(block, CAST('te' AS BLOB))"), ==, 0);
}

static void
note_whole (guint *n_whole)
{
  (*n_whole)++;
}

static void
test_knows_what_is_not_downloaded (Fixture *f, gconstpointer data)
{
  g_autoptr (AgsBatch) newest = ags_test_turns (AGS_BATCH_SNAPSHOT, 3, 4, "older");
  g_autoptr (AgsBatch) page = ags_test_turns (AGS_BATCH_PAGE, 1, 2, NULL);
  guint n_whole = 0;

  g_signal_connect_swapped (f->store, "whole", G_CALLBACK (note_whole), &n_whole);
  save (f);
  g_assert_cmpuint (count_partial (f), ==, 1);

  ags_transcript_apply (f->transcript, newest);
  save (f);
  ags_search_note_current (f->store, f->session);
  g_assert_cmpuint (count_partial (f), ==, 1);

  ags_transcript_prepend_page (f->transcript, page, NULL);
  save (f);
  g_assert_cmpuint (count_partial (f), ==, 0);

  ags_session_update (f->session, &(AgsSessionRecord){ .updated_at = 6 });
  save (f);
  g_assert_cmpuint (count_partial (f), ==, 1);
  g_assert_cmpuint (n_whole, ==, 0);

  ags_search_note_current (f->store, f->session);
  g_assert_cmpuint (count_partial (f), ==, 0);
  g_assert_cmpuint (n_whole, ==, 1);
}

#define ADD(path, test) g_test_add (path, Fixture, NULL, fixture_set_up, test, fixture_tear_down)

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);

  ADD ("/search/finds-any-text", test_finds_any_text);
  ADD ("/search/gives-snippets-up-to-a-limit", test_gives_snippets_up_to_a_limit);
  ADD ("/search/index-follows-the-history", test_index_follows_the_history);
  ADD ("/search/knows-what-is-not-downloaded", test_knows_what_is_not_downloaded);

  return g_test_run ();
}
