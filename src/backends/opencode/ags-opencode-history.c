/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/ags-opencode-history.h"

#include "backends/opencode/ags-opencode-prompts.h"
#include "backends/opencode/ags-opencode-records.h"
#include "backends/opencode/ags-opencode-round.h"
#include "base/ags-util.h"
#include "net/ags-json.h"

#define MIN_MESSAGES 50
#define MAX_REQUEST 200
#define MAX_READINGS 3

/* The server pages by message, and we by turn. So our cursor is "SKIP:BEFORE": the server's own,
 * and how many of the messages before it we have already given out. */
typedef struct
{
  AgsBatchKind kind;
  char *session_id;
  JsonObject *session;
  AgsOpencodeActivity *activity;
  guint n_readings;

  char *before;
  guint64 skip;
  gboolean seeks_undone;
  gint64 undone_at;  /* for a page, which may never come across that message */
  GPtrArray *undone; /* the ids of prompts */
  GQueue messages;   /* oldest first */
  char *older;

  gboolean is_starting;
  AgsOpencodeTracker *tracker;
} Fetch;

static void got_messages (GTask *task, AgsOpencodeRound *answers);

static void
clear_messages (Fetch *fetch)
{
  g_queue_clear_full (&fetch->messages, (GDestroyNotify) json_object_unref);
}

static void
free_fetch (gpointer data)
{
  Fetch *fetch = data;

  g_clear_pointer (&fetch->tracker, ags_opencode_tracker_free);
  g_clear_pointer (&fetch->activity, ags_opencode_activity_unref);
  g_clear_pointer (&fetch->session, json_object_unref);
  clear_messages (fetch);
  g_ptr_array_unref (fetch->undone);
  g_free (fetch->session_id);
  g_free (fetch->before);
  g_free (fetch->older);
  g_free (fetch);
}

static void
translate (GTask *worker, gpointer source, gpointer data, GCancellable *cancellable)
{
  Fetch *fetch = data;
  g_autoptr (GPtrArray) messages = g_ptr_array_new ();
  AgsBatch *batch = ags_batch_new (fetch->kind);

  for (guint i = 0; i < fetch->undone->len; i++)
    ags_batch_remove_execution (batch, fetch->undone->pdata[i]);
  for (GList *link = fetch->messages.head; link != NULL; link = link->next)
    g_ptr_array_add (messages, link->data);

  ags_opencode_tracker_read_history (fetch->tracker, messages, fetch->is_starting, batch);
  ags_batch_set_older (batch, fetch->older);
  g_task_return_pointer (worker, batch, (GDestroyNotify) ags_batch_unref);
}

static void
translated_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;

  g_task_return_pointer (task, g_task_propagate_pointer (G_TASK (result), NULL),
                         (GDestroyNotify) ags_batch_unref);
}

static void
finish (GTask *task)
{
  Fetch *fetch = g_task_get_task_data (task);
  /* JSON must be released on this thread, so the worker only borrows it. */
  g_autoptr (GTask) worker = g_task_new (NULL, NULL, translated_cb, g_object_ref (task));

  fetch->tracker = ags_opencode_tracker_new (fetch->session, fetch->activity);
  fetch->is_starting =
      fetch->kind == AGS_BATCH_SNAPSHOT
      && ags_opencode_is_starting (g_task_get_source_object (task), fetch->session_id);
  g_task_set_task_data (worker, fetch, NULL);
  g_task_run_in_thread (worker, translate);
}

static void
ask_for_messages (Fetch *fetch, AgsOpencodeRound *round, guint count)
{
  if (fetch->before == NULL)
    ags_opencode_round_add (round, AGS_OPENCODE_GET_NEWEST (fetch->session_id, count));
  else
    ags_opencode_round_add (round,
                            AGS_OPENCODE_GET_OLDER (fetch->session_id, count, fetch->before));
}

static void
got_undone (GTask *task, AgsOpencodeRound *answers)
{
  Fetch *fetch = g_task_get_task_data (task);

  fetch->undone_at =
      ags_json_int (ags_opencode_round_get_object (answers, "message"), "info.time.created", 0);
  got_messages (task, answers);
}

static void
got_first_messages (GTask *task, AgsOpencodeRound *answers)
{
  Fetch *fetch = g_task_get_task_data (task);
  JsonObject *session = ags_opencode_round_get_object (answers, "session");
  const char *undone = ags_opencode_session_get_undone (session);

  if (!ags_json_is (session, "id", fetch->session_id))
    {
      g_task_return_error (task, ags_error_new_unreadable ());
      return;
    }

  g_clear_pointer (&fetch->session, json_object_unref);
  fetch->session = json_object_ref (session);
  fetch->seeks_undone = fetch->kind == AGS_BATCH_SNAPSHOT && undone != NULL;
  if (fetch->kind == AGS_BATCH_PAGE && undone != NULL)
    {
      AgsOpencodeRound *round = ags_opencode_round_new (task);

      ags_opencode_round_add (
          round, AGS_OPENCODE_GET_MESSAGE (fetch->session_id, undone, AGS_OPENCODE_IF_GONE));
      ask_for_messages (fetch, round, MIN_MESSAGES + MIN (fetch->skip, MAX_REQUEST));
      ags_opencode_round_then (round, got_undone);
    }
  else
    got_messages (task, answers);
}

static void
begin_reading (GTask *task)
{
  Fetch *fetch = g_task_get_task_data (task);
  AgsOpencodeRound *round = ags_opencode_round_new (task);

  fetch->n_readings++;
  g_clear_pointer (&fetch->activity, ags_opencode_activity_unref);
  fetch->activity = ags_opencode_activity_new ();

  ags_opencode_round_add (round, AGS_OPENCODE_GET_SESSION (fetch->session_id));
  ask_for_messages (fetch, round, MIN_MESSAGES + MIN (fetch->skip, MAX_REQUEST));
  ags_opencode_round_then (round, got_first_messages);
}

static void
got_newest_again (GTask *task, AgsOpencodeRound *answers)
{
  Fetch *fetch = g_task_get_task_data (task);
  JsonObject *then = g_queue_peek_tail (&fetch->messages);
  JsonObject *now = ags_json_object_at (ags_opencode_round_get_array (answers, "messages"), 0);

  if (ags_json_is (now, "info.id", ags_json_string (then, "info.id"))
      && ags_json_has (now, "info.time.completed") == ags_json_has (then, "info.time.completed"))
    {
      finish (task);
      return;
    }

  clear_messages (fetch);
  g_clear_pointer (&fetch->before, g_free);
  g_clear_pointer (&fetch->older, g_free);
  begin_reading (task);
}

static void
activity_loaded_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  Fetch *fetch = g_task_get_task_data (task);
  JsonObject *newest = ags_json_object (g_queue_peek_tail (&fetch->messages), "info");
  GError *error = NULL;

  if (!ags_opencode_activity_load_finish (result, &error))
    g_task_return_error (task, error);
  /* An unfinished turn on an idle server was interrupted, unless it ended as we were reading. */
  else if (newest != NULL && fetch->n_readings < MAX_READINGS
           && ags_opencode_session_get_undone (fetch->session) == NULL
           && ags_opencode_activity_get_status (fetch->activity, fetch->session_id) == NULL
           && (!ags_json_has (newest, "time.completed") || ags_opencode_message_continues (newest)))
    ags_opencode_call (task, AGS_OPENCODE_GET_NEWEST (fetch->session_id, 1), got_newest_again);
  else
    finish (task);
}

/* Whether the oldest message in hand begins a turn, and cuts none in two. */
static gboolean
has_whole_turns (Fetch *fetch)
{
  JsonObject *first = g_queue_peek_head (&fetch->messages);
  const char *answered = ags_json_string (g_queue_peek_nth (&fetch->messages, 1), "info.parentID");

  return ags_json_is (first, "info.role", "user")
         && (answered == NULL || ags_json_is (first, "info.id", answered));
}

static void
note_undone (gpointer message, gpointer user_data)
{
  Fetch *fetch = user_data;

  if (ags_json_is (message, "info.role", "user"))
    g_ptr_array_add (fetch->undone, g_strdup (ags_json_string (message, "info.id")));
}

/* Returns whether that makes a page. */
static gboolean
take_message (Fetch *fetch, JsonObject *message)
{
  if (fetch->skip > 0)
    fetch->skip--;
  else if (fetch->seeks_undone
           && ags_json_is (message, "info.id", ags_opencode_session_get_undone (fetch->session)))
    {
      g_queue_push_head (&fetch->messages, json_object_ref (message));
      g_queue_foreach (&fetch->messages, note_undone, fetch);
      clear_messages (fetch);
      fetch->seeks_undone = FALSE;
    }
  else if (message != NULL
           && (fetch->undone_at == 0
               || ags_json_int (message, "info.time.created", 0) < fetch->undone_at))
    g_queue_push_head (&fetch->messages, json_object_ref (message));

  return !fetch->seeks_undone && fetch->messages.length >= MIN_MESSAGES && has_whole_turns (fetch);
}

static void
got_messages (GTask *task, AgsOpencodeRound *answers)
{
  Fetch *fetch = g_task_get_task_data (task);
  JsonArray *page = ags_opencode_round_get_array (answers, "messages");
  const char *next = ags_opencode_round_get_cursor (answers, "messages");
  guint length = ags_json_length (page), n_left = length;
  gboolean is_full = FALSE;

  /* The newest messages have no cursor of their own, so we cannot stop among them. */
  while (n_left > 0 && !(is_full && fetch->before != NULL))
    is_full = take_message (fetch, ags_json_object_at (page, --n_left));

  if (n_left > 0)
    fetch->older = g_strdup_printf ("%u:%s", length - n_left, fetch->before);
  else if (next != NULL && is_full)
    fetch->older = g_strconcat ("0:", next, NULL);
  else if (next != NULL && length > 0 && ags_set_string (&fetch->before, next))
    {
      AgsOpencodeRound *round = ags_opencode_round_new (task);

      /* The longer a turn has proved, the more of it we expect. */
      ask_for_messages (fetch, round, CLAMP (fetch->messages.length / 2, 20, MAX_REQUEST));
      ags_opencode_round_then (round, got_messages);
      return;
    }

  if (fetch->kind == AGS_BATCH_PAGE)
    finish (task);
  else
    ags_opencode_activity_load_async (fetch->activity, g_task_get_source_object (task),
                                      ags_json_string (fetch->session, "directory"),
                                      g_task_get_cancellable (task), activity_loaded_cb,
                                      g_object_ref (task));
}

void
ags_opencode_history_fetch_async (AgsBackend *backend, const char *session_id, const char *older,
                                  GCancellable *cancellable, GAsyncReadyCallback callback,
                                  gpointer user_data)
{
  g_autoptr (GTask) task = g_task_new (backend, cancellable, callback, user_data);
  Fetch *fetch = g_new0 (Fetch, 1);

  fetch->kind = older != NULL ? AGS_BATCH_PAGE : AGS_BATCH_SNAPSHOT;
  fetch->session_id = g_strdup (session_id);
  fetch->undone = g_ptr_array_new_with_free_func (g_free);
  if (older != NULL)
    {
      char *rest;

      fetch->skip = g_ascii_strtoull (older, &rest, 10);
      fetch->before = g_strdup (rest + (*rest == ':'));
    }

  g_task_set_source_tag (task, ags_opencode_history_fetch_async);
  g_task_set_task_data (task, fetch, free_fetch);
  begin_reading (task);
}

AgsBatch *
ags_opencode_history_fetch_finish (GAsyncResult *result, AgsOpencodeTracker **tracker,
                                   GError **error)
{
  Fetch *fetch = g_task_get_task_data (G_TASK (result));
  AgsBatch *batch = g_task_propagate_pointer (G_TASK (result), error);

  if (batch != NULL && tracker != NULL)
    *tracker = g_steal_pointer (&fetch->tracker);

  return batch;
}
