/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ags-fake-clock.h"
#include "ags-test-machine.h"
#include "backends/ags-protocols.h"
#include "net/ags-error.h"
#include "sync/ags-connection.h"
#include "sync/ags-wording.h"

typedef struct
{
  AgsTestMachine *machine;
  AgsClock *clock;
  AgsStore *store;
  AgsServer *server;
  AgsSession *session;
  AgsConnection *connection;
  AgsOwnAgent *agent;
} Fixture;

#define WAIT_UNTIL(condition)                                                                      \
  while (!(condition))                                                                             \
  g_main_context_iteration (NULL, TRUE)

static void
set_up (Fixture *f, const AgsServerRecord *record)
{
  g_autoptr (AgsBackend) backend = ags_protocols_new_backend (ags_protocols_find (record->kind), 1);
  g_autoptr (AgsPolicy) policy = ags_policy_new ();

  f->machine = ags_test_machine_new ("there", NULL);
  f->clock = ags_fake_clock_new ();
  f->store = ags_store_new (g_get_user_data_dir ());
  f->server = ags_server_new (record);
  f->session = ags_session_new ("x", &(AgsSessionRecord){ .id = "s" });
  ags_keyed_list_append (ags_server_get_sessions (f->server), f->session);
  f->connection = ags_connection_new (f->server, backend, f->store, f->clock, policy);
  f->agent = ags_connection_get_own_agent (f->connection);
}

static void
tear_down (Fixture *f, gconstpointer data)
{
  ags_connection_end (f->connection, FALSE);
  ags_store_close (f->store);
  ags_test_machine_free (f->machine);
  while (g_main_context_iteration (NULL, FALSE))
    continue;
  g_object_unref (f->connection);
  g_object_unref (f->session);
  g_object_unref (f->server);
  g_object_unref (f->store);
  g_object_unref (f->clock);
}

static void
note_turn (Fixture *f)
{
  ags_session_set_marks (f->session, (AgsSessionMarks){ .noted_status = AGS_STATUS_WORKING });
}

static void
test_only_a_turn_dials_at_launch (Fixture *f, gconstpointer data)
{
  f->machine->needs_asking = TRUE;
  ags_own_agent_resume (f->agent);
  ags_connection_wake (f->connection);
  while (g_main_context_iteration (NULL, FALSE))
    continue;
  g_assert_cmpuint (f->machine->n_dials, ==, 0);
  g_assert_cmpstr (ags_describe_state (f->server), ==, "Not connected");

  note_turn (f);
  ags_own_agent_resume (f->agent);
  g_assert_cmpstr (ags_describe_state (f->server), ==, "Connecting to there…");
  WAIT_UNTIL (ags_server_get_state (f->server) == AGS_SERVER_SIGNED_OUT);
  g_assert_cmpuint (f->machine->n_dials, ==, 1);
  g_assert_cmpstr (ags_describe_state (f->server), ==, "Signed out of there");
}

static void
prepare_in_vain (gpointer connection)
{
  g_autoptr (GError) error = NULL;

  g_assert_false (ags_connection_prepare (connection, &error));
  g_assert_error (error, AGS_ERROR, AGS_ERROR_REFUSED);
  g_assert_cmpstr (error->message, ==, "Its key has changed.");
}

static void
test_refusal_is_told_and_retry_dials (Fixture *f, gconstpointer data)
{
  f->machine->error = g_error_new_literal (AGS_ERROR, AGS_ERROR_REFUSED, "Its key has changed.");
  ags_test_run_fiber (prepare_in_vain, f->connection);
  g_assert_cmpstr (ags_describe_state (f->server), ==, "Can’t connect to there");
  g_assert_cmpuint (f->machine->n_dials, ==, 1);

  ags_connection_retry (f->connection);
  WAIT_UNTIL (f->machine->n_dials == 2 && ags_server_get_state (f->server) == AGS_SERVER_FAILED);
}

static void
test_turn_there_is_not_asked_about (Fixture *f, gconstpointer data)
{
  ags_session_set_status (f->session, AGS_STATUS_WORKING);
  g_assert_false (ags_own_agent_cuts_short (f->agent, NULL));
}

static void
test_turn_here_may_finish (Fixture *f, gconstpointer data)
{
  g_assert_false (ags_own_agent_can_finish (f->agent));
  ags_session_set_status (f->session, AGS_STATUS_NEEDS_YOU);
  g_assert_true (ags_own_agent_cuts_short (f->agent, f->session));
  g_assert_true (ags_own_agent_can_finish (f->agent));

  ags_own_agent_let_finish (f->agent);
  g_assert_false (ags_own_agent_cuts_short (f->agent, NULL));
}

static void
test_demo_may_not_finish (Fixture *f, gconstpointer data)
{
  ags_session_set_status (f->session, AGS_STATUS_WORKING);
  ags_own_agent_let_finish (f->agent);
  g_assert_true (ags_own_agent_cuts_short (f->agent, NULL));
}

static void
test_turn_that_died_here_starts_nothing (Fixture *f, gconstpointer data)
{
  note_turn (f);
  ags_own_agent_resume (f->agent);
  /* It holds itself while it looks. */
  WAIT_UNTIL (G_OBJECT (f->agent)->ref_count == 1);
  g_assert_cmpint (ags_server_get_state (f->server), ==, AGS_SERVER_STOPPED);
}

static void
add (const char *path, void (*test) (Fixture *, gconstpointer), const AgsServerRecord *record)
{
  g_test_add (path, Fixture, record, (void (*) (Fixture *, gconstpointer)) set_up, test, tear_down);
}

#define RECORD(kind_name, ...)                                                                     \
  (&(AgsServerRecord){ (char *) "x", (char *) kind_name, (char *) "Mine", __VA_ARGS__,             \
                       .folder = (char *) "/" })

int
main (int argc, char **argv)
{
  AgsServerRecord *server_there =
      RECORD ("opencode", AGS_ORIGIN_LOCAL, .machine = (char *) "there");
  AgsServerRecord *piped_there = RECORD ("claude", AGS_ORIGIN_LOCAL, .machine = (char *) "there");
  AgsServerRecord *here = RECORD ("claude", AGS_ORIGIN_LOCAL);
  AgsServerRecord *demo = RECORD ("claude", AGS_ORIGIN_DEMO);

  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);

  add ("/own-agent/only-a-turn-dials-at-launch", test_only_a_turn_dials_at_launch, server_there);
  add ("/own-agent/refusal-for-a-server", test_refusal_is_told_and_retry_dials, server_there);
  add ("/own-agent/refusal-for-a-piped-one", test_refusal_is_told_and_retry_dials, piped_there);
  add ("/own-agent/turn-there-is-not-asked-about", test_turn_there_is_not_asked_about, piped_there);
  add ("/own-agent/turn-here-may-finish", test_turn_here_may_finish, here);
  add ("/own-agent/demo-may-not-finish", test_demo_may_not_finish, demo);
  add ("/own-agent/turn-that-died-here-starts-nothing", test_turn_that_died_here_starts_nothing,
       here);

  return g_test_run ();
}
