/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/ags-workplace-buttons.h"

#include <glib/gi18n.h>

#include "sync/conversation/ags-workplace.h"
#include "ui/blocks/ags-counts.h"
#include "ui/terminal/ags-terminal-panel.h"
#include "ui/widgets/ags-widget-util.h"

struct _AgsWorkplaceButtons
{
  GtkBox parent_instance;

  GtkWidget *review;
  AgsCounts *counts;
  GtkWidget *terminal;
};

G_DEFINE_FINAL_TYPE (AgsWorkplaceButtons, ags_workplace_buttons, GTK_TYPE_BOX)

static GtkWidget *
add_button (AgsWorkplaceButtons *self, GtkWidget *child, const char *action, const char *name)
{
  GtkWidget *button =
      g_object_new (GTK_TYPE_BUTTON, "child", child, "action-name", action, "tooltip-text", name,
                    "has-frame", FALSE, "focus-on-click", FALSE, NULL);

  gtk_widget_add_css_class (button, "image-button");
  ags_widget_set_accessible_label (button, name);
  gtk_box_append (GTK_BOX (self), button);
  return button;
}

static void
ags_workplace_buttons_class_init (AgsWorkplaceButtonsClass *klass)
{
  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "workplacebuttons");
}

static void
ags_workplace_buttons_init (AgsWorkplaceButtons *self)
{
  GtkWidget *box = g_object_new (GTK_TYPE_BOX, "spacing", 6, "halign", GTK_ALIGN_CENTER, NULL);

  self->counts = g_object_new (AGS_TYPE_COUNTS, "margin-end", 4, NULL);
  gtk_box_append (GTK_BOX (box), ags_decorative_icon_new ("ags-changes-symbolic"));
  gtk_box_append (GTK_BOX (box), GTK_WIDGET (self->counts));

  g_object_set (self, "spacing", 6, "visible", FALSE, NULL);
  self->review = add_button (self, box, "win.toggle-changes", _ ("Review Changes"));
  self->terminal = add_button (self, ags_decorative_icon_new ("ags-terminal-symbolic"),
                               "win.toggle-terminal", _ ("Terminal"));
}

void
ags_workplace_buttons_show (AgsWorkplaceButtons *self, AgsConversation *conversation,
                            gboolean is_narrow)
{
  AgsCheckout *checkout =
      conversation != NULL
          ? ags_workplace_get_checkout (ags_conversation_get_workplace (conversation))
          : NULL;
  AgsTally tally = checkout != NULL ? ags_checkout_get_tally (checkout) : (AgsTally){ 0 };
  g_autofree char *files = g_strdup_printf (
      ngettext ("%'u file changed", "%'u files changed", tally.n_files), tally.n_files);
  g_autofree char *description = NULL;

  ags_counts_set (self->counts, tally.added, tally.removed);
  description = ags_counts_describe (self->counts, files);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->review),
                                  GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                  tally.n_files > 0 ? description : "", -1);
  if (is_narrow)
    gtk_widget_set_visible (GTK_WIDGET (self->counts), FALSE);

  gtk_widget_set_visible (self->terminal, conversation != NULL && !is_narrow
                                              && ags_conversation_has_terminal (conversation));
  gtk_widget_set_visible (GTK_WIDGET (self), conversation != NULL
                                                 && ags_session_takes_prompts (
                                                     ags_conversation_get_session (conversation)));
}

char *
ags_conversation_dup_branch (AgsConversation *conversation)
{
  AgsCheckout *checkout =
      ags_workplace_get_checkout (ags_conversation_get_workplace (conversation));
  const AgsSnapshot *snapshot = checkout != NULL ? ags_checkout_get_snapshot (checkout) : NULL;

  if (snapshot == NULL)
    return NULL;
  if (snapshot->operation == AGS_OPERATION_REBASE)
    return g_strdup (_ ("Rebasing"));
  return g_utf8_make_valid (snapshot->branch ?: _ ("Detached HEAD"), -1);
}
