/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/qwen/ags-qwen-changes.h"

#include "backends/qwen/ags-qwen-event.h"
#include "backends/qwen/ags-qwen-fetch.h"
#include "base/ags-util.h"
#include "diff/ags-edit-series.h"

/* What a thread makes the diff of. */
typedef struct
{
  AgsQwenHistory *history;
  const char *turn;
  GHashTable *remembered; /* call id → its result in the daemon’s memory */
  gboolean is_cut;        /* the disk has kept nothing of some edit */
} Listing;

static void
add_edit (Listing *listing, AgsEditSeries *change, JsonObject *result)
{
  JsonObject *texts = ags_json_object_at (ags_json_array (result, "content"), 0);
  const char *before = ags_json_string (texts, "oldText");
  const char *after = ags_json_string (texts, "newText");
  const char *patch = ags_json_string (result, "rawOutput.fileDiff");

  /* The daemon does not tell a new file from one that was empty. */
  if (after != NULL)
    ags_edit_series_add_texts (change, ags_is_empty (before) ? NULL : before, after);
  else
    ags_edit_series_add_patch (change, patch);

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
        g_tree_insert (changes, (char *) path, ags_edit_series_new (path));
      if (g_hash_table_contains (listing->remembered, id))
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
  ags_edit_series_finish (change, diff);
  return FALSE;
}

static gpointer
compare (gpointer data)
{
  Listing *listing = data;
  g_autoptr (GTree) changes =
      g_tree_new_full (compare_paths, NULL, NULL, (GDestroyNotify) ags_edit_series_free);
  GString *diff = g_string_new (NULL);
  guint index;

  if (ags_qwen_history_find_turn (listing->history, listing->turn, &index))
    add_turn (listing, ags_qwen_history_get_events (listing->history, index), changes);
  for (guint i = 0; listing->turn == NULL && i < ags_qwen_history_get_n_turns (listing->history);
       i++)
    add_turn (listing, ags_qwen_history_get_events (listing->history, i), changes);

  g_tree_foreach (changes, append_change, diff);
  return g_string_free (diff, FALSE);
}

static void
remember_edits (GHashTable *remembered, AgsQwenHistory *memory)
{
  for (guint i = 0; i < ags_qwen_history_get_n_turns (memory); i++)
    {
      GPtrArray *events = ags_qwen_history_get_events (memory, i);

      for (guint j = 0; j < events->len; j++)
        {
          JsonObject *call = ags_qwen_event_get_update (events->pdata[j]);
          const char *id = ags_json_string (call, "toolCallId");

          if (id != NULL && ags_json_has (call, "rawOutput.newContent"))
            g_hash_table_insert (remembered, (char *) id, call);
        }
    }
}

char *
ags_qwen_list_changes (AgsBackend *backend, const AgsTopic *topic, const char *execution_id,
                       GError **error)
{
  g_autoptr (AgsQwenHistory) history =
      ags_qwen_read_turns (backend, topic, AGS_QWEN_READ_ANY, execution_id, 0, error);
  g_autoptr (AgsQwenHistory) memory = NULL;
  g_autoptr (GHashTable) remembered = g_hash_table_new (g_str_hash, g_str_equal);
  Listing listing = { history, execution_id, remembered };
  g_autofree char *diff = NULL;

  if (history == NULL)
    return NULL;

  diff = ags_fiber_run_in_thread (compare, &listing);
  if (!listing.is_cut)
    return g_steal_pointer (&diff);

  memory = ags_qwen_read_turns (backend, topic, AGS_QWEN_READ_MEMORY, execution_id, 0, error);
  if (memory == NULL)
    return NULL;

  remember_edits (remembered, memory);
  return ags_fiber_run_in_thread (compare, &listing);
}
