/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/ags-opencode-ledger.h"

#include "diff/ags-lines.h"
#include "net/ags-json.h"

typedef struct
{
  char *path;
  GPtrArray *lines;   /* as the edits so far leave them; NULL if that cannot be told */
  gboolean is_edited; /* in the latest step that changed it */
} File;

struct _AgsOpencodeLedger
{
  char *root;
  GPtrArray *files;
  GHashTable *by_path;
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

static void
replay (AgsOpencodeLedger *self, JsonObject *part, const char *folder)
{
  const char *path = ags_json_string (part, "state.input.filePath");
  JsonArray *patched = ags_json_array (part, "state.metadata.files");

  if (!ags_json_is (part, "state.status", "completed"))
    return;

  if (ags_json_is (part, "tool", "write"))
    edit (self, path, folder, ags_json_string (part, "state.input.content"), NULL);
  else if (ags_json_is (part, "tool", "edit"))
    edit (self, path, folder, NULL, ags_json_string (part, "state.metadata.diff"));

  for (guint i = 0; ags_json_is (part, "tool", "apply_patch") && i < ags_json_length (patched); i++)
    edit (self, ags_json_string (ags_json_object_at (patched, i), "filePath"), folder, NULL,
          ags_json_string (ags_json_object_at (patched, i), "patch"));
}

/* To write a file anew may keep what somebody else put there, so no step may be unaccounted for. */
static void
note_change (File *file)
{
  if (!file->is_edited)
    g_clear_pointer (&file->lines, g_ptr_array_unref);
  file->is_edited = FALSE;
}

/* The server restores a file to what it was before the first step that lists it. */
static void
add_files (AgsOpencodeLedger *self, JsonArray *paths, GHashTable *patches)
{
  for (guint i = 0; i < ags_json_length (paths); i++)
    {
      const char *path = ags_json_string_at (paths, i);
      File *file;

      if (path == NULL)
        continue;

      file = g_hash_table_lookup (self->by_path, path);
      if (file != NULL)
        {
          note_change (file);
          continue;
        }

      self->lacks_diffs |= !g_hash_table_contains (patches, path);
      file = g_new (File, 1);
      *file =
          (File){ g_strdup (path), ags_lines_read_original (g_hash_table_lookup (patches, path)) };
      g_ptr_array_add (self->files, file);
      g_hash_table_insert (self->by_path, file->path, file);
    }
}

static void
begin_turn (AgsOpencodeLedger *self, JsonArray *diffs, GHashTable *patches)
{
  g_hash_table_remove_all (patches);
  for (guint i = 0; i < ags_json_length (diffs); i++)
    {
      const char *patch = ags_json_string (ags_json_object_at (diffs, i), "patch");
      char *path = g_build_filename (self->root,
                                     ags_json_string (ags_json_object_at (diffs, i), "file"), NULL);
      File *file = g_hash_table_lookup (self->by_path, path);
      g_autoptr (GPtrArray) original = file != NULL ? ags_lines_read_original (patch) : NULL;

      /* It was changed between two turns. */
      if (file != NULL && !ags_lines_equal (file->lines, original))
        g_clear_pointer (&file->lines, g_ptr_array_unref);
      g_hash_table_insert (patches, path, (char *) patch);
    }
}

AgsOpencodeLedger *
ags_opencode_ledger_new (GPtrArray *messages)
{
  AgsOpencodeLedger *self = g_new0 (AgsOpencodeLedger, 1);
  g_autoptr (GHashTable) patches = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  self->files = g_ptr_array_new_with_free_func (file_free);
  self->by_path = g_hash_table_new (g_str_hash, g_str_equal);
  for (guint i = 0; self->root == NULL && i < messages->len; i++)
    self->root = g_strdup (ags_json_string (messages->pdata[i], "info.path.root"));

  for (guint i = messages->len; self->root != NULL && i-- > 0;)
    {
      JsonObject *message = messages->pdata[i];
      JsonArray *parts = ags_json_array (message, "parts");
      const char *folder = ags_json_string (message, "info.path.cwd");

      if (ags_json_is (message, "info.role", "user"))
        begin_turn (self, ags_json_array (message, "info.summary.diffs"), patches);

      for (guint j = 0; j < ags_json_length (parts); j++)
        if (ags_json_is (ags_json_object_at (parts, j), "type", "patch"))
          add_files (self, ags_json_array (ags_json_object_at (parts, j), "files"), patches);

      for (guint j = 0;
           folder != NULL && g_path_is_absolute (folder) && j < ags_json_length (parts); j++)
        replay (self, ags_json_object_at (parts, j), folder);
    }

  return self;
}

void
ags_opencode_ledger_free (AgsOpencodeLedger *self)
{
  g_free (self->root);
  g_hash_table_unref (self->by_path);
  g_ptr_array_unref (self->files);
  g_free (self);
}

const char *
ags_opencode_ledger_get_root (AgsOpencodeLedger *self)
{
  return self->root;
}

gboolean
ags_opencode_ledger_lacks_diffs (AgsOpencodeLedger *self)
{
  return self->lacks_diffs;
}

guint
ags_opencode_ledger_get_size (AgsOpencodeLedger *self)
{
  return self->files->len;
}

const char *
ags_opencode_ledger_get_path (AgsOpencodeLedger *self, guint index)
{
  return ((File *) self->files->pdata[index])->path;
}

gboolean
ags_opencode_ledger_is_known (AgsOpencodeLedger *self, guint index)
{
  File *file = self->files->pdata[index];

  return file->is_edited && file->lines != NULL;
}

gboolean
ags_opencode_ledger_accounts_for (AgsOpencodeLedger *self, guint index, GBytes *content)
{
  File *file = self->files->pdata[index];
  gsize size = content != NULL ? g_bytes_get_size (content) : 0;
  g_autofree char *text = g_strndup (size > 0 ? g_bytes_get_data (content, NULL) : "", size);
  g_autoptr (GPtrArray) lines = ags_lines_split (text);

  return file->is_edited && strlen (text) == size && ags_lines_equal (file->lines, lines);
}
