/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/review/ags-file-words.h"

#include <glib/gi18n.h>

#include "ui/widgets/ags-text.h"

#define MAX_PATH_BYTES 1000
#define MAX_TITLE_BYTES 40

static char *
dup_shown_path (const char *path)
{
  g_autofree char *start =
      g_strndup (path, ags_text_measure_start (path, MAX_PATH_BYTES, G_MAXUINT));

  return *path != '\0' ? ags_text_reveal_controls (start) : g_strdup (_ ("Unnamed file"));
}

static const char *
describe_mode (AgsChangedFile *diff)
{
  guint mode = diff->new_mode ?: diff->old_mode;

  if (mode == AGS_MODE_SUBMODULE)
    return _ ("Submodule: only the commit that it is at is shown");
  if (mode == AGS_MODE_LINK)
    return diff->old_mode != 0 && diff->old_mode != mode
               ? _ ("It has become a symbolic link")
               : _ ("Symbolic link: its line is where it leads");
  if (diff->old_mode == 0 || diff->old_mode == mode)
    return NULL;
  if (diff->old_mode == AGS_MODE_LINK || diff->old_mode == AGS_MODE_SUBMODULE)
    return _ ("It has become an ordinary file");
  return mode == AGS_MODE_PROGRAM ? _ ("It is executable now") : _ ("It is no longer executable");
}

static char *
name_author (const AgsAuthor *author)
{
  g_autofree char *title =
      ags_text_shorten (author->title ?: _ ("New Session"), MAX_TITLE_BYTES, 1);

  switch (author->kind)
    {
    case AGS_AUTHOR_THIS_SESSION:
      return g_strdup (C_ ("author", "This session"));
    case AGS_AUTHOR_OTHER_SESSION:
      /* Translators: who changed a line. %s is the title of another session. */
      return g_strdup_printf (_ ("Session “%s”"), title);
    case AGS_AUTHOR_USER:
      return g_strdup (C_ ("author", "You"));
    default:
      return g_strdup (C_ ("author", "Author not known"));
    }
}

char *
ags_file_dup_title (AgsListedFile *file)
{
  g_autofree char *path = dup_shown_path (file->diff->path);
  g_autofree char *old_path =
      file->diff->old_path != NULL ? dup_shown_path (file->diff->old_path) : NULL;

  return old_path != NULL ? g_strjoin (" → ", old_path, path, NULL) : g_steal_pointer (&path);
}

const char *
ags_file_get_status (AgsListedFile *file)
{
  if (file->is_conflicted)
    return C_ ("file", "Conflict");

  switch (file->diff->status)
    {
    case AGS_FILE_ADDED:
      return C_ ("file", "New");
    case AGS_FILE_DELETED:
      return C_ ("file", "Deleted");
    case AGS_FILE_RENAMED:
      return C_ ("file", "Renamed");
    default:
      return file->diff->is_binary ? C_ ("file", "Binary") : NULL;
    }
}

char *
ags_file_dup_remark (AgsListedFile *file)
{
  AgsChangedFile *diff = file->diff;

  if (diff->is_binary)
    return g_strjoin ("\n", _ ("Binary file, or one too large to compare"), describe_mode (diff),
                      NULL);
  if (diff->is_withheld)
    return g_strdup (_ ("The agent does not give this file’s lines"));
  if (describe_mode (diff) != NULL || diff->lines->len > 0)
    return g_strdup (describe_mode (diff));
  if (diff->status == AGS_FILE_RENAMED)
    return g_strdup (_ ("Its content is the same"));
  return g_strdup (diff->status != AGS_FILE_MODIFIED ? _ ("Empty file")
                                                     : _ ("No lines have changed here"));
}

char *
ags_file_name_authors (AgsListedFile *file, GArray *indices, gboolean unless_own)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new_null_terminated (1, g_free, TRUE);
  const AgsAuthor *last = NULL;
  gboolean has_others = FALSE;

  for (guint i = 0; i < (indices != NULL ? indices->len : file->authors->len); i++)
    {
      const AgsAuthor *author =
          indices != NULL ? ags_listed_file_get_author (file, g_array_index (indices, guint, i))
                          : file->authors->pdata[i];
      g_autofree char *name = author != NULL && author != last ? name_author (author) : NULL;

      if (name == NULL)
        continue;
      last = author;
      has_others |= author->kind != AGS_AUTHOR_THIS_SESSION;
      if (!g_ptr_array_find_with_equal_func (names, name, g_str_equal, NULL))
        g_ptr_array_add (names, g_steal_pointer (&name));
    }
  return names->len > 0 && (has_others || !unless_own) ? g_strjoinv (", ", (GStrv) names->pdata)
                                                       : NULL;
}
