/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/setup/ags-folder-entry.h"

#include "base/ags-property.h"
#include "ui/machines/ags-folder-browser.h"
#include "ui/widgets/ags-compat.h"
#include "ui/widgets/ags-folder-names.h"

/* A sandbox gets a stand-in for the folder that was chosen. The agent needs the real one. */
#define HOST_PATH "xattr::document-portal.host-path"

struct _AgsFolderEntry
{
  AdwEntryRow parent_instance;

  GtkWidget *choose_button;

  AgsMachine *machine;
};

G_DEFINE_FINAL_TYPE (AgsFolderEntry, ags_folder_entry, ADW_TYPE_ENTRY_ROW)

/* GIO writes a backslash, and each byte beyond ASCII, as \xHH. */
static char *
unescape_attribute (const char *value)
{
  g_autoptr (GString) text = g_string_new (value);

  g_string_replace (text, "%", "%25", 0);
  g_string_replace (text, "\\x", "%", 0);
  return g_uri_unescape_string (text->str, NULL);
}

static void
located_cb (GObject *folder, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GtkEditable) self = user_data;
  g_autoptr (GFileInfo) info = g_file_query_info_finish (G_FILE (folder), result, NULL);
  const char *escaped = info != NULL ? g_file_info_get_attribute_string (info, HOST_PATH) : NULL;
  g_autofree char *path = escaped != NULL ? unescape_attribute (escaped) : NULL;
  g_autofree char *name =
      path != NULL ? g_filename_display_name (path) : g_file_get_parse_name (G_FILE (folder));

  gtk_editable_set_text (self, name);
  gtk_editable_set_position (self, -1);
}

static void
chosen_cb (GObject *self, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GFile) folder = ags_compat_choose_finish (GTK_WIDGET (self), result);

  if (folder != NULL)
    g_file_query_info_async (folder, HOST_PATH, G_FILE_QUERY_INFO_NONE, G_PRIORITY_DEFAULT, NULL,
                             located_cb, g_object_ref (self));
}

static const char *
get_home (AgsFolderEntry *self)
{
  return self->machine != NULL ? ags_machine_get_home (self->machine) : g_get_home_dir ();
}

static void
browsed_cb (AgsFolderEntry *self, const char *folder)
{
  g_autofree char *brief = ags_folder_abbreviate (folder, get_home (self));
  /* Or blank space at the end of its name would be taken for a slip. */
  g_autofree char *text =
      g_strconcat (brief, g_ascii_isspace (brief[strlen (brief) - 1]) ? "/" : "", NULL);

  gtk_editable_set_text (GTK_EDITABLE (self), text);
  gtk_editable_set_position (GTK_EDITABLE (self), -1);
}

static void
choose_cb (AgsFolderEntry *self)
{
  g_autofree char *folder = ags_folder_entry_get_path (self);

  if (self->machine != NULL)
    AGS_WATCH (self, ags_folder_browser_present (GTK_WIDGET (self), self->machine, folder),
               "chosen", browsed_cb);
  else
    ags_compat_choose_folder_async (GTK_WIDGET (self), chosen_cb, NULL);
}

static void
ags_folder_entry_finalize (GObject *object)
{
  g_clear_object (&AGS_FOLDER_ENTRY (object)->machine);

  G_OBJECT_CLASS (ags_folder_entry_parent_class)->finalize (object);
}

static void
ags_folder_entry_class_init (AgsFolderEntryClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ags_folder_entry_finalize;

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/example/AgentShell/setup/ags-folder-entry.ui");
  gtk_widget_class_bind_template_child (widget_class, AgsFolderEntry, choose_button);
  gtk_widget_class_bind_template_callback (widget_class, choose_cb);
}

static void
ags_folder_entry_init (AgsFolderEntry *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
ags_folder_entry_set_local (AgsFolderEntry *self, gboolean local)
{
  gtk_widget_set_visible (self->choose_button, local);
}

void
ags_folder_entry_set_machine (AgsFolderEntry *self, AgsMachine *machine)
{
  g_set_object (&self->machine, machine);
}

char *
ags_folder_entry_get_path (AgsFolderEntry *self)
{
  g_autofree char *text = g_strstrip (g_strdup (gtk_editable_get_text (GTK_EDITABLE (self))));
  gboolean from_home = text[0] == '~' && (text[1] == '\0' || text[1] == G_DIR_SEPARATOR);

  if (*text == '\0')
    return NULL;

  if (!gtk_widget_get_visible (self->choose_button) || get_home (self) == NULL)
    return g_steal_pointer (&text);

  return g_canonicalize_filename (from_home ? text + strspn (text + 1, "/") + 1 : text,
                                  get_home (self));
}
