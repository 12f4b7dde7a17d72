/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/v1/ags-opencode1-history.h"

#include "backends/ags-pager.h"
#include "backends/opencode/ags-opencode-http.h"
#include "backends/opencode/v1/ags-opencode1-activity.h"
#include "backends/opencode/v1/ags-opencode1-memory.h"
#include "backends/opencode/v1/ags-opencode1-records.h"
#include "backends/opencode/v1/ags-opencode1-routes.h"
#include "net/ags-error.h"
#include "net/ags-json.h"

#define MIN_MESSAGES 50
#define MAX_REQUEST 200
#define MAX_READINGS 3

/* The server pages by message, and we by turn. So our cursor is "SKIP:BEFORE": the server's own,
 * and how many of the messages before it we have already given out. */
typedef struct
{
  AgsBackend *backend;
  const char *session_id;
  AgsBatchKind kind;
  JsonObject *session;
  AgsOpencodeActivity *activity;

  guint64 skip;
  gboolean seeks_undone;
  gint64 undone_at;  /* for a page, which may never come across that message */
  GPtrArray *undone; /* the ids of prompts */
  GQueue messages;   /* oldest first */
  char *older;

  gboolean is_starting;
  AgsOpencode1Tracker *tracker;
} Fetch;

static void
clear_messages (Fetch *fetch)
{
  g_queue_clear_full (&fetch->messages, (GDestroyNotify) json_object_unref);
}

static void
clear_fetch (Fetch *fetch)
{
  g_clear_pointer (&fetch->tracker, ags_opencode1_tracker_free);
  g_clear_pointer (&fetch->activity, ags_opencode_activity_unref);
  g_clear_pointer (&fetch->session, json_object_unref);
  g_clear_pointer (&fetch->undone, g_ptr_array_unref);
  g_clear_pointer (&fetch->older, g_free);
  clear_messages (fetch);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Fetch, clear_fetch)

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
           && ags_json_is (message, "info.id", ags_opencode1_session_get_undone (fetch->session)))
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

static gboolean
read_session (Fetch *fetch, GError **error)
{
  g_autoptr (JsonObject) message = NULL;
  const char *undone;

  fetch->session = ags_opencode_finish_object (
      ags_opencode1_get_session (fetch->backend, fetch->session_id), error);
  if (fetch->session == NULL)
    return FALSE;
  if (!ags_json_is (fetch->session, "id", fetch->session_id))
    {
      g_propagate_error (error, ags_error_new_unreadable ());
      return FALSE;
    }

  undone = ags_opencode1_session_get_undone (fetch->session);
  fetch->seeks_undone = fetch->kind == AGS_BATCH_SNAPSHOT && undone != NULL;
  if (undone == NULL || fetch->seeks_undone)
    return TRUE;

  message = ags_opencode_finish_object (
      ags_opencode1_get_message (fetch->backend, fetch->session_id, undone), error);
  fetch->undone_at = ags_json_int (message, "info.time.created", 0);
  return message != NULL || ags_error_excuse (error, AGS_ERROR_GONE);
}

static gboolean
read_turns (Fetch *fetch, const char *before, GError **error)
{
  guint count = MIN_MESSAGES + MIN (fetch->skip, MAX_REQUEST);
  g_auto (AgsPager) pager = { 0 };

  ags_pager_advance (&pager, before);
  for (;;)
    {
      g_autoptr (AgsFuture) asked =
          ags_opencode1_get_messages (fetch->backend, fetch->session_id, count, pager.cursor);
      gboolean is_full = FALSE;
      guint length, n_left;
      const char *next;
      JsonArray *page;

      if (fetch->session == NULL && !read_session (fetch, error))
        return FALSE;
      page = ags_http_await_array (asked, error);
      if (page == NULL)
        return FALSE;

      next = ags_opencode1_get_cursor (asked);
      length = n_left = ags_json_length (page);
      /* The newest messages have no cursor of their own, so we cannot stop among them. */
      while (n_left > 0 && !(is_full && pager.cursor != NULL))
        is_full = take_message (fetch, ags_json_object_at (page, --n_left));

      if (n_left > 0)
        fetch->older = g_strdup_printf ("%u:%s", length - n_left, pager.cursor);
      else if (next != NULL && is_full)
        fetch->older = g_strconcat ("0:", next, NULL);
      if (is_full || length == 0 || !ags_pager_advance (&pager, next))
        return TRUE;

      /* The longer a turn has proved, the more of it we expect. */
      count = CLAMP (fetch->messages.length / 2, 20, MAX_REQUEST);
    }
}

/* Forgets any earlier reading. */
static gboolean
read_afresh (Fetch *fetch, const char *older, GError **error)
{
  char *before = NULL;

  clear_fetch (fetch);
  fetch->activity = ags_opencode_activity_new ();
  fetch->undone = g_ptr_array_new_with_free_func (g_free);
  if (fetch->kind == AGS_BATCH_SNAPSHOT)
    return read_turns (fetch, NULL, error)
           && ags_opencode1_activity_load (fetch->activity, fetch->backend,
                                           ags_json_string (fetch->session, "directory"), error);

  fetch->skip = g_ascii_strtoull (older, &before, 10);
  return read_turns (fetch, before + (*before == ':'), error);
}

/* An unfinished turn on an idle server was interrupted, unless it ended as we were reading. */
static gboolean
has_moved_on (Fetch *fetch, GError **error)
{
  JsonObject *then = ags_json_object (g_queue_peek_tail (&fetch->messages), "info");
  g_autoptr (JsonArray) newest = NULL;
  JsonObject *now;

  if (fetch->kind == AGS_BATCH_PAGE || then == NULL
      || ags_opencode1_session_get_undone (fetch->session) != NULL
      || ags_opencode_activity_get_status (fetch->activity, fetch->session_id) != NULL
      || (ags_json_has (then, "time.completed") && !ags_opencode1_message_continues (then)))
    return FALSE;

  newest = ags_opencode_finish_array (
      ags_opencode1_get_messages (fetch->backend, fetch->session_id, 1, NULL), error);
  now = ags_json_object (ags_json_object_at (newest, 0), "info");
  return newest != NULL
         && (!ags_json_is (now, "id", ags_json_string (then, "id"))
             || ags_json_has (now, "time.completed") != ags_json_has (then, "time.completed"));
}

/* JSON must be released on the main thread, so this only borrows it. */
static gpointer
translate (gpointer data)
{
  Fetch *fetch = data;
  g_autoptr (GPtrArray) messages = g_ptr_array_new ();
  AgsBatch *batch = ags_batch_new (fetch->kind);

  for (guint i = 0; i < fetch->undone->len; i++)
    ags_batch_remove_execution (batch, fetch->undone->pdata[i]);
  for (GList *link = fetch->messages.head; link != NULL; link = link->next)
    g_ptr_array_add (messages, link->data);

  ags_opencode1_tracker_read_history (fetch->tracker, messages, fetch->is_starting, batch);
  ags_batch_set_older (batch, fetch->older);
  return batch;
}

AgsBatch *
ags_opencode1_history_fetch (AgsBackend *backend, const char *session_id, const char *older,
                             AgsOpencode1Tracker **tracker, GError **error)
{
  g_auto (Fetch) fetch = { backend, session_id,
                           older != NULL ? AGS_BATCH_PAGE : AGS_BATCH_SNAPSHOT };
  AgsBatch *batch;

  for (guint n_readings = 1; read_afresh (&fetch, older, error); n_readings++)
    if (n_readings == MAX_READINGS || !has_moved_on (&fetch, error))
      break;
  if (*error != NULL)
    return NULL;

  fetch.tracker = ags_opencode1_tracker_new (fetch.session, fetch.activity);
  fetch.is_starting = older == NULL && ags_opencode1_is_starting (backend, session_id);
  batch = ags_fiber_run_in_thread (translate, &fetch);
  if (tracker != NULL)
    *tracker = g_steal_pointer (&fetch.tracker);

  return batch;
}
