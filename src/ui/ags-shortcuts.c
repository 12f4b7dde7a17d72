/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/ags-shortcuts.h"

#include <glib/gi18n.h>

#include "ui/widgets/ags-compat.h"

#define INSTALLED_KEY "ags-shortcuts"
#define DIALOG_WIDTH 480
#define DIALOG_HEIGHT 620

/* An entry with no keys heads a group. One with no action is handled by a widget. */
static const struct
{
  const char *title;
  const char *keys[3];
  const char *action;
} shortcuts[] = {
  { NC_ ("shortcut", "Sessions") },
  { NC_ ("shortcut", "New Session"), { "<Control>n" }, "win.new-session" },
  { NC_ ("shortcut", "New Session in Folder"), { "<Control><Shift>n" }, "win.choose-folder('')" },
  { NC_ ("shortcut", "Rename Session"), { "F2" }, "win.rename-session" },
  { NC_ ("shortcut", "Go to Session"), { "<Control>k" }, "win.switch-session" },
  { NC_ ("shortcut", "Search All History"), { "<Control><Shift>f" }, "win.search" },
  { NC_ ("shortcut", "Next Session"), { "<Control>Page_Down", "<Alt>Down" }, "win.next-session" },
  { NC_ ("shortcut", "Previous Session"),
    { "<Control>Page_Up", "<Alt>Up" },
    "win.previous-session" },
  { NC_ ("shortcut", "Next Waiting Session"), { "<Control>j" }, "win.next-waiting" },

  { NC_ ("shortcut", "Needs You") },
  { NC_ ("shortcut", "Show All That Waits"), { "<Control><Shift>j" }, "win.show-inbox" },
  { NC_ ("shortcut", "Next Request"), { "Down" } },
  { NC_ ("shortcut", "Previous Request"), { "Up" } },
  { NC_ ("shortcut", "Allow Once"), { "y" } },
  { NC_ ("shortcut", "Reject, Decline or Dismiss"), { "n" } },
  { NC_ ("shortcut", "Reject With a Reason"), { "r" } },
  { NC_ ("shortcut", "Choose an Answer"), { "1...9" } },
  { NC_ ("shortcut", "Open the Session"), { "Return" } },

  { NC_ ("shortcut", "Conversation") },
  { NC_ ("shortcut", "Send"), { "Return" } },
  { NC_ ("shortcut", "New Line"), { "<Shift>Return" } },
  { NC_ ("shortcut", "Steer the Running Turn"), { "<Control>Return" } },
  { NC_ ("shortcut", "Stop"), { "<Control>period" } },
  { NC_ ("shortcut", "Choose a Model"), { "<Control>m" } },
  { NC_ ("shortcut", "Choose a Mode"), { "<Control><Shift>m" } },
  { NC_ ("shortcut", "Paste as Text"), { "<Control><Shift>v" } },
  { NC_ ("shortcut", "Recall an Earlier Message"), { "Up" } },
  { NC_ ("shortcut", "Go to an Approval or Question"), { "<Shift>Tab" } },
  { NC_ ("shortcut", "Go Back to Writing"), { "Escape" } },
  { NC_ ("shortcut", "Execution Details"), { "<Control>i" }, "win.toggle-details" },
  { NC_ ("shortcut", "Review Changes"), { "<Control>d" }, "win.toggle-changes" },
  { NC_ ("shortcut", "Find"), { "<Control>f" }, "win.find" },
  { NC_ ("shortcut", "Select Text"), { "<Control>t" }, "win.select-text" },
  { NC_ ("shortcut", "Select Text with the Keyboard"), { "F7" } },
  { NC_ ("shortcut", "Copy the Selection"), { "<Control>c" } },
  { NC_ ("shortcut", "Copy the Selection as Markdown"), { "<Control><Shift>c" } },
  { NC_ ("shortcut", "Export as Markdown"), { "<Control>s" }, "win.export('markdown')" },

  { NC_ ("shortcut", "Review") },
  { NC_ ("shortcut", "Next Hunk"), { "n" } },
  { NC_ ("shortcut", "Previous Hunk"), { "p" } },
  { NC_ ("shortcut", "Comment"), { "c" } },
  { NC_ ("shortcut", "Stage"), { "s" } },
  { NC_ ("shortcut", "Unstage"), { "u" } },
  { NC_ ("shortcut", "Discard"), { "Delete" } },
  { NC_ ("shortcut", "Undo"), { "<Control>z" } },
  { NC_ ("shortcut", "Mark as Viewed"), { "v" } },
  { NC_ ("shortcut", "Show More Lines"), { "m" } },
  { NC_ ("shortcut", "Open File"), { "o" } },
  { NC_ ("shortcut", "Show Turn That Wrote This"), { "t" } },
  { NC_ ("shortcut", "Commit"), { "<Control>Return" } },

  { NC_ ("shortcut", "Terminal") },
  { NC_ ("shortcut", "Show or Hide"),
    { "<Control><Shift>t", "<Control>grave" },
    "win.toggle-terminal" },
  { NC_ ("shortcut", "Copy"), { "<Control><Shift>c" } },
  { NC_ ("shortcut", "Paste"), { "<Control><Shift>v" } },
  { NC_ ("shortcut", "Quote the Selection"), { "<Control><Shift>Return" } },

  { NC_ ("shortcut", "General") },
  { NC_ ("shortcut", "Toggle Sidebar"), { "F9" }, "win.toggle-sidebar" },
  { NC_ ("shortcut", "Main Menu"), { "F10" } },
  { NC_ ("shortcut", "Preferences"), { "<Control>comma" }, "win.preferences" },
  { NC_ ("shortcut", "Keyboard Shortcuts"), { "<Control>question" }, "win.show-help-overlay" },
  { NC_ ("shortcut", "Close Window"), { "<Control>w" }, "window.close" },
  { NC_ ("shortcut", "Quit"), { "<Control>q" }, "app.quit" },
};

static gboolean
is_for_shell (const char *keys)
{
  return g_regex_match_simple ("^(<Control>[a-z]|F2)$", keys, 0, 0);
}

void
ags_shortcuts_install (GtkApplication *application, gboolean for_terminal)
{
  static const char *const none[] = { NULL };
  int wanted = for_terminal ? 2 : 1;

  if (GPOINTER_TO_INT (g_object_get_data (G_OBJECT (application), INSTALLED_KEY)) == wanted)
    return;
  g_object_set_data (G_OBJECT (application), INSTALLED_KEY, GINT_TO_POINTER (wanted));

  for (gsize i = 0; i < G_N_ELEMENTS (shortcuts); i++)
    if (shortcuts[i].action != NULL)
      gtk_application_set_accels_for_action (
          application, shortcuts[i].action,
          for_terminal && is_for_shell (shortcuts[i].keys[0]) ? none : shortcuts[i].keys);
}

/* Where GTK has no translation for a key, it shows the name that X gave it. */
static void
respell_keys (GtkWidget *widget)
{
  if (GTK_IS_LABEL (widget))
    {
      g_autofree char *name = g_strdup (gtk_label_get_text (GTK_LABEL (widget)));

      gtk_label_set_text (GTK_LABEL (widget), g_str_equal (name, "Return")
                                                  ? C_ ("key", "Enter")
                                                  : g_strdelimit (name, "_", ' '));
    }

  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    respell_keys (child);
}

static GtkWidget *
create_row (const char *title, const char *keys)
{
  GtkWidget *row = g_object_new (ADW_TYPE_ACTION_ROW, "title", title, NULL);
  GtkWidget *caps = ags_compat_shortcut_label_new (keys);
  g_autofree char *spoken = NULL;
  GdkModifierType modifiers;
  guint key;

  /* Otherwise it is a range. */
  spoken = gtk_accelerator_parse (keys, &key, &modifiers)
               ? gtk_accelerator_get_label (key, modifiers)
               : g_strdup (keys);
  respell_keys (caps);
  gtk_accessible_update_property (GTK_ACCESSIBLE (row), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, spoken,
                                  -1);
  adw_action_row_add_suffix (ADW_ACTION_ROW (row), caps);
  return row;
}

void
ags_shortcuts_present (GtkWidget *parent)
{
  GtkWidget *content = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);
  GtkWidget *header_bar = adw_header_bar_new ();
  GtkWidget *page = g_object_new (ADW_TYPE_PREFERENCES_PAGE, "vexpand", TRUE, NULL);
  AdwPreferencesGroup *group = NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (shortcuts); i++)
    {
      const char *title = g_dpgettext2 (NULL, "shortcut", shortcuts[i].title);

      if (shortcuts[i].keys[0] != NULL)
        adw_preferences_group_add (group, create_row (title, shortcuts[i].keys[0]));
      else
        {
          group = g_object_new (ADW_TYPE_PREFERENCES_GROUP, "title", title, NULL);
          adw_preferences_page_add (ADW_PREFERENCES_PAGE (page), group);
        }
    }

  gtk_widget_add_css_class (header_bar, "flat");
  gtk_box_append (GTK_BOX (content), header_bar);
  gtk_box_append (GTK_BOX (content), page);
  ags_compat_present_sized_dialog (parent, content, C_ ("shortcut", "Keyboard Shortcuts"),
                                   DIALOG_WIDTH, DIALOG_HEIGHT);
}
