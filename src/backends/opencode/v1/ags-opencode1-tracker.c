/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/v1/ags-opencode1-tracker.h"

#include "backends/opencode/ags-opencode-fields.h"
#include "backends/opencode/v1/ags-opencode1-activity.h"
#include "backends/opencode/v1/ags-opencode1-turn.h"
#include "net/ags-error.h"
#include "net/ags-json.h"

#include <glib/gi18n.h>

/* Events concern the last few turns only. */
#define MAX_TURNS 64

struct _AgsOpencode1Tracker
{
  char *id;
  char *folder;
  JsonObject *session;
  gboolean undone_is_deleted; /* by the next prompt, so nothing can come back */
  AgsOpencodeActivity *activity;

  GPtrArray *turns;
  GPtrArray *shown_requests; /* ids */
};

static AgsOpencode1Turn *
get_turn (AgsOpencode1Tracker *self, guint index)
{
  return index < self->turns->len ? self->turns->pdata[index] : NULL;
}

static AgsOpencode1Turn *
get_newest (AgsOpencode1Tracker *self)
{
  return get_turn (self, self->turns->len - 1);
}

static AgsOpencode1Turn *
get_running (AgsOpencode1Tracker *self)
{
  for (guint i = self->turns->len; i > 0; i--)
    if (ags_opencode1_turn_get_phase (get_turn (self, i - 1)) == AGS_PHASE_RUNNING)
      return get_turn (self, i - 1);

  return NULL;
}

static AgsOpencode1Turn *
find_turn (AgsOpencode1Tracker *self, const char *message_id)
{
  for (guint i = self->turns->len; i > 0; i--)
    if (ags_opencode1_turn_has_message (get_turn (self, i - 1), message_id))
      return get_turn (self, i - 1);

  return NULL;
}

static JsonObject *
get_status (AgsOpencode1Tracker *self)
{
  return ags_opencode_activity_get_status (self->activity, self->id);
}

static AgsOpencode1Turn *
add_turn (AgsOpencode1Tracker *self, JsonObject *info, AgsBatch *batch)
{
  g_ptr_array_add (self->turns, ags_opencode1_turn_new (info, self->folder, batch));
  return get_newest (self);
}

static void
close_request (AgsOpencode1Tracker *self, const char *id, AgsPartState state, const char *event_id,
               AgsBatch *batch)
{
  AgsOpencode1Turn *turn = get_running (self) ?: get_newest (self);

  if (turn != NULL)
    ags_batch_put_part (batch,
                        &(AgsPartRecord){ .id = id,
                                          .execution_id = ags_opencode1_turn_get_id (turn),
                                          .state = state,
                                          .ended_at = ags_opencode1_turn_date (turn, event_id) });
}

static void
show_requests (AgsOpencode1Tracker *self, AgsBatch *batch)
{
  g_autoptr (GPtrArray) open = ags_opencode_activity_list_requests (self->activity, self->id);
  AgsOpencode1Turn *turn = get_running (self);

  for (guint i = 0; i < self->shown_requests->len; i++)
    if (!g_ptr_array_find_with_equal_func (open, self->shown_requests->pdata[i],
                                           ags_opencode_request_has_id, NULL))
      close_request (self, self->shown_requests->pdata[i], AGS_PART_STATE_CUT, NULL, batch);

  g_ptr_array_set_size (self->shown_requests, 0);
  for (guint i = 0; turn != NULL && i < open->len; i++)
    {
      g_ptr_array_add (self->shown_requests, g_strdup (ags_json_string (open->pdata[i], "id")));
      ags_opencode1_turn_put_request (turn, open->pdata[i], self->activity, batch);
    }
}

/* History */

static void
read_message (AgsOpencode1Tracker *self, JsonObject *message, AgsBatch *batch)
{
  JsonObject *info = ags_json_object (message, "info");
  JsonArray *parts = ags_json_array (message, "parts");
  const char *id = ags_json_string (info, "id");
  AgsOpencode1Turn *turn;

  if (id == NULL)
    return;

  if (ags_json_is (info, "role", "user"))
    {
      turn = add_turn (self, info, batch);
      for (guint i = 0; i < ags_json_length (parts); i++)
        ags_opencode1_turn_put_part (turn, id, ags_json_object_at (parts, i), batch);
    }
  else if ((turn = find_turn (self, ags_json_string (info, "parentID"))) != NULL)
    ags_opencode1_turn_put_step (turn, info, parts, batch);
}

/* The index of the turn that a busy server works on, or one past the end. */
static guint
find_running_in_history (AgsOpencode1Tracker *self)
{
  guint end = self->turns->len, answered = end;

  while (answered > 0 && !ags_opencode1_turn_has_steps (get_turn (self, answered - 1)))
    answered--;

  if (answered > 0 && ags_opencode1_turn_is_in_step (get_turn (self, answered - 1)))
    return answered - 1;
  if (answered < end || (end > 0 && ags_opencode1_turn_is_between_steps (get_newest (self))))
    return end - 1;
  return end;
}

/* Prompts that wait for the same turn get one answer, which names the last of them. */
static gboolean
was_answered_with_later (AgsOpencode1Tracker *self, guint index)
{
  guint before = index, after = index;

  while (get_turn (self, before) != NULL && !ags_opencode1_turn_has_steps (get_turn (self, before)))
    before--;
  while (get_turn (self, after) != NULL && !ags_opencode1_turn_has_steps (get_turn (self, after)))
    after++;

  return get_turn (self, before) != NULL && get_turn (self, after) != NULL
         && ags_opencode1_turn_came_during (get_turn (self, after), get_turn (self, before));
}

static void
settle_history (AgsOpencode1Tracker *self, gboolean is_starting, AgsBatch *batch)
{
  guint n_over = self->turns->len;

  if (get_status (self) != NULL)
    n_over = find_running_in_history (self);
  else if (is_starting && n_over > 0 && !ags_opencode1_turn_has_steps (get_newest (self)))
    n_over--;

  for (guint i = 0; i < n_over; i++)
    ags_opencode1_turn_end (get_turn (self, i),
                            ags_opencode1_turn_has_steps (get_turn (self, i))
                                ? i + 1 < self->turns->len || batch->kind == AGS_BATCH_PAGE
                                : was_answered_with_later (self, i),
                            batch);

  if (get_status (self) != NULL && get_turn (self, n_over) != NULL)
    {
      ags_opencode1_turn_start (get_turn (self, n_over), batch);
      ags_opencode1_turn_set_status (get_turn (self, n_over), get_status (self), batch);
      show_requests (self, batch);
    }
}

/* Events */

static void
end_if_idle (AgsOpencode1Tracker *self, AgsBatch *batch)
{
  AgsOpencode1Turn *running = get_running (self);

  /* After a stop or an error, the last of the text comes after the word that it is idle. A prompt
   * with nothing running before it has only been stored so far. */
  if (get_status (self) != NULL || running == NULL || ags_opencode1_turn_is_in_step (running))
    return;

  for (guint i = 0; i < self->turns->len; i++)
    if (ags_opencode1_turn_is_live (get_turn (self, i)))
      ags_opencode1_turn_end (get_turn (self, i), FALSE, batch);
}

static void
move_on_to (AgsOpencode1Tracker *self, AgsOpencode1Turn *turn, AgsBatch *batch)
{
  gboolean carries_on = get_running (self) != NULL;

  for (guint i = 0; get_turn (self, i) != turn; i++)
    if (ags_opencode1_turn_is_live (get_turn (self, i)))
      ags_opencode1_turn_end (get_turn (self, i), carries_on, batch);

  ags_opencode1_turn_start (turn, batch);
}

static void
step_updated (AgsOpencode1Tracker *self, JsonObject *info, AgsBatch *batch)
{
  AgsOpencode1Turn *turn = find_turn (self, ags_json_string (info, "parentID"));

  if (turn == NULL)
    return;

  if (!ags_opencode1_turn_has_message (turn, ags_json_string (info, "id")))
    move_on_to (self, turn, batch);

  ags_opencode1_turn_put_step (turn, info, NULL, batch);

  /* The snapshot fell between the early idle and the step's end. */
  if (ags_opencode1_turn_get_phase (turn) == AGS_PHASE_INTERRUPTED)
    ags_opencode1_turn_end (turn, FALSE, batch);
  end_if_idle (self, batch);
}

static void
message_updated (AgsOpencode1Tracker *self, JsonObject *properties, AgsBatch *batch)
{
  JsonObject *info = ags_json_object (properties, "info");
  const char *id = ags_json_string (info, "id");

  if (id == NULL)
    return;

  if (ags_json_is (info, "role", "assistant"))
    step_updated (self, info, batch);
  else if (find_turn (self, id) != NULL)
    ags_opencode1_turn_update (find_turn (self, id), info, batch);
  /* An old prompt comes again whenever the summary of its changes does. */
  else if (ags_json_is (info, "role", "user") && !ags_json_has (info, "summary"))
    add_turn (self, info, batch);

  while (self->turns->len > MAX_TURNS && !ags_opencode1_turn_is_live (get_turn (self, 0)))
    g_ptr_array_remove_index (self->turns, 0);
}

static void
message_removed (AgsOpencode1Tracker *self, JsonObject *properties, AgsBatch *batch)
{
  const char *id = ags_json_string (properties, "messageID");
  AgsOpencode1Turn *turn = find_turn (self, id);

  self->undone_is_deleted |=
      ags_json_is (properties, "messageID", ags_opencode1_session_get_undone (self->session));
  if (turn != NULL && !g_str_equal (ags_opencode1_turn_get_id (turn), id))
    {
      ags_opencode1_turn_remove_step (turn, id, batch);
      return;
    }

  ags_batch_remove_execution (batch, id);
  g_ptr_array_remove (self->turns, turn);
}

static void
part_updated (AgsOpencode1Tracker *self, JsonObject *properties, AgsBatch *batch)
{
  JsonObject *part = ags_json_object (properties, "part");
  const char *message_id = ags_json_string (part, "messageID");
  AgsOpencode1Turn *turn = find_turn (self, message_id);

  if (turn == NULL)
    return;

  ags_opencode1_turn_put_part (turn, message_id, part, batch);

  /* A request may have overtaken the tool that it is about. */
  if (ags_json_is (part, "state.status", "pending") || ags_json_is (part, "tool", "task"))
    show_requests (self, batch);
}

static void
part_grew (AgsOpencode1Tracker *self, JsonObject *properties, AgsBatch *batch)
{
  AgsOpencode1Turn *turn = find_turn (self, ags_json_string (properties, "messageID"));

  if (turn != NULL && ags_json_is (properties, "field", "text"))
    ags_batch_append_text (batch, ags_opencode1_turn_get_id (turn),
                           ags_json_string (properties, "partID"),
                           ags_json_string (properties, "delta"));
}

static void
part_removed (AgsOpencode1Tracker *self, JsonObject *properties, AgsBatch *batch)
{
  AgsOpencode1Turn *turn = find_turn (self, ags_json_string (properties, "messageID"));

  if (turn != NULL)
    ags_opencode1_turn_remove_part (turn, ags_json_string (properties, "partID"), batch);
}

static void
status_changed (AgsOpencode1Tracker *self, JsonObject *properties, AgsBatch *batch)
{
  AgsOpencode1Turn *newest = get_newest (self);

  if (get_status (self) != NULL && get_running (self) == NULL && newest != NULL
      && !ags_opencode1_turn_has_steps (newest))
    move_on_to (self, newest, batch);

  if (get_running (self) != NULL)
    ags_opencode1_turn_set_status (get_running (self), get_status (self), batch);
  end_if_idle (self, batch);
}

static void
error_raised (AgsOpencode1Tracker *self, JsonObject *properties, AgsBatch *batch)
{
  AgsOpencode1Turn *turn = get_running (self) ?: get_newest (self);
  JsonObject *error = ags_json_object (properties, "error");

  if (turn == NULL || error == NULL)
    return;

  /* The failure of a start may come after the idle that it caused. */
  if (ags_opencode1_turn_is_live (turn)
      || ags_opencode1_turn_get_phase (turn) == AGS_PHASE_INTERRUPTED)
    {
      ags_opencode1_turn_note_error (turn, error, batch);
      if (get_status (self) == NULL && !ags_opencode1_turn_is_in_step (turn))
        ags_opencode1_turn_end (turn, FALSE, batch);
    }
}

static gboolean
has_same_undone (AgsOpencode1Tracker *self, JsonObject *session)
{
  return g_strcmp0 (ags_opencode1_session_get_undone (session),
                    ags_opencode1_session_get_undone (self->session))
         == 0;
}

static void
session_updated (AgsOpencode1Tracker *self, JsonObject *session, AgsBatch *batch, GError **error)
{
  guint first;

  if (!ags_json_is (session, "id", self->id))
    return;

  ags_opencode_put_session (batch, session);
  batch->changes_setup = ags_json_length (ags_json_array (session, "permission"))
                         != ags_json_length (ags_json_array (self->session, "permission"));
  if (self->undone_is_deleted && ags_opencode1_session_get_undone (session) == NULL)
    self->undone_is_deleted = FALSE;
  else if (!has_same_undone (self, session))
    {
      /* The next snapshot would not do: another prompt may have deleted them by then. */
      if (g_ptr_array_find (self->turns,
                            find_turn (self, ags_opencode1_session_get_undone (session)), &first))
        for (guint i = first; i < self->turns->len; i++)
          ags_batch_remove_execution (batch, ags_opencode1_turn_get_id (get_turn (self, i)));

      ags_opencode_ask_for_snapshot (error);
    }

  json_object_unref (self->session);
  self->session = json_object_ref (session);
}

static const struct
{
  const char *type;
  void (*handle) (AgsOpencode1Tracker *self, JsonObject *properties, AgsBatch *batch);
} handlers[] = {
  { "message.part.delta", part_grew },      { "message.part.updated", part_updated },
  { "message.part.removed", part_removed }, { "message.updated", message_updated },
  { "message.removed", message_removed },   { "session.status", status_changed },
  { "session.error", error_raised },
};

static void
apply_own_event (AgsOpencode1Tracker *self, JsonObject *event, AgsBatch *batch, GError **error)
{
  JsonObject *properties = ags_json_object (event, "properties");

  if (ags_json_is (event, "type", "session.updated"))
    session_updated (self, ags_json_object (properties, "info"), batch, error);
  else if (ags_json_is (event, "type", "session.deleted"))
    g_set_error_literal (error, AGS_ERROR, AGS_ERROR_GONE, _ ("The session was deleted."));

  for (gsize i = 0; i < G_N_ELEMENTS (handlers); i++)
    if (ags_json_is (event, "type", handlers[i].type))
      handlers[i].handle (self, properties, batch);
}

static gboolean
lacks_message (AgsOpencode1Tracker *self, JsonObject *message)
{
  const char *prompt_id =
      ags_json_string (message, "info.parentID") ?: ags_json_string (message, "info.id");
  AgsOpencode1Turn *turn = find_turn (self, prompt_id);

  return turn != NULL ? ags_opencode1_turn_lacks (turn, message)
                      : ags_json_is (message, "info.role", "user");
}

AgsOpencode1Tracker *
ags_opencode1_tracker_new (JsonObject *session, AgsOpencodeActivity *activity)
{
  AgsOpencode1Tracker *self = g_new0 (AgsOpencode1Tracker, 1);

  self->id = g_strdup (ags_json_string (session, "id"));
  self->folder = g_strdup (ags_json_string (session, "directory"));
  self->session = json_object_ref (session);
  self->activity = ags_opencode_activity_ref (activity);
  self->turns = g_ptr_array_new_with_free_func ((GDestroyNotify) ags_opencode1_turn_free);
  self->shown_requests = g_ptr_array_new_with_free_func (g_free);
  return self;
}

void
ags_opencode1_tracker_free (AgsOpencode1Tracker *self)
{
  g_ptr_array_unref (self->turns);
  g_ptr_array_unref (self->shown_requests);
  ags_opencode_activity_unref (self->activity);
  json_object_unref (self->session);
  g_free (self->folder);
  g_free (self->id);
  g_free (self);
}

void
ags_opencode1_tracker_read_history (AgsOpencode1Tracker *self, GPtrArray *messages,
                                    gboolean is_starting, AgsBatch *batch)
{
  if (batch->kind == AGS_BATCH_SNAPSHOT)
    ags_opencode_put_session (batch, self->session);

  for (guint i = 0; i < messages->len; i++)
    read_message (self, messages->pdata[i], batch);

  settle_history (self, is_starting, batch);
}

gboolean
ags_opencode1_tracker_follows (AgsOpencode1Tracker *self, const char *session_id)
{
  return ags_opencode_activity_is_within (self->activity, session_id, self->id);
}

AgsBatch *
ags_opencode1_tracker_apply (AgsOpencode1Tracker *self, JsonObject *event, GError **error)
{
  JsonObject *properties = ags_json_object (event, "properties");
  const char *session_id = ags_json_string (properties, "sessionID");
  const char *type = ags_json_string (event, "type");
  gboolean is_rejection = ags_json_is (event, "type", "question.rejected")
                          || ags_json_is (properties, "reply", "reject");
  AgsBatch *batch;

  if (type == NULL
      || !(ags_opencode1_tracker_follows (self, session_id)
           || ags_opencode1_tracker_follows (self, ags_json_string (properties, "info.parentID"))))
    return NULL;

  batch = ags_batch_new (AGS_BATCH_LIVE);
  ags_opencode1_activity_apply (self->activity, event);

  if (is_rejection || g_str_has_suffix (type, ".replied"))
    close_request (self, ags_json_string (properties, "requestID"),
                   is_rejection ? AGS_PART_STATE_FAILED : AGS_PART_STATE_DONE,
                   ags_json_string (event, "id"), batch);
  /* The arguments of a call, a sub-agent's too, may come after the request about it. */
  if (!g_str_has_prefix (type, "message.")
      || ags_json_is (properties, "part.state.status", "running"))
    show_requests (self, batch);

  if (g_strcmp0 (session_id, self->id) == 0)
    apply_own_event (self, event, batch, error);

  return batch;
}

gboolean
ags_opencode1_tracker_is_behind (AgsOpencode1Tracker *self, JsonObject *session,
                                 JsonArray *newest_messages, AgsOpencodeActivity *activity,
                                 gboolean is_starting)
{
  JsonObject *status = ags_opencode_activity_get_status (activity, self->id);
  AgsOpencode1Turn *newest = get_newest (self);

  if (g_strcmp0 (ags_json_string (session, "title"), ags_json_string (self->session, "title")) != 0
      || !has_same_undone (self, session)
      || !ags_opencode_activity_has_same_requests (self->activity, activity, self->id)
      || (status == NULL) != (get_status (self) == NULL)
      || ags_json_int (status, "next", 0) != ags_json_int (get_status (self), "next", 0))
    return TRUE;

  /* No event tells that a stored prompt will never be started. */
  if (status == NULL && !is_starting && newest != NULL && ags_opencode1_turn_is_live (newest))
    return TRUE;

  if (ags_opencode1_session_get_undone (session) != NULL)
    return FALSE;

  for (guint i = 0; i < ags_json_length (newest_messages); i++)
    if (lacks_message (self, ags_json_object_at (newest_messages, i)))
      return TRUE;

  return FALSE;
}

const char *
ags_opencode1_session_get_undone (JsonObject *session)
{
  return ags_json_has (session, "revert.partID") ? NULL
                                                 : ags_json_string (session, "revert.messageID");
}
