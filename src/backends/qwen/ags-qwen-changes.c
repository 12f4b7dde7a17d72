/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/qwen/ags-qwen-changes.h"

#include "backends/qwen/ags-qwen-event.h"
#include "backends/qwen/ags-qwen-fetch.h"
#include "backends/qwen/ags-qwen-file-change.h"
#include "backends/qwen/ags-qwen-request.h"
#include "base/ags-util.h"

typedef struct
{
  AgsTopic topic;
  char *turn;
  AgsQwenHistory *history;
  GHashTable *remembered; /* call id → its result in the daemon’s memory; NULL until asked */
  AgsQwenHistory *memory;
  gboolean is_cut; /* the disk has kept nothing of some edit */
} Listing;

static void
listing_free (gpointer data)
{
  Listing *listing = data;

  ags_topic_clear (&listing->topic);
  g_free (listing->turn);
  g_clear_pointer (&listing->history, ags_qwen_history_free);
  g_clear_pointer (&listing->remembered, g_hash_table_unref);
  g_clear_pointer (&listing->memory, ags_qwen_history_free);
  g_free (listing);
}

static void
add_edit (Listing *listing, AgsQwenFileChange *change, JsonObject *result)
{
  JsonObject *texts = ags_json_object_at (ags_json_array (result, "content"), 0);
  const char *before = ags_json_string (texts, "oldText");
  const char *after = ags_json_string (texts, "newText");
  const char *patch = ags_json_string (result, "rawOutput.fileDiff");

  /* The daemon does not tell a new file from one that was empty. */
  if (after != NULL)
    ags_qwen_file_change_add_texts (change, ags_is_empty (before) ? NULL : before, after);
  else
    ags_qwen_file_change_add_patch (change, patch);

  listing->is_cut |= after == NULL && patch == NULL;
}

static void
add_turn (Listing *listing, GPtrArray *events, GTree *changes)
{
  g_autoptr (GArray) edits =
      ags_qwen_find_edits (events, ags_qwen_history_get_folder (listing->history));

  for (guint i = 0; i < edits->len; i++)
    {
      JsonObject *call = ags_qwen_event_get_update (g_array_index (edits, AgsQwenEdit, i).event);
      const char *id = ags_json_string (call, "toolCallId");
      const char *path = g_array_index (edits, AgsQwenEdit, i).path;

      if (g_tree_lookup (changes, path) == NULL)
        g_tree_insert (changes, (char *) path, ags_qwen_file_change_new (path));
      if (listing->remembered != NULL && g_hash_table_contains (listing->remembered, id))
        call = g_hash_table_lookup (listing->remembered, id);
      add_edit (listing, g_tree_lookup (changes, path), call);
    }
}

static int
compare_paths (gconstpointer a, gconstpointer b, gpointer user_data)
{
  return strcmp (a, b);
}

static gboolean
append_change (gpointer path, gpointer change, gpointer diff)
{
  ags_qwen_file_change_finish (change, diff);
  return FALSE;
}

static void
compare_in_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Listing *listing = data;
  g_autoptr (GTree) changes =
      g_tree_new_full (compare_paths, NULL, NULL, (GDestroyNotify) ags_qwen_file_change_free);
  GString *diff = g_string_new (NULL);
  guint index;

  if (ags_qwen_history_find_turn (listing->history, listing->turn, &index))
    add_turn (listing, ags_qwen_history_get_events (listing->history, index), changes);
  for (guint i = 0; listing->turn == NULL && i < ags_qwen_history_get_n_turns (listing->history);
       i++)
    add_turn (listing, ags_qwen_history_get_events (listing->history, i), changes);

  g_tree_foreach (changes, append_change, diff);
  g_task_return_pointer (task, g_string_free (diff, FALSE), g_free);
}

static void compare (GTask *task);

static void
remembered_cb (GObject *source, GAsyncResult *result, gpointer task)
{
  Listing *listing = g_task_get_task_data (task);
  g_autoptr (GError) error = NULL;

  listing->memory = ags_qwen_read_turns_finish (result, &error);
  if (ags_qwen_fail_task (task, error))
    return;

  listing->remembered = g_hash_table_new (g_str_hash, g_str_equal);
  for (guint i = 0; i < ags_qwen_history_get_n_turns (listing->memory); i++)
    {
      GPtrArray *events = ags_qwen_history_get_events (listing->memory, i);

      for (guint j = 0; j < events->len; j++)
        {
          JsonObject *call = ags_qwen_event_get_update (events->pdata[j]);
          const char *id = ags_json_string (call, "toolCallId");

          if (id != NULL && ags_json_has (call, "rawOutput.newContent"))
            g_hash_table_insert (listing->remembered, (char *) id, call);
        }
    }

  compare (task);
}

static void
compared_cb (GObject *source, GAsyncResult *result, gpointer task)
{
  Listing *listing = g_task_get_task_data (task);
  g_autofree char *diff = g_task_propagate_pointer (G_TASK (result), NULL);

  if (listing->is_cut && listing->remembered == NULL)
    {
      ags_qwen_read_turns_async (g_task_get_source_object (task), &listing->topic,
                                 AGS_QWEN_READ_MEMORY, listing->turn, 0,
                                 g_task_get_cancellable (task), remembered_cb, task);
      return;
    }

  g_task_return_pointer (task, g_steal_pointer (&diff), g_free);
  g_object_unref (task);
}

static void
compare (GTask *task)
{
  /* It has no source object, since a thread may be the last to let go of it. */
  g_autoptr (GTask) work = g_task_new (NULL, NULL, compared_cb, task);

  g_task_set_source_tag (work, compare);
  g_task_set_task_data (work, g_task_get_task_data (task), NULL);
  g_task_run_in_thread (work, compare_in_thread);
}

static void
read_cb (GObject *source, GAsyncResult *result, gpointer task)
{
  Listing *listing = g_task_get_task_data (task);
  g_autoptr (GError) error = NULL;

  listing->history = ags_qwen_read_turns_finish (result, &error);
  if (!ags_qwen_fail_task (task, error))
    compare (task);
}

void
ags_qwen_list_changes (AgsBackend *backend, const AgsTopic *topic, const char *execution_id,
                       GTask *task)
{
  Listing *listing = g_new0 (Listing, 1);

  listing->topic = ags_topic_copy (topic);
  listing->turn = g_strdup (execution_id);
  g_task_set_task_data (task, listing, listing_free);
  ags_qwen_read_turns_async (backend, topic, AGS_QWEN_READ_ANY, execution_id, 0,
                             g_task_get_cancellable (task), read_cb, task);
}
