/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/composer/ags-recall.h"

#include "base/ags-util.h"

struct _AgsRecall
{
  GPtrArray *originals; /* the draft, then the prompts from the newest on */
  GPtrArray *entries;   /* the same, as edited */
  guint place;
};

static void
add_prompt (AgsRecall *self, const char *text)
{
  guint n = self->originals->len;

  if (!ags_is_empty (text) && (n == 1 || !g_str_equal (text, self->originals->pdata[n - 1])))
    g_ptr_array_add (self->originals, g_strdup (text));
}

AgsRecall *
ags_recall_new (AgsConversation *conversation, const char *draft)
{
  AgsRecall *self = g_new0 (AgsRecall, 1);
  AgsKeyedList *outbox = ags_outbox_get_prompts (ags_conversation_get_outbox (conversation));
  AgsKeyedList *turns =
      ags_transcript_get_executions (ags_conversation_get_transcript (conversation));

  self->originals = g_ptr_array_new_with_free_func (g_free);
  g_ptr_array_add (self->originals, g_strdup (draft));

  for (guint i = ags_keyed_list_get_size (outbox); i > 0; i--)
    add_prompt (self, ags_outgoing_get_record (ags_keyed_list_get (outbox, i - 1))->text);

  for (guint i = ags_keyed_list_get_size (turns); i > 0; i--)
    {
      AgsKeyedList *parts = ags_execution_get_parts (ags_keyed_list_get (turns, i - 1));

      for (guint j = ags_keyed_list_get_size (parts); j > 0; j--)
        {
          const AgsPartRecord *part = ags_part_get_record (ags_keyed_list_get (parts, j - 1));

          if (part->kind == AGS_PART_PROMPT)
            add_prompt (self, part->text);
        }
    }

  self->entries = g_ptr_array_copy (self->originals, (GCopyFunc) (GCallback) g_strdup, NULL);
  return self;
}

void
ags_recall_free (AgsRecall *self)
{
  g_ptr_array_unref (self->originals);
  g_ptr_array_unref (self->entries);
  g_free (self);
}

const char *
ags_recall_step (AgsRecall *self, const char *shown, gboolean back)
{
  if (back ? self->place + 1 == self->entries->len : self->place == 0)
    return NULL;

  ags_set_string ((char **) &self->entries->pdata[self->place], shown);
  self->place = back ? self->place + 1 : self->place - 1;
  return self->entries->pdata[self->place];
}

gboolean
ags_recall_is_at_draft (AgsRecall *self)
{
  return self->place == 0;
}

const char *
ags_recall_get_draft (AgsRecall *self)
{
  return self->originals->pdata[0];
}

gboolean
ags_recall_is_unedited (AgsRecall *self, const char *shown)
{
  return g_str_equal (shown, self->originals->pdata[self->place]);
}
