/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/composer/ags-level-note.h"

#include <glib/gi18n.h>

#include "ui/composer/ags-option.h"
#include "ui/widgets/ags-chat-widgets.h"

struct _AgsLevelNote
{
  GtkBox parent_instance;

  GtkLabel *label;
  AgsConversation *conversation; /* weak */
};

G_DEFINE_FINAL_TYPE (AgsLevelNote, ags_level_note, GTK_TYPE_BOX)

static char *
describe (AgsConversation *conversation)
{
  if (ags_transcript_get_live (ags_conversation_get_transcript (conversation)) == NULL)
    return NULL;

  for (gsize i = 0; i < ags_count_options (conversation); i++)
    {
      g_auto (AgsOption) option = ags_option_get (conversation, i);

      if (option.running_label != NULL)
        /* Translators: both are choices, such as “Ask Before Acting”. */
        return g_strdup_printf (_ ("This turn goes on with “%1$s”. “%2$s” applies from the next."),
                                option.running_label, option.label);
    }

  return NULL;
}

static void
stop_cb (AgsLevelNote *self)
{
  if (self->conversation != NULL)
    ags_conversation_stop (self->conversation);
}

static void
ags_level_note_dispose (GObject *object)
{
  g_clear_weak_pointer (&AGS_LEVEL_NOTE (object)->conversation);

  G_OBJECT_CLASS (ags_level_note_parent_class)->dispose (object);
}

static void
ags_level_note_class_init (AgsLevelNoteClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = ags_level_note_dispose;
  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "levelnote");
}

static void
ags_level_note_init (AgsLevelNote *self)
{
  GtkWidget *label = ags_wrapping_label_new (NULL, "caption");
  GtkWidget *button = g_object_new (GTK_TYPE_BUTTON, "label", _ ("Stop This Turn"), "valign",
                                    GTK_ALIGN_CENTER, "focus-on-click", FALSE, NULL);

  self->label = GTK_LABEL (label);
  gtk_widget_add_css_class (label, "warning");
  gtk_widget_set_hexpand (label, TRUE);
  gtk_widget_add_css_class (button, "small");
  g_signal_connect_swapped (button, "clicked", G_CALLBACK (stop_cb), self);
  gtk_box_append (GTK_BOX (self), label);
  gtk_box_append (GTK_BOX (self), button);
  gtk_widget_set_visible (GTK_WIDGET (self), FALSE);
}

void
ags_level_note_update (AgsLevelNote *self, AgsConversation *conversation)
{
  g_autofree char *text = describe (conversation);

  g_set_weak_pointer (&self->conversation, conversation);
  ags_label_show_text (self->label, text);
  gtk_widget_set_visible (GTK_WIDGET (self), text != NULL);
}
