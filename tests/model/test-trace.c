/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "model/ags-trace.h"

typedef struct
{
  AgsExecution *execution;
  AgsTrace *trace;
} Fixture;

#define PUT(...) ags_execution_put_part (f->execution, &(AgsPartRecord){ __VA_ARGS__ }, NULL)
#define EXPECT_BARS(expected)                                                                      \
  G_STMT_START                                                                                     \
  {                                                                                                \
    g_autofree char *bars = describe_bars (f);                                                     \
    g_assert_cmpstr (bars, ==, expected);                                                          \
  }                                                                                                \
  G_STMT_END

static void
set_up (Fixture *f, gconstpointer is_log)
{
  f->execution = ags_execution_new (&(AgsExecutionRecord){ .id = "e", .phase = AGS_PHASE_RUNNING });
  f->trace = ags_trace_new (f->execution, GPOINTER_TO_INT (is_log));
}

static void
tear_down (Fixture *f, gconstpointer data)
{
  g_assert_finalize_object (f->trace);
  g_assert_finalize_object (f->execution);
}

static void
describe_span (GString *text, const AgsSpan *span)
{
  static const char *const kinds[] = { "work", "failed", "agent", "backoff", "wait" };

  g_string_append_printf (text, " %s %d-", kinds[span->kind], (int) span->start);
  if (span->end == 0)
    g_string_append_c (text, '?');
  else if (span->end != AGS_ONGOING)
    g_string_append_printf (text, "%d", (int) span->end);
}

static char *
describe_bars (Fixture *f)
{
  static const char *const states[] = { "running", "waiting", "retrying",  "done",
                                        "failed",  "skipped", "unfinished" };
  AgsKeyedList *bars = ags_trace_get_bars (f->trace);
  GString *text = g_string_new (NULL);

  while (ags_trace_update (f->trace))
    continue;

  for (guint i = 0; i < ags_keyed_list_get_size (bars); i++)
    {
      AgsBar *bar = ags_keyed_list_get (bars, i);

      g_string_append_printf (text, "%s%s %s:", i > 0 ? "; " : "", bar->id, states[bar->state]);
      for (guint j = 0; j < bar->spans->len; j++)
        describe_span (text, &g_array_index (bar->spans, AgsSpan, j));
    }

  return g_string_free (text, FALSE);
}

static void
add_event (Fixture *f, const char *task, AgsEventKind kind, gint64 time)
{
  g_autofree char *id =
      g_strdup_printf ("%u", ags_keyed_list_get_size (ags_execution_get_parts (f->execution)));
  g_autoptr (GVariant) details = g_variant_ref_sink (
      g_variant_new ("(udxx)", kind, 0.0, G_GINT64_CONSTANT (0), G_GINT64_CONSTANT (0)));

  PUT (.id = id, .kind = AGS_PART_EVENT, .name = task, .details = details, .started_at = time);
}

static void
test_wait_is_apart_from_work (Fixture *f, gconstpointer data)
{
  PUT (.id = "call", .kind = AGS_PART_TOOL, .state = AGS_PART_STATE_ACTIVE, .started_at = 10);
  EXPECT_BARS ("call running: work 10-");

  PUT (.id = "ask", .kind = AGS_PART_APPROVAL, .state = AGS_PART_STATE_ACTIVE, .link = "call",
       .started_at = 12);
  EXPECT_BARS ("call waiting: work 10-12 wait 12-");

  PUT (.id = "ask", .state = AGS_PART_STATE_DONE, .ended_at = 50);
  PUT (.id = "call", .state = AGS_PART_STATE_DONE, .ended_at = 60);
  EXPECT_BARS ("call done: work 10-12 wait 12-50 work 50-60");
}

static void
test_call_stopped_waiting_did_no_work (Fixture *f, gconstpointer data)
{
  PUT (.id = "call", .kind = AGS_PART_TOOL, .state = AGS_PART_STATE_CUT, .started_at = 10,
       .ended_at = 60);
  PUT (.id = "ask", .kind = AGS_PART_APPROVAL, .state = AGS_PART_STATE_CUT, .link = "call",
       .started_at = 12);
  EXPECT_BARS ("call unfinished: work 10-12 wait 12-60");
}

static void
test_no_time_is_invented (Fixture *f, gconstpointer data)
{
  PUT (.id = "timeless", .kind = AGS_PART_TOOL, .state = AGS_PART_STATE_DONE);
  PUT (.id = "endless", .kind = AGS_PART_STEP, .state = AGS_PART_STATE_DONE, .started_at = 10);
  EXPECT_BARS ("timeless done:; endless done: work 10-?");
  g_assert_cmpint (
      ags_bar_sum (ags_keyed_list_get (ags_trace_get_bars (f->trace), 1), AGS_SPAN_WORK, 99), ==,
      -1);
}

static void
test_bars_are_in_the_order_of_time (Fixture *f, gconstpointer data)
{
  PUT (.id = "late", .kind = AGS_PART_TOOL, .started_at = 30);
  PUT (.id = "follower", .kind = AGS_PART_TOOL);
  PUT (.id = "early", .kind = AGS_PART_STEP, .started_at = 20);
  EXPECT_BARS ("early running: work 20-; late running: work 30-; follower running:");
  g_assert_cmpint (ags_trace_get_start (f->trace), ==, 20);
  g_assert_cmpint (ags_trace_get_end (f->trace), ==, 30);
}

static void
test_attempts_and_backoff (Fixture *f, gconstpointer data)
{
  add_event (f, "t", AGS_EVENT_TASK_STARTED, 10);
  add_event (f, "t", AGS_EVENT_ATTEMPT_FAILED, 20);
  add_event (f, "t", AGS_EVENT_TASK_RETRYING, 21);
  EXPECT_BARS ("t retrying: failed 10-20 backoff 20-");

  add_event (f, "t", AGS_EVENT_TASK_STARTED, 40);
  add_event (f, "t", AGS_EVENT_TASK_COMPLETED, 45);
  add_event (f, "u", AGS_EVENT_TASK_SKIPPED, 46);
  EXPECT_BARS ("t done: failed 10-20 backoff 20-40 work 40-45; u skipped:");
}

static void
test_finished_log_comes_in_pages (Fixture *f, gconstpointer data)
{
  ags_execution_update (f->execution, &(AgsExecutionRecord){ .phase = AGS_PHASE_COMPLETED }, NULL);
  add_event (f, "t", AGS_EVENT_TASK_STARTED, 10);
  EXPECT_BARS ("t unfinished: work 10-?");

  add_event (f, "t", AGS_EVENT_TASK_COMPLETED, 30);
  EXPECT_BARS ("t done: work 10-30");
}

static void
test_a_request_follows_its_call (Fixture *f, gconstpointer data)
{
  AgsKeyedList *events = ags_trace_get_events (f->trace);

  PUT (.id = "run", .kind = AGS_PART_TOOL, .started_at = 12);
  PUT (.id = "ask", .kind = AGS_PART_APPROVAL, .link = "run", .started_at = 10);
  ags_trace_update (f->trace);
  g_assert_cmpstr (ags_part_get_id (ags_keyed_list_get (events, 0)), ==, "run");
  g_assert_cmpstr (ags_part_get_id (ags_keyed_list_get (events, 1)), ==, "ask");
}

static void
count (guint *counter)
{
  (*counter)++;
}

static void
test_long_log_is_read_in_steps (Fixture *f, gconstpointer data)
{
  guint n_additions = 0;

  add_event (f, "t", AGS_EVENT_TASK_STARTED, 10);
  for (guint i = 0; i < 5000; i++)
    add_event (f, "t", AGS_EVENT_AGENT_PROGRESS, 11);
  add_event (f, "t", AGS_EVENT_TASK_FAILED, 12);

  g_signal_connect_swapped (ags_trace_get_events (f->trace), "items-changed", G_CALLBACK (count),
                            &n_additions);
  g_assert_true (ags_trace_update (f->trace));
  EXPECT_BARS ("t failed: failed 10-12");
  g_assert_cmpuint (ags_keyed_list_get_size (ags_trace_get_events (f->trace)), ==, 5002);
  g_assert_cmpuint (n_additions, ==, 3);
}

#define ADD(path, is_log, test)                                                                    \
  g_test_add (path, Fixture, GINT_TO_POINTER (is_log), set_up, test, tear_down)

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  ADD ("/trace/wait-is-apart-from-work", FALSE, test_wait_is_apart_from_work);
  ADD ("/trace/call-stopped-waiting-did-no-work", FALSE, test_call_stopped_waiting_did_no_work);
  ADD ("/trace/no-time-is-invented", FALSE, test_no_time_is_invented);
  ADD ("/trace/bars-are-in-the-order-of-time", FALSE, test_bars_are_in_the_order_of_time);
  ADD ("/trace/a-request-follows-its-call", FALSE, test_a_request_follows_its_call);
  ADD ("/trace/attempts-and-backoff", TRUE, test_attempts_and_backoff);
  ADD ("/trace/finished-log-comes-in-pages", TRUE, test_finished_log_comes_in_pages);
  ADD ("/trace/long-log-is-read-in-steps", TRUE, test_long_log_is_read_in_steps);

  return g_test_run ();
}
