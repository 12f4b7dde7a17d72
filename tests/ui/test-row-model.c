/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ags-test-turns.h"
#include "markdown/ags-block.h"
#include "ui/chat/ags-progress.h"
#include "ui/chat/ags-row-model.h"
#include "ui/chat/ags-step-run.h"
#include "ui/widgets/ags-text.h"

typedef struct
{
  AgsTranscript *transcript;
  AgsKeyedList *outbox;
  AgsViewState *view_state;
  AgsRowModel *rows;
  GListStore *mirror; /* what a view would hold, going by the signals alone */
  guint n_rows_touched;
  guint n_stale;
} Fixture;

static void
items_changed_cb (GListModel *rows, guint position, guint n_removed, guint n_added, Fixture *f)
{
  g_list_store_splice (f->mirror, position, n_removed, NULL, 0);
  for (guint i = position; i < position + n_added; i++)
    {
      g_autoptr (AgsRow) row = g_list_model_get_item (rows, i);

      g_list_store_insert (f->mirror, i, row);
    }

  f->n_rows_touched += n_removed + n_added;
}

static void
count (guint *counter)
{
  (*counter)++;
}

static void
set_up (Fixture *f, gconstpointer data)
{
  f->transcript = ags_transcript_new ();
  f->outbox = ags_keyed_list_new (AGS_TYPE_OUTGOING, (AgsKeyFunc) ags_outgoing_get_id);
  f->view_state = ags_view_state_new ();
  f->rows = ags_row_model_new (f->transcript, f->outbox, f->view_state);
  f->mirror = g_list_store_new (AGS_TYPE_ROW);
  g_signal_connect (f->rows, "items-changed", G_CALLBACK (items_changed_cb), f);
  g_signal_connect_swapped (f->rows, "stale", G_CALLBACK (count), &f->n_stale);
  ags_row_model_set_state (f->rows, &(AgsRowModelState){ .is_current = TRUE });
}

static void
tear_down (Fixture *f, gconstpointer data)
{
  g_object_unref (f->mirror);
  g_assert_finalize_object (f->rows);
  g_assert_finalize_object (f->view_state);
  g_assert_finalize_object (f->outbox);
  g_assert_finalize_object (f->transcript);
}

static AgsRow *
get_row (gpointer model, guint position)
{
  g_autoptr (AgsRow) row = g_list_model_get_item (model, position);

  return row;
}

static const char *
name_row (AgsRow *row)
{
  gpointer subject = ags_row_get_subject (row);

  switch (ags_row_get_kind (row))
    {
    case AGS_ROW_HEAD:
      return "^";
    case AGS_ROW_GAP:
      return "gap";
    case AGS_ROW_ENDING:
      return "$";
    case AGS_ROW_ACTIVITY:
      return ags_row_get_message (row);
    case AGS_ROW_BLOCK:
    case AGS_ROW_ASIDE:
      return ags_block_get_text (subject);
    case AGS_ROW_RUN:
      g_object_set_data_full (G_OBJECT (row), "name", ags_step_run_describe (subject), g_free);
      return g_object_get_data (G_OBJECT (row), "name");
    case AGS_ROW_OUTGOING:
      return ags_outgoing_get_id (subject);
    default:
      return ags_part_get_id (subject);
    }
}

static char *
describe (Fixture *f)
{
  guint n_rows = g_list_model_get_n_items (G_LIST_MODEL (f->rows));
  GString *names = g_string_new (NULL);

  g_assert_cmpuint (g_list_model_get_n_items (G_LIST_MODEL (f->mirror)), ==, n_rows);
  for (guint i = 0; i < n_rows; i++)
    {
      g_assert_true (get_row (f->rows, i) == get_row (f->mirror, i));
      g_string_append_printf (names, "%s%s", i > 0 ? "|" : "", name_row (get_row (f->rows, i)));
    }

  return g_string_free (names, FALSE);
}

#define assert_rows(f, expected)                                                                   \
  G_STMT_START                                                                                     \
  {                                                                                                \
    g_autofree char *names = (ags_row_model_flush ((f)->rows), describe (f));                      \
    g_assert_cmpstr (names, ==, expected);                                                         \
  }                                                                                                \
  G_STMT_END

static AgsPart *
begin_reply (Fixture *f, const char *text)
{
  ags_test_put_turn (f->transcript, "turn", AGS_PHASE_RUNNING);
  return PUT_PART (f->transcript, .id = "reply", .kind = AGS_PART_TEXT, .text = text);
}

static void
test_waits_for_flush (Fixture *f, gconstpointer data)
{
  g_autofree char *before = NULL;
  AgsPart *reply;

  assert_rows (f, "");
  reply = begin_reply (f, "One");
  assert_rows (f, "^|One|Working…");

  f->n_stale = 0;
  ags_part_append_text (reply, " two");
  ags_part_append_text (reply, "\n\nThree");
  ags_test_put_turn (f->transcript, "turn", AGS_PHASE_COMPLETED);
  before = describe (f);
  g_assert_cmpstr (before, ==, "^|One|Working…");
  g_assert_cmpuint (f->n_stale, ==, 1);
  assert_rows (f, "^|One two|Three|$");
  g_assert_false (ags_row_model_is_stale (f->rows));
}

static void
test_append_touches_little (Fixture *f, gconstpointer data)
{
  AgsPart *reply;

  ags_test_prepend_turns (f->transcript, 1, 1000, FALSE);
  reply = begin_reply (f, "One");
  ags_row_model_flush (f->rows);

  f->n_rows_touched = 0;
  ags_part_append_text (reply, " two");
  ags_row_model_flush (f->rows);
  g_assert_cmpuint (f->n_rows_touched, ==, 0);

  ags_part_append_text (reply, "\n\nThree");
  ags_row_model_flush (f->rows);
  g_assert_cmpuint (f->n_rows_touched, ==, 1);
}

static void
test_long_text_comes_in_steps (Fixture *f, gconstpointer data)
{
  g_autoptr (GString) text = g_string_new (NULL);
  guint n_flushes = 0;

  for (guint i = 0; i < 5000; i++)
    g_string_append (text, "Éléphant à côté de l’été, déjà.\n\n");
  begin_reply (f, text->str);

  for (; ags_row_model_is_stale (f->rows); n_flushes++)
    ags_row_model_flush (f->rows);

  g_assert_cmpuint (n_flushes, >, 1);
  g_assert_cmpuint (g_list_model_get_n_items (G_LIST_MODEL (f->rows)), ==, 5002);
  for (guint i = 1; i <= 5000; i++)
    g_assert_cmpstr (name_row (get_row (f->rows, i)), ==, "Éléphant à côté de l’été, déjà.");
}

static void
test_gap (Fixture *f, gconstpointer data)
{
  AgsPart *reply = begin_reply (f, "One\n\nTw");
  AgsRow *first;

  PUT_PART (f->transcript, .id = "reply", .text_withheld = TRUE);
  assert_rows (f, "^|One|Tw|gap|Working…");
  ags_part_append_text (reply, "our");
  assert_rows (f, "^|One|Tw|gap|our|Working…");

  first = get_row (f->rows, 1);
  PUT_PART (f->transcript, .id = "reply", .text = "One\n\nTwo\n\nThree four");
  assert_rows (f, "^|One|Two|Three four|Working…");
  g_assert_true (get_row (f->rows, 1) == first);
}

static void
test_expansion (Fixture *f, gconstpointer data)
{
  AgsPart *thought;

  ags_test_put_turn (f->transcript, "turn", AGS_PHASE_RUNNING);
  thought = PUT_PART (f->transcript, .id = "thought", .kind = AGS_PART_REASONING, .text = "Hm");
  assert_rows (f, "^|thought|Working…");

  ags_row_set_expanded (get_row (f->rows, 1), TRUE);
  g_assert_true (ags_view_state_is_expanded (f->view_state, thought));
  ags_part_append_text (thought, "m");
  assert_rows (f, "^|thought|Hmm|Working…");

  ags_row_set_expanded (get_row (f->rows, 1), FALSE);
  assert_rows (f, "^|thought|Working…");
}

static gboolean
is_expanded_in_new_rows (Fixture *f, AgsViewState *view_state, guint n_rows)
{
  g_autoptr (AgsRowModel) rows = ags_row_model_new (f->transcript, f->outbox, view_state);

  ags_row_model_flush (rows);
  g_assert_cmpuint (g_list_model_get_n_items (G_LIST_MODEL (rows)), ==, n_rows);
  return ags_row_get_expanded (ags_row_model_get (rows, 1));
}

static void
test_expansion_is_of_one_window (Fixture *f, gconstpointer data)
{
  g_autoptr (AgsViewState) other_window = ags_view_state_new ();

  ags_test_put_turn (f->transcript, "turn", AGS_PHASE_RUNNING);
  PUT_PART (f->transcript, .id = "thought", .kind = AGS_PART_REASONING, .text = "Hm");
  assert_rows (f, "^|thought|Working…");
  ags_row_set_expanded (get_row (f->rows, 1), TRUE);
  assert_rows (f, "^|thought|Hm|Working…");

  g_assert_false (is_expanded_in_new_rows (f, other_window, 2));
  /* As when the window comes back from another session. */
  g_assert_true (is_expanded_in_new_rows (f, f->view_state, 3));
}

static void
test_answers_are_of_one_window (Fixture *f, gconstpointer data)
{
  g_autoptr (AgsViewState) other_window = ags_view_state_new ();
  AgsPart *question = ags_part_new (&(AgsPartRecord){ .id = "ask", .kind = AGS_PART_QUESTION });

  ags_view_state_set_answers (f->view_state, question, g_variant_new_parsed ("[['Tea']]"));
  g_assert_nonnull (ags_view_state_get_answers (f->view_state, question));
  g_assert_null (ags_view_state_get_answers (other_window, question));
  g_assert_finalize_object (question);
}

static void
test_request (Fixture *f, gconstpointer data)
{
  ags_test_put_turn (f->transcript, "turn", AGS_PHASE_RUNNING);
  PUT_PART (f->transcript, .id = "tool", .kind = AGS_PART_TOOL);
  PUT_PART (f->transcript, .id = "ask", .kind = AGS_PART_APPROVAL, .link = "tool");
  PUT_PART (f->transcript, .id = "other", .kind = AGS_PART_TOOL);
  assert_rows (f, "^|other|ask");

  PUT_PART (f->transcript, .id = "ask", .state = AGS_PART_STATE_DONE);
  assert_rows (f, "^|2 steps under way|Working…");
}

static void
test_stale_knowledge (Fixture *f, gconstpointer data)
{
  ags_test_put_turn (f->transcript, "turn", AGS_PHASE_RUNNING);
  PUT_PART (f->transcript, .id = "tool", .kind = AGS_PART_TOOL);
  ags_row_model_set_state (f->rows, &(AgsRowModelState){ .is_current = TRUE, .is_stopping = TRUE });
  assert_rows (f, "^|tool|Stopping…");
  g_assert_true (ags_row_is_busy (get_row (f->rows, 1)));

  ags_row_model_set_state (f->rows, &(AgsRowModelState){ .is_current = FALSE });
  assert_rows (f, "^|tool");
  g_assert_false (ags_row_is_busy (get_row (f->rows, 1)));
}

static void
test_endings (Fixture *f, gconstpointer data)
{
  ags_test_put_turn (f->transcript, "silent", AGS_PHASE_RUNNING);
  PUT_PART (f->transcript, .id = "first", .kind = AGS_PART_PROMPT);
  ags_test_put_turn (f->transcript, "silent", AGS_PHASE_COMPLETED);
  ags_test_put_turn (f->transcript, "stopped", AGS_PHASE_RUNNING);
  PUT_PART (f->transcript, .id = "second", .kind = AGS_PART_PROMPT);
  ags_test_put_turn (f->transcript, "stopped", AGS_PHASE_CANCELLED);
  ags_test_put_turn (f->transcript, "failed", AGS_PHASE_RUNNING);
  ags_test_put_turn (f->transcript, "failed", AGS_PHASE_FAILED);
  assert_rows (f, "^|first|$|second|$|$");

  PUT_PART (f->transcript, .id = "error", .kind = AGS_PART_ERROR);
  assert_rows (f, "^|first|$|second|$|error|$");
}

static void
test_outbox (Fixture *f, gconstpointer data)
{
  AgsOutgoing *sent = ags_test_add_outgoing (f->outbox, "sent", AGS_OUTGOING_SENT);

  ags_test_add_outgoing (f->outbox, "queued", AGS_OUTGOING_QUEUED);
  assert_rows (f, "^|sent|queued");

  ags_test_put_turn (f->transcript, "turn", AGS_PHASE_PENDING);
  PUT_PART (f->transcript, .id = "prompt", .kind = AGS_PART_PROMPT);
  ags_outgoing_set_echoed (sent, TRUE);
  assert_rows (f, "^|prompt|sent|Working…|queued");

  ags_keyed_list_remove (f->outbox, sent);
  assert_rows (f, "^|prompt|Working…|queued");
}

static void
test_older (Fixture *f, gconstpointer data)
{
  AgsKeyedList *turns = ags_transcript_get_executions (f->transcript);

  ags_test_prepend_turns (f->transcript, 3, 3, TRUE);
  assert_rows (f, "^|prompt|Reply 3|$");
  g_assert_true (ags_row_model_wants_older (f->rows));

  ags_row_model_set_state (f->rows, &(AgsRowModelState){ TRUE, .older_problem = "No" });
  ags_row_model_flush (f->rows);
  g_assert_cmpstr (ags_row_get_message (get_row (f->rows, 0)), ==, "No");
  g_assert_false (ags_row_model_wants_older (f->rows));

  ags_test_prepend_turns (f->transcript, 1, 2, FALSE);
  ags_keyed_list_remove (turns, ags_keyed_list_get (turns, 1));
  begin_reply (f, "New");
  assert_rows (f, "^|prompt|Reply 1|$|prompt|Reply 3|$|New|Working…");
  g_assert_null (ags_row_get_message (get_row (f->rows, 0)));

  ags_keyed_list_splice (turns, 0, 3, NULL, 0);
  assert_rows (f, "");
}

#define PUT_CALL(f, name, kind_of_tool, how, ...)                                                  \
  PUT_PART ((f)->transcript, .id = name, .kind = AGS_PART_TOOL, .tool = AGS_TOOL_##kind_of_tool,   \
            .state = AGS_PART_STATE_##how, __VA_ARGS__)

static void
test_runs_fold (Fixture *f, gconstpointer data)
{
  ags_test_put_turn (f->transcript, "turn", AGS_PHASE_RUNNING);
  PUT_PART (f->transcript, .id = "hm", .kind = AGS_PART_REASONING, .text = "Hm",
            .state = AGS_PART_STATE_DONE);
  PUT_CALL (f, "a", READ, DONE, .title = "x.c");
  assert_rows (f, "^|hm|a|Working…");
  PUT_PART (f->transcript, .id = "model", .kind = AGS_PART_STEP);
  PUT_CALL (f, "b", COMMAND, ACTIVE);
  assert_rows (f, "^|Read 1 file|Working…");

  PUT_CALL (f, "b", COMMAND, DONE);
  PUT_CALL (f, "c", READ, DONE, .title = "x.c");
  PUT_CALL (f, "d", READ, DONE, .title = "y.c");
  PUT_CALL (f, "e", COMMAND, DONE);
  PUT_PART (f->transcript, .id = "reply", .kind = AGS_PART_TEXT, .text = "So");
  PUT_CALL (f, "f", EDIT, DONE, .title = "x.c");
  PUT_CALL (f, "g", UNKNOWN, DONE);
  assert_rows (f, "^|Read 2 files, ran 2 commands|So|Edited 1 file, used 1 tool|Working…");

  ags_row_set_expanded (get_row (f->rows, 3), TRUE);
  PUT_CALL (f, "h", SEARCH, ACTIVE);
  assert_rows (f, "^|Read 2 files, ran 2 commands|So|Edited 1 file, used 1 tool|f|g|h|Working…");

  ags_row_set_expanded (get_row (f->rows, 5), TRUE);
  ags_row_set_expanded (get_row (f->rows, 3), FALSE);
  assert_rows (f, "^|Read 2 files, ran 2 commands|So|Edited 1 file, used 1 tool|Working…");
}

static void
test_runs_hide_no_trouble (Fixture *f, gconstpointer data)
{
  ags_test_put_turn (f->transcript, "turn", AGS_PHASE_RUNNING);
  PUT_CALL (f, "a", COMMAND, DONE);
  PUT_CALL (f, "b", COMMAND, DONE);
  PUT_CALL (f, "failed", COMMAND, ACTIVE);
  PUT_CALL (f, "exit", COMMAND, ACTIVE);
  PUT_CALL (f, "rejected", COMMAND, ACTIVE);
  PUT_CALL (f, "c", COMMAND, DONE);
  PUT_CALL (f, "cut", COMMAND, ACTIVE);
  PUT_PART (f->transcript, .id = "ask", .kind = AGS_PART_APPROVAL, .link = "rejected");
  assert_rows (f, "^|Ran 3 commands|ask");

  PUT_CALL (f, "failed", COMMAND, FAILED);
  PUT_CALL (f, "exit", COMMAND, DONE, .details = g_variant_new_int64 (3));
  PUT_CALL (f, "rejected", COMMAND, REJECTED);
  ags_test_put_turn (f->transcript, "turn", AGS_PHASE_INTERRUPTED);
  assert_rows (f, "^|Ran 2 commands|failed|exit|rejected|c|cut|$");
}

static void
test_open_steps_stay (Fixture *f, gconstpointer data)
{
  ags_test_put_turn (f->transcript, "turn", AGS_PHASE_RUNNING);
  PUT_CALL (f, "a", COMMAND, DONE);
  assert_rows (f, "^|a|Working…");
  ags_row_set_expanded (get_row (f->rows, 1), TRUE);
  PUT_CALL (f, "b", COMMAND, ACTIVE);
  PUT_CALL (f, "c", COMMAND, DONE);
  PUT_CALL (f, "d", COMMAND, DONE);
  assert_rows (f, "^|a|Ran 2 commands|Working…");

  /* Nor does it go from under the pointer that closes it. */
  ags_row_set_expanded (get_row (f->rows, 1), FALSE);
  assert_rows (f, "^|a|Ran 2 commands|Working…");

  ags_row_set_expanded (get_row (f->rows, 2), TRUE);
  PUT_CALL (f, "b", COMMAND, FAILED);
  assert_rows (f, "^|a|b|Ran 2 commands|c|d|Working…");
}

static void
test_long_run_is_not_read_again (Fixture *f, gconstpointer data)
{
  AgsPart *first;

  ags_test_put_turn (f->transcript, "turn", AGS_PHASE_RUNNING);
  first = PUT_CALL (f, "first", COMMAND, DONE);
  PUT_CALL (f, "second", COMMAND, DONE);
  ags_row_model_flush (f->rows);

  /* Behind the rows’ back, so that it shows only if they look at it again. */
  ((AgsPartRecord *) ags_part_get_record (first))->tool = AGS_TOOL_READ;
  f->n_rows_touched = 0;
  for (guint i = 0; i < 900; i++)
    {
      g_autofree char *id = g_strdup_printf ("%u", i);

      PUT_CALL (f, id, COMMAND, ACTIVE);
      ags_row_model_flush (f->rows);
      PUT_CALL (f, id, COMMAND, DONE);
      ags_row_model_flush (f->rows);
    }

  assert_rows (f, "^|Ran 902 commands|Working…");
  g_assert_cmpuint (f->n_rows_touched, ==, 0);
}

static void
change_at_random (Fixture *f, AgsExecution *turn)
{
  static const AgsPartKind kinds[] = { AGS_PART_TOOL, AGS_PART_TOOL,    AGS_PART_REASONING,
                                       AGS_PART_TOOL, AGS_PART_STEP,    AGS_PART_TOOL,
                                       AGS_PART_TEXT, AGS_PART_APPROVAL };
  guint n = g_test_rand_int_range (0, 24);
  g_autofree char *id = g_strdup_printf ("%u", n);
  g_autofree char *other = g_strdup_printf ("%d", g_test_rand_int_range (0, 6));
  AgsRow *row = ags_row_model_get (f->rows, n % 4);

  if (g_test_rand_int_range (0, 8) == 0)
    ags_execution_remove_part (turn, id, NULL);
  else if (g_test_rand_int_range (0, 8) == 0 && row != NULL
           && ags_row_get_kind (row) == AGS_ROW_RUN)
    ags_row_set_expanded (row, !ags_row_get_expanded (row));
  else
    PUT_PART (f->transcript, .id = id, .kind = kinds[n % G_N_ELEMENTS (kinds)], .title = other,
              .link = other, .tool = AGS_TOOL_READ, .text = g_test_rand_bit () ? id : NULL,
              .state = g_test_rand_int_range (AGS_PART_STATE_ACTIVE, g_test_rand_bit ()
                                                                         ? AGS_PART_STATE_FAILED
                                                                         : AGS_PART_STATE_CUT));
}

static void
test_runs_do_not_depend_on_history (Fixture *f, gconstpointer data)
{
  ags_test_put_turn (f->transcript, "turn", AGS_PHASE_RUNNING);
  for (guint i = 0; i < 3000; i++)
    {
      g_autoptr (AgsRowModel) fresh = NULL;

      do
        change_at_random (f, ags_transcript_get_live (f->transcript));
      while (g_test_rand_bit ());
      ags_row_model_flush (f->rows);
      g_free (describe (f));

      fresh = ags_row_model_new (f->transcript, f->outbox, f->view_state);
      ags_row_model_set_state (fresh, &(AgsRowModelState){ .is_current = TRUE });
      ags_row_model_flush (fresh);
      g_assert_cmpuint (g_list_model_get_n_items (G_LIST_MODEL (fresh)), ==,
                        g_list_model_get_n_items (G_LIST_MODEL (f->rows)));
      for (guint j = 0; ags_row_model_get (fresh, j) != NULL; j++)
        g_assert_cmpstr (name_row (get_row (f->rows, j)), ==, name_row (get_row (fresh, j)));
    }
}

static void
test_progress (Fixture *f, gconstpointer data)
{
  AgsProgress *progress;

  ags_test_put_turn (f->transcript, "turn", AGS_PHASE_RUNNING);
  PUT_CALL (f, "slow", COMMAND, ACTIVE);
  assert_rows (f, "^|slow|Working…");
  progress = ags_row_get_subject (get_row (f->rows, 2));
  g_assert_null (ags_progress_get_step (progress));
  g_assert_cmpint (ags_progress_get_elapsed (progress), ==, -1);

  PUT_CALL (f, "quick", READ, ACTIVE);
  ags_row_model_flush (f->rows);
  g_assert_cmpstr (ags_progress_get_step (progress)->id, ==, "quick");
  PUT_CALL (f, "quick", READ, DONE);
  ags_row_model_flush (f->rows);
  g_assert_cmpstr (ags_progress_get_step (progress)->id, ==, "slow");

  ags_test_put_turn (f->transcript, "turn", AGS_PHASE_PAUSED);
  assert_rows (f, "^|Read 1 file|Paused");
  g_assert_null (ags_progress_get_step (progress));
  ags_row_model_set_state (f->rows, &(AgsRowModelState){ .is_current = FALSE });
  assert_rows (f, "^|slow|quick");
}

static void
test_reveal_controls (void)
{
  g_autofree char *shown =
      ags_text_reveal_controls ("é\tb\n\r\033[K\342\200\256\342\200\254\302\240 c");

  g_assert_cmpstr (shown, ==, "é\tb\n⟨U+000D⟩⟨U+001B⟩[K⟨U+202E⟩⟨U+202C⟩⟨U+00A0⟩ c");
}

static void
test_shorten (void)
{
  g_autofree char *by_bytes = ags_text_shorten ("ééé", 5, 9);
  g_autofree char *by_lines = ags_text_shorten ("a\nb\nc", 99, 2);
  g_autofree char *whole = ags_text_shorten ("a\nb\n", 99, 2);

  g_assert_cmpstr (by_bytes, ==, "éé…");
  g_assert_cmpstr (by_lines, ==, "a\nb…");
  g_assert_cmpstr (whole, ==, "a\nb");
}

static void
test_find_addition (void)
{
  static const char *const cases[][3] = {
    { "ab", "ab", "" }, { "ab", "abab", "ab" }, { "ab", "axb", "x" }, { "ab", "a", "" },
    { "é", "èé", "è" }, { "é", "©", "©" },      { "ab", "xy", "xy" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      gsize start, end;

      ags_text_find_addition (cases[i][0], cases[i][1], &start, &end);
      g_assert_cmpmem (cases[i][1] + start, end - start, cases[i][2], strlen (cases[i][2]));
    }
}

static void
add (const char *path, void (*test) (Fixture *, gconstpointer))
{
  g_test_add (path, Fixture, NULL, set_up, test, tear_down);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  add ("/rows/change-only-when-flushed", test_waits_for_flush);
  add ("/rows/appending-touches-only-new-rows", test_append_touches_little);
  add ("/rows/long-text-comes-in-steps", test_long_text_comes_in_steps);
  add ("/rows/gap-is-marked-then-healed", test_gap);
  add ("/rows/reasoning-expands", test_expansion);
  add ("/rows/expansion-is-of-one-window", test_expansion_is_of_one_window);
  add ("/rows/answers-are-of-one-window", test_answers_are_of_one_window);
  add ("/rows/open-request-goes-last", test_request);
  add ("/rows/nothing-works-on-stale-knowledge", test_stale_knowledge);
  add ("/rows/endings-say-something", test_endings);
  add ("/rows/outbox", test_outbox);
  add ("/rows/older-history", test_older);
  add ("/runs/fold-and-unfold", test_runs_fold);
  add ("/runs/hide-no-trouble", test_runs_hide_no_trouble);
  add ("/runs/open-steps-stay", test_open_steps_stay);
  add ("/runs/long-one-is-not-read-again", test_long_run_is_not_read_again);
  add ("/runs/do-not-depend-on-the-order-of-changes", test_runs_do_not_depend_on_history);
  add ("/progress/names-the-step-under-way", test_progress);
  g_test_add_func ("/text/reveal-controls", test_reveal_controls);
  g_test_add_func ("/text/shorten", test_shorten);
  g_test_add_func ("/text/find-addition", test_find_addition);

  return g_test_run ();
}
