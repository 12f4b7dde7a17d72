/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/ags-opencode-ledger.h"

#include "backends/opencode/ags-opencode-files.h"
#include "backends/opencode/ags-opencode-http.h"
#include "diff/ags-lines.h"
#include "net/ags-error.h"
#include "net/ags-json.h"

typedef struct
{
  char *path;
  GPtrArray *lines; /* as the edits so far leave them; NULL if that cannot be told */
  gboolean is_own;
  gboolean is_edited; /* in the latest step that changed it */
} File;

struct _AgsOpencodeLedger
{
  char *root;
  GPtrArray *files;
  GHashTable *by_path;
  GHashTable *patches; /* of the latest turn, by path */
  gboolean lacks_diffs;
};

static void
file_free (gpointer data)
{
  File *file = data;

  g_free (file->path);
  g_clear_pointer (&file->lines, g_ptr_array_unref);
  g_free (file);
}

static void
edit (AgsOpencodeLedger *self, const char *path, const char *folder, const char *content,
      const char *patch)
{
  g_autofree char *whole = g_canonicalize_filename (path ?: "", folder);
  File *file = g_hash_table_lookup (self->by_path, whole);
  g_autoptr (GPtrArray) before = file != NULL ? g_steal_pointer (&file->lines) : NULL;

  if (before == NULL)
    return;

  file->lines = content != NULL ? ags_lines_split (content) : ags_lines_patch (before, patch);
  file->is_edited = TRUE;
}

/* To write a file anew may keep what somebody else put there, so no step may be unaccounted for. */
static void
note_change (File *file)
{
  if (!file->is_edited)
    g_clear_pointer (&file->lines, g_ptr_array_unref);
  file->is_edited = FALSE;
}

/* @content is NULL for a file that is empty or missing. */
static gboolean
accounts_for (File *file, GBytes *content)
{
  gsize size = content != NULL ? g_bytes_get_size (content) : 0;
  g_autofree char *text = g_strndup (size > 0 ? g_bytes_get_data (content, NULL) : "", size);
  g_autoptr (GPtrArray) lines = ags_lines_split (text);

  return strlen (text) == size && ags_lines_equal (file->lines, lines);
}

static const char *
make_relative (const char *path, const char *folder)
{
  return folder != NULL && g_str_has_prefix (path, folder) && path[strlen (folder)] == '/'
             ? path + strlen (folder) + 1
             : path;
}

/* Finds out whether the session's own edits account for all that the file holds now. */
static gboolean
judge (AgsOpencodeLedger *self, AgsBackend *backend, File *file, GError **error)
{
  g_autoptr (GBytes) content =
      ags_opencode_read_file (backend, self->root, make_relative (file->path, self->root), error);

  if (content == NULL && ((*error)->domain != AGS_ERROR || ags_error_is_transport (*error)))
    return FALSE;

  file->is_own =
      (content != NULL || ags_opencode_excuse_failing (error)) && accounts_for (file, content);
  g_clear_error (error);
  return TRUE;
}

AgsOpencodeLedger *
ags_opencode_ledger_new (const char *root)
{
  AgsOpencodeLedger *self = g_new0 (AgsOpencodeLedger, 1);

  self->root = g_canonicalize_filename (root, "/");
  self->files = g_ptr_array_new_with_free_func (file_free);
  self->by_path = g_hash_table_new (g_str_hash, g_str_equal);
  self->patches = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  return self;
}

void
ags_opencode_ledger_free (AgsOpencodeLedger *self)
{
  g_free (self->root);
  g_hash_table_unref (self->patches);
  g_hash_table_unref (self->by_path);
  g_ptr_array_unref (self->files);
  g_free (self);
}

gboolean
ags_opencode_ledger_lacks_diffs (AgsOpencodeLedger *self)
{
  return self->lacks_diffs;
}

void
ags_opencode_ledger_begin_turn (AgsOpencodeLedger *self, JsonArray *diffs)
{
  g_hash_table_remove_all (self->patches);
  for (guint i = 0; i < ags_json_length (diffs); i++)
    {
      JsonObject *diff = ags_json_object_at (diffs, i);
      const char *patch = ags_json_string (diff, "patch");
      char *path = g_canonicalize_filename (ags_json_string (diff, "file") ?: "", self->root);
      File *file = g_hash_table_lookup (self->by_path, path);
      g_autoptr (GPtrArray) original = file != NULL ? ags_lines_read_original (patch) : NULL;

      /* It was changed between two turns. */
      if (file != NULL && !ags_lines_equal (file->lines, original))
        g_clear_pointer (&file->lines, g_ptr_array_unref);
      g_hash_table_insert (self->patches, path, (char *) patch);
    }
}

/* The server restores a file to what it was before the first step that lists it. */
void
ags_opencode_ledger_add_step (AgsOpencodeLedger *self, JsonArray *paths)
{
  for (guint i = 0; i < ags_json_length (paths); i++)
    {
      g_autofree char *path =
          g_canonicalize_filename (ags_json_string_at (paths, i) ?: "", self->root);
      File *file = g_hash_table_lookup (self->by_path, path);

      if (file != NULL)
        note_change (file);
      if (file != NULL || ags_json_string_at (paths, i) == NULL)
        continue;

      self->lacks_diffs |= !g_hash_table_contains (self->patches, path);
      file = g_new (File, 1);
      *file = (File){ g_strdup (path),
                      ags_lines_read_original (g_hash_table_lookup (self->patches, path)) };
      g_ptr_array_add (self->files, file);
      g_hash_table_insert (self->by_path, file->path, file);
    }
}

void
ags_opencode_ledger_replay (AgsOpencodeLedger *self, const char *tool, JsonObject *state,
                            const char *folder)
{
  const char *path =
      ags_json_string (state, "input.filePath") ?: ags_json_string (state, "input.path");
  JsonArray *patched = ags_json_array (state, "metadata.files");
  const char *diff = ags_json_string (state, "metadata.diff")
                         ?: ags_json_string (ags_json_object_at (patched, 0), "patch");

  if (tool == NULL || !ags_json_is (state, "status", "completed")
      || !g_path_is_absolute (folder ?: ""))
    return;

  if (g_str_equal (tool, "write"))
    edit (self, path, folder, ags_json_string (state, "input.content"), NULL);
  else if (g_str_equal (tool, "edit"))
    edit (self, path, folder, NULL, diff);

  for (guint i = 0; (g_str_equal (tool, "patch") || g_str_equal (tool, "apply_patch"))
                    && i < ags_json_length (patched);
       i++)
    {
      JsonObject *file = ags_json_object_at (patched, i);

      edit (self, ags_json_string (file, "filePath") ?: ags_json_string (file, "file"), folder,
            NULL, ags_json_string (file, "patch"));
    }
}

AgsRevertPlan *
ags_opencode_ledger_plan (AgsOpencodeLedger *self, AgsBackend *backend, const char *folder,
                          AgsRevertReach reach, GError **error)
{
  g_autoptr (AgsRevertPlan) plan = ags_revert_plan_new ();

  for (guint i = 0; i < self->files->len; i++)
    {
      File *file = self->files->pdata[i];

      if (reach == AGS_REVERT_OWN_FILES && file->is_edited && file->lines != NULL
          && !judge (self, backend, file, error))
        return NULL;
      g_ptr_array_add (file->is_own ? plan->own : plan->others,
                       g_strdup (make_relative (file->path, folder)));
    }

  return g_steal_pointer (&plan);
}

JsonArray *
ags_opencode_ledger_keep_own (AgsOpencodeLedger *self, JsonArray *paths)
{
  JsonArray *own = json_array_new ();

  for (guint i = 0; i < ags_json_length (paths); i++)
    {
      g_autofree char *path =
          g_canonicalize_filename (ags_json_string_at (paths, i) ?: "", self->root);
      const File *file = g_hash_table_lookup (self->by_path, path);

      if (file != NULL && file->is_own)
        json_array_add_string_element (own, ags_json_string_at (paths, i));
    }

  return own;
}
