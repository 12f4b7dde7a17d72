/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/ags-revert-dialog.h"

#include <glib/gi18n.h>

#include "ui/blocks/ags-code-view.h"
#include "ui/widgets/ags-compat.h"
#include "ui/widgets/ags-text.h"

#define MAX_FILES 200
#define MAX_HEIGHT 240

static void
add_section (GtkBox *box, const char *heading, GPtrArray *paths, gboolean has_unnamed)
{
  g_autoptr (GString) text = g_string_new (NULL);
  guint n_more = paths->len - MIN (paths->len, MAX_FILES);
  GtkWidget *title, *list;

  for (guint i = 0; i < MIN (paths->len, MAX_FILES); i++)
    {
      g_autofree char *path = ags_text_reveal_command (paths->pdata[i]);

      g_string_append_printf (text, "%s\n", path);
    }

  if (n_more > 0)
    g_string_append_printf (text, ngettext ("and %u more", "and %u more", n_more), n_more);
  else if (has_unnamed)
    g_string_append (text, _ ("Files that the agent does not name"));

  if (text->len == 0)
    return;

  title = g_object_new (GTK_TYPE_LABEL, "label", heading, "xalign", 0.0, "ellipsize",
                        PANGO_ELLIPSIZE_END, NULL);
  list = g_object_new (GTK_TYPE_LABEL, "label", g_strchomp (text->str), "xalign", 0.0, "ellipsize",
                       PANGO_ELLIPSIZE_START, "max-width-chars", 1, "margin-bottom", 8, NULL);
  gtk_widget_add_css_class (title, "caption-heading");
  gtk_box_append (box, title);
  gtk_box_append (box, list);
}

static GtkWidget *
create_conflicts (const char *conflicts)
{
  GtkWidget *view = ags_code_view_new ();

  ags_code_view_set_caption (AGS_CODE_VIEW (view), _ ("Conflicts"));
  ags_code_view_set_text (AGS_CODE_VIEW (view), conflicts);
  gtk_widget_set_margin_bottom (view, 8);
  return view;
}

static const char *
describe_undoing (const AgsRevertPlan *plan)
{
  if (plan->keeps_messages || plan->can_restore_messages)
    return NULL;
  return plan->is_by_hunk ? _ ("Only the files can be had back.") : _ ("This cannot be undone.");
}

static GtkWidget *
create_list (const AgsRevertPlan *plan, gboolean leaves_all)
{
  GtkBox *box = GTK_BOX (gtk_box_new (GTK_ORIENTATION_VERTICAL, 4));

  add_section (box, leaves_all ? _ ("Changed by this session") : _ ("Will be restored"), plan->own,
               FALSE);
  add_section (box,
               plan->is_by_hunk ? _ ("May hold changes by others")
                                : _ ("May hold changes by others, or by a command"),
               plan->others, plan->has_unnamed);
  if (plan->conflicts != NULL)
    gtk_box_prepend (box, create_conflicts (plan->conflicts));
  return g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", box, "hscrollbar-policy",
                       GTK_POLICY_NEVER, "propagate-natural-height", TRUE, "max-content-height",
                       MAX_HEIGHT, "overlay-scrolling", FALSE, NULL);
}

static const char *
describe_files (const AgsRevertPlan *plan, gboolean leaves_all)
{
  if (leaves_all)
    return _ (
        "This agent restores all of these files or none, so “Revert” leaves them all as they are.");

  if (plan->conflicts != NULL)
    return _ ("Later changes overlap this session’s, so those cannot be reverted alone.");
  if (ags_revert_plan_has_others (plan) && plan->is_by_hunk)
    return _ ("“Revert” takes back only this session’s changes, and keeps the rest.");
  if (ags_revert_plan_has_others (plan))
    return _ ("“Revert” restores only the files that this session alone has edited.");

  return plan->own->len > 0 ? _ ("This session’s edits since then will be undone.")
                            : _ ("No files will change.");
}

GObject *
ags_revert_dialog_present (GtkWidget *parent, const AgsRevertPlan *plan)
{
  gboolean has_others = ags_revert_plan_has_others (plan);
  gboolean leaves_all = has_others && plan->is_indivisible;
  g_autofree char *body =
      g_strjoin (" ",
                 plan->keeps_messages
                     ? _ ("This agent cannot forget messages, so they stay, and it is not told.")
                     : _ ("This message and all that follows it will be removed."),
                 describe_files (plan, leaves_all), describe_undoing (plan), NULL);
  GObject *dialog = ags_compat_confirm (parent, _ ("Revert to This Message?"), body, _ ("_Revert"));

  if (has_others || plan->own->len > 0 || plan->conflicts != NULL)
    g_object_set (dialog, "extra-child", create_list (plan, leaves_all), NULL);
  if (plan->conflicts != NULL)
    ags_compat_refuse_confirmation (dialog);
  if (has_others)
    ags_compat_add_confirmation (dialog, "all", _ ("Revert _All Files"));

  return dialog;
}
