/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/qwen/ags-qwen-ledger.h"

#include "backends/qwen/ags-qwen-event.h"
#include "backends/qwen/ags-qwen-request.h"

typedef struct
{
  const char *path;
  const char *text; /* after its last edit; NULL for a long file, of which the disk keeps none */
  gint64 edited_at;
  gboolean is_undone; /* one of the turns to take back has edited it */
  gboolean has_a_gap; /* something else may have changed it before such an edit */
} File;

static void
add_edit (GPtrArray *files, GHashTable *by_path, const AgsQwenEdit *edit, gboolean is_undone)
{
  JsonObject *texts =
      ags_json_object_at (ags_json_array (ags_qwen_event_get_update (edit->event), "content"), 0);
  File *file = g_hash_table_lookup (by_path, edit->path);

  if (file == NULL)
    {
      file = g_new0 (File, 1);
      file->path = edit->path;
      g_ptr_array_add (files, file);
      g_hash_table_insert (by_path, (char *) file->path, file);
    }
  else if (is_undone)
    file->has_a_gap |= file->text == NULL || !ags_json_is (texts, "oldText", file->text);

  file->text = ags_json_string (texts, "newText");
  file->edited_at = ags_qwen_event_get_time (edit->event);
  file->is_undone = is_undone;
}

/* The daemon restores what one has edited too, but the disk keeps none of its calls. */
static gboolean
has_sub_agent (GPtrArray *events)
{
  for (guint i = 0; i < events->len; i++)
    if (ags_json_is (ags_qwen_event_get_update (events->pdata[i]), "_meta.toolName", "agent"))
      return TRUE;

  return FALSE;
}

/* What the daemon will not show gives NULL and no error, and is judged to have changed. */
static JsonObject *
get (AgsBackend *backend, const char *folder, const char *route, const File *file, GError **error)
{
  g_autofree char *path = ags_http_format_path ("/%s?path=%s", route, file->path);
  JsonObject *answer =
      ags_qwen_request_in_workspace (backend, folder, &(AgsHttpRequest){ .path = path }, error);

  if (ags_error_get_status (*error) != 0)
    g_clear_error (error);
  return answer;
}

static gboolean
has_text (JsonObject *answer, const char *expected)
{
  g_autoptr (GString) text = g_string_new (ags_json_string (answer, "content"));

  /* Its editing tool reports lines without their carriage returns. */
  if (strchr (expected, '\r') == NULL)
    g_string_replace (text, "\r\n", "\n", 0);

  return answer != NULL && !ags_json_boolean (answer, "truncated")
         && g_str_equal (text->str, expected);
}

/* @began_at is the start of the first turn to take back. */
static gboolean
judge (AgsBackend *backend, const char *folder, const File *file, gint64 began_at,
       AgsRevertPlan *plan, GError **error)
{
  g_autoptr (JsonObject) stat = get (backend, folder, "stat", file, error);
  double modified_at = ags_json_double (stat, "modifiedMs", G_MAXDOUBLE);
  gboolean is_as_left;

  if (*error != NULL)
    return FALSE;

  if (!file->is_undone && modified_at < (double) began_at)
    is_as_left = TRUE;
  else if (file->text != NULL)
    {
      g_autoptr (JsonObject) answer = get (backend, folder, "file", file, error);

      if (*error != NULL)
        return FALSE;

      is_as_left = has_text (answer, file->text);
    }
  else
    is_as_left = modified_at < (double) (file->edited_at + 1);

  if (!is_as_left || file->has_a_gap)
    g_ptr_array_add (plan->others, g_strdup (file->path));
  else if (file->is_undone)
    g_ptr_array_add (plan->own, g_strdup (file->path));

  return TRUE;
}

AgsRevertPlan *
ags_qwen_judge_files (AgsBackend *backend, AgsQwenHistory *history, guint first, GError **error)
{
  const char *folder = ags_qwen_history_get_folder (history);
  gint64 began_at =
      ags_qwen_event_get_time (ags_qwen_history_get_events (history, first)->pdata[0]);
  g_autoptr (GPtrArray) files = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GHashTable) by_path = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (AgsRevertPlan) plan = ags_revert_plan_new ();

  plan->is_indivisible = TRUE;
  for (guint i = 0; i < ags_qwen_history_get_n_turns (history); i++)
    {
      GPtrArray *events = ags_qwen_history_get_events (history, i);
      g_autoptr (GArray) edits = ags_qwen_find_edits (events, folder);

      plan->has_unnamed |= i >= first && has_sub_agent (events);
      for (guint j = 0; j < edits->len; j++)
        add_edit (files, by_path, &g_array_index (edits, AgsQwenEdit, j), i >= first);
    }

  for (guint i = 0; i < files->len; i++)
    if (!judge (backend, folder, files->pdata[i], began_at, plan, error))
      return NULL;

  return g_steal_pointer (&plan);
}
