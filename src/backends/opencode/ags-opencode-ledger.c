/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/ags-opencode-ledger.h"

#include "net/ags-json.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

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
};

static void
file_free (gpointer data)
{
  File *file = data;

  g_free (file->path);
  g_clear_pointer (&file->lines, g_ptr_array_unref);
  g_free (file);
}

/* The server's diffs keep neither the kind of line break nor a byte-order mark. */
static char *
dup_line (const char *start, gsize length)
{
  gsize mark = g_str_has_prefix (start, BYTE_ORDER_MARK) ? strlen (BYTE_ORDER_MARK) : 0;

  return g_strndup (start + mark, length - mark - (length > mark && start[length - 1] == '\r'));
}

static GPtrArray *
split_lines (const char *text)
{
  GPtrArray *lines = g_ptr_array_new_with_free_func (g_free);

  while (*text != '\0')
    {
      gsize length = strcspn (text, "\n");

      g_ptr_array_add (lines, dup_line (text, length));
      text += length + (text[length] == '\n');
    }

  return lines;
}

/* The diff of a turn has the whole file as its context. NULL for a binary file, which has none. */
static GPtrArray *
read_original (const char *patch)
{
  const char *hunk = patch != NULL ? strstr (patch, "\n@@") : NULL;
  g_autoptr (GPtrArray) rows = hunk != NULL ? split_lines (hunk + 1) : NULL;
  GPtrArray *lines = rows != NULL ? g_ptr_array_new_with_free_func (g_free) : NULL;

  for (guint i = 0; rows != NULL && i < rows->len; i++)
    {
      const char *row = rows->pdata[i];

      if (*row == ' ' || *row == '-')
        g_ptr_array_add (lines, dup_line (row + 1, strlen (row + 1)));
    }

  return lines;
}

static gboolean
is_blank (const char *line)
{
  return line[strspn (line, " \t")] == '\0';
}

/* The diff of a tool lacks the indentation that all its lines share. */
static char *
find_indentation (GPtrArray *lines, GPtrArray *rows)
{
  guint64 at = 0;

  for (guint i = 0; i < rows->len; i++)
    {
      const char *row = rows->pdata[i];

      if (g_str_has_prefix (row, "@@ -"))
        at = MAX (g_ascii_strtoull (row + 4, NULL, 10), 1) - 1;
      else if ((*row == ' ' || *row == '-') && at < lines->len && !is_blank (row + 1)
               && g_str_has_suffix (lines->pdata[at], row + 1))
        return g_strndup (lines->pdata[at], strlen (lines->pdata[at]) - strlen (row + 1));
      else
        at += *row == ' ' || *row == '-';
    }

  return g_strdup ("");
}

/* NULL unless it fits exactly where it says. */
static GPtrArray *
apply (GPtrArray *lines, const char *patch)
{
  const char *hunks = patch != NULL ? strstr (patch, "\n@@") : NULL;
  g_autoptr (GPtrArray) rows = split_lines (hunks != NULL ? hunks + 1 : "");
  g_autoptr (GPtrArray) result = g_ptr_array_new_with_free_func (g_free);
  g_autofree char *indentation = find_indentation (lines, rows);
  guint at = 0;

  if (hunks == NULL || !is_blank (indentation))
    return NULL;

  for (guint i = 0; i < rows->len; i++)
    {
      const char *row = rows->pdata[i];
      g_autofree char *line =
          *row != '\0' && row[1] != '\0' ? g_strconcat (indentation, row + 1, NULL) : g_strdup ("");

      if (g_str_has_prefix (row, "@@ -"))
        for (guint64 start = g_ascii_strtoull (row + 4, NULL, 10);
             at + 1 < start && at < lines->len;)
          g_ptr_array_add (result, g_strdup (lines->pdata[at++]));
      else if (*row == '+')
        g_ptr_array_add (result, g_steal_pointer (&line));
      else if (*row != ' ' && *row != '-')
        continue;
      else if (at == lines->len
               || !(is_blank (line) ? is_blank (lines->pdata[at])
                                    : g_str_equal (line, lines->pdata[at])))
        return NULL;
      else if (*row == ' ')
        g_ptr_array_add (result, g_strdup (lines->pdata[at++]));
      else
        at++;
    }

  while (at < lines->len)
    g_ptr_array_add (result, g_strdup (lines->pdata[at++]));

  return g_steal_pointer (&result);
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

  file->lines = content != NULL ? split_lines (content) : apply (before, patch);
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

static gboolean
have_same_lines (GPtrArray *lines, GPtrArray *others)
{
  if (lines == NULL || others == NULL || lines->len != others->len)
    return FALSE;

  for (guint i = 0; i < lines->len; i++)
    if (!g_str_equal (lines->pdata[i], others->pdata[i]))
      return FALSE;

  return TRUE;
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

      file = g_new (File, 1);
      *file = (File){ g_strdup (path), read_original (g_hash_table_lookup (patches, path)) };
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
      g_autoptr (GPtrArray) original = file != NULL ? read_original (patch) : NULL;

      /* It was changed between two turns. */
      if (file != NULL && !have_same_lines (file->lines, original))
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
  g_autoptr (GPtrArray) lines = split_lines (text);

  return file->is_edited && strlen (text) == size && have_same_lines (file->lines, lines);
}
