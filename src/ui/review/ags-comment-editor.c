/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/review/ags-comment-editor.h"

#include <glib/gi18n.h>

#include "base/ags-property.h"
#include "ui/widgets/ags-text-field.h"

struct _AgsCommentEditor
{
  GtkBox parent_instance;

  AgsTextField *field;

  AgsReviewNotes *notes;
  AgsComment *comment; /* NULL while it is closed. It is in the notes only while it has text. */
};

G_DEFINE_FINAL_TYPE (AgsCommentEditor, ags_comment_editor, GTK_TYPE_BOX)

static void
typed_cb (AgsCommentEditor *self)
{
  g_autofree char *text = g_strstrip (ags_text_field_dup_text (self->field));
  g_autoptr (AgsComment) old = g_steal_pointer (&self->comment);

  if (old == NULL)
    return;

  self->comment = ags_comment_new (old, text);
  ags_review_notes_replace_comment (self->notes, old, *text != '\0' ? self->comment : NULL);
}

static gboolean
escape_cb (GtkWidget *widget, GVariant *arguments, gpointer data)
{
  ags_comment_editor_close (AGS_COMMENT_EDITOR (widget));
  return TRUE;
}

static void
ags_comment_editor_dispose (GObject *object)
{
  AgsCommentEditor *self = AGS_COMMENT_EDITOR (object);

  g_clear_pointer (&self->comment, ags_comment_unref);
  g_clear_object (&self->notes);
  gtk_widget_dispose_template (GTK_WIDGET (self), AGS_TYPE_COMMENT_EDITOR);

  G_OBJECT_CLASS (ags_comment_editor_parent_class)->dispose (object);
}

static void
ags_comment_editor_class_init (AgsCommentEditorClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ags_comment_editor_dispose;

  AGS_SIGNAL (klass, "closed", 0);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Escape, 0, escape_cb, NULL);

  g_type_ensure (AGS_TYPE_TEXT_FIELD);
  gtk_widget_class_set_template_from_resource (
      widget_class, "/org/example/AgentShell/review/ags-comment-editor.ui");
  gtk_widget_class_bind_template_child (widget_class, AgsCommentEditor, field);
  gtk_widget_class_bind_template_callback (widget_class, typed_cb);
  gtk_widget_class_bind_template_callback (widget_class, ags_comment_editor_close);
}

static void
ags_comment_editor_init (AgsCommentEditor *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  ags_text_field_set_up (self->field, _ ("Comment for the Agent"), TRUE);
}

void
ags_comment_editor_open (AgsCommentEditor *self, AgsReviewNotes *notes, AgsComment *comment)
{
  g_set_object (&self->notes, notes);
  g_clear_pointer (&self->comment, ags_comment_unref);
  ags_text_field_set_text (self->field, comment->text);
  self->comment = ags_comment_ref (comment);

  gtk_widget_set_visible (GTK_WIDGET (self), TRUE);
  gtk_widget_grab_focus (GTK_WIDGET (self->field));
}

void
ags_comment_editor_close (AgsCommentEditor *self)
{
  if (self->comment == NULL)
    return;

  g_clear_pointer (&self->comment, ags_comment_unref);
  g_signal_emit_by_name (self, "closed");
  gtk_widget_set_visible (GTK_WIDGET (self), FALSE);
}
