/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "sync/ags-outage-log.h"

#include <glib/gi18n.h>

#include "base/ags-property.h"
#include "net/ags-error.h"
#include "sync/link/ags-timing.h"

typedef struct
{
  gint64 date;
  gint64 began_at;
  gint64 ended_at; /* AGS_NEVER while it lasts */
  GError *cause;
  AgsCatchUp catch_up;
} Entry;

struct _AgsOutageLog
{
  GObject parent_instance;

  AgsClock *clock;
  GPtrArray *entries; /* the newest first */

  /* Of the newest outage. The keys are conversations, or NULL for the list; only compared. */
  GHashTable *lost; /* AgsBookmark, or NULL */
  GHashTable *affected;
};

G_DEFINE_FINAL_TYPE (AgsOutageLog, ags_outage_log, G_TYPE_OBJECT)

static void
free_entry (gpointer data)
{
  Entry *entry = data;

  g_error_free (entry->cause);
  g_free (entry);
}

static Entry *
get_newest (AgsOutageLog *self)
{
  return self->entries->len > 0 ? self->entries->pdata[0] : NULL;
}

static guint
count_prompts_sent (AgsOutageLog *self)
{
  return self->entries->len > 0 ? get_newest (self)->catch_up.n_prompts : 0;
}

/* NULL unless it has lost the server. A failure of one session alone is no outage. */
static GError *
find_cause (AgsSubscription *link, gboolean is_list)
{
  const GError *error = ags_subscription_get_error (link);
  AgsNotice notice;

  if (error == NULL)
    {
      ags_subscription_get_notice (link, &notice);
      return notice.kind == AGS_NOTICE_RECONNECTING ? g_error_new_literal (
                 AGS_ERROR, AGS_ERROR_TIMED_OUT, _ ("The agent did not answer."))
                                                    : NULL;
    }

  if (g_error_matches (error, AGS_ERROR, AGS_ERROR_RESYNC)
      || g_error_matches (error, AGS_ERROR, AGS_ERROR_UNASKED))
    return NULL;

  return is_list || ags_error_is_transient (error)
                 || g_error_matches (error, AGS_ERROR, AGS_ERROR_AUTH)
             ? g_error_copy (error)
             : NULL;
}

/* Not every subscription learns of a cut before the first of them is back. */
static gboolean
belongs_to_newest (AgsOutageLog *self, AgsConversation *conversation)
{
  Entry *newest = get_newest (self);

  return ags_outage_log_is_out (self)
         || (newest != NULL && !g_hash_table_contains (self->affected, conversation)
             && ags_clock_get_time (self->clock) - newest->ended_at < AGS_DROP_SHOWN_AFTER);
}

static void
note_loss (AgsOutageLog *self, AgsConversation *conversation, const GError *cause)
{
  AGS_NOTIFY_ON_RETURN (self);

  if (!belongs_to_newest (self, conversation))
    {
      Entry *entry = g_new0 (Entry, 1);

      entry->date = ags_clock_get_date (self->clock);
      entry->began_at = ags_clock_get_time (self->clock);
      entry->cause = g_error_copy (cause);
      g_ptr_array_insert (self->entries, 0, entry);
      g_ptr_array_set_size (self->entries, (int) MIN (self->entries->len, AGS_MAX_OUTAGES));
      g_hash_table_remove_all (self->affected);
    }

  get_newest (self)->ended_at = AGS_NEVER;
  g_hash_table_add (self->affected, conversation);
  g_hash_table_insert (self->lost, conversation,
                       conversation != NULL && ags_conversation_is_loaded (conversation)
                           ? ags_bookmark_new (ags_conversation_get_transcript (conversation))
                           : NULL);
}

static gboolean
has_arrived (AgsOutgoing *prompt)
{
  return ags_outgoing_get_record (prompt)->state == AGS_OUTGOING_SENT
         || ags_outgoing_get_echoed (prompt);
}

static void
held_prompt_changed (AgsOutageLog *self, GParamSpec *pspec, AgsOutgoing *prompt)
{
  AGS_NOTIFY_ON_RETURN (self);

  if (has_arrived (prompt) || !ags_outgoing_goes_by_itself (prompt))
    g_signal_handlers_disconnect_by_data (prompt, self);

  if (has_arrived (prompt))
    get_newest (self)->catch_up.n_prompts++;
}

/* A prompt is counted when the server has it, which is after the outage. */
static void
await_held_prompts (AgsOutageLog *self, AgsKeyedList *outbox)
{
  for (guint i = 0; i < ags_keyed_list_get_size (outbox); i++)
    {
      AgsOutgoing *prompt = ags_keyed_list_get (outbox, i);

      g_signal_handlers_disconnect_by_data (prompt, self);
      if (!has_arrived (prompt) && ags_outgoing_goes_by_itself (prompt))
        AGS_WATCH (self, prompt, "notify", held_prompt_changed);
    }
}

static void
note_return (AgsOutageLog *self, AgsConversation *conversation)
{
  AgsBookmark *bookmark = g_hash_table_lookup (self->lost, conversation);

  if (bookmark != NULL)
    ags_bookmark_count_news (bookmark, &get_newest (self)->catch_up);
  if (conversation != NULL)
    await_held_prompts (self, ags_outbox_get_prompts (ags_conversation_get_outbox (conversation)));

  ags_outage_log_forget (self, conversation);
}

static void
ags_outage_log_finalize (GObject *object)
{
  AgsOutageLog *self = AGS_OUTAGE_LOG (object);

  g_hash_table_unref (self->lost);
  g_hash_table_unref (self->affected);
  g_ptr_array_unref (self->entries);
  g_object_unref (self->clock);

  G_OBJECT_CLASS (ags_outage_log_parent_class)->finalize (object);
}

static void
ags_outage_log_class_init (AgsOutageLogClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_outage_log_finalize;

  AGS_PROPERTY (klass, "is-out", G_TYPE_BOOLEAN, ags_outage_log_is_out);
  AGS_PROPERTY (klass, "n-prompts-sent", G_TYPE_UINT, count_prompts_sent);
}

static void
ags_outage_log_init (AgsOutageLog *self)
{
  self->entries = g_ptr_array_new_with_free_func (free_entry);
  self->lost = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) ags_bookmark_free);
  self->affected = g_hash_table_new (NULL, NULL);
}

AgsOutageLog *
ags_outage_log_new (AgsClock *clock)
{
  AgsOutageLog *self = g_object_new (AGS_TYPE_OUTAGE_LOG, NULL);

  self->clock = g_object_ref (clock);
  return self;
}

gboolean
ags_outage_log_get (AgsOutageLog *self, guint index, AgsOutage *outage)
{
  const Entry *entry;

  if (index >= self->entries->len)
    return FALSE;

  entry = self->entries->pdata[index];
  *outage = (AgsOutage){
    .date = entry->date,
    .length = MIN (entry->ended_at, ags_clock_get_time (self->clock)) - entry->began_at,
    .is_over = entry->ended_at != AGS_NEVER,
    .cause = entry->cause,
    .catch_up = entry->catch_up,
  };
  return TRUE;
}

gboolean
ags_outage_log_is_out (AgsOutageLog *self)
{
  return g_hash_table_size (self->lost) > 0;
}

void
ags_outage_log_note (AgsOutageLog *self, AgsConversation *conversation, AgsSubscription *link)
{
  g_autoptr (GError) cause = find_cause (link, conversation == NULL);

  if (!g_hash_table_contains (self->lost, conversation))
    {
      if (cause != NULL)
        note_loss (self, conversation, cause);
    }
  else if (cause == NULL && ags_subscription_is_caught_up (link))
    note_return (self, conversation);
  else if (cause == NULL && ags_subscription_get_state (link) == AGS_SUBSCRIPTION_FAILED)
    ags_outage_log_forget (self, conversation);
}

void
ags_outage_log_forget (AgsOutageLog *self, AgsConversation *conversation)
{
  AGS_NOTIFY_ON_RETURN (self);

  if (g_hash_table_remove (self->lost, conversation) && !ags_outage_log_is_out (self))
    get_newest (self)->ended_at = ags_clock_get_time (self->clock);
}
