/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/qwen/ags-qwen-ledger.h"

#include "backends/qwen/ags-qwen-event.h"
#include "backends/qwen/ags-qwen-request.h"
#include "net/ags-error.h"
#include "net/ags-json.h"

typedef struct
{
  const char *path;
  const char *text; /* after its last edit; NULL for a long file, of which the disk keeps none */
  gint64 edited_at;
  gboolean is_undone; /* one of the turns to take back has edited it */
  gboolean has_a_gap; /* something else may have changed it before such an edit */
} File;

typedef struct
{
  const char *folder;
  gint64 began_at; /* the first turn to take back */
  GPtrArray *files;
  guint n_judged;
  AgsRevertPlan *plan;
} Ledger;

static void
ledger_free (gpointer data)
{
  Ledger *self = data;

  g_ptr_array_unref (self->files);
  g_clear_pointer (&self->plan, ags_revert_plan_free);
  g_free (self);
}

static void
add_edit (Ledger *self, GHashTable *by_path, const AgsQwenEdit *edit, gboolean is_undone)
{
  JsonObject *texts =
      ags_json_object_at (ags_json_array (ags_qwen_event_get_update (edit->event), "content"), 0);
  File *file = g_hash_table_lookup (by_path, edit->path);

  if (file == NULL)
    {
      file = g_new0 (File, 1);
      file->path = edit->path;
      g_ptr_array_add (self->files, file);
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

static void judge_next (GTask *task);

static void
judge (GTask *task, gboolean is_as_left)
{
  Ledger *self = g_task_get_task_data (task);
  File *file = self->files->pdata[self->n_judged++];

  if (!is_as_left || file->has_a_gap)
    g_ptr_array_add (self->plan->others, g_strdup (file->path));
  else if (file->is_undone)
    g_ptr_array_add (self->plan->own, g_strdup (file->path));

  judge_next (task);
}

static void
get (GTask *task, const char *name, AgsQwenReply reply)
{
  Ledger *self = g_task_get_task_data (task);
  g_autofree char *route = ags_http_format_path (
      "/%s?path=%s", name, ((File *) self->files->pdata[self->n_judged])->path);
  g_autofree char *path = ags_qwen_format_workspace_path (self->folder, route);

  ags_qwen_request_for_task (task, &(AgsHttpRequest){ .path = path }, reply);
}

/* A file that the daemon will not show is judged to have changed. */
static gboolean
fail_unless_refused (GTask *task, const GError *error)
{
  return ags_error_get_status (error) == 0 && ags_qwen_fail_task (task, error);
}

static void
read_cb (JsonObject *answer, const GError *error, gpointer task)
{
  Ledger *self = g_task_get_task_data (task);
  File *file = self->files->pdata[self->n_judged];
  g_autoptr (GString) text = g_string_new (ags_json_string (answer, "content"));

  if (fail_unless_refused (task, error))
    return;

  /* Its editing tool reports lines without their carriage returns. */
  if (strchr (file->text, '\r') == NULL)
    g_string_replace (text, "\r\n", "\n", 0);

  judge (task, error == NULL && !ags_json_boolean (answer, "truncated")
                   && g_str_equal (text->str, file->text));
}

static void
dated_cb (JsonObject *answer, const GError *error, gpointer task)
{
  Ledger *self = g_task_get_task_data (task);
  File *file = self->files->pdata[self->n_judged];
  double modified_at = ags_json_double (answer, "modifiedMs", G_MAXDOUBLE);

  if (fail_unless_refused (task, error))
    return;

  if (!file->is_undone && modified_at < (double) self->began_at)
    judge (task, TRUE);
  else if (file->text != NULL)
    get (task, "file", read_cb);
  else
    judge (task, modified_at < (double) (file->edited_at + 1));
}

static void
judge_next (GTask *task)
{
  Ledger *self = g_task_get_task_data (task);

  if (self->n_judged < self->files->len)
    {
      get (task, "stat", dated_cb);
      return;
    }

  g_task_return_pointer (task, g_steal_pointer (&self->plan),
                         (GDestroyNotify) ags_revert_plan_free);
  g_object_unref (task);
}

void
ags_qwen_judge_files_async (AgsBackend *backend, AgsQwenHistory *history, guint first,
                            GCancellable *cancellable, GAsyncReadyCallback callback,
                            gpointer user_data)
{
  GTask *task = g_task_new (backend, cancellable, callback, user_data);
  g_autoptr (GHashTable) by_path = g_hash_table_new (g_str_hash, g_str_equal);
  Ledger *self = g_new0 (Ledger, 1);

  self->folder = ags_qwen_history_get_folder (history);
  self->began_at = ags_qwen_event_get_time (ags_qwen_history_get_events (history, first)->pdata[0]);
  self->files = g_ptr_array_new_with_free_func (g_free);
  self->plan = ags_revert_plan_new ();
  self->plan->is_indivisible = TRUE;
  g_task_set_source_tag (task, ags_qwen_judge_files_async);
  g_task_set_task_data (task, self, ledger_free);

  for (guint i = 0; i < ags_qwen_history_get_n_turns (history); i++)
    {
      g_autoptr (GArray) edits =
          ags_qwen_find_edits (ags_qwen_history_get_events (history, i), self->folder);

      self->plan->has_unnamed |=
          i >= first && has_sub_agent (ags_qwen_history_get_events (history, i));
      for (guint j = 0; j < edits->len; j++)
        add_edit (self, by_path, &g_array_index (edits, AgsQwenEdit, j), i >= first);
    }

  judge_next (task);
}

AgsRevertPlan *
ags_qwen_judge_files_finish (GAsyncResult *result, GError **error)
{
  return g_task_propagate_pointer (G_TASK (result), error);
}
