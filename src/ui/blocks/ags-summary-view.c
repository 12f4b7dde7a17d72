/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/blocks/ags-summary-view.h"

#include <glib/gi18n.h>

#include "ui/blocks/ags-prose.h"
#include "ui/widgets/ags-widget-util.h"

struct _AgsSummaryView
{
  AdwBin parent_instance;

  AgsBlock *block;
  GtkWidget *button;
  GtkWidget *arrow;
  GtkWidget *prose;
  GtkWidget *placeholder;
};

G_DEFINE_FINAL_TYPE (AgsSummaryView, ags_summary_view, ADW_TYPE_BIN)

static void
clicked_cb (AgsSummaryView *self)
{
  ags_block_set_expanded (self->block, !ags_block_get_expanded (self->block));
  gtk_widget_activate_action (GTK_WIDGET (self), "transcript.show-toggled-row", NULL);
}

static void
ags_summary_view_dispose (GObject *object)
{
  g_clear_object (&AGS_SUMMARY_VIEW (object)->block);

  G_OBJECT_CLASS (ags_summary_view_parent_class)->dispose (object);
}

static void
ags_summary_view_class_init (AgsSummaryViewClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = ags_summary_view_dispose;

  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "summaryview");
}

static void
ags_summary_view_init (AgsSummaryView *self)
{
  GtkBox *box = GTK_BOX (gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 0));

  self->arrow = ags_decorative_icon_new ("pan-end-symbolic");
  self->prose = ags_prose_new (GTK_ACCESSIBLE_ROLE_GROUP);
  self->placeholder = gtk_label_new (_ ("Details"));
  gtk_widget_set_valign (self->arrow, GTK_ALIGN_START);
  gtk_widget_set_can_focus (self->prose, FALSE);
  gtk_widget_set_can_target (self->prose, FALSE);
  gtk_box_append (box, self->arrow);
  gtk_box_append (box, self->prose);
  gtk_box_append (box, self->placeholder);

  self->button = g_object_new (GTK_TYPE_BUTTON, "child", box, "has-frame", FALSE, "focus-on-click",
                               FALSE, "halign", GTK_ALIGN_START, NULL);
  g_signal_connect_swapped (self->button, "clicked", G_CALLBACK (clicked_cb), self);
  adw_bin_set_child (ADW_BIN (self), self->button);
}

GtkWidget *
ags_summary_view_new (void)
{
  return g_object_new (AGS_TYPE_SUMMARY_VIEW, NULL);
}

void
ags_summary_view_show (AgsSummaryView *self, AgsBlock *block)
{
  const char *text = ags_block_get_text (block);
  gboolean expanded = ags_block_get_expanded (block);
  GtkWidget *mirrored[] = { GTK_WIDGET (self), self->button, gtk_widget_get_parent (self->arrow),
                            self->arrow };

  g_set_object (&self->block, block);
  ags_prose_set_markup (AGS_PROSE (self->prose), ags_block_get_markup (block), TRUE);
  gtk_widget_set_visible (self->prose, *text != '\0');
  gtk_widget_set_visible (self->placeholder, *text == '\0');
  gtk_image_set_from_icon_name (GTK_IMAGE (self->arrow),
                                expanded ? "pan-down-symbolic" : "pan-end-symbolic");
  for (gsize i = 0; i < G_N_ELEMENTS (mirrored); i++)
    gtk_widget_set_direction (mirrored[i], gtk_widget_get_direction (self->prose));

  ags_widget_set_accessible_label (self->button, *text != '\0' ? text : _ ("Details"));
  gtk_accessible_update_state (GTK_ACCESSIBLE (self->button), GTK_ACCESSIBLE_STATE_EXPANDED,
                               expanded, -1);
}
