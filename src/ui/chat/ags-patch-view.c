/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include <glib/gi18n.h>

#include "diff/ags-diff.h"
#include "ui/chat/ags-diff-card.h"
#include "ui/chat/ags-patch-view.h"
#include "ui/widgets/ags-widget-util.h"

#define FILES_AT_A_TIME 5

struct _AgsPatchView
{
  GtkWidget parent_instance;

  /* The last child, after the files. */
  GtkWidget *more_button;
  char *text;
  GArray *files;
  guint n_shown;
};

G_DEFINE_FINAL_TYPE (AgsPatchView, ags_patch_view, GTK_TYPE_WIDGET)

static void
show_more (AgsPatchView *self)
{
  guint n_wanted = MIN (self->files->len, self->n_shown + FILES_AT_A_TIME);
  guint n_left = self->files->len - n_wanted;
  g_autofree char *label =
      g_strdup_printf (ngettext ("%'u More File", "%'u More Files", n_left), n_left);

  for (; self->n_shown < n_wanted; self->n_shown++)
    {
      const AgsDiffFile *file = &g_array_index (self->files, AgsDiffFile, self->n_shown);

      gtk_widget_insert_before (
          ags_diff_card_new (self->text + file->start, file->end - file->start, file->name),
          GTK_WIDGET (self), self->more_button);
    }

  gtk_button_set_label (GTK_BUTTON (self->more_button), label);
  gtk_widget_set_visible (self->more_button, n_left > 0);
}

static void
shorten_name (AgsDiffFile *file, const char *short_path)
{
  g_autofree char *suffix = g_strconcat ("/", short_path, NULL);

  if (file->name == NULL || g_str_has_suffix (file->name, suffix))
    {
      g_free (file->name);
      file->name = g_strdup (short_path);
    }
}

static void
ags_patch_view_dispose (GObject *object)
{
  AgsPatchView *self = AGS_PATCH_VIEW (object);

  ags_widget_remove_children (GTK_WIDGET (self));
  g_clear_pointer (&self->text, g_free);
  g_clear_pointer (&self->files, g_array_unref);

  G_OBJECT_CLASS (ags_patch_view_parent_class)->dispose (object);
}

static void
ags_patch_view_class_init (AgsPatchViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ags_patch_view_dispose;
  gtk_widget_class_set_css_name (widget_class, "patchview");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
  gtk_widget_class_set_layout_manager_type (widget_class, GTK_TYPE_BOX_LAYOUT);
}

static void
ags_patch_view_init (AgsPatchView *self)
{
  gtk_orientable_set_orientation (
      GTK_ORIENTABLE (gtk_widget_get_layout_manager (GTK_WIDGET (self))), GTK_ORIENTATION_VERTICAL);

  self->more_button = g_object_new (GTK_TYPE_BUTTON, "visible", FALSE, "has-frame", FALSE, NULL);
  g_signal_connect_swapped (self->more_button, "clicked", G_CALLBACK (show_more), self);
  gtk_widget_set_parent (self->more_button, GTK_WIDGET (self));
}

GtkWidget *
ags_patch_view_new (void)
{
  return g_object_new (AGS_TYPE_PATCH_VIEW, NULL);
}

void
ags_patch_view_set_text (AgsPatchView *self, const char *text, const char *short_path)
{
  g_return_if_fail (AGS_IS_PATCH_VIEW (self));

  if (g_strcmp0 (text, self->text) == 0)
    return;

  g_free (self->text);
  self->text = g_strdup (text != NULL ? text : "");
  g_clear_pointer (&self->files, g_array_unref);
  self->files = ags_diff_parse (self->text);
  if (self->files->len == 1 && short_path != NULL)
    shorten_name (&g_array_index (self->files, AgsDiffFile, 0), short_path);

  for (; self->n_shown > 0; self->n_shown--)
    gtk_widget_unparent (gtk_widget_get_first_child (GTK_WIDGET (self)));
  show_more (self);
}
