/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "model/ags-review-notes.h"

#include "base/ags-property.h"
#include "base/ags-util.h"

struct _AgsReviewNotes
{
  GObject parent_instance;

  GPtrArray *comments;
  GHashTable *viewed;
  char *message;
};

G_DEFINE_FINAL_TYPE (AgsReviewNotes, ags_review_notes, G_TYPE_OBJECT)

static void
clear_comment (gpointer data)
{
  AgsComment *comment = data;

  g_free (comment->path);
  g_free (comment->line);
  g_free (comment->quote);
  g_free (comment->text);
}

static void
ags_review_notes_finalize (GObject *object)
{
  AgsReviewNotes *self = AGS_REVIEW_NOTES (object);

  g_ptr_array_unref (self->comments);
  g_hash_table_unref (self->viewed);
  g_free (self->message);

  G_OBJECT_CLASS (ags_review_notes_parent_class)->finalize (object);
}

static void
ags_review_notes_class_init (AgsReviewNotesClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_review_notes_finalize;

  AGS_SIGNAL (klass, "changed", 0);
}

static void
ags_review_notes_init (AgsReviewNotes *self)
{
  self->comments = g_ptr_array_new_with_free_func ((GDestroyNotify) ags_comment_unref);
  self->viewed = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  self->message = g_strdup ("");
}

AgsReviewNotes *
ags_review_notes_new (void)
{
  return g_object_new (AGS_TYPE_REVIEW_NOTES, NULL);
}

GVariant *
ags_review_notes_serialize (AgsReviewNotes *self)
{
  GVariantBuilder comments, viewed;
  GHashTableIter iter;
  gpointer path, digest;

  if (self->comments->len + g_hash_table_size (self->viewed) == 0 && *self->message == '\0')
    return NULL;

  g_variant_builder_init (&comments, G_VARIANT_TYPE ("a(subsss)"));
  for (guint i = 0; i < self->comments->len; i++)
    {
      const AgsComment *comment = self->comments->pdata[i];

      g_variant_builder_add (&comments, "(subsss)", comment->path, comment->number, comment->is_old,
                             comment->line, comment->quote, comment->text);
    }

  g_variant_builder_init (&viewed, G_VARIANT_TYPE ("a{ss}"));
  g_hash_table_iter_init (&iter, self->viewed);
  while (g_hash_table_iter_next (&iter, &path, &digest))
    g_variant_builder_add (&viewed, "{ss}", path, digest);

  return g_variant_ref_sink (
      g_variant_new ("(a(subsss)a{ss}s)", &comments, &viewed, self->message));
}

void
ags_review_notes_restore (AgsReviewNotes *self, GVariant *stored)
{
  g_autoptr (GVariantIter) comments = NULL;
  g_autoptr (GVariantIter) viewed = NULL;
  char *path, *digest;
  const char *message;
  AgsComment comment;

  if (stored == NULL)
    return;

  g_variant_get (stored, "(a(subsss)a{ss}&s)", &comments, &viewed, &message);
  while (g_variant_iter_next (comments, "(&sub&s&s&s)", &comment.path, &comment.number,
                              &comment.is_old, &comment.line, &comment.quote, &comment.text))
    g_ptr_array_add (self->comments, ags_comment_new (&comment, comment.text));
  while (g_variant_iter_next (viewed, "{ss}", &path, &digest))
    g_hash_table_insert (self->viewed, path, digest);
  if (*self->message == '\0')
    ags_set_string (&self->message, message);

  g_signal_emit_by_name (self, "changed");
}

GPtrArray *
ags_review_notes_get_comments (AgsReviewNotes *self)
{
  return self->comments;
}

void
ags_review_notes_replace_comment (AgsReviewNotes *self, AgsComment *old, AgsComment *comment)
{
  guint index = self->comments->len;

  if (g_ptr_array_find (self->comments, old, &index))
    g_ptr_array_remove_index (self->comments, index);
  if (comment != NULL)
    g_ptr_array_insert (self->comments, (int) index, ags_comment_ref (comment));

  g_signal_emit_by_name (self, "changed");
}

gboolean
ags_review_notes_is_viewed (AgsReviewNotes *self, const char *path, const char *digest)
{
  return g_strcmp0 (g_hash_table_lookup (self->viewed, path), digest) == 0;
}

void
ags_review_notes_set_viewed (AgsReviewNotes *self, const char *path, const char *digest)
{
  if (digest != NULL)
    g_hash_table_insert (self->viewed, g_strdup (path), g_strdup (digest));
  else
    g_hash_table_remove (self->viewed, path);

  g_signal_emit_by_name (self, "changed");
}

const char *
ags_review_notes_get_message (AgsReviewNotes *self)
{
  return self->message;
}

void
ags_review_notes_set_message (AgsReviewNotes *self, const char *message)
{
  if (ags_set_string (&self->message, message))
    g_signal_emit_by_name (self, "changed");
}

AgsComment *
ags_comment_new (const AgsComment *like, const char *text)
{
  AgsComment copy = { g_strdup (like->path), like->number,           like->is_old,
                      g_strdup (like->line), g_strdup (like->quote), g_strdup (text) };

  return g_rc_box_dup (sizeof copy, &copy);
}

AgsComment *
ags_comment_ref (AgsComment *comment)
{
  return g_rc_box_acquire (comment);
}

void
ags_comment_unref (AgsComment *comment)
{
  g_rc_box_release_full (comment, clear_comment);
}
