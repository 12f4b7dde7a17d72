/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/qwen/ags-qwen-arrival.h"

#include "backends/qwen/ags-qwen-client.h"
#include "backends/qwen/ags-qwen-event.h"
#include "backends/qwen/ags-qwen-fetch.h"
#include "backends/qwen/ags-qwen-send.h"

static gboolean
is_queued (const AgsPromptRecord *prompt, JsonObject *entry)
{
  if (prompt->receipt != NULL)
    return ags_json_is (entry, "promptId", prompt->receipt);

  if (ags_json_is (entry, "promptId", prompt->id))
    return TRUE;

  /* The queue shows no tags. */
  return ags_json_is (entry, "text", prompt->text)
         && g_strcmp0 (ags_json_string (entry, "promptId"), prompt->after) != 0;
}

static gboolean
has_message (JsonArray *list, const char *id)
{
  for (guint i = 0; i < ags_json_length (list); i++)
    if (g_strcmp0 (ags_json_string_at (list, i), id) == 0
        || ags_json_is (ags_json_object_at (list, i), "messageId", id))
      return TRUE;

  return FALSE;
}

static JsonObject *
get_list (AgsBackend *backend, const AgsTopic *topic, const char *path, GError **error)
{
  return ags_qwen_request_in_loaded (
      backend, topic->id, &(AgsHttpRequest){ .path = path, .flags = AGS_HTTP_FRESH_CONNECTION },
      error);
}

/* Among the pending ones first, since one may start but never go back. Sets @is_busy if there are
 * others. */
static gboolean
search (AgsBackend *backend, const AgsTopic *topic, const AgsPromptRecord *prompt,
        AgsArrival *arrival, gboolean *is_busy, GError **error)
{
  g_autoptr (JsonObject) queue = NULL;
  JsonArray *pending;

  *arrival = AGS_ARRIVAL_YES;
  if (prompt->steers)
    {
      g_autoptr (JsonObject) joined = get_list (backend, topic, "/mid-turn-messages", error);

      if (joined == NULL)
        return FALSE;
      if (has_message (ags_json_array (joined, "messages"), prompt->id)
          || has_message (ags_json_array (joined, "settledMessageIds"), prompt->id)
          || has_message (ags_json_array (joined, "promotedMessageIds"), prompt->id))
        return TRUE;
    }

  queue = get_list (backend, topic, "/pending-prompts", error);
  pending = ags_qwen_require_array (queue, "pendingPrompts", error);
  if (pending == NULL)
    return FALSE;

  for (guint i = 0; i < ags_json_length (pending); i++)
    if (is_queued (prompt, ags_json_object_at (pending, i)))
      return TRUE;

  *is_busy |= ags_json_length (pending) > 0;
  return ags_qwen_search_session (backend, topic, prompt, arrival, error);
}

/* @is_fenced says that no earlier try of the prompt can still be accepted. */
static gboolean
find (AgsBackend *backend, const AgsTopic *topic, AgsPromptRecord prompt, gboolean is_fenced,
      AgsArrival *arrival, GError **error)
{
  AgsQwenAttachments *attachments = ags_qwen_get_attachments (backend);
  GHashTable *senders = ags_qwen_get_senders (backend), *strays = ags_qwen_get_strays (backend);
  g_autoptr (JsonObject) loaded =
      ags_qwen_attachments_load (attachments, topic, AGS_QWEN_LOAD_TAIL, error);
  g_autofree char *sender = g_strdup (g_hash_table_lookup (senders, prompt.id));
  gboolean is_busy = ags_qwen_is_busy (loaded);

  /* A session is stored only with its first prompt, so it went without this one having run. */
  *arrival = AGS_ARRIVAL_NO;
  if (loaded == NULL)
    return prompt.after == NULL && ags_error_excuse (error, AGS_ERROR_GONE);

  is_fenced |= sender != NULL && !g_hash_table_contains (strays, prompt.id);
  if (sender != NULL && !ags_qwen_attachments_detach (attachments, topic->id, sender, error))
    return FALSE;
  if (!search (backend, topic, &prompt, arrival, &is_busy, error))
    return FALSE;

  if (*arrival == AGS_ARRIVAL_YES)
    g_hash_table_remove (senders, prompt.id);
  if (*arrival != AGS_ARRIVAL_NO || is_fenced)
    return TRUE;

  /* An earlier run sent it, under a client id that we do not know. Unloading the session voids
   * them all, but would also end whatever else runs in it. */
  if (is_busy)
    {
      /* While it is busy, the daemon knows a repeated message by its id. */
      if (ags_qwen_can_inject (&prompt))
        g_hash_table_add (strays, g_strdup (prompt.id));
      else
        *arrival = AGS_ARRIVAL_UNKNOWN;
      return TRUE;
    }

  if (!ags_qwen_unload (backend, topic->id, error))
    return FALSE;

  /* The turns so far are ruled out, though one with no stored id no longer shows it. */
  prompt.after = ags_qwen_event_get_turn (ags_qwen_find_last_turn_event (loaded)) ?: prompt.after;
  g_hash_table_remove (strays, prompt.id);
  return find (backend, topic, prompt, TRUE, arrival, error);
}

gboolean
ags_qwen_find_prompt (AgsBackend *backend, const AgsTopic *topic, const AgsPromptRecord *prompt,
                      AgsArrival *arrival, GError **error)
{
  return find (backend, topic, *prompt, prompt->receipt != NULL, arrival, error);
}
