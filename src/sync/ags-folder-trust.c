/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "sync/ags-folder-trust.h"

#include <glib/gi18n.h>

#include "base/ags-util.h"
#include "host/ags-sandbox.h"
#include "sync/ags-engine.h"

/* A shell can look where a sandbox cannot. It is given a path, and succeeds whatever is there. */
static const char peek_script[] =
    "case $1 in */) command -p ls -A \"$1\" ;; *) [ -f \"$1\" ] && command -p cat \"$1\" ;; esac "
    "2>/dev/null; :";

typedef struct
{
  AgsHookKinds kinds;
  AgsBackend *backend;
  GPtrArray *levels; /* the folder, and those above it */
  guint top;         /* the level of its repository, up to which agents read settings */
  gboolean knows_top;
  guint n_pending;
  GPtrArray *found;
  GError *error;
} Inspection;

typedef struct
{
  GTask *task;
  guint level;
  const AgsHookPlace *place; /* NULL for a sign of a repository */
} Peek;

static void
inspection_free (gpointer data)
{
  Inspection *self = data;

  g_clear_object (&self->backend);
  g_ptr_array_unref (self->levels);
  g_ptr_array_unref (self->found);
  g_clear_error (&self->error);
  g_free (self);
}

static int
compare_paths (gconstpointer a, gconstpointer b)
{
  return strcmp (*(char *const *) a, *(char *const *) b);
}

static void
conclude (GTask *task)
{
  Inspection *self = g_task_get_task_data (task);
  g_autofree char *list = NULL;

  if (self->found->len == 0)
    {
      g_task_return_boolean (task, TRUE);
      return;
    }

  g_ptr_array_sort (self->found, compare_paths);
  list = g_strjoinv (", ", (GStrv) self->found->pdata);
  g_task_return_new_error (
      task, AGS_CONSENT_ERROR, AGS_CONSENT_ERROR_FOLDER,
      /* Translators: a folder, and a list of files in it. */
      _ ("“%1$s” has hooks, plug-ins or MCP servers of its own, in %2$s. The agent will start them "
         "without asking, and they can do all that you can."),
      (char *) self->levels->pdata[0], list);
}

static void look_for_hooks (GTask *task);

/* Takes @peek and @error. */
static void
take_answer (Peek *peek, const char *content, GError *error)
{
  g_autoptr (GTask) task = peek->task;
  Inspection *self = g_task_get_task_data (task);

  if (error != NULL)
    {
      g_clear_error (&self->error);
      self->error = error;
    }
  else if (peek->place == NULL && !ags_is_empty (content))
    self->top = MIN (self->top, peek->level);
  else if (peek->place != NULL && ags_hook_place_is_used (peek->place, content))
    g_ptr_array_add (self->found,
                     g_build_filename (peek->level > 0 ? self->levels->pdata[peek->level] : "",
                                       peek->place->path, NULL));

  g_free (peek);
  if (--self->n_pending > 0)
    return;

  if (self->error != NULL)
    g_task_return_error (task, g_steal_pointer (&self->error));
  else if (self->knows_top)
    conclude (task);
  else
    look_for_hooks (task);
}

static void
server_answered_cb (GObject *backend, GAsyncResult *result, gpointer peek)
{
  GError *error = NULL;
  g_autofree char *content = ags_backend_peek_finish (AGS_BACKEND (backend), result, &error);

  take_answer (peek, content, error);
}

static void
shell_answered_cb (GObject *shell, GAsyncResult *result, gpointer peek)
{
  GError *error = NULL;
  g_autoptr (GBytes) bytes = NULL;
  g_autofree char *content = NULL;

  if (g_subprocess_communicate_finish (G_SUBPROCESS (shell), result, &bytes, NULL, &error)
      && g_spawn_check_wait_status (g_subprocess_get_status (G_SUBPROCESS (shell)), &error))
    content =
        g_utf8_make_valid (g_bytes_get_data (bytes, NULL) ?: "", (gssize) g_bytes_get_size (bytes));

  take_answer (peek, content, error);
}

static void
look (GTask *task, guint level, const char *name, const AgsHookPlace *place)
{
  Inspection *self = g_task_get_task_data (task);
  g_autofree char *path = g_build_filename (self->levels->pdata[level], name, NULL);
  const char *argv[] = {
    "flatpak-spawn", "--host", "--directory=/", "/bin/sh", "-c", peek_script, "sh", path, NULL
  };
  Peek *peek = g_memdup2 (&(Peek){ g_object_ref (task), level, place }, sizeof (Peek));
  g_autoptr (GSubprocess) shell = NULL;
  GError *error = NULL;

  self->n_pending++;
  if (self->backend != NULL)
    {
      ags_backend_peek_async (self->backend, path, g_task_get_cancellable (task),
                              server_answered_cb, peek);
      return;
    }

  shell = g_subprocess_newv (argv + (ags_get_sandbox () == AGS_SANDBOX_NONE ? 3 : 0),
                             G_SUBPROCESS_FLAGS_STDOUT_PIPE, &error);
  if (shell != NULL)
    g_subprocess_communicate_async (shell, NULL, g_task_get_cancellable (task), shell_answered_cb,
                                    peek);
  else
    take_answer (peek, NULL, error);
}

/* A round counts as one more answer while it is being sent, so that an early one cannot end it. */
static void
end_round (GTask *task)
{
  take_answer (g_memdup2 (&(Peek){ g_object_ref (task) }, sizeof (Peek)), "", NULL);
}

static void
look_for_hooks (GTask *task)
{
  Inspection *self = g_task_get_task_data (task);
  guint top = self->top < self->levels->len ? self->top : 0;
  const AgsHookPlace *place;

  self->knows_top = TRUE;
  self->n_pending++;
  for (guint level = 0; level <= top; level++)
    for (guint i = 0; (place = ags_hook_place_get (i)) != NULL; i++)
      if (place->kinds & self->kinds)
        look (task, level, place->path, place);
  end_round (task);
}

void
ags_folder_inspect_async (const AgsProtocol *kind, AgsBackend *backend, const char *folder,
                          GCancellable *cancellable, GAsyncReadyCallback callback,
                          gpointer user_data)
{
  g_autoptr (GTask) task = g_task_new (NULL, cancellable, callback, user_data);
  Inspection *self = g_new0 (Inspection, 1);
  char *level = g_strdup (folder);

  self->kinds = kind->hooks;
  g_set_object (&self->backend, backend);
  self->levels = g_ptr_array_new_with_free_func (g_free);
  self->found = g_ptr_array_new_null_terminated (1, g_free, TRUE);
  self->top = G_MAXUINT;
  self->n_pending = 1;
  g_task_set_source_tag (task, ags_folder_inspect_async);
  g_task_set_task_data (task, self, inspection_free);

  do
    {
      g_ptr_array_add (self->levels, level);
      look (task, self->levels->len - 1, ".git/HEAD", NULL);
      look (task, self->levels->len - 1, ".git", NULL);
      level = g_path_get_dirname (level);
    }
  while (strlen (level) > 1);

  g_free (level);
  end_round (task);
}

gboolean
ags_folder_inspect_finish (GAsyncResult *result, GError **error)
{
  return g_task_propagate_boolean (G_TASK (result), error);
}
