/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/machines/ags-folder-browser.h"

#include <glib/gi18n.h>

#include "base/ags-fiber.h"
#include "base/ags-property.h"
#include "base/ags-util.h"
#include "ui/widgets/ags-compat.h"
#include "ui/widgets/ags-folder-names.h"
#include "ui/widgets/ags-widget-util.h"

#define WIDTH 460
#define HEIGHT 520
#define TYPING_PAUSE_MS 150

struct _AgsFolderBrowser
{
  AdwBin parent_instance;

  AdwWindowTitle *title;
  GtkWidget *select_button;
  GtkWidget *up_button;
  GtkEditable *path;
  GtkWidget *scroller;
  GtkWidget *spinner;
  AdwStatusPage *page;

  AgsMachine *machine;
  char *folder; /* all of the path before its last slash, made whole */
  GStrv names;  /* of the folders in it, sorted; NULL until they are known */
  char *problem;
  GtkStringList *matches;
  GCancellable *listing;
  gboolean is_stepping; /* by a click, after which no more typing is expected */
};

G_DEFINE_FINAL_TYPE (AgsFolderBrowser, ags_folder_browser, ADW_TYPE_BIN)

static guint chosen_signal;

static const char *
get_home (AgsFolderBrowser *self)
{
  return ags_machine_get_home (self->machine) ?: "/";
}

/* The start of a name, after the last slash. */
static const char *
get_stem (AgsFolderBrowser *self)
{
  const char *text = gtk_editable_get_text (self->path), *slash = strrchr (text, '/');

  return slash != NULL ? slash + 1 : g_str_equal (text, "~") ? "" : text;
}

static gboolean
is_match (const char *name, const char *folded_stem)
{
  g_autofree char *folded = g_utf8_casefold (name, -1);

  return (*name != '.' || *folded_stem == '.') && g_str_has_prefix (folded, folded_stem);
}

static gboolean
names_a_folder (AgsFolderBrowser *self)
{
  return self->names != NULL
         && (*get_stem (self) == '\0' || ags_strv_has (self->names, get_stem (self)));
}

static void
show_matches (AgsFolderBrowser *self)
{
  g_autofree char *stem = g_utf8_casefold (get_stem (self), -1);
  g_autoptr (GPtrArray) matches = g_ptr_array_new_null_terminated (1, NULL, TRUE);
  gboolean is_waiting = self->names == NULL && self->problem == NULL;

  for (guint i = 0; self->names != NULL && self->names[i] != NULL; i++)
    if (is_match (self->names[i], stem))
      g_ptr_array_add (matches, self->names[i]);
  gtk_string_list_splice (self->matches, 0, g_list_model_get_n_items (G_LIST_MODEL (self->matches)),
                          (const char *const *) matches->pdata);

  if (self->problem != NULL)
    ags_status_page_show (self->page, "dialog-warning-symbolic", _ ("Can’t Open the Folder"),
                          self->problem);
  else
    ags_status_page_show (self->page, "folder-symbolic",
                          *stem != '\0' ? _ ("No Such Folder") : _ ("No Folders Inside"), NULL);
  gtk_widget_set_visible (self->scroller, matches->len > 0);
  gtk_widget_set_visible (self->spinner, is_waiting);
  gtk_widget_set_visible (GTK_WIDGET (self->page), matches->len == 0 && !is_waiting);
  gtk_widget_set_sensitive (self->select_button, names_a_folder (self));
}

typedef struct
{
  char *key;
  char *name;
} Sorted;

static int
compare_keys (gconstpointer a, gconstpointer b)
{
  return strcmp (((const Sorted *) a)->key, ((const Sorted *) b)->key);
}

static void
sort_names (GStrv names)
{
  guint count = g_strv_length (names);
  g_autofree Sorted *sorted = g_new (Sorted, count + 1);

  for (guint i = 0; i < count; i++)
    {
      g_autofree char *folded = g_utf8_casefold (names[i], -1);

      sorted[i] = (Sorted){ g_utf8_collate_key_for_filename (folded, -1), names[i] };
    }
  qsort (sorted, count, sizeof *sorted, compare_keys);
  for (guint i = 0; i < count; i++)
    {
      names[i] = sorted[i].name;
      g_free (sorted[i].key);
    }
}

static void
list_folder (gpointer data)
{
  AgsFolderBrowser *self = data;
  g_autoptr (AgsMachine) machine = g_object_ref (self->machine);
  g_autofree char *folder = g_strdup (self->folder);
  g_autoptr (GError) error = NULL;
  g_auto (GStrv) names = NULL;

  if (self->is_stepping || ags_fiber_sleep (TYPING_PAUSE_MS, NULL))
    names = ags_machine_list_folders (machine, folder, &error);
  if (ags_fiber_is_cancelled ())
    return;

  if (names != NULL)
    sort_names (names);
  self->names = g_steal_pointer (&names);
  self->problem = error != NULL ? g_strdup (error->message) : NULL;
  show_matches (self);
}

static void
forget_listing (AgsFolderBrowser *self)
{
  g_cancellable_cancel (self->listing);
  g_clear_object (&self->listing);
  g_clear_pointer (&self->names, g_strfreev);
  g_clear_pointer (&self->problem, g_free);
}

static void
path_changed_cb (AgsFolderBrowser *self)
{
  const char *text = gtk_editable_get_text (self->path);
  g_autofree char *typed = g_strndup (text, strlen (text) - strlen (get_stem (self)));
  g_autofree char *whole = ags_expand_folder (typed, get_home (self), get_home (self));
  g_autofree char *folder = g_canonicalize_filename (whole, "/");

  if (ags_set_string (&self->folder, folder) || self->problem != NULL)
    {
      forget_listing (self);
      self->listing = g_cancellable_new ();
      ags_fiber_start (self->listing, list_folder, self);
    }
  gtk_widget_set_sensitive (self->up_button, !g_str_equal (folder, "/"));
  show_matches (self);
}

static void
go_to (AgsFolderBrowser *self, const char *folder)
{
  g_autofree char *brief = ags_folder_abbreviate (folder, get_home (self));
  g_autofree char *text = g_strconcat (brief, g_str_has_suffix (brief, "/") ? "" : "/", NULL);

  g_signal_handlers_block_by_func (self->path, path_changed_cb, self);
  gtk_editable_set_text (self->path, text);
  g_signal_handlers_unblock_by_func (self->path, path_changed_cb, self);
  if (gtk_widget_get_mapped (GTK_WIDGET (self)))
    gtk_entry_grab_focus_without_selecting (GTK_ENTRY (self->path));
  gtk_editable_set_position (self->path, -1);

  self->is_stepping = TRUE;
  path_changed_cb (self);
  self->is_stepping = FALSE;
}

static void
row_activated_cb (AgsFolderBrowser *self, guint position)
{
  g_autofree char *folder =
      g_build_filename (self->folder, gtk_string_list_get_string (self->matches, position), NULL);

  go_to (self, folder);
}

static void
up_cb (AgsFolderBrowser *self)
{
  g_autofree char *parent = g_path_get_dirname (self->folder);

  go_to (self, parent);
}

static void
select_cb (AgsFolderBrowser *browser)
{
  g_autoptr (AgsFolderBrowser) self = g_object_ref (browser);
  g_autofree char *folder = g_build_filename (self->folder, get_stem (self), NULL);

  ags_compat_close_dialog (GTK_WIDGET (self));
  g_signal_emit (self, chosen_signal, 0, folder);
}

/* Enter completes a name that has only been begun. */
static void
path_activated_cb (AgsFolderBrowser *self)
{
  if (names_a_folder (self))
    select_cb (self);
  else if (gtk_string_list_get_string (self->matches, 0) != NULL)
    row_activated_cb (self, 0);
}

static void
set_up_cb (GtkListItemFactory *factory, GtkListItem *item)
{
  GtkBox *row = GTK_BOX (gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 12));

  gtk_box_append (row, ags_decorative_icon_new ("folder-symbolic"));
  gtk_box_append (row, g_object_new (GTK_TYPE_LABEL, "ellipsize", PANGO_ELLIPSIZE_MIDDLE, NULL));
  gtk_list_item_set_child (item, GTK_WIDGET (row));
}

static void
bind_cb (GtkListItemFactory *factory, GtkListItem *item)
{
  GtkWidget *row = gtk_list_item_get_child (item);
  g_autofree char *name =
      ags_folder_get_name (gtk_string_object_get_string (gtk_list_item_get_item (item)));

  gtk_label_set_text (GTK_LABEL (gtk_widget_get_last_child (row)), name);
  ags_widget_set_accessible_label (gtk_widget_get_parent (row), name);
}

static void
ags_folder_browser_map (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (ags_folder_browser_parent_class)->map (widget);

  gtk_entry_grab_focus_without_selecting (GTK_ENTRY (AGS_FOLDER_BROWSER (widget)->path));
  gtk_editable_set_position (AGS_FOLDER_BROWSER (widget)->path, -1);
}

static void
ags_folder_browser_unrealize (GtkWidget *widget)
{
  g_cancellable_cancel (AGS_FOLDER_BROWSER (widget)->listing);

  GTK_WIDGET_CLASS (ags_folder_browser_parent_class)->unrealize (widget);
}

static void
ags_folder_browser_finalize (GObject *object)
{
  AgsFolderBrowser *self = AGS_FOLDER_BROWSER (object);

  forget_listing (self);
  g_object_unref (self->machine);
  g_free (self->folder);

  G_OBJECT_CLASS (ags_folder_browser_parent_class)->finalize (object);
}

static void
ags_folder_browser_class_init (AgsFolderBrowserClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ags_folder_browser_finalize;
  widget_class->map = ags_folder_browser_map;
  widget_class->unrealize = ags_folder_browser_unrealize;

  chosen_signal = AGS_SIGNAL (klass, "chosen", 1, G_TYPE_STRING);

  gtk_widget_class_set_css_name (widget_class, "folderbrowser");
  gtk_widget_class_set_template_from_resource (
      widget_class, "/org/example/AgentShell/machines/ags-folder-browser.ui");
  gtk_widget_class_bind_template_child (widget_class, AgsFolderBrowser, title);
  gtk_widget_class_bind_template_child (widget_class, AgsFolderBrowser, select_button);
  gtk_widget_class_bind_template_child (widget_class, AgsFolderBrowser, up_button);
  gtk_widget_class_bind_template_child (widget_class, AgsFolderBrowser, path);
  gtk_widget_class_bind_template_child (widget_class, AgsFolderBrowser, scroller);
  gtk_widget_class_bind_template_child (widget_class, AgsFolderBrowser, matches);
  gtk_widget_class_bind_template_child (widget_class, AgsFolderBrowser, spinner);
  gtk_widget_class_bind_template_child (widget_class, AgsFolderBrowser, page);
  gtk_widget_class_bind_template_callback (widget_class, ags_compat_close_dialog);
  gtk_widget_class_bind_template_callback (widget_class, path_changed_cb);
  gtk_widget_class_bind_template_callback (widget_class, path_activated_cb);
  gtk_widget_class_bind_template_callback (widget_class, row_activated_cb);
  gtk_widget_class_bind_template_callback (widget_class, select_cb);
  gtk_widget_class_bind_template_callback (widget_class, up_cb);
  gtk_widget_class_bind_template_callback (widget_class, set_up_cb);
  gtk_widget_class_bind_template_callback (widget_class, bind_cb);
}

static void
ags_folder_browser_init (AgsFolderBrowser *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

AgsFolderBrowser *
ags_folder_browser_present (GtkWidget *parent, AgsMachine *machine, const char *folder)
{
  AgsFolderBrowser *self = g_object_new (AGS_TYPE_FOLDER_BROWSER, NULL);

  self->machine = g_object_ref (machine);
  adw_window_title_set_subtitle (self->title, ags_machine_get_name (machine));
  go_to (self, folder ?: get_home (self));
  ags_compat_present_sized_dialog (parent, GTK_WIDGET (self),
                                   adw_window_title_get_title (self->title), WIDTH, HEIGHT);
  return self;
}
