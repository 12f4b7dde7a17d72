/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/ags-revert-dialog.h"

#include <glib/gi18n.h>

#include "ui/blocks/ags-code-view.h"
#include "ui/widgets/ags-compat.h"
#include "ui/widgets/ags-text.h"
#include "ui/widgets/ags-widget-util.h"

#define MAX_FILES 200
#define MAX_HEIGHT 240
#define SPARED_KEY "ags-spared"
#define PATH_KEY "ags-path"
#define UNSHOWN_KEY "ags-unshown"

static void
add_heading (GtkBox *box, const char *heading)
{
  GtkWidget *title = g_object_new (GTK_TYPE_LABEL, "label", heading, "xalign", 0.0, "ellipsize",
                                   PANGO_ELLIPSIZE_END, NULL);

  gtk_widget_add_css_class (title, "caption-heading");
  gtk_widget_set_margin_top (title, gtk_widget_get_first_child (GTK_WIDGET (box)) != NULL ? 8 : 0);
  gtk_box_append (box, title);
}

static GtkWidget *
create_names (const char *names)
{
  return g_object_new (GTK_TYPE_LABEL, "label", names, "xalign", 0.0, "hexpand", TRUE, "ellipsize",
                       PANGO_ELLIPSIZE_START, "max-width-chars", 1, NULL);
}

static void
add_section (GtkBox *box, const char *heading, GPtrArray *paths, gboolean has_unnamed)
{
  g_autoptr (GString) text = g_string_new (NULL);
  guint n_more = paths->len - MIN (paths->len, MAX_FILES);

  for (guint i = 0; i < MIN (paths->len, MAX_FILES); i++)
    {
      g_autofree char *path = ags_text_reveal_command (paths->pdata[i]);

      g_string_append_printf (text, "%s\n", path);
    }

  if (n_more > 0)
    g_string_append_printf (text, ngettext ("and %'u more", "and %'u more", n_more), n_more);
  else if (has_unnamed)
    g_string_append (text, _ ("Files that the agent does not name"));

  if (text->len == 0)
    return;

  add_heading (box, heading);
  gtk_box_append (box, create_names (g_strchomp (text->str)));
}

static void
toggled_cb (GtkCheckButton *check, GHashTable *spared)
{
  const char *path = g_object_get_data (G_OBJECT (check), PATH_KEY);

  if (gtk_check_button_get_active (check))
    g_hash_table_remove (spared, path);
  else
    g_hash_table_add (spared, g_strdup (path));
}

/* A page at a time, since a command may have written thousands. */
static void
show_more_cb (GtkWidget *more, GHashTable *spared)
{
  GPtrArray *unshown = g_object_get_data (G_OBJECT (more), UNSHOWN_KEY);
  guint n_more = unshown->len - MIN (unshown->len, MAX_FILES);
  g_autofree char *label =
      g_strdup_printf (ngettext ("and %'u more", "and %'u more", n_more), n_more);

  /* Not to a new row, which has no place yet: the list would scroll to its top. */
  if (gtk_widget_is_focus (more))
    gtk_widget_grab_focus (gtk_widget_get_prev_sibling (more));

  for (guint i = 0; i < unshown->len - n_more; i++)
    {
      g_autofree char *name = ags_text_reveal_command (unshown->pdata[i]);
      GtkWidget *check =
          g_object_new (GTK_TYPE_CHECK_BUTTON, "active", TRUE, "child", create_names (name), NULL);

      ags_widget_set_accessible_label (check, name);
      g_object_set_data_full (G_OBJECT (check), PATH_KEY, g_strdup (unshown->pdata[i]), g_free);
      g_signal_connect (check, "toggled", G_CALLBACK (toggled_cb), spared);
      gtk_widget_insert_before (check, gtk_widget_get_parent (more), more);
    }

  g_ptr_array_remove_range (unshown, 0, unshown->len - n_more);
  gtk_button_set_label (GTK_BUTTON (more), label);
  gtk_widget_set_visible (more, n_more > 0);
}

/* Nothing tells a command’s write from a save in an editor at that time, but the user knows. */
static void
add_presumed (GtkBox *box, GPtrArray *paths, GHashTable *spared)
{
  GPtrArray *unshown;
  GtkWidget *more;

  if (paths->len == 0)
    return;

  unshown = g_ptr_array_new_full (paths->len, g_free);
  for (guint i = 0; i < paths->len; i++)
    g_ptr_array_add (unshown, g_strdup (paths->pdata[i]));

  more = gtk_button_new ();
  g_object_set_data_full (G_OBJECT (more), UNSHOWN_KEY, unshown,
                          (GDestroyNotify) g_ptr_array_unref);
  g_signal_connect (more, "clicked", G_CALLBACK (show_more_cb), spared);
  add_heading (box, _ ("Changed while its commands ran"));
  gtk_box_append (box, more);
  show_more_cb (more, spared);
}

static GtkWidget *
create_conflicts (const char *conflicts)
{
  GtkWidget *view = ags_code_view_new ();

  ags_code_view_set_caption (AGS_CODE_VIEW (view), _ ("Conflicts"));
  ags_code_view_set_text (AGS_CODE_VIEW (view), conflicts);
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
create_list (const AgsRevertPlan *plan, gboolean leaves_all, GHashTable *spared)
{
  GtkBox *box = GTK_BOX (gtk_box_new (GTK_ORIENTATION_VERTICAL, 4));

  if (plan->conflicts != NULL)
    gtk_box_append (box, create_conflicts (plan->conflicts));
  add_section (box, leaves_all ? _ ("Changed by this session") : _ ("Will be restored"), plan->own,
               FALSE);
  add_presumed (box, plan->presumed, spared);
  add_section (box,
               plan->is_by_hunk ? _ ("May hold changes by others")
                                : _ ("May hold changes by others, or by a command"),
               plan->others, plan->has_unnamed);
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

  return plan->own->len + plan->presumed->len > 0
             ? _ ("This session’s edits since then will be undone.")
             : _ ("No files will change.");
}

GObject *
ags_revert_dialog_present (GtkWidget *parent, const AgsRevertPlan *plan)
{
  gboolean has_others = ags_revert_plan_has_others (plan);
  gboolean leaves_all = has_others && plan->is_indivisible;
  g_autofree char *files = g_strjoin (" ", describe_files (plan, leaves_all),
                                      plan->presumed->len > 0 && plan->conflicts == NULL
                                          ? _ ("Untick any file that you edited.")
                                          : NULL,
                                      NULL);
  g_autofree char *body =
      g_strjoin (" ",
                 plan->keeps_messages
                     ? _ ("This agent cannot forget messages, so they stay, and it is not told.")
                     : _ ("This message and all that follows it will be removed."),
                 files, describe_undoing (plan), NULL);
  GObject *dialog = ags_compat_confirm (parent, _ ("Revert to This Message?"), body, _ ("_Revert"));
  GHashTable *spared = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  g_object_set_data_full (dialog, SPARED_KEY, spared, (GDestroyNotify) g_hash_table_unref);
  if (has_others || plan->own->len + plan->presumed->len > 0 || plan->conflicts != NULL)
    g_object_set (dialog, "extra-child", create_list (plan, leaves_all, spared), NULL);
  if (plan->conflicts != NULL)
    ags_compat_refuse_confirmation (dialog);
  if (has_others)
    ags_compat_add_confirmation (dialog, "all", _ ("Revert _All Files"));

  return dialog;
}

GStrv
ags_revert_dialog_list_spared (GObject *dialog)
{
  g_autofree gpointer *paths =
      g_hash_table_get_keys_as_array (g_object_get_data (dialog, SPARED_KEY), NULL);

  return g_strdupv ((GStrv) paths);
}
