/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/acp/ags-acp-replay.h"

#include "backends/acp/ags-acp-turn.h"
#include "net/ags-json.h"

#define INTERRUPTION "[Request interrupted"

typedef struct
{
  char *id;
  guint32 key;
  GString *prompt;
  GPtrArray *files;   /* JsonObject */
  GPtrArray *updates; /* likewise; NULL once they have been read */
  gboolean was_stopped;
  gboolean is_answered;
} Turn;

struct _AgsAcpReplay
{
  const AgsAcpProfile *profile;
  gboolean is_v2;
  char *folder;

  GHashTable *unmet; /* the ledger's keys → how often each is still to come */
  guint n_vague;
  char *tail_id;
  guint32 tail_key;

  GArray *keys;
  char *message_id; /* of the prompt that is being told */
  Turn *tail;
  GPtrArray *news;         /* Turn: since the last that we know */
  Turn *current;           /* either of those, or NULL */
  GHashTable *fork_points; /* by the id of the message that they precede */
};

static void
turn_free (gpointer data)
{
  Turn *turn = data;

  g_free (turn->id);
  g_string_free (turn->prompt, TRUE);
  g_ptr_array_unref (turn->files);
  g_clear_pointer (&turn->updates, g_ptr_array_unref);
  g_free (turn);
}

static Turn *
turn_new (const char *id, guint32 key)
{
  Turn turn = { id != NULL ? g_strdup (id) : g_uuid_string_random (), key, g_string_new (NULL),
                g_ptr_array_new_with_free_func ((GDestroyNotify) json_object_unref),
                g_ptr_array_new_with_free_func ((GDestroyNotify) json_object_unref) };

  return g_memdup2 (&turn, sizeof turn);
}

/* Returns how often it was still to come before. */
static guint
count_key (AgsAcpReplay *self, guint32 key, int change)
{
  guint count = GPOINTER_TO_UINT (g_hash_table_lookup (self->unmet, GUINT_TO_POINTER (key)));

  if (count > 0 || change > 0)
    g_hash_table_insert (self->unmet, GUINT_TO_POINTER (key), GUINT_TO_POINTER (count + change));
  return count;
}

static void
begin_turn (AgsAcpReplay *self, const char *text)
{
  const char *id = self->is_v2 ? self->message_id : NULL;
  guint32 key = ags_acp_make_key (id ?: text);
  guint count = count_key (self, key, -1);

  g_array_append_val (self->keys, key);
  if (count == 0)
    {
      self->current = turn_new (id, key);
      g_ptr_array_add (self->news, self->current);
      return;
    }

  /* Whatever came before a turn that we know was made up, or is ours under another label. */
  g_ptr_array_set_size (self->news, 0);
  g_clear_pointer (&self->tail, turn_free);
  if (count == 1 && self->tail_id != NULL && key == self->tail_key)
    self->tail = turn_new (self->tail_id, key);
  self->current = self->tail;
}

static void
read_prompt (AgsAcpReplay *self, const char *message_id, JsonObject *block)
{
  const char *text = ags_json_string (block, "text");
  const char *invented = self->profile->invented_prompts;
  /* With no ids, each text is a prompt of its own. */
  gboolean is_new =
      message_id != NULL ? g_strcmp0 (message_id, self->message_id) != 0 : text != NULL;

  if (text != NULL && invented != NULL && g_regex_match_simple (invented, text, 0, 0))
    {
      if (self->current != NULL)
        self->current->was_stopped |= g_str_has_prefix (text, INTERRUPTION);
      return;
    }

  if (is_new)
    {
      g_free (self->message_id);
      self->message_id = g_strdup (message_id);
      begin_turn (self, text ?: "");
    }

  if (self->current == NULL)
    return;

  if (text == NULL)
    g_ptr_array_add (self->current->files, json_object_ref (block));
  else
    g_string_append_printf (self->current->prompt, "%s%s",
                            self->current->prompt->len > 0 ? "\n" : "", text);
}

static void
put_turn (AgsAcpReplay *self, Turn *told, GRegex *noise, AgsBatch *batch)
{
  g_autoptr (AgsAcpTurn) turn = ags_acp_turn_new (told->id, self->folder, noise, FALSE);
  AgsExecutionRecord record = { .id = told->id, .phase = AGS_PHASE_RUNNING, .only_adds = TRUE };

  ags_batch_put_execution (batch, &record);
  ags_acp_turn_put_prompt (turn, told->prompt->str, NULL, batch);
  for (guint i = 0; i < told->files->len; i++)
    ags_acp_turn_put_file (turn, told->files->pdata[i], batch);
  for (guint i = 0; i < told->updates->len; i++)
    ags_acp_turn_read (turn, told->updates->pdata[i], batch);

  g_clear_pointer (&told->updates, g_ptr_array_unref);
  told->is_answered = ags_acp_turn_ends_in_reply (turn);
  record.phase = told->was_stopped   ? AGS_PHASE_CANCELLED
                 : told->is_answered ? AGS_PHASE_COMPLETED
                                     : AGS_PHASE_ENDED;
  ags_batch_put_execution (batch, &record);
}

AgsAcpReplay *
ags_acp_replay_new (const AgsAcpProfile *profile, const AgsAcpLedger *ledger, gboolean is_v2,
                    const char *folder)
{
  AgsAcpReplay *self = g_new (AgsAcpReplay, 1);

  *self = (AgsAcpReplay){
    profile,
    is_v2,
    g_strdup (folder),
    .unmet = g_hash_table_new (NULL, NULL),
    .n_vague = ledger->n_vague,
    .tail_id = g_strdup (ledger->tail_id),
    .tail_key = ledger->tail_key,
    .keys = g_array_new (FALSE, FALSE, sizeof (guint32)),
    .news = g_ptr_array_new_with_free_func (turn_free),
    .fork_points = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free),
  };
  for (guint i = 0; i < ledger->keys->len; i++)
    count_key (self, g_array_index (ledger->keys, guint32, i), 1);
  return self;
}

void
ags_acp_replay_free (AgsAcpReplay *self)
{
  g_free (self->folder);
  g_hash_table_unref (self->unmet);
  g_free (self->tail_id);
  g_array_unref (self->keys);
  g_free (self->message_id);
  g_clear_pointer (&self->tail, turn_free);
  g_ptr_array_unref (self->news);
  g_hash_table_unref (self->fork_points);
  g_free (self);
}

void
ags_acp_replay_read (AgsAcpReplay *self, JsonObject *update)
{
  const char *kind = ags_json_string (update, "sessionUpdate") ?: "";
  const char *anchor = ags_json_string (update, "anchor.messageId");
  JsonArray *blocks = ags_json_array (update, "content");

  if (g_str_has_prefix (kind, "user_message"))
    {
      if (ags_json_object (update, "content") != NULL)
        read_prompt (self, ags_json_string (update, "messageId"),
                     ags_json_object (update, "content"));
      for (guint i = 0; i < ags_json_length (blocks); i++)
        if (ags_json_object_at (blocks, i) != NULL)
          read_prompt (self, ags_json_string (update, "messageId"), ags_json_object_at (blocks, i));
    }
  else if (anchor != NULL && ags_json_is (update, "anchor.position", "before")
           && ags_json_has (update, "capabilities.fork"))
    g_hash_table_insert (self->fork_points, g_strdup (anchor),
                         g_strdup (ags_json_string (update, "cursorId")));
  /* A notice here is about opening the session. */
  else if (self->current != NULL && !g_str_equal (kind, "notice"))
    g_ptr_array_add (self->current->updates, json_object_ref (update));
}

AgsBatch *
ags_acp_replay_finish (AgsAcpReplay *self)
{
  g_autoptr (GRegex) noise = self->profile->replay_noise != NULL
                                 ? g_regex_new (self->profile->replay_noise, 0, 0, NULL)
                                 : NULL;
  AgsBatch *batch = ags_batch_new (AGS_BATCH_SNAPSHOT);

  self->current = NULL;
  g_ptr_array_remove_range (self->news, 0, MIN (self->n_vague, self->news->len));
  if (self->tail != NULL)
    put_turn (self, self->tail, noise, batch);
  for (guint i = 0; i < self->news->len; i++)
    put_turn (self, self->news->pdata[i], noise, batch);
  return batch;
}

void
ags_acp_replay_enter (AgsAcpReplay *self, AgsAcpLedger *ledger)
{
  Turn *last = self->news->len > 0 ? self->news->pdata[self->news->len - 1] : self->tail;

  /* An agent that tells nothing now may yet tell what we hold. */
  if (self->keys->len > 0)
    {
      g_array_set_size (ledger->keys, 0);
      g_array_append_vals (ledger->keys, self->keys->data, self->keys->len);
      ledger->n_vague = 0;
    }
  ags_acp_ledger_set_tail (ledger, last != NULL ? last->id : NULL, last != NULL ? last->key : 0,
                           FALSE, g_get_real_time () / 1000);
}

guint
ags_acp_replay_count_new (AgsAcpReplay *self)
{
  return self->news->len;
}

const char *
ags_acp_replay_find_prompt (AgsAcpReplay *self, const AgsPromptRecord *prompt,
                            gboolean *is_answered)
{
  g_autofree char *text = g_strstrip (g_strdup (prompt->text));
  Turn *found = NULL;

  for (guint i = 0; i < self->news->len; i++)
    {
      Turn *turn = self->news->pdata[i];

      /* Agents add the text of attachments. */
      if (g_strcmp0 (turn->id, prompt->after) == 0)
        found = NULL;
      else if (found == NULL
               && (prompt->attachments != NULL
                       ? g_str_has_prefix (turn->prompt->str, text)
                       : ags_acp_make_key (turn->prompt->str) == ags_acp_make_key (text)))
        found = turn;
    }

  *is_answered = found != NULL && found->is_answered;
  return found != NULL ? found->id : NULL;
}

const char *
ags_acp_replay_get_fork_point (AgsAcpReplay *self, const char *id)
{
  return g_hash_table_lookup (self->fork_points, id);
}
