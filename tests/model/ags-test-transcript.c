/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ags-test-transcript.h"

static const char *const phases[] = { "",          "pending", "running",   "waiting",     "paused",
                                      "completed", "failed",  "cancelled", "interrupted", "not-run",
                                      "cut-off",   "ended",   NULL };
static const char *const kinds[] = { "",         "prompt",   "text",  "reasoning", "tool",   "plan",
                                     "approval", "question", "error", "retry",     "notice", NULL };
static const char *const states[] = { "", "active", "done", "failed", "cut", "rejected", NULL };

static guint
find_name (const char *const *names, const char *name)
{
  for (guint i = 0; names[i] != NULL; i++)
    if (g_str_equal (names[i], name != NULL ? name : ""))
      return i;

  g_assert_not_reached ();
}

static void
add_part (AgsBatch *batch, const char *execution, const char *word)
{
  g_auto (GStrv) fields = g_strsplit_set (word, ":/=?", 4);

  ags_batch_put_part (batch, &(AgsPartRecord){
                                 .id = fields[0],
                                 .execution_id = execution,
                                 .kind = find_name (kinds, fields[1]),
                                 .state = find_name (states, fields[2]),
                                 .text = fields[3],
                                 .text_withheld = g_str_has_suffix (word, "?"),
                             });
}

AgsBatch *
ags_test_batch (AgsBatchKind kind, const char *words)
{
  AgsBatch *batch = ags_batch_new (kind);
  g_auto (GStrv) list = g_strsplit (words, " ", -1);
  g_autofree char *execution = NULL;

  for (char **word = list; *word != NULL; word++)
    {
      g_auto (GStrv) halves = g_strsplit_set (*word, "/+", 2);

      if (g_str_has_prefix (*word, "-@"))
        ags_batch_remove_execution (batch, *word + 2);
      else if (**word == '@')
        {
          g_free (execution);
          execution = g_strdup (halves[0] + 1);
          ags_batch_put_execution (batch,
                                   &(AgsExecutionRecord){ .id = execution,
                                                          .prompt_id = execution,
                                                          .phase = find_name (phases, halves[1]) });
        }
      else if (strchr (*word, '+') != NULL)
        ags_batch_append_text (batch, execution, halves[0], halves[1]);
      else
        add_part (batch, execution, *word);
    }

  return batch;
}

static char *
describe_turns (guint first, guint last)
{
  GString *words = g_string_new (NULL);

  for (guint i = first; i <= last; i++)
    g_string_append_printf (words, "%s@e%u/completed p:prompt/done=%u", i > first ? " " : "", i, i);

  return g_string_free (words, FALSE);
}

AgsBatch *
ags_test_turns (AgsBatchKind kind, guint first, guint last, const char *older)
{
  g_autofree char *words = describe_turns (first, last);
  AgsBatch *batch = ags_test_batch (kind, words);

  ags_batch_set_older (batch, older);
  return batch;
}

gboolean
ags_test_apply (AgsTranscript *transcript, AgsBatchKind kind, const char *words)
{
  g_autoptr (AgsBatch) batch = ags_test_batch (kind, words);

  return ags_transcript_apply (transcript, batch);
}

static void
describe_part (GString *words, AgsPart *part)
{
  const AgsPartRecord *record = ags_part_get_record (part);
  g_autoptr (GString) text = g_string_new (record->text);
  gsize n_gaps;
  const guint32 *gaps = ags_part_get_gaps (part, &n_gaps);

  while (n_gaps > 0)
    g_string_insert (text, gaps[--n_gaps], "…");
  g_string_append_printf (words, " %s:%s/%s=%s", record->id, kinds[record->kind],
                          states[record->state], text->str);
}

char *
ags_test_describe (AgsTranscript *transcript)
{
  AgsKeyedList *executions = ags_transcript_get_executions (transcript);
  GString *words = g_string_new (NULL);

  for (guint i = 0; i < ags_keyed_list_get_size (executions); i++)
    {
      AgsExecution *execution = ags_keyed_list_get (executions, i);
      AgsKeyedList *parts = ags_execution_get_parts (execution);

      g_string_append_printf (words, "%s@%s/%s", i > 0 ? " " : "", ags_execution_get_id (execution),
                              phases[ags_execution_get_phase (execution)]);
      for (guint j = 0; j < ags_keyed_list_get_size (parts); j++)
        describe_part (words, ags_keyed_list_get (parts, j));
    }

  return g_string_free (words, FALSE);
}

void
ags_test_assert_turns (AgsTranscript *transcript, guint first, guint last)
{
  g_autofree char *words = describe_turns (first, last);

  ags_test_assert_transcript (transcript, words);
}
