/* SPDX-License-Identifier: GPL-3.0-or-later */

/* History that only our store has: after a change of generation, or if the agent keeps none. */

#include "ags-test-conversation.h"
#include "backends/ags-protocols.h"

#define FIRST "@a/completed p:prompt/done=One"
#define SECOND "@b/completed q:prompt/done=Two"
#define THIRD "@c/completed r:prompt/done=Three"

#define EXPECT_HELD(words)                                                                         \
  ags_test_assert_transcript (ags_conversation_get_transcript (f->conversation), words)

/* How the second generation is, for each backend that is made for it. */
static struct
{
  AgsClock *clock;
  int ping;
} next;

static void
init_next (GTypeInstance *instance, gpointer klass)
{
  AgsFakeBackend *self = (AgsFakeBackend *) instance;

  ags_fake_backend_start (self, next.clock);
  ags_backend_set_traits (AGS_BACKEND (self), &(AgsTraits){ AGS_CAN_FORK });
  self->outcomes[AGS_FAKE_PING] = next.ping;
  self->snapshot = FIRST " " THIRD;
}

static AgsBackend *
get_backend (Fixture *f)
{
  return ags_connection_get_backend (f->connection);
}

static void
hold_two_turns (Fixture *f)
{
  f->fake->snapshot = FIRST " " SECOND;
  ags_connection_retry (f->connection);
  PASS (2000);
  EXPECT_HELD (FIRST " " SECOND);
}

static void
replace_server (Fixture *f, int ping)
{
  next.clock = f->clock;
  next.ping = ping;
  f->fake->outcomes[AGS_FAKE_PING] = AGS_ERROR_NOT_AN_AGENT;
  ags_fake_backend_end_streams (f->fake, AGS_ERROR_DROPPED);
  PASS (2000);
}

static void
test_a_server_changes_generation (Fixture *f, gconstpointer data)
{
  hold_two_turns (f);
  ags_connection_set_secret (f->connection, "hush-hush", FALSE);
  PASS (6000);
  replace_server (f, AGS_FAKE_WORKS);

  g_assert_true (ags_backend_can (get_backend (f), AGS_CAN_FORK));
  g_assert_cmpstr (ags_backend_get_endpoint (get_backend (f))->access.secret, ==, "hush-hush");
  g_assert_cmpint (ags_server_get_state (f->server), ==, AGS_SERVER_ONLINE);
  EXPECT_HELD (FIRST " " SECOND " " THIRD);

  submit (f, "Four");
  g_assert_cmpstr (AGS_FAKE_BACKEND (get_backend (f))->log->str, ==, "send:Four");
  g_assert_cmpuint (ags_fake_backend_count (f->fake, AGS_FAKE_SEND), ==, 0);

  /* Back on the first generation, which has seen nothing of the second. */
  crash (f);
  ags_fake_backend_set_down (f->fake, FALSE);
  launch (f);
  PASS (2000);
  g_assert_cmpstr (ags_server_get_id (f->server), ==, "x");
  g_assert_cmpuint (ags_server_get_record (f->server)->generation, ==, 2);
  EXPECT_HELD (FIRST " " SECOND " " THIRD);
}

static void
test_the_next_generation_asks_to_sign_in (Fixture *f, gconstpointer data)
{
  replace_server (f, AGS_ERROR_AUTH);
  g_assert_cmpuint (ags_server_get_record (f->server)->generation, ==, 2);
  g_assert_cmpint (ags_server_get_state (f->server), ==, AGS_SERVER_SIGNED_OUT);
}

static void
test_a_stranger_changes_nothing (Fixture *f, gconstpointer data)
{
  replace_server (f, AGS_ERROR_NOT_AN_AGENT);
  g_assert_true (get_backend (f) == AGS_BACKEND (f->fake));
  g_assert_cmpint (ags_server_get_state (f->server), ==, AGS_SERVER_FAILED);
  g_assert_false (ags_session_get_marks (f->session).is_inherited);
}

static void
test_the_agent_keeps_no_history (Fixture *f, gconstpointer data)
{
  ags_backend_set_traits (AGS_BACKEND (f->fake), &(AgsTraits){ .keeps_no_history = TRUE });
  hold_two_turns (f);

  crash (f);
  f->fake->session_ids = "t";
  f->fake->snapshot = THIRD;
  launch (f);
  PASS (2000);
  EXPECT_HELD (FIRST " " SECOND " " THIRD);

  /* Unlisted, and no longer open. */
  view (f, "t");
  PASS (20000);
  g_assert_cmpint (
      ags_session_get_presence (ags_keyed_list_lookup (ags_server_get_sessions (f->server), "s")),
      ==, AGS_SESSION_ON_SERVER);
  f->fake->snapshot = "";
  view (f, "s");
  EXPECT_HELD (FIRST " " SECOND " " THIRD);
}

static void
test_otherwise_the_server_is_the_record (Fixture *f, gconstpointer data)
{
  hold_two_turns (f);
  f->fake->snapshot = FIRST " " THIRD;
  ags_connection_retry (f->connection);
  PASS (2000);
  EXPECT_HELD (FIRST " " THIRD);
}

#define ADD(name) g_test_add ("/record/" #name, Fixture, NULL, set_up, test_##name, tear_down)

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);

  ags_protocols_add (&ags_fake_protocol, ags_fake_backend_get_type ());
  ags_protocols_add (&ags_fake_protocol,
                     g_type_register_static_simple (ags_fake_backend_get_type (), "AgsNextBackend",
                                                    sizeof (AgsFakeBackendClass), NULL,
                                                    sizeof (AgsFakeBackend), init_next, 0));

  ADD (a_server_changes_generation);
  ADD (the_next_generation_asks_to_sign_in);
  ADD (a_stranger_changes_nothing);
  ADD (the_agent_keeps_no_history);
  ADD (otherwise_the_server_is_the_record);

  return g_test_run ();
}
