/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/v2/ags-opencode2-history.h"

#include "backends/opencode/ags-opencode-fields.h"
#include "backends/opencode/ags-opencode-listener.h"
#include "backends/opencode/v2/ags-opencode2-activity.h"
#include "backends/opencode/v2/ags-opencode2-memory.h"
#include "backends/opencode/v2/ags-opencode2-message.h"
#include "backends/opencode/v2/ags-opencode2-routes.h"
#include "backends/opencode/v2/ags-opencode2-step.h"
#include "backends/opencode/v2/ags-opencode2-walk.h"
#include "base/ags-util.h"
#include "net/ags-error.h"
#include "net/ags-json.h"

#define MIN_MESSAGES 40
#define MAX_READINGS 3
/* The running step, and what may have come between two. */
#define N_NEWEST 4

typedef struct
{
  AgsBackend *backend;
  const char *session_id;
  AgsBatchKind kind;

  AgsOpencode2Reading reading;
  GPtrArray *undone;
  char *older;
  AgsOpencode2Tracker *tracker;
} Fetch;

static void
clear_fetch (Fetch *fetch)
{
  g_clear_pointer (&fetch->tracker, ags_opencode2_tracker_free);
  g_clear_pointer (&fetch->undone, g_ptr_array_unref);
  g_clear_pointer (&fetch->older, g_free);
  ags_opencode2_reading_clear (&fetch->reading);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Fetch, clear_fetch)

static gboolean
is_at_rest (Fetch *fetch)
{
  return ags_opencode_activity_summarize (fetch->reading.activity, fetch->session_id)
         == AGS_STATUS_IDLE;
}

/* All but the messages, which come after: a prompt moves from the inbox to them. */
static gboolean
read_state (Fetch *fetch, GError **error)
{
  AgsOpencode2Reading *reading = &fetch->reading;
  gboolean is_page = fetch->kind == AGS_BATCH_PAGE;
  g_autoptr (AgsFuture) inbox =
      is_page ? NULL : ags_opencode2_get_inbox (fetch->backend, fetch->session_id);
  g_autoptr (AgsFuture) active = is_page ? NULL : ags_opencode2_get_active (fetch->backend);

  reading->activity = ags_opencode_activity_new ();
  reading->messages = g_ptr_array_new_with_free_func ((GDestroyNotify) json_object_unref);
  reading->session = ags_opencode2_finish_object (
      ags_opencode2_get_session (fetch->backend, fetch->session_id), error);
  if (reading->session != NULL && !ags_json_is (reading->session, "id", fetch->session_id))
    g_propagate_error (error, ags_error_new_unreadable ());
  if (*error != NULL || is_page)
    return *error == NULL;

  reading->inbox = ags_opencode2_finish_array (g_steal_pointer (&inbox), error);
  return reading->inbox != NULL
         && ags_opencode2_activity_load_busy (reading->activity, fetch->backend,
                                              g_steal_pointer (&active), error);
}

static gboolean
read_requests (gpointer data, GError **error)
{
  Fetch *fetch = data;

  return is_at_rest (fetch)
         || ags_opencode2_activity_load_requests (
             fetch->reading.activity, fetch->backend,
             ags_opencode_read_session (fetch->reading.session).folder, fetch->session_id, error);
}

static gboolean
read_turns (Fetch *fetch, const char *older, GError **error)
{
  g_auto (AgsOpencode2Walk) walk = { fetch->backend, fetch->reading.session, older };
  GPtrArray *messages = fetch->reading.messages, *turn;

  while (messages->len < MIN_MESSAGES && (turn = ags_opencode2_walk_next (&walk, error)) != NULL)
    for (guint i = 0; i < turn->len; i++)
      g_ptr_array_insert (messages, i, json_object_ref (turn->pdata[i]));

  fetch->undone = g_steal_pointer (&walk.undone);
  fetch->older = ags_opencode2_walk_dup_position (&walk);
  return *error == NULL;
}

static JsonObject *
find_last_step (Fetch *fetch)
{
  GPtrArray *messages = fetch->reading.messages;

  for (guint i = messages->len; i > 0; i--)
    if (ags_opencode2_message_is (messages->pdata[i - 1], "assistant"))
      return messages->pdata[i - 1];

  return NULL;
}

/* Only an event names the process of a command that runs, so we look for it among the folder's. */
static gboolean
find_shells (Fetch *fetch, GError **error)
{
  JsonObject *step = find_last_step (fetch);
  g_autoptr (JsonArray) shells = NULL;

  if (is_at_rest (fetch) || ags_opencode2_step_is_finished (step)
      || ags_json_find (ags_json_array (step, "content"), "name", "shell") == NULL)
    return TRUE;

  shells = ags_opencode2_finish_array (
      ags_opencode2_ask_folder (fetch->backend, "/api/shell",
                                ags_opencode_read_session (fetch->reading.session).folder),
      error);
  for (guint i = 0; i < ags_json_length (shells); i++)
    for (guint j = 0; j < ags_opencode2_step_get_size (step); j++)
      {
        JsonObject *shell = ags_json_object_at (shells, i),
                   *item = ags_opencode2_step_get_item (step, j);

        if (ags_json_is (shell, "metadata.sessionID", fetch->session_id)
            && ags_json_is (item, "state.input.command", ags_json_string (shell, "command"))
            && ags_json_int (shell, "time.started", 0) >= ags_json_int (item, "time.created", 0))
          ags_json_set_string (item, "state.metadata.shellID", ags_json_string (shell, "id"));
      }

  return shells != NULL || !ags_error_is_transport (*error);
}

static gboolean
read_afresh (Fetch *fetch, const char *older, GError **error)
{
  g_autoptr (GError) unfound = NULL;
  AgsFiberGroup *group;

  clear_fetch (fetch);
  if (!read_state (fetch, error))
    return FALSE;

  group = ags_fiber_group_new ();
  ags_fiber_group_spawn (group, read_requests, fetch);
  read_turns (fetch, older, error);
  if (!ags_fiber_group_join (group, *error == NULL ? error : NULL) || *error != NULL)
    return FALSE;

  if (!find_shells (fetch, &unfound))
    g_propagate_error (error, g_steal_pointer (&unfound));
  return *error == NULL;
}

/* What is left undone in a session at rest, or NULL. It may only have begun as we were reading. */
static char *
sum_up_loose_ends (Fetch *fetch)
{
  GPtrArray *messages = fetch->reading.messages;
  JsonObject *waiting = ags_json_find (fetch->reading.inbox, "type", "user");
  JsonObject *last = messages->len > 0 ? messages->pdata[messages->len - 1] : NULL;
  gboolean is_closed = last == NULL || ags_opencode2_message_is (last, "idle")
                       || ags_json_is (last, "finish", "stop");

  if (fetch->kind == AGS_BATCH_PAGE
      || ags_opencode_activity_get_status (fetch->reading.activity, fetch->session_id) != NULL
      || (is_closed && waiting == NULL))
    return NULL;

  return g_strconcat (ags_json_string (last, "id") ?: "", ags_json_string (waiting, "id"), NULL);
}

/* JSON must be released on the main thread, so this only borrows it. */
static gpointer
translate (gpointer data)
{
  Fetch *fetch = data;
  AgsBatch *batch = ags_batch_new (fetch->kind);

  for (guint i = 0; fetch->kind == AGS_BATCH_SNAPSHOT && i < fetch->undone->len; i++)
    ags_batch_remove_execution (batch, fetch->undone->pdata[i]);

  ags_opencode2_tracker_read_history (fetch->tracker, &fetch->reading, batch);
  ags_batch_set_older (batch, fetch->older);
  return batch;
}

AgsBatch *
ags_opencode2_history_fetch (AgsBackend *backend, const char *session_id, const char *older,
                             AgsOpencode2Tracker **tracker, GError **error)
{
  g_auto (Fetch) fetch = { backend, session_id,
                           older != NULL ? AGS_BATCH_PAGE : AGS_BATCH_SNAPSHOT };
  g_autofree char *before = NULL;
  AgsBatch *batch;

  for (guint n_readings = 1; read_afresh (&fetch, older, error) && n_readings < MAX_READINGS;
       n_readings++)
    {
      g_autofree char *now = sum_up_loose_ends (&fetch);

      if (now == NULL || !ags_set_string (&before, now))
        break;
    }

  if (*error != NULL)
    return NULL;

  fetch.tracker =
      ags_opencode2_tracker_new (&fetch.reading, ags_opencode2_get_memory (backend)->rejected);
  batch = ags_fiber_run_in_thread (translate, &fetch);
  if (tracker != NULL)
    *tracker = g_steal_pointer (&fetch.tracker);
  return batch;
}

gboolean
ags_opencode2_history_has_news (AgsBackend *backend, const char *session_id,
                                AgsOpencode2Tracker *tracker, GError **error)
{
  g_auto (Fetch) fetch = { backend, session_id, AGS_BATCH_SNAPSHOT };
  g_autoptr (AgsFuture) asked = ags_opencode2_get_messages (backend, session_id, N_NEWEST, NULL);
  JsonArray *newest = read_state (&fetch, error) && read_requests (&fetch, error)
                          ? ags_opencode2_await_array (asked, error)
                          : NULL;

  if (newest == NULL)
    return FALSE;

  for (guint i = ags_json_length (newest); i > 0; i--)
    if (ags_json_object_at (newest, i - 1) != NULL)
      g_ptr_array_add (fetch.reading.messages,
                       json_object_ref (ags_json_object_at (newest, i - 1)));

  return ags_opencode2_tracker_is_behind (tracker, &fetch.reading)
         || (ags_opencode_activity_summarize (fetch.reading.activity, session_id)
                 == AGS_STATUS_WORKING
             && ags_opencode_hears_news (backend, AGS_OPENCODE2_EVENTS, session_id,
                                         fetch.reading.activity, error));
}
