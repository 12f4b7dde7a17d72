/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "model/ags-execution.h"
#include "model/ags-server.h"

static GString *notified;

static void
notified_cb (GObject *object, GParamSpec *property)
{
  g_string_append_printf (notified, "%s ", property->name);
}

static gpointer
watch (gpointer object)
{
  g_signal_connect (object, "notify", G_CALLBACK (notified_cb), NULL);
  return object;
}

#define EXPECT(names)                                                                              \
  G_STMT_START                                                                                     \
  {                                                                                                \
    g_assert_cmpstr (g_strchomp (notified->str), ==, names);                                       \
    g_string_truncate (notified, 0);                                                               \
  }                                                                                                \
  G_STMT_END

static void
test_session (void)
{
  AgsSessionRecord record = { .id = "s", .title = "One\ntwo", .folder = "/a", .updated_at = 1 };
  g_autoptr (AgsSession) session = watch (ags_session_new ("server", &record));
  g_autofree char *title = NULL;
  AgsStanding standing;

  g_assert_false (ags_session_update (session, &record));
  ags_session_set_presence (session, AGS_SESSION_ON_SERVER);
  EXPECT ("");

  ags_session_update (session, &(AgsSessionRecord){ .title = "Three", .updated_at = 2 });
  EXPECT ("title updated-at");
  ags_session_set_status (session, AGS_STATUS_IDLE);
  EXPECT ("status");
  ags_session_set_status (session, AGS_STATUS_WORKING);
  EXPECT ("standing status");
  ags_session_set_marks (session,
                         (AgsSessionMarks){ .is_unread = TRUE, .noted_status = AGS_STATUS_FAILED });
  EXPECT ("standing is-unread");

  g_object_get (session, "title", &title, "standing", &standing, NULL);
  g_assert_cmpstr (title, ==, "Three");
  g_assert_cmpint (standing, ==, AGS_STANDING_FAILED);
}

static void
test_server (void)
{
  AgsServerRecord record = { .id = (char *) "s", .name = (char *) "Name" };
  g_autoptr (AgsServer) server = watch (ags_server_new (&record));

  ags_server_set_record (server, &record);
  ags_server_set_state (server, AGS_SERVER_STOPPED, NULL);
  EXPECT ("");

  record.address = (char *) "http://127.0.0.1";
  ags_server_set_record (server, &record);
  EXPECT ("place");
  ags_server_set_state (server, AGS_SERVER_FAILED, "Refused");
  EXPECT ("state problem");
  ags_server_set_state (server, AGS_SERVER_FAILED, "Timed out");
  EXPECT ("problem");
}

static void
test_execution (void)
{
  g_autoptr (AgsExecution) turn =
      watch (ags_execution_new (&(AgsExecutionRecord){ .id = "e", .phase = AGS_PHASE_RUNNING }));
  gint64 tokens;
  double cost;

  ags_execution_put_part (turn, &(AgsPartRecord){ .id = "t", .kind = AGS_PART_TEXT }, NULL);
  g_assert_true (ags_execution_append_text (turn, "t", "Word", NULL));
  EXPECT ("");

  ags_execution_put_part (turn, &(AgsPartRecord){ .id = "r", .kind = AGS_PART_APPROVAL }, NULL);
  EXPECT ("phase has-open-request");
  ags_execution_update (turn, &(AgsExecutionRecord){ .input_tokens = 7, .cost = 0.5 }, NULL);
  EXPECT ("input-tokens tokens cost");
  ags_execution_update (turn, &(AgsExecutionRecord){ .phase = AGS_PHASE_CANCELLED }, NULL);
  EXPECT ("phase reported-phase has-open-request");

  g_object_get (turn, "tokens", &tokens, "cost", &cost, NULL);
  g_assert_cmpint (tokens, ==, 7);
  g_assert_cmpfloat (cost, ==, 0.5);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  notified = g_string_new (NULL);

  g_test_add_func ("/properties/session-notifies-what-changed", test_session);
  g_test_add_func ("/properties/server-notifies-what-changed", test_server);
  g_test_add_func ("/properties/execution-notifies-what-changed", test_execution);

  return g_test_run ();
}
