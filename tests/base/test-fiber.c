/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "base/ags-fiber.h"

#define FOREVER G_MAXINT

typedef struct
{
  GString *log;
  GCancellable *cancellable;
  AgsFuture *future;
} Fixture;

static void
set_up (Fixture *f, gconstpointer data)
{
  *f = (Fixture){ g_string_new (NULL), g_cancellable_new (), ags_future_new (NULL, g_free) };
}

static void
tear_down (Fixture *f, gconstpointer data)
{
  g_string_free (f->log, TRUE);
  g_object_unref (f->cancellable);
  ags_future_unref (f->future);
}

static void
expect (Fixture *f, const char *log)
{
  while (g_main_context_iteration (NULL, FALSE))
    continue;
  g_assert_cmpstr (f->log->str, ==, log);
}

static void
note (Fixture *f, const char *what, const GError *error)
{
  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    what = "cancelled";
  else if (error != NULL)
    what = error->message;
  g_string_append_printf (f->log, "%s ", what);
}

static gboolean
await_word (gpointer data, GError **error)
{
  Fixture *f = data;
  gpointer word = NULL;
  gboolean has_word = ags_future_await (f->future, &word, error);

  note (f, word, *error);
  return has_word;
}

static gboolean
sleep_forever (gpointer f, GError **error)
{
  gboolean has_slept = ags_fiber_sleep (FOREVER, error);

  note (f, "slept", *error);
  return has_slept;
}

static void
await_twice (gpointer f)
{
  for (int i = 0; i < 2; i++)
    {
      g_autoptr (GError) error = NULL;

      await_word (f, &error);
    }
}

static void
test_all_who_wait_get_the_value (Fixture *f, gconstpointer data)
{
  ags_fiber_start (NULL, await_twice, f);
  ags_fiber_start (NULL, await_twice, f);
  expect (f, "");
  ags_future_settle (f->future, g_strdup ("yes"), NULL);
  expect (f, "yes yes yes yes ");
}

static void
test_cancelling_ends_every_wait_from_the_main_loop (Fixture *f, gconstpointer data)
{
  ags_fiber_start (f->cancellable, await_twice, f);
  g_cancellable_cancel (f->cancellable);
  g_assert_cmpstr (f->log->str, ==, "");
  expect (f, "cancelled cancelled ");
  ags_future_settle (f->future, g_strdup ("late"), NULL);
  expect (f, "cancelled cancelled ");
}

static void
test_a_cancelled_fiber_gets_no_value (Fixture *f, gconstpointer data)
{
  ags_fiber_start (f->cancellable, await_twice, f);
  g_cancellable_cancel (f->cancellable);
  ags_future_settle (f->future, g_strdup ("late"), NULL);
  expect (f, "cancelled cancelled ");
}

static void
join (Fixture *f, AgsFiberFunc first, AgsFiberFunc second)
{
  AgsFiberGroup *group = ags_fiber_group_new ();
  g_autoptr (GError) error = NULL;

  ags_fiber_group_spawn (group, first, f);
  ags_fiber_group_spawn (group, second, f);
  ags_fiber_group_join (group, &error);
  note (f, "joined", error);
}

static void
join_words (gpointer f)
{
  join (f, await_word, await_word);
}

static void
join_word_and_sleep (gpointer f)
{
  join (f, await_word, sleep_forever);
}

static void
test_a_group_waits_for_all (Fixture *f, gconstpointer data)
{
  ags_fiber_start (NULL, join_words, f);
  expect (f, "");
  ags_future_settle (f->future, g_strdup ("yes"), NULL);
  expect (f, "yes yes joined ");
}

static void
test_the_first_failure_cancels_the_rest (Fixture *f, gconstpointer data)
{
  ags_fiber_start (NULL, join_word_and_sleep, f);
  ags_future_settle (f->future, NULL, g_error_new_literal (G_IO_ERROR, G_IO_ERROR_FAILED, "broke"));
  expect (f, "broke cancelled broke ");
}

static void
test_cancelling_reaches_into_a_group (Fixture *f, gconstpointer data)
{
  ags_fiber_start (f->cancellable, join_word_and_sleep, f);
  g_cancellable_cancel (f->cancellable);
  expect (f, "cancelled cancelled cancelled ");
}

static gpointer
name_thread (gpointer main_thread)
{
  return g_strdup (g_thread_self () == main_thread ? "main" : "worker");
}

static void
ask_thread (gpointer f)
{
  g_autofree char *name = ags_fiber_run_in_thread (name_thread, g_thread_self ());

  note (f, name, NULL);
}

static void
test_a_thread_is_awaited_even_when_cancelled (Fixture *f, gconstpointer data)
{
  ags_fiber_start (f->cancellable, ask_thread, f);
  g_cancellable_cancel (f->cancellable);
  while (f->log->len == 0)
    g_main_context_iteration (NULL, TRUE);
  expect (f, "worker ");
}

static void
await_word_to_the_end (gpointer f)
{
  g_autoptr (GError) error = NULL;

  if (ags_fiber_run_to_end (await_word, f, &error))
    sleep_forever (f, &error);
}

static void
test_cancelling_waits_for_what_runs_to_its_end (Fixture *f, gconstpointer data)
{
  ags_fiber_start (f->cancellable, await_word_to_the_end, f);
  g_cancellable_cancel (f->cancellable);
  expect (f, "");
  ags_future_settle (f->future, g_strdup ("yes"), NULL);
  expect (f, "yes cancelled ");
}

static void
leave_twice (gpointer f)
{
  note (f, "begun", NULL);
  ags_fiber_leave_starter ();
  note (f, ags_fiber_is_cancelled () ? "unwanted" : "left", NULL);
  ags_fiber_leave_starter ();
  note (f, "ended", NULL);
}

static void
test_a_fiber_leaves_its_starter_once (Fixture *f, gconstpointer data)
{
  ags_fiber_start (f->cancellable, leave_twice, f);
  g_assert_cmpstr (f->log->str, ==, "begun ");
  g_cancellable_cancel (f->cancellable);
  g_main_context_iteration (NULL, FALSE);
  g_assert_cmpstr (f->log->str, ==, "begun unwanted ended ");
}

static gpointer
give_word (gpointer source, gpointer word, GError **error)
{
  if (word == NULL)
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_FAILED, "none");
  return g_strdup (word);
}

static void
word_given (GObject *source, GAsyncResult *result, gpointer f)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *word = ags_fiber_run_finish (source, result, &error);

  note (f, word, error);
}

static void
test_a_task_ends_from_the_main_loop (Fixture *f, gconstpointer data)
{
  ags_fiber_run_async (NULL, give_word, "yes", g_free, NULL, word_given, f);
  ags_fiber_run_async (NULL, give_word, NULL, g_free, NULL, word_given, f);
  ags_fiber_run_async (NULL, give_word, "late", g_free, f->cancellable, word_given, f);
  g_cancellable_cancel (f->cancellable);
  g_assert_cmpstr (f->log->str, ==, "");
  expect (f, "yes none cancelled ");
}

#define ADD(name) g_test_add ("/fiber/" #name, Fixture, NULL, set_up, test_##name, tear_down)

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  ADD (all_who_wait_get_the_value);
  ADD (cancelling_ends_every_wait_from_the_main_loop);
  ADD (a_cancelled_fiber_gets_no_value);
  ADD (a_group_waits_for_all);
  ADD (the_first_failure_cancels_the_rest);
  ADD (cancelling_reaches_into_a_group);
  ADD (a_thread_is_awaited_even_when_cancelled);
  ADD (cancelling_waits_for_what_runs_to_its_end);
  ADD (a_fiber_leaves_its_starter_once);
  ADD (a_task_ends_from_the_main_loop);

  return g_test_run ();
}
