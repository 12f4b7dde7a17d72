/* SPDX-License-Identifier: GPL-3.0-or-later */

/* An agent that chooses a session's id itself, while a prompt waits in the outbox. */

#include "ags-test-conversation.h"
#include "sync/ags-catalog.h"
#include "sync/conversation/ags-export.h"

#define DRAFT ags_conversation_get_draft (f->conversation)
#define SETUP ags_conversation_get_setup (f->conversation)

static AgsSession *
find (Fixture *f, const char *id)
{
  return ags_keyed_list_lookup (ags_server_get_sessions (f->server), id);
}

static void
assert_rows (Fixture *f, guint n)
{
  g_autoptr (AgsStoredServers) stored = ags_test_read_servers (f->store);

  g_assert_cmpuint (ags_keyed_list_get_size (ags_server_get_sessions (f->server)), ==, n);
  g_assert_cmpuint (ags_keyed_list_get_size (ags_server_get_sessions (stored->servers->pdata[0])),
                    ==, n);
}

static void
attach (Fixture *f, const char *name)
{
  g_autoptr (GBytes) bytes = g_bytes_new_static ("text", 4);
  g_autoptr (GAsyncResult) result = NULL;

  ags_draft_attach_bytes_async (DRAFT, name, bytes, ags_test_keep_result, &result);
  g_assert_true (ags_draft_attach_finish (DRAFT, ags_test_wait (&result), NULL));
}

/* A new session with some of everything, and whose creation has not been answered. */
static void
begin (Fixture *f)
{
  g_autoptr (AgsSession) session = ags_session_new ("x", &(AgsSessionRecord){ .id = "ours" });
  g_autoptr (GVariant) grants =
      g_variant_ref_sink (g_variant_new_parsed ("[(@u 1, 'bash', 'ls', '')]"));
  AgsWrite *write = ags_write_new ();

  ags_session_set_presence (session, AGS_SESSION_NOT_CREATED);
  ags_session_set_marks (session, (AgsSessionMarks){ .is_pinned = TRUE });
  ags_catalog_add (f->server, session, f->store);
  ags_write_grants (write, session, grants);
  g_assert_true (ags_test_commit (f->store, write, NULL));
  view (f, "ours");

  f->fake->chosen_id = "theirs";
  OUTCOME (CREATE) = AGS_FAKE_HANGS;
  ags_agent_setup_set_option (SETUP, "mode", "plan");
  attach (f, "a");
  submit (f, "One");
  submit (f, "Two");
  attach (f, "b");
  ags_draft_set_text (DRAFT, "Three");
  EXPECT_LOG ("");
}

static void
answer (Fixture *f)
{
  ags_fake_backend_release (f->fake, NULL);
  PASS (0);
}

static void
list_it (Fixture *f)
{
  f->fake->session_ids = "s theirs";
  PASS (5000);
  g_assert_nonnull (find (f, "theirs"));
}

static void
assert_is_whole (Fixture *f)
{
  g_assert_true (find (f, "theirs") == f->session);
  g_assert_null (find (f, "ours"));
  g_assert_cmpint (ags_session_get_presence (f->session), ==, AGS_SESSION_ON_SERVER);
  g_assert_true (ags_session_get_marks (f->session).is_pinned);
  g_assert_cmpstr (ags_draft_get_text (DRAFT), ==, "Three");
  g_assert_cmpuint (ags_draft_get_attachments (DRAFT)->len, ==, 1);
  g_assert_cmpstr (ags_agent_setup_get_option (SETUP, "mode"), ==, "plan");
  g_assert_nonnull (
      ags_permissions_get_grants (ags_conversation_get_permissions (f->conversation)));
}

static void
assert_each_runs_once (Fixture *f)
{
  EXPECT_LOG ("send:One a:text");
  g_assert_cmpstr (f->fake->sent_to, ==, "theirs");
  emit (f, "@%p/running @%p/completed");
  EXPECT_LOG ("send:One a:text send:Two");
  g_assert_cmpstr (f->fake->sent_to, ==, "theirs");
  g_assert_cmpuint (ags_fake_backend_count (f->fake, AGS_FAKE_CREATE), ==, 1);
}

static void
test_session_goes_on (Fixture *f, gconstpointer data)
{
  g_autoptr (GAsyncResult) result = NULL;
  g_autofree char *problem = NULL;
  g_autofree char *json = NULL;

  begin (f);
  answer (f);
  g_assert_cmpstr (f->fake->followed, ==, "theirs");
  g_assert_true (ags_connection_follow (f->connection, find (f, "theirs")) == f->conversation);
  assert_each_runs_once (f);

  list_it (f);
  assert_is_whole (f);
  assert_rows (f, 2);

  ags_document_export_async (f->conversation, AGS_FORMAT_JSON, ags_test_keep_result, &result);
  json = ags_document_export_finish (f->conversation, ags_test_wait (&result), &problem);
  g_assert_nonnull (strstr (json, "\"theirs\""));
  g_assert_null (strstr (json, "\"ours\""));
}

static void
test_relaunch_before_the_prompt_leaves (Fixture *f, gconstpointer data)
{
  begin (f);
  PASS (1000);
  OUTCOME (OPEN) = AGS_FAKE_HANGS;
  answer (f);
  EXPECT_LOG ("");
  crash (f);

  OUTCOME (OPEN) = AGS_FAKE_WORKS;
  f->fake->session_ids = "s theirs";
  launch (f);
  view (f, "theirs");
  assert_is_whole (f);
  assert_rows (f, 2);
  assert_each_runs_once (f);
}

static void
test_full_disk_holds_the_prompt (Fixture *f, gconstpointer data)
{
  g_autofree char *filler = g_strnfill (1 << 20, 'x');

  begin (f);
  ags_test_set_disk_full (f->store, TRUE);
  ags_draft_set_text (DRAFT, filler);
  PASS (1000);
  answer (f);
  ags_draft_set_text (DRAFT, "Three");
  PASS (3000);
  EXPECT_LOG ("");

  ags_test_set_disk_full (f->store, FALSE);
  PASS (3000);
  assert_each_runs_once (f);

  crash (f);
  launch (f);
  view (f, "theirs");
  assert_is_whole (f);
  assert_rows (f, 2);
}

static void
test_list_names_it_first (Fixture *f, gconstpointer data)
{
  begin (f);
  list_it (f);
  assert_rows (f, 3);

  answer (f);
  assert_is_whole (f);
  assert_rows (f, 2);
  assert_each_runs_once (f);
}

/* As another window does, or the connection for one that is listed as working. */
static AgsConversation *
open_listed_row (Fixture *f)
{
  AgsConversation *twin;

  begin (f);
  list_it (f);
  twin = ags_connection_open (f->connection, find (f, "theirs"));
  PASS (0);
  return twin;
}

static void
test_listed_row_goes_once_closed (Fixture *f, gconstpointer data)
{
  AgsConversation *twin = open_listed_row (f);

  OUTCOME (OPEN) = AGS_FAKE_HANGS;
  answer (f);
  ags_connection_close (f->connection, twin);
  PASS (1000);
  assert_is_whole (f);
  assert_rows (f, 2);
}

static void
test_text_in_the_listed_row_is_kept (Fixture *f, gconstpointer data)
{
  AgsConversation *twin = open_listed_row (f);
  g_autoptr (AgsSession) session = g_object_ref (ags_conversation_get_session (twin));
  g_autoptr (AgsStoredSession) stored = NULL;

  ags_draft_set_text (ags_conversation_get_draft (twin), "Typed there");
  OUTCOME (OPEN) = AGS_FAKE_HANGS;
  answer (f);
  ags_connection_close (f->connection, twin);
  PASS (1000);

  assert_is_whole (f);
  assert_rows (f, 3);
  stored = ags_test_read_session (f->store, session);
  g_assert_cmpstr (stored->draft, ==, "Typed there");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);

#define ADD(path, test) g_test_add (path, Fixture, NULL, set_up, test, tear_down)
  ADD ("/naming/session-goes-on-under-the-agents-id", test_session_goes_on);
  ADD ("/naming/relaunch-before-the-prompt-leaves", test_relaunch_before_the_prompt_leaves);
  ADD ("/naming/full-disk-holds-the-prompt", test_full_disk_holds_the_prompt);
  ADD ("/naming/list-names-it-first", test_list_names_it_first);
  ADD ("/naming/listed-row-goes-once-closed", test_listed_row_goes_once_closed);
  ADD ("/naming/text-in-the-listed-row-is-kept", test_text_in_the_listed_row_is_kept);

  return g_test_run ();
}
