/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/qwen/ags-qwen-fetch.h"

#include "backends/qwen/ags-qwen-client.h"
#include "backends/qwen/ags-qwen-event.h"
#include "backends/qwen/ags-qwen-images.h"
#include "backends/qwen/ags-qwen-shelf.h"

static JsonObject *
get (AgsBackend *backend, const char *path, GError **error)
{
  return ags_qwen_request (
      backend, &(AgsHttpRequest){ .path = path, .flags = AGS_HTTP_FRESH_CONNECTION }, error);
}

/* A part of the session that is not there is no reason to fail: it gives NULL and no error. */
static JsonObject *
get_part (AgsBackend *backend, const char *path, GError **error)
{
  JsonObject *part = get (backend, path, error);

  ags_error_excuse (error, AGS_ERROR_GONE);
  return part;
}

/* Of an archived session, what stands in for the answer; unless the disk itself is wanted. */
static JsonObject *
load (AgsBackend *backend, const AgsTopic *topic, const char *older, AgsQwenLoad how,
      GError **error)
{
  JsonObject *loaded =
      ags_qwen_attachments_load (ags_qwen_get_attachments (backend), topic, how, error);
  g_autofree char *path = NULL;
  g_autoptr (JsonObject) export = NULL;

  if (!ags_qwen_error_is_archived (*error) || topic->folder == NULL
      || g_strcmp0 (older, AGS_QWEN_STORED_END) == 0)
    return loaded;

  g_clear_error (error);
  path = ags_http_format_path ("/workspaces/%s/session/%s/archive/export?format=json",
                               topic->folder, topic->id);
  export = get (backend, path, error);
  return ags_qwen_require_array (export, "messages", error) != NULL ? ags_qwen_read_export (export)
                                                                    : NULL;
}

static gboolean
read_page (AgsBackend *backend, AgsQwenHistory *history, GError **error)
{
  g_autofree char *path = ags_qwen_history_dup_page_path (history);
  g_autoptr (JsonObject) page = get_part (backend, path, error);

  /* Taking a page without them for the start of the history would drop what we hold of it. */
  ags_qwen_require_array (page, "events", error);
  if (*error != NULL)
    return FALSE;

  ags_qwen_history_add_page (history, page);
  return TRUE;
}

static gboolean
compare_with_disk (AgsBackend *backend, const char *session_id, JsonObject *loaded,
                   AgsQwenHistory *history, GError **error)
{
  const char *first = ags_qwen_history_get_first_doubtful (history);
  g_autoptr (AgsQwenHistory) stored = NULL;

  if (first == NULL)
    return TRUE;

  stored = ags_qwen_history_new (session_id, loaded, AGS_QWEN_STORED_END);
  while (ags_qwen_history_wants_turn (stored, first, 0)
         && ags_qwen_history_get_n_turns (stored) <= ags_qwen_history_get_n_turns (history))
    if (!read_page (backend, stored, error))
      return FALSE;

  ags_qwen_history_correct (history, stored);
  return TRUE;
}

static gboolean
read_outcomes (AgsBackend *backend, const char *session_id, AgsQwenHistory *history, GError **error)
{
  const char *turn;

  while ((turn = ags_qwen_history_next_unexplained (history)) != NULL)
    {
      g_autofree char *path = ags_http_format_path ("/session/%s/turns/%s", session_id, turn);
      g_autoptr (JsonObject) status = get_part (backend, path, error);

      if (*error != NULL)
        return FALSE;

      ags_qwen_history_add_outcome (history, status);
    }

  return TRUE;
}

static gboolean
read_title (AgsBackend *backend, const char *session_id, AgsQwenHistory *history, GError **error)
{
  g_autofree char *path = ags_http_format_path ("/session/%s/status", session_id);
  g_autoptr (JsonObject) status = get_part (backend, path, error);

  ags_qwen_history_set_title (history, ags_json_string (status, "displayName"));
  return *error == NULL;
}

static gboolean
fill (AgsBackend *backend, const char *session_id, JsonObject *loaded, AgsQwenHistory *history,
      GError **error)
{
  if (!compare_with_disk (backend, session_id, loaded, history, error))
    return FALSE;

  while (ags_qwen_history_wants_page (history, NULL))
    if (!read_page (backend, history, error))
      return FALSE;

  return TRUE;
}

/* The oldest turn in memory says where the disk is to be read up to. With none, the disk may give
 * a turn that began after the load, which would pass for one that died. A second load tells. */
static AgsQwenHistory *
read_history (AgsBackend *backend, const AgsTopic *topic, const char *older, GError **error)
{
  g_autoptr (JsonObject) loaded = load (backend, topic, older, AGS_QWEN_LOAD_TAIL, error);
  g_autoptr (JsonObject) again = NULL;
  g_autoptr (AgsQwenHistory) history = NULL;
  gboolean is_bounded;

  if (loaded == NULL)
    return NULL;

  history = ags_qwen_history_new (topic->id, loaded, older);
  is_bounded = older != NULL || ags_qwen_history_get_n_turns (history) > 0
               || (ags_json_length (ags_json_array (loaded, "liveJournal")) > 0
                   && ags_qwen_is_busy (loaded));
  if (!fill (backend, topic->id, loaded, history, error))
    return NULL;
  if (is_bounded || ags_qwen_history_get_n_turns (history) == 0)
    return g_steal_pointer (&history);

  again = load (backend, topic, older, AGS_QWEN_LOAD_TAIL, error);
  if (again == NULL)
    return NULL;
  if (ags_json_int (again, "lastEventId", 0) == ags_json_int (loaded, "lastEventId", 0))
    return g_steal_pointer (&history);

  ags_qwen_history_free (history);
  history = ags_qwen_history_new (topic->id, again, older);
  return fill (backend, topic->id, again, history, error) ? g_steal_pointer (&history) : NULL;
}

AgsBatch *
ags_qwen_fetch_session (AgsBackend *backend, const AgsTopic *topic, const char *older,
                        GError **error)
{
  g_autoptr (AgsQwenHistory) history = read_history (backend, topic, older, error);
  AgsBatch *batch;

  if (history == NULL || !read_outcomes (backend, topic->id, history, error))
    return NULL;
  if (older == NULL && !ags_qwen_history_is_archived (history)
      && !read_title (backend, topic->id, history, error))
    return NULL;

  batch = ags_fiber_run_in_thread ((GThreadFunc) ags_qwen_history_translate, history);
  ags_qwen_fetch_images (backend, &(AgsTopic){ topic->id, ags_qwen_history_get_folder (history) },
                         batch, batch);
  return batch;
}

gboolean
ags_qwen_search_session (AgsBackend *backend, const AgsTopic *topic, const AgsPromptRecord *prompt,
                         AgsArrival *arrival, GError **error)
{
  g_autoptr (JsonObject) loaded = ags_qwen_attachments_load (ags_qwen_get_attachments (backend),
                                                             topic, AGS_QWEN_LOAD_MEMORY, error);
  g_autoptr (AgsQwenHistory) history = NULL;

  if (loaded == NULL)
    return FALSE;

  history = ags_qwen_history_new (topic->id, loaded, NULL);
  while (ags_qwen_history_wants_page (history, prompt))
    if (!read_page (backend, history, error))
      return FALSE;

  *arrival = ags_qwen_history_find_prompt (history, prompt);
  return TRUE;
}

AgsQwenHistory *
ags_qwen_read_turns (AgsBackend *backend, const AgsTopic *topic, AgsQwenRead how, const char *turn,
                     guint n_before, GError **error)
{
  const char *older = how == AGS_QWEN_READ_DISK ? AGS_QWEN_STORED_END : NULL;
  g_autoptr (JsonObject) loaded =
      load (backend, topic, older,
            how == AGS_QWEN_READ_MEMORY ? AGS_QWEN_LOAD_MEMORY : AGS_QWEN_LOAD_TAIL, error);
  g_autoptr (AgsQwenHistory) history = NULL;

  if (loaded == NULL)
    return NULL;

  history = ags_qwen_history_new (topic->id, loaded, older);
  while (ags_qwen_history_wants_turn (history, turn, n_before))
    if (!read_page (backend, history, error))
      return NULL;

  return g_steal_pointer (&history);
}
