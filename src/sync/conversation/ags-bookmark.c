/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "sync/conversation/ags-bookmark.h"

struct _AgsBookmark
{
  AgsTranscript *transcript;
  /* The characters of reply in each execution that could still grow, and in the one before. */
  GHashTable *lengths;
  GHashTable *requests; /* the ids of the open ones */
};

static guint
count_characters (AgsExecution *execution)
{
  AgsKeyedList *parts = ags_execution_get_parts (execution);
  guint n = 0;

  for (guint i = 0; i < ags_keyed_list_get_size (parts); i++)
    {
      const AgsPartRecord *part = ags_part_get_record (ags_keyed_list_get (parts, i));

      if (part->kind == AGS_PART_TEXT)
        n += g_utf8_strlen (part->text, -1);
    }

  return n;
}

/* Counts the open requests that it has not met before. */
static void
meet_requests (AgsBookmark *self, AgsExecution *execution, AgsCatchUp *catch_up)
{
  AgsKeyedList *parts = ags_execution_get_parts (execution);

  for (guint i = 0; i < ags_keyed_list_get_size (parts); i++)
    {
      AgsPart *part = ags_keyed_list_get (parts, i);

      if (!ags_part_is_open_request (part)
          || !g_hash_table_add (self->requests, g_strdup (ags_part_get_id (part))))
        continue;

      if (ags_part_get_record (part)->kind == AGS_PART_APPROVAL)
        catch_up->n_approvals++;
      else
        catch_up->n_questions++;
    }
}

AgsBookmark *
ags_bookmark_new (AgsTranscript *transcript)
{
  AgsKeyedList *executions = ags_transcript_get_executions (transcript);
  AgsBookmark *self = g_new (AgsBookmark, 1);

  self->transcript = g_object_ref (transcript);
  self->lengths = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  self->requests = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (guint i = ags_keyed_list_get_size (executions); i > 0; i--)
    {
      AgsExecution *execution = ags_keyed_list_get (executions, i - 1);

      g_hash_table_insert (self->lengths, g_strdup (ags_execution_get_id (execution)),
                           GUINT_TO_POINTER (count_characters (execution)));
      meet_requests (self, execution, &(AgsCatchUp){ 0 });
      if (!ags_execution_is_live (execution))
        break;
    }

  return self;
}

void
ags_bookmark_free (AgsBookmark *self)
{
  if (self == NULL)
    return;

  g_object_unref (self->transcript);
  g_hash_table_unref (self->lengths);
  g_hash_table_unref (self->requests);
  g_free (self);
}

void
ags_bookmark_count_news (AgsBookmark *self, AgsCatchUp *catch_up)
{
  AgsKeyedList *executions = ags_transcript_get_executions (self->transcript);
  guint size = ags_keyed_list_get_size (executions);
  guint start = 0;

  while (start < size
         && !g_hash_table_contains (self->lengths,
                                    ags_execution_get_id (ags_keyed_list_get (executions, start))))
    start++;

  /* If none of the marked ones is left, the transcript has moved past them all. */
  for (guint i = start < size ? start : 0; i < size; i++)
    {
      AgsExecution *execution = ags_keyed_list_get (executions, i);
      const char *id = ags_execution_get_id (execution);
      guint before = GPOINTER_TO_UINT (g_hash_table_lookup (self->lengths, id));
      guint now = count_characters (execution);

      catch_up->n_turns += !g_hash_table_contains (self->lengths, id);
      catch_up->n_characters += now > before ? now - before : 0;
      meet_requests (self, execution, catch_up);
    }
}
