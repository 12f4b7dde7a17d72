/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/review/ags-changes-button.h"

#include <glib/gi18n.h>

#include "diff/ags-edits.h"
#include "ui/blocks/ags-counts.h"
#include "ui/widgets/ags-widget-util.h"

GtkWidget *
ags_changes_button_new (AgsExecution *execution)
{
  AgsTally tally = ags_execution_get_tally (execution) != NULL
                       ? *ags_execution_get_tally (execution)
                       : ags_tally_edits (execution);
  g_autofree char *summary = NULL;
  g_autofree char *name = NULL;
  GtkWidget *box, *button;
  AgsCounts *counts;

  if (tally.n_files == 0)
    return NULL;

  summary = g_strdup_printf (ngettext ("%'u file edited", "%'u files edited", tally.n_files),
                             tally.n_files);
  counts = g_object_new (AGS_TYPE_COUNTS, NULL);
  ags_counts_set (counts, tally.added, tally.removed);
  name = ags_counts_describe (counts, summary);

  box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6);
  gtk_box_append (GTK_BOX (box), ags_decorative_icon_new ("ags-changes-symbolic"));
  gtk_box_append (GTK_BOX (box), g_object_new (GTK_TYPE_LABEL, "label", summary, "ellipsize",
                                               PANGO_ELLIPSIZE_END, NULL));
  gtk_box_append (GTK_BOX (box), GTK_WIDGET (counts));

  button =
      g_object_new (GTK_TYPE_BUTTON, "child", box, "tooltip-text", _ ("Review Changes"),
                    "focus-on-click", FALSE, "has-frame", FALSE, "valign", GTK_ALIGN_CENTER, NULL);
  gtk_widget_add_css_class (button, "small");
  gtk_widget_add_css_class (button, "changes");
  ags_widget_set_accessible_label (button, name);
  gtk_actionable_set_action_target (GTK_ACTIONABLE (button), "s", ags_execution_get_id (execution));
  gtk_actionable_set_action_name (GTK_ACTIONABLE (button), "chat.show-changes");
  return button;
}
