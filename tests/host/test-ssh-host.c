/* SPDX-License-Identifier: GPL-3.0-or-later */

/* When a machine is dialed, and when its link is given up. The clock moves only when told to. */

#include "config.h"

#include "../sync/ags-fake-clock.h"
#include "ags-test-machine.h"
#include "base/ags-fiber.h"
#include "host/ags-command.h"
#include "host/ags-trunk.h"
#include "net/ags-error.h"

#define RUN_UNTIL(condition)                                                                       \
  while (!(condition))                                                                             \
  g_main_context_iteration (NULL, TRUE)

typedef struct _Fixture Fixture;

/* A fiber's call of the host. */
typedef struct
{
  Fixture *fixture;
  gboolean (*func) (AgsHost *host, GError **error);
  GCancellable *cancellable;
  GError *error;
  gboolean is_over;
} Call;

struct _Fixture
{
  AgsClock *clock;
  AgsTestMachine *machine;
  AgsHost *host;
  GString *signals;
  GPtrArray *calls;
};

static void
reached_cb (Fixture *f)
{
  g_assert_true (ags_host_is_reached (f->host));
  g_string_append (f->signals, "reached;");
}

static void
lost_cb (Fixture *f, const GError *error)
{
  g_assert_false (ags_host_is_reached (f->host));
  g_assert_true (ags_error_is_transport (error));
  g_string_append (f->signals, "lost;");
}

static void
free_call (gpointer data)
{
  Call *call = data;

  g_cancellable_cancel (call->cancellable);
  RUN_UNTIL (call->is_over);
  g_object_unref (call->cancellable);
  g_clear_error (&call->error);
  g_free (call);
}

static void
set_up (Fixture *f, gconstpointer data)
{
  f->clock = ags_fake_clock_new ();
  f->machine = ags_test_machine_new ("me@there", f->clock);
  f->host = f->machine->host;
  f->signals = g_string_new (NULL);
  f->calls = g_ptr_array_new_with_free_func (free_call);
  g_signal_connect_swapped (f->host, "reached", G_CALLBACK (reached_cb), f);
  g_signal_connect_swapped (f->host, "lost", G_CALLBACK (lost_cb), f);
}

static void
tear_down (Fixture *f, gconstpointer data)
{
  g_signal_handlers_disconnect_by_data (f->host, f);
  g_ptr_array_unref (f->calls);
  ags_test_machine_free (f->machine);
  ags_fake_clock_advance (f->clock, 0);
  g_assert_finalize_object (f->clock);
  g_string_free (f->signals, TRUE);
}

static void
run_call (gpointer data)
{
  Call *call = data;
  gboolean has_succeeded = call->func (call->fixture->host, &call->error);

  g_assert_cmpint (has_succeeded, ==, call->error == NULL);
  call->is_over = TRUE;
}

static Call *
start (Fixture *f, gboolean (*func) (AgsHost *host, GError **error))
{
  Call *call = g_new (Call, 1);

  *call = (Call){ f, func, g_cancellable_new () };
  g_ptr_array_add (f->calls, call);
  ags_fiber_start (call->cancellable, run_call, call);
  return call;
}

static const GError *
finish (Call *call)
{
  RUN_UNTIL (call->is_over);
  return call->error;
}

static void
assert_succeeds (Call *call)
{
  const GError *error = finish (call);

  g_assert_no_error (error);
}

static void
assert_fails (Call *call, AgsError code)
{
  const GError *error = finish (call);

  g_assert_error (error, AGS_ERROR, (int) code);
}

static void
advance (Fixture *f, gint64 milliseconds)
{
  ags_fake_clock_advance (f->clock, milliseconds);
}

static gboolean
run_true (AgsHost *host, GError **error)
{
  g_autoptr (GBytes) output = ags_host_run (host, (const char *[]){ "true", NULL }, error);

  return output != NULL;
}

/* To the question that is open, if any. */
static AgsFuture *answer;

static char *
ask (const AgsSshQuestion *question, gpointer user_data)
{
  gpointer words = NULL;

  answer = ags_future_new (NULL, NULL);
  ags_future_await (answer, &words, NULL);
  g_clear_pointer (&answer, ags_future_unref);
  return g_strdup (words);
}

static void
give_answer (const char *words)
{
  RUN_UNTIL (answer != NULL);
  ags_future_settle (answer, (gpointer) words, NULL);
}

static gboolean
sign_in (AgsHost *host, GError **error)
{
  return ags_ssh_host_sign_in (AGS_SSH_HOST (host), ask, NULL, error);
}

/* From then on, dials hang unless @can_dial. */
static void
fall_silent (Fixture *f, gboolean can_dial)
{
  assert_succeeds (start (f, ags_host_reach));
  assert_succeeds (start (f, ags_host_check));
  ags_test_machine_silence (f->machine);
  f->machine->is_hanging = !can_dial;
  f->machine->n_dials = 0;
  g_string_truncate (f->signals, 0);
}

static void
assert_dials_after (Fixture *f, gint64 milliseconds)
{
  guint n_dials = f->machine->n_dials;

  advance (f, milliseconds - 1);
  g_assert_cmpuint (f->machine->n_dials, ==, n_dials);
  advance (f, 1);
  g_assert_cmpuint (f->machine->n_dials, ==, n_dials + 1);
}

static void
test_only_reaching_dials (Fixture *f, gconstpointer data)
{
  g_autoptr (GError) error = NULL;

  g_assert_true (ags_get_host ("me@there") == f->host);
  g_assert_cmpstr (ags_host_get_machine (f->host), ==, "me@there");
  g_assert_null (ags_host_get_home (f->host));

  assert_fails (start (f, run_true), AGS_ERROR_UNREACHABLE);
  assert_fails (start (f, ags_host_check), AGS_ERROR_UNREACHABLE);
  g_assert_null (ags_host_open_relay (f->host, NULL, FALSE, &error));
  g_assert_error (error, AGS_ERROR, AGS_ERROR_UNREACHABLE);
  ags_host_wake (f->host);
  advance (f, 60000);
  g_assert_cmpuint (f->machine->n_dials, ==, 0);
}

static void
test_attempt_is_shared (Fixture *f, gconstpointer data)
{
  Call *first = start (f, ags_host_reach), *second = start (f, ags_host_reach);

  g_cancellable_cancel (first->cancellable);
  assert_succeeds (second);
  g_assert_true (g_error_matches (finish (first), G_IO_ERROR, G_IO_ERROR_CANCELLED));
  g_assert_cmpuint (f->machine->n_dials, ==, 1);

  ags_test_machine_cut (f->machine);
  RUN_UNTIL (!ags_host_is_reached (f->host));
  g_cancellable_cancel (start (f, ags_host_reach)->cancellable);
  RUN_UNTIL (ags_host_is_reached (f->host));
  g_assert_cmpstr (f->signals->str, ==, "reached;lost;reached;");
}

static void
test_hanging_dial_is_overtaken (Fixture *f, gconstpointer data)
{
  Call *call;

  f->machine->is_hanging = TRUE;
  call = start (f, ags_host_reach);
  assert_dials_after (f, 4000);
  ags_host_wake (f->host);
  assert_dials_after (f, 1000);
  assert_dials_after (f, 4000);
  g_assert_cmpuint (f->machine->n_dialing, ==, 3);

  /* Nobody waits, and then a knock comes. */
  g_cancellable_cancel (call->cancellable);
  advance (f, 20000);
  g_assert_cmpuint (f->machine->n_dials, ==, 4);
  f->machine->is_hanging = FALSE;
  assert_succeeds (start (f, ags_host_reach));
  RUN_UNTIL (f->machine->n_dialing == 0);
  g_assert_cmpstr (f->signals->str, ==, "reached;");
}

static void
test_failed_dial_is_repeated_at_once (Fixture *f, gconstpointer data)
{
  f->machine->error = g_error_new_literal (AGS_ERROR, AGS_ERROR_UNREACHABLE, "Down.");
  assert_fails (start (f, ags_host_reach), AGS_ERROR_UNREACHABLE);
  g_clear_error (&f->machine->error);
  assert_succeeds (start (f, ags_host_reach));
}

static void
use_impostor (Fixture *f, const char *commands)
{
  g_autofree char *path = g_build_filename (g_get_home_dir (), "impostor", NULL);
  g_autofree char *script = g_strdup_printf ("#!/bin/sh\n%s\nexec cat >/dev/null\n", commands);

  g_assert_true (g_file_set_contents_full (path, script, -1, 0, 0700, NULL));
  f->machine->program = g_intern_string (path);
}

static void
test_relay_must_greet (Fixture *f, gconstpointer data)
{
  Call *call;

  use_impostor (f, "");
  call = start (f, ags_host_reach);
  advance (f, AGS_TRUNK_GREETING_DEADLINE / 5);
  f->machine->is_hanging = TRUE;
  advance (f, AGS_TRUNK_GREETING_DEADLINE * 4 / 5);
  assert_fails (call, AGS_ERROR_TIMED_OUT);

  ags_ssh_host_disconnect (AGS_SSH_HOST (f->host));
  f->machine->is_hanging = FALSE;
  use_impostor (f, "echo Welcome");
  assert_fails (start (f, ags_host_reach), AGS_ERROR_DROPPED);
  use_impostor (f, "printf '\\1\\0\\0\\0\\10\\0\\0\\0\\0\\0\\0\\1\\0'");
  assert_fails (start (f, ags_host_reach), AGS_ERROR_REFUSED);
  g_assert_cmpstr (f->signals->str, ==, "");
}

static void
test_refusal_is_not_hammered (Fixture *f, gconstpointer data)
{
  for (AgsError code = AGS_ERROR_AUTH; code <= AGS_ERROR_REFUSED;
       code += AGS_ERROR_REFUSED - AGS_ERROR_AUTH)
    {
      ags_ssh_host_disconnect (AGS_SSH_HOST (f->host));
      f->machine->n_dials = 0;
      f->machine->error = g_error_new_literal (AGS_ERROR, code, "No.");
      for (int second = 0; second < 600; second++, advance (f, 1000))
        {
          ags_host_wake (f->host);
          assert_fails (start (f, ags_host_reach), code);
        }
      g_assert_cmpuint (f->machine->n_dials, ==, 3);
      g_clear_error (&f->machine->error);
    }

  ags_host_forget_refusal (f->host);
  assert_succeeds (start (f, ags_host_reach));
}

static void
test_signs_in (Fixture *f, gconstpointer data)
{
  Call *signing_in, *again, *reaching;

  f->machine->needs_asking = TRUE;
  assert_fails (start (f, ags_host_reach), AGS_ERROR_AUTH);

  signing_in = start (f, sign_in);
  reaching = start (f, ags_host_reach);
  give_answer (NULL);
  g_assert_true (g_error_matches (finish (signing_in), G_IO_ERROR, G_IO_ERROR_CANCELLED));
  assert_fails (reaching, AGS_ERROR_AUTH);

  signing_in = start (f, sign_in);
  again = start (f, sign_in);
  reaching = start (f, ags_host_reach);
  advance (f, 60000);
  give_answer ("secret");
  assert_succeeds (signing_in);
  assert_succeeds (again);
  assert_succeeds (reaching);
  g_assert_cmpuint (f->machine->n_dials, ==, 3);
}

static void
test_cancelled_sign_in_stops_asking (Fixture *f, gconstpointer data)
{
  Call *call;

  f->machine->needs_asking = TRUE;
  call = start (f, sign_in);
  RUN_UNTIL (answer != NULL);
  g_cancellable_cancel (call->cancellable);
  g_assert_true (g_error_matches (finish (call), G_IO_ERROR, G_IO_ERROR_CANCELLED));
  g_assert_null (answer);
}

static void
test_disconnects (Fixture *f, gconstpointer data)
{
  Call *call;

  assert_succeeds (start (f, ags_host_reach));
  call = start (f, ags_host_check);
  ags_ssh_host_disconnect (AGS_SSH_HOST (f->host));
  assert_fails (call, AGS_ERROR_DROPPED);
  g_assert_true (g_subprocess_wait_check (ags_test_machine_get_relay (f->machine), NULL, NULL));

  f->machine->is_hanging = TRUE;
  call = start (f, ags_host_reach);
  ags_ssh_host_disconnect (AGS_SSH_HOST (f->host));
  assert_fails (call, AGS_ERROR_UNREACHABLE);
  RUN_UNTIL (f->machine->n_dialing == 0);
  g_assert_cmpstr (f->signals->str, ==, "reached;lost;");
}

static void
test_silent_link_is_replaced (Fixture *f, gconstpointer data)
{
  Call *call;

  fall_silent (f, TRUE);
  call = start (f, run_true);
  assert_dials_after (f, AGS_TRUNK_SILENT_AFTER);
  assert_fails (call, AGS_ERROR_DROPPED);
  g_assert_cmpstr (f->signals->str, ==, "lost;reached;");
  assert_succeeds (start (f, run_true));
}

static void
test_stall_is_no_loss (Fixture *f, gconstpointer data)
{
  Call *call;

  fall_silent (f, FALSE);
  call = start (f, run_true);
  advance (f, 5000);
  ags_test_machine_revive (f->machine);
  assert_succeeds (call);
  RUN_UNTIL (f->machine->n_dialing == 0);
  g_assert_cmpstr (f->signals->str, ==, "");
}

static void
test_idle_link_is_pinged (Fixture *f, gconstpointer data)
{
  fall_silent (f, FALSE);
  assert_dials_after (f, AGS_TRUNK_PING_INTERVAL + AGS_TRUNK_SILENT_AFTER);
}

static void
test_waking_hurries (Fixture *f, gconstpointer data)
{
  fall_silent (f, FALSE);
  ags_host_wake (f->host);
  assert_dials_after (f, AGS_TRUNK_DISTRUSTED_SILENT_AFTER);
  advance (f, 5000);
  g_assert_cmpstr (f->signals->str, ==, "");

  /* Until it is answered. */
  ags_test_machine_revive (f->machine);
  assert_succeeds (start (f, ags_host_check));
  assert_succeeds (start (f, ags_host_check));
  ags_test_machine_silence (f->machine);
  start (f, ags_host_check);
  assert_dials_after (f, AGS_TRUNK_SILENT_AFTER);
}

static void
test_sleep_is_no_silence (Fixture *f, gconstpointer data)
{
  fall_silent (f, FALSE);
  start (f, ags_host_check);
  ags_fake_clock_sleep (f->clock, 60000);
  advance (f, 4000);
  g_assert_cmpstr (f->signals->str, ==, "");
}

static void
test_lost_link_revives (Fixture *f, gconstpointer data)
{
  Call *call;

  fall_silent (f, TRUE);
  f->machine->needs_asking = TRUE;
  call = start (f, ags_host_check);
  advance (f, AGS_TRUNK_DORMANT_AFTER - 1);
  g_assert_cmpstr (f->signals->str, ==, "");
  advance (f, 1);
  assert_fails (call, AGS_ERROR_TIMED_OUT);
  assert_fails (start (f, ags_host_reach), AGS_ERROR_AUTH);

  advance (f, 600000);
  call = start (f, sign_in);
  RUN_UNTIL (answer != NULL);
  ags_test_machine_revive (f->machine);
  assert_succeeds (call);
  assert_succeeds (start (f, run_true));
  g_assert_cmpuint (f->machine->n_dials, ==, 2);
  g_assert_cmpstr (f->signals->str, ==, "lost;reached;");
}

static void
test_lost_link_is_let_go (Fixture *f, gconstpointer data)
{
  fall_silent (f, FALSE);
  advance (f, AGS_TRUNK_PATIENCE);
  ags_test_machine_revive (f->machine);
  g_assert_true (g_subprocess_wait_check (ags_test_machine_get_relay (f->machine), NULL, NULL));
  g_assert_cmpstr (f->signals->str, ==, "lost;");
  g_assert_cmpuint (f->machine->n_dials, <=, 4);
}

static void
add (const char *path, void (*test) (Fixture *f, gconstpointer data))
{
  g_test_add (path, Fixture, NULL, set_up, test, tear_down);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);

  add ("/dialing/only-reaching-dials", test_only_reaching_dials);
  add ("/dialing/attempt-is-shared", test_attempt_is_shared);
  add ("/dialing/hanging-dial-is-overtaken", test_hanging_dial_is_overtaken);
  add ("/dialing/failed-dial-is-repeated-at-once", test_failed_dial_is_repeated_at_once);
  add ("/dialing/relay-must-greet", test_relay_must_greet);
  add ("/dialing/refusal-is-not-hammered", test_refusal_is_not_hammered);
  add ("/dialing/signs-in", test_signs_in);
  add ("/dialing/cancelled-sign-in-stops-asking", test_cancelled_sign_in_stops_asking);
  add ("/dialing/disconnects", test_disconnects);
  add ("/silence/link-is-replaced", test_silent_link_is_replaced);
  add ("/silence/stall-is-no-loss", test_stall_is_no_loss);
  add ("/silence/idle-link-is-pinged", test_idle_link_is_pinged);
  add ("/silence/waking-hurries", test_waking_hurries);
  add ("/silence/sleep-is-none", test_sleep_is_no_silence);
  add ("/silence/lost-link-revives", test_lost_link_revives);
  add ("/silence/lost-link-is-let-go", test_lost_link_is_let_go);

  return g_test_run ();
}
