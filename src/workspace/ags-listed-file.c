/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "workspace/ags-listed-file.h"

G_DEFINE_FINAL_TYPE (AgsListedFile, ags_listed_file, G_TYPE_OBJECT)

static void
free_author (gpointer data)
{
  AgsAuthor *author = data;

  g_free (author->server_id);
  g_free (author->session_id);
  g_free (author->title);
  g_free (author->execution_id);
  g_free (author);
}

static void
ags_listed_file_finalize (GObject *object)
{
  AgsListedFile *self = AGS_LISTED_FILE (object);

  g_object_unref (self->diff);
  g_free (self->digest);
  g_free (self->viewed_mark);
  g_free (self->path);
  g_free (self->old_path);
  g_free (self->before);
  g_free (self->after);
  g_ptr_array_unref (self->line_authors);
  g_ptr_array_unref (self->authors);

  G_OBJECT_CLASS (ags_listed_file_parent_class)->finalize (object);
}

static void
ags_listed_file_class_init (AgsListedFileClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_listed_file_finalize;
}

static void
ags_listed_file_init (AgsListedFile *self)
{
  self->authors = g_ptr_array_new_with_free_func (free_author);
  self->line_authors = g_ptr_array_new ();
}

AgsListedFile *
ags_listed_file_new (AgsChangedFile *diff)
{
  AgsListedFile *self = g_object_new (AGS_TYPE_LISTED_FILE, NULL);

  self->diff = g_object_ref (diff);
  return self;
}

const AgsAuthor *
ags_listed_file_add_author (AgsListedFile *self, const AgsAuthor *author)
{
  AgsAuthor copy;

  for (guint i = self->authors->len; i > 0; i--)
    {
      const AgsAuthor *known = self->authors->pdata[i - 1];

      if (known->kind == author->kind && g_strcmp0 (known->session_id, author->session_id) == 0
          && g_strcmp0 (known->execution_id, author->execution_id) == 0)
        return known;
    }

  copy = (AgsAuthor){ author->kind, g_strdup (author->server_id), g_strdup (author->session_id),
                      g_strdup (author->title), g_strdup (author->execution_id) };
  g_ptr_array_add (self->authors, g_memdup2 (&copy, sizeof copy));
  return self->authors->pdata[self->authors->len - 1];
}

void
ags_listed_file_seal (AgsListedFile *self)
{
  g_autofree char *lines = ags_changed_file_digest (self->diff, FALSE);
  g_autofree char *changes = ags_changed_file_digest (self->diff, TRUE);
  GString *digest = g_string_new (lines);

  g_string_append_printf (digest, " %s %s %u %d", self->before ?: "", self->after ?: "",
                          self->stage, self->is_conflicted);
  for (guint i = 0; i < self->authors->len; i++)
    {
      const AgsAuthor *author = self->authors->pdata[i];

      g_string_append_printf (digest, " %u%s", author->kind, author->execution_id ?: "");
    }
  self->digest = g_string_free (digest, FALSE);
  self->viewed_mark = g_strconcat (changes, self->diff->is_binary ? self->after : NULL, NULL);
}

const AgsAuthor *
ags_listed_file_get_author (AgsListedFile *self, guint index)
{
  return index < self->line_authors->len ? self->line_authors->pdata[index] : NULL;
}
