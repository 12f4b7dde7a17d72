/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/v2/ags-opencode2-tracker.h"

#include "backends/opencode/ags-opencode-fields.h"
#include "backends/opencode/v2/ags-opencode2-activity.h"
#include "backends/opencode/v2/ags-opencode2-cards.h"
#include "backends/opencode/v2/ags-opencode2-inbox.h"
#include "backends/opencode/v2/ags-opencode2-message.h"
#include "backends/opencode/v2/ags-opencode2-step.h"
#include "base/ags-util.h"
#include "net/ags-error.h"
#include "net/ags-json.h"

#include <glib/gi18n.h>

struct _AgsOpencode2Tracker
{
  char *id;
  char *folder;
  char *title;
  char *undone;
  gint64 created_at;
  AgsOpencodeActivity *activity;

  GHashTable *known;      /* the ids of messages */
  AgsOpencode2Turn *turn; /* the latest */
  AgsOpencode2Inbox *inbox;
  AgsOpencode2Cards *cards;
};

static gboolean
is_busy (AgsOpencode2Tracker *self, AgsOpencodeActivity *activity)
{
  return ags_opencode_activity_get_status (activity, self->id) != NULL;
}

static guint
count_sub_agents (AgsOpencode2Tracker *self, AgsOpencodeActivity *activity)
{
  g_auto (GStrv) busy = ags_opencode_activity_list_busy (activity, self->id);

  return g_strv_length (busy) - is_busy (self, activity);
}

static gboolean
knows (AgsOpencode2Tracker *self, const char *id)
{
  return id == NULL || g_hash_table_contains (self->known, id);
}

static gboolean
awaits_expansion (AgsOpencode2Tracker *self)
{
  return self->turn != NULL && ags_opencode2_turn_awaits_expansion (self->turn);
}

static void
add_message (AgsOpencode2Tracker *self, JsonObject *message, AgsBatch *batch)
{
  const char *id = ags_json_string (message, "id");
  gboolean opens_turn =
      ags_opencode2_message_opens_turn (message)
          ? !(awaits_expansion (self) && ags_opencode2_message_may_be_expansion (message))
          : self->turn == NULL && ags_opencode2_message_is (message, "assistant");

  if (knows (self, id))
    return;

  g_hash_table_add (self->known, g_strdup (id));
  if (!opens_turn)
    {
      ags_opencode2_inbox_remove (self->inbox, id, batch);
      if (self->turn != NULL)
        ags_opencode2_turn_add (self->turn, message, batch);
      return;
    }

  if (self->turn != NULL)
    {
      ags_opencode2_turn_end (self->turn,
                              batch->kind == AGS_BATCH_LIVE
                                  ? AGS_OPENCODE2_AT_ONCE
                                  : ags_json_int (message, "time.created", 0),
                              batch);
      ags_opencode2_turn_show (self->turn, FALSE, batch);
      ags_opencode2_turn_free (self->turn);
    }

  ags_opencode2_inbox_promote (self->inbox, id, batch);
  self->turn = ags_opencode2_turn_new (message, self->folder, batch);
}

/* Puts all that follows from who is at work. */
static void
show (AgsOpencode2Tracker *self, AgsBatch *batch)
{
  AgsOpencode2Outlook outlook = { is_busy (self, self->activity),
                                  count_sub_agents (self, self->activity) > 0,
                                  awaits_expansion (self) };
  const char *delegated = ags_opencode2_inbox_show (self->inbox, outlook, batch);
  AgsOpencodePlace place = { batch, delegated, self->folder };

  if (self->turn != NULL)
    ags_opencode2_turn_show (self->turn, outlook.has_sub_agents && delegated == NULL, batch);
  if (self->turn != NULL && delegated == NULL)
    place = ags_opencode2_turn_get_place (self->turn, batch);

  ags_opencode2_cards_show (
      self->cards, &place, self->turn != NULL ? ags_opencode2_turn_get_step (self->turn) : NULL,
      self->turn != NULL ? ags_json_int (ags_opencode2_turn_get_step (self->turn), "time.created",
                                         self->created_at)
                         : self->created_at);
}

static void
add_item (AgsOpencode2Tracker *self, const char *id, JsonObject *item, gint64 time,
          gboolean is_fresh)
{
  g_autoptr (JsonObject) message = ags_opencode2_message_new_for_item (id, item, time);

  if (!knows (self, id))
    ags_opencode2_inbox_add (self->inbox, message, is_fresh);
}

static void
deliver (AgsOpencode2Tracker *self, JsonObject *event, AgsBatch *batch, GError **error)
{
  const char *id = ags_json_string (event, "data.inboxID");
  JsonObject *held = ags_opencode2_inbox_get (self->inbox, id);
  g_autoptr (JsonObject) message = held != NULL ? json_object_ref (held) : NULL;

  if (message == NULL && !knows (self, id))
    ags_opencode_ask_for_snapshot (error);
  /* A compaction has an event of its own. */
  else if (ags_opencode2_message_is (message, "compaction"))
    ags_opencode2_inbox_remove (self->inbox, id, batch);
  else if (message != NULL)
    {
      ags_json_set_int (message, "time.created", ags_json_int (event, "created", 0));
      add_message (self, message, batch);
    }
}

/* The end of a run that is older than the history that we have read. */
static gboolean
is_past (AgsOpencode2Tracker *self, JsonObject *event, JsonObject *message)
{
  return ags_opencode2_message_is (message, "idle")
         && (knows (self, ags_json_string (message, "id"))
             || (self->turn != NULL
                 && ags_json_int (event, "created", G_MAXINT64)
                        < ags_opencode2_turn_get_time (self->turn)));
}

static void
apply_to_messages (AgsOpencode2Tracker *self, JsonObject *event, AgsBatch *batch)
{
  gboolean starts_step = ags_json_is (event, "type", "session.step.started")
                         && !knows (self, ags_json_string (event, "data.assistantMessageID"));
  g_autoptr (JsonObject) message =
      starts_step ? ags_opencode2_step_new (event) : ags_opencode2_message_new_for_event (event);

  if (is_past (self, event, message))
    return;

  /* A prompt that just missed a run starts the next, unless that run was cut short. */
  if (ags_opencode2_message_is (message, "idle") && !ags_json_is (message, "outcome", "succeeded"))
    ags_opencode2_inbox_park (self->inbox);

  if (message != NULL && !ags_json_is (message, "reason", "shutdown"))
    add_message (self, message, batch);
  else if (self->turn != NULL && message != NULL)
    ags_opencode2_turn_end (self->turn, 0, batch);
  else if (self->turn != NULL)
    ags_opencode2_turn_apply (self->turn, event, batch);
}

static void
apply_to_revert (AgsOpencode2Tracker *self, JsonObject *event, AgsBatch *batch, GError **error)
{
  const char *undone = ags_opencode2_session_get_undone (ags_json_object (event, "data"));

  /* What a commit deletes is hidden already, but for the inbox. */
  if (ags_json_is (event, "type", "session.revert.committed")
      && ags_json_is (event, "data.to", self->undone))
    {
      g_clear_pointer (&self->undone, g_free);
      ags_opencode2_inbox_remove (self->inbox, NULL, batch);
    }
  else if (ags_json_has (event, "data.to") ? knows (self, ags_json_string (event, "data.to"))
                                           : g_strcmp0 (undone, self->undone) != 0)
    ags_opencode_ask_for_snapshot (error);
}

static void
apply_own_event (AgsOpencode2Tracker *self, const char *type, JsonObject *event, AgsBatch *batch,
                 GError **error)
{
  static const char *const of_setup[] = { "permissions", "agent.selected", "model.selected", NULL };
  JsonObject *data = ags_json_object (event, "data");

  batch->changes_setup = g_strv_contains (of_setup, type);
  if (g_str_equal (type, "inbox.enqueued"))
    add_item (self, ags_json_string (data, "inboxID"), ags_json_object (data, "item"),
              ags_json_int (event, "created", 0), TRUE);
  else if (g_str_equal (type, "inbox.delivered"))
    deliver (self, event, batch, error);
  else if (g_str_equal (type, "inbox.cancelled"))
    ags_opencode2_inbox_remove (self->inbox, ags_json_string (data, "inboxID") ?: "", batch);
  else if (g_str_has_prefix (type, "revert."))
    apply_to_revert (self, event, batch, error);
  else if (g_str_equal (type, "renamed")
           && ags_set_string (&self->title, ags_json_string (data, "title")))
    ags_batch_put_session (batch, &(AgsSessionRecord){ .id = self->id, .title = self->title });
  else if (g_str_equal (type, "moved") && !ags_json_is (data, "location.directory", self->folder))
    ags_opencode_ask_for_snapshot (error);
  else if (g_str_equal (type, "deleted"))
    g_set_error_literal (error, AGS_ERROR, AGS_ERROR_GONE, _ ("The session was deleted."));
  else
    apply_to_messages (self, event, batch);
}

static gboolean
lacks (AgsOpencode2Tracker *self, JsonObject *message)
{
  JsonObject *step = self->turn != NULL ? ags_opencode2_turn_get_step (self->turn) : NULL;
  const char *id = ags_json_string (message, "id");

  if (ags_json_is (step, "id", id))
    return ags_opencode2_step_measure (step) < ags_opencode2_step_measure (message)
           || ags_json_int (step, "retry.at", 0) < ags_json_int (message, "retry.at", 0);

  return !knows (self, id)
         && (ags_opencode2_message_opens_turn (message)
             || ags_opencode2_message_is (message, "assistant"));
}

void
ags_opencode2_reading_clear (AgsOpencode2Reading *self)
{
  g_clear_pointer (&self->session, json_object_unref);
  g_clear_pointer (&self->inbox, json_array_unref);
  g_clear_pointer (&self->activity, ags_opencode_activity_unref);
  g_clear_pointer (&self->messages, g_ptr_array_unref);
}

AgsOpencode2Tracker *
ags_opencode2_tracker_new (const AgsOpencode2Reading *reading, GHashTable *rejected)
{
  AgsOpencode2Tracker *self = g_new0 (AgsOpencode2Tracker, 1);

  self->id = g_strdup (ags_json_string (reading->session, "id"));
  self->folder = g_strdup (ags_json_string (reading->session, "location.directory"));
  self->title = g_strdup (ags_json_string (reading->session, "title"));
  self->undone = g_strdup (ags_opencode2_session_get_undone (reading->session));
  self->created_at = ags_json_int (reading->session, "time.created", 0);
  self->activity = ags_opencode_activity_ref (reading->activity);
  self->known = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  self->inbox = ags_opencode2_inbox_new ();
  self->cards = ags_opencode2_cards_new (self->activity, self->id, rejected);
  return self;
}

void
ags_opencode2_tracker_free (AgsOpencode2Tracker *self)
{
  ags_opencode2_cards_free (self->cards);
  ags_opencode2_inbox_free (self->inbox);
  g_clear_pointer (&self->turn, ags_opencode2_turn_free);
  g_hash_table_unref (self->known);
  ags_opencode_activity_unref (self->activity);
  g_free (self->undone);
  g_free (self->title);
  g_free (self->folder);
  g_free (self->id);
  g_free (self);
}

void
ags_opencode2_tracker_read_history (AgsOpencode2Tracker *self, const AgsOpencode2Reading *reading,
                                    AgsBatch *batch)
{
  if (batch->kind == AGS_BATCH_SNAPSHOT)
    ags_opencode_put_session (batch, reading->session);

  for (guint i = 0; i < reading->messages->len; i++)
    add_message (self, reading->messages->pdata[i], batch);

  /* A run that began after the turn's last message is not that turn's, or not yet. */
  if (self->turn != NULL
      && (!is_busy (self, self->activity)
          || ags_opencode2_turn_get_time (self->turn)
                 < ags_json_int (reading->session, "time.busy", 0)))
    ags_opencode2_turn_end (self->turn, batch->kind == AGS_BATCH_PAGE ? AGS_OPENCODE2_AT_ONCE : 0,
                            batch);

  for (guint i = 0; i < ags_json_length (reading->inbox); i++)
    {
      JsonObject *item = ags_json_object_at (reading->inbox, i);

      add_item (self, ags_json_string (item, "id"), item, ags_json_int (item, "time.created", 0),
                FALSE);
    }

  show (self, batch);
}

gboolean
ags_opencode2_tracker_follows (AgsOpencode2Tracker *self, const char *session_id)
{
  return ags_opencode_activity_is_within (self->activity, session_id, self->id);
}

AgsBatch *
ags_opencode2_tracker_apply (AgsOpencode2Tracker *self, JsonObject *event, GError **error)
{
  const char *session_id = ags_opencode2_event_get_session (event);
  const char *type = ags_json_string (event, "type") ?: "";
  AgsBatch *batch;

  if (!ags_opencode2_tracker_follows (self, session_id)
      && !(g_str_equal (type, "session.created")
           && ags_opencode2_tracker_follows (self, ags_json_string (event, "data.parentID"))))
    return NULL;

  batch = ags_batch_new (AGS_BATCH_LIVE);
  ags_opencode2_activity_apply (self->activity, event);
  ags_opencode2_cards_apply (self->cards, event, batch);
  if (g_strcmp0 (session_id, self->id) == 0 && g_str_has_prefix (type, "session."))
    apply_own_event (self, type + strlen ("session."), event, batch, error);

  if (!g_str_has_suffix (type, ".delta"))
    show (self, batch);
  return batch;
}

gboolean
ags_opencode2_tracker_is_behind (AgsOpencode2Tracker *self, const AgsOpencode2Reading *reading)
{
  gboolean is_at_rest =
      ags_opencode_activity_summarize (reading->activity, self->id) == AGS_STATUS_IDLE;

  if (g_strcmp0 (ags_json_string (reading->session, "title"), self->title) != 0
      || g_strcmp0 (ags_opencode2_session_get_undone (reading->session), self->undone) != 0
      || is_busy (self, reading->activity) != is_busy (self, self->activity)
      || count_sub_agents (self, reading->activity) != count_sub_agents (self, self->activity)
      || !ags_opencode_activity_has_same_requests (self->activity, reading->activity, self->id))
    return TRUE;

  /* No event tells that a stored prompt will not be started. */
  if (is_at_rest
      && (ags_opencode2_inbox_is_live (self->inbox)
          || ags_opencode2_tracker_get_running (self) != NULL))
    return TRUE;

  for (guint i = 0; i < ags_json_length (reading->inbox); i++)
    {
      const char *id = ags_json_string (ags_json_object_at (reading->inbox, i), "id");

      if (!knows (self, id) && ags_opencode2_inbox_get (self->inbox, id) == NULL)
        return TRUE;
    }

  for (guint i = 0; self->undone == NULL && i < reading->messages->len; i++)
    if (lacks (self, reading->messages->pdata[i]))
      return TRUE;

  return FALSE;
}

const char *
ags_opencode2_tracker_get_folder (AgsOpencode2Tracker *self)
{
  return self->folder;
}

AgsOpencode2Turn *
ags_opencode2_tracker_get_running (AgsOpencode2Tracker *self)
{
  return self->turn != NULL && ags_opencode2_turn_is_open (self->turn) ? self->turn : NULL;
}
