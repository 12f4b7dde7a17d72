/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/qwen/ags-qwen-fetch.h"

#include "backends/qwen/ags-qwen-backend.h"
#include "backends/qwen/ags-qwen-images.h"
#include "backends/qwen/ags-qwen-shelf.h"

typedef struct
{
  GTask *task;
  char *session_id;
  char *folder;
  char *older;
  const AgsPromptRecord *prompt; /* the one searched for, which the task keeps */
  AgsQwenHistory *history;
  AgsQwenHistory *stored; /* the same turns from the disk alone, until they have been compared */

  /* Where the history itself is wanted. */
  gboolean is_raw;
  char *turn;
  guint n_before;
} Fetch;

static void carry_on (Fetch *fetch);

static void
fetch_free (Fetch *fetch)
{
  g_object_unref (fetch->task);
  g_free (fetch->session_id);
  g_free (fetch->folder);
  g_free (fetch->older);
  g_free (fetch->turn);
  g_clear_pointer (&fetch->history, ags_qwen_history_free);
  g_clear_pointer (&fetch->stored, ags_qwen_history_free);
  g_free (fetch);
}

static void
fail (Fetch *fetch, const GError *error)
{
  g_task_return_error (fetch->task, g_error_copy (error));
  fetch_free (fetch);
}

/* A part of the session that is not there is no reason to fail. */
static gboolean
fail_unless_missing (Fetch *fetch, const GError *error)
{
  if (error == NULL || g_error_matches (error, AGS_ERROR, AGS_ERROR_GONE))
    return FALSE;

  fail (fetch, error);
  return TRUE;
}

static void
get (Fetch *fetch, const char *path, AgsQwenReply reply)
{
  ags_qwen_request (g_task_get_source_object (fetch->task),
                    &(AgsHttpRequest){ .path = path, .flags = AGS_HTTP_FRESH_CONNECTION },
                    g_task_get_cancellable (fetch->task), reply, fetch);
}

static void
translate_in_thread (GTask *task, gpointer source, gpointer history, GCancellable *cancellable)
{
  g_task_return_pointer (task, ags_qwen_history_translate (history),
                         (GDestroyNotify) ags_batch_unref);
}

static void
illustrated_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  Fetch *fetch = user_data;

  g_task_return_pointer (fetch->task, ags_qwen_fetch_images_finish (result),
                         (GDestroyNotify) ags_batch_unref);
  fetch_free (fetch);
}

static void
translated_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  Fetch *fetch = user_data;
  g_autoptr (AgsBatch) batch = g_task_propagate_pointer (G_TASK (result), NULL);

  ags_qwen_fetch_images_async (
      g_task_get_source_object (fetch->task),
      &(AgsTopic){ fetch->session_id, ags_qwen_history_get_folder (fetch->history) }, batch, batch,
      g_task_get_cancellable (fetch->task), illustrated_cb, fetch);
}

static void
translate (Fetch *fetch)
{
  /* It has no source object, since a thread may be the last to let go of it. */
  g_autoptr (GTask) task = g_task_new (NULL, NULL, translated_cb, fetch);

  g_task_set_source_tag (task, translate);
  g_task_set_task_data (task, fetch->history, NULL);
  g_task_run_in_thread (task, translate_in_thread);
}

static void
status_cb (JsonObject *status, const GError *error, gpointer user_data)
{
  Fetch *fetch = user_data;

  if (fail_unless_missing (fetch, error))
    return;

  ags_qwen_history_set_title (fetch->history, ags_json_string (status, "displayName"));
  translate (fetch);
}

static void
outcome_cb (JsonObject *status, const GError *error, gpointer user_data)
{
  Fetch *fetch = user_data;

  if (fail_unless_missing (fetch, error))
    return;

  ags_qwen_history_add_outcome (fetch->history, status);
  carry_on (fetch);
}

static void
page_cb (JsonObject *page, const GError *error, gpointer user_data)
{
  Fetch *fetch = user_data;
  g_autoptr (GError) unreadable = NULL;

  /* Taking this for the start of the history would drop what we hold of it. */
  if (error == NULL && ags_json_array (page, "events") == NULL)
    error = unreadable = ags_error_new_unreadable ();

  if (fail_unless_missing (fetch, error))
    return;

  ags_qwen_history_add_page (fetch->stored ?: fetch->history, page);
  carry_on (fetch);
}

/* Returns whether it has asked for a page. */
static gboolean
compare_with_disk (Fetch *fetch)
{
  const char *first = ags_qwen_history_get_first_doubtful (fetch->history);

  if (first != NULL && ags_qwen_history_wants_turn (fetch->stored, first, 0)
      && ags_qwen_history_get_n_turns (fetch->stored)
             <= ags_qwen_history_get_n_turns (fetch->history))
    {
      g_autofree char *path = ags_qwen_history_dup_page_path (fetch->stored);

      get (fetch, path, page_cb);
      return TRUE;
    }

  ags_qwen_history_correct (fetch->history, fetch->stored);
  g_clear_pointer (&fetch->stored, ags_qwen_history_free);
  return FALSE;
}

static void
carry_on (Fetch *fetch)
{
  g_autofree char *path = NULL;
  const char *turn;

  if (fetch->stored != NULL && compare_with_disk (fetch))
    return;

  if (fetch->is_raw ? ags_qwen_history_wants_turn (fetch->history, fetch->turn, fetch->n_before)
                    : ags_qwen_history_wants_page (fetch->history, fetch->prompt))
    {
      path = ags_qwen_history_dup_page_path (fetch->history);
      get (fetch, path, page_cb);
      return;
    }

  if (fetch->is_raw)
    {
      g_task_return_pointer (fetch->task, g_steal_pointer (&fetch->history),
                             (GDestroyNotify) ags_qwen_history_free);
      fetch_free (fetch);
      return;
    }

  if (fetch->prompt != NULL)
    {
      g_task_return_int (fetch->task, ags_qwen_history_find_prompt (fetch->history, fetch->prompt));
      fetch_free (fetch);
      return;
    }

  turn = ags_qwen_history_next_unexplained (fetch->history);
  if (turn != NULL)
    {
      path = ags_http_format_path ("/session/%s/turns/%s", fetch->session_id, turn);
      get (fetch, path, outcome_cb);
    }
  else if (fetch->older == NULL && !ags_qwen_history_is_archived (fetch->history))
    {
      path = ags_http_format_path ("/session/%s/status", fetch->session_id);
      get (fetch, path, status_cb);
    }
  else
    translate (fetch);
}

static void
exported_cb (JsonObject *export, const GError *error, gpointer user_data)
{
  Fetch *fetch = user_data;
  g_autoptr (JsonObject) loaded = NULL;
  g_autoptr (GError) unreadable = NULL;

  if (error == NULL && ags_json_array (export, "messages") == NULL)
    error = unreadable = ags_error_new_unreadable ();
  if (error != NULL)
    {
      fail (fetch, error);
      return;
    }

  loaded = ags_qwen_read_export (export);
  fetch->history = ags_qwen_history_new (fetch->session_id, loaded, fetch->older);
  carry_on (fetch);
}

static void
loaded_cb (JsonObject *loaded, const GError *error, gpointer user_data)
{
  Fetch *fetch = user_data;
  g_autofree char *path = NULL;

  if (error == NULL)
    {
      fetch->history = ags_qwen_history_new (fetch->session_id, loaded, fetch->older);
      if (!fetch->is_raw && fetch->prompt == NULL)
        fetch->stored = ags_qwen_history_new (fetch->session_id, loaded, AGS_QWEN_STORED_END);
      carry_on (fetch);
    }
  else if (ags_qwen_error_is_archived (error) && fetch->folder != NULL && fetch->prompt == NULL
           && g_strcmp0 (fetch->older, AGS_QWEN_STORED_END) != 0)
    {
      path = ags_http_format_path ("/workspaces/%s/session/%s/archive/export?format=json",
                                   fetch->folder, fetch->session_id);
      get (fetch, path, exported_cb);
    }
  else
    fail (fetch, error);
}

static Fetch *
start (AgsBackend *backend, const AgsTopic *topic, const char *older, AgsQwenLoad how, GTask *task)
{
  Fetch *fetch = g_new (Fetch, 1);

  *fetch = (Fetch){ task, g_strdup (topic->id), g_strdup (topic->folder), g_strdup (older) };
  ags_qwen_attachments_load (ags_qwen_backend_get_attachments (AGS_QWEN_BACKEND (backend)), topic,
                             how, g_task_get_cancellable (task), loaded_cb, fetch);
  return fetch;
}

void
ags_qwen_fetch_session (AgsBackend *backend, const AgsTopic *topic, const char *older, GTask *task)
{
  start (backend, topic, older, AGS_QWEN_LOAD_TAIL, task);
}

void
ags_qwen_search_session (AgsBackend *backend, const AgsTopic *topic, const AgsPromptRecord *prompt,
                         GTask *task)
{
  start (backend, topic, NULL, AGS_QWEN_LOAD_MEMORY, task)->prompt = prompt;
}

void
ags_qwen_read_turns_async (AgsBackend *backend, const AgsTopic *topic, AgsQwenRead how,
                           const char *turn, guint n_before, GCancellable *cancellable,
                           GAsyncReadyCallback callback, gpointer user_data)
{
  GTask *task = g_task_new (backend, cancellable, callback, user_data);
  Fetch *fetch =
      start (backend, topic, how == AGS_QWEN_READ_DISK ? AGS_QWEN_STORED_END : NULL,
             how == AGS_QWEN_READ_MEMORY ? AGS_QWEN_LOAD_MEMORY : AGS_QWEN_LOAD_TAIL, task);

  g_task_set_source_tag (task, ags_qwen_read_turns_async);
  fetch->is_raw = TRUE;
  fetch->turn = g_strdup (turn);
  fetch->n_before = n_before;
}

AgsQwenHistory *
ags_qwen_read_turns_finish (GAsyncResult *result, GError **error)
{
  return g_task_propagate_pointer (G_TASK (result), error);
}
