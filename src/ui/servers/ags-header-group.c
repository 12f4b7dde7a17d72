/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/servers/ags-header-group.h"

#include <glib/gi18n.h>

#include "base/ags-property.h"
#include "net/ags-access.h"

struct _AgsHeaderGroup
{
  AdwPreferencesGroup parent_instance;

  GtkWidget *add_button;
  GtkWidget *lists; /* a GtkListBox for each header, with these rows: */
};

enum
{
  ROW_NAME,
  ROW_VALUE
};

G_DEFINE_FINAL_TYPE (AgsHeaderGroup, ags_header_group, ADW_TYPE_PREFERENCES_GROUP)

static guint changed_signal;
static guint activated_signal;

static void
emit_changed (AgsHeaderGroup *self)
{
  g_signal_emit (self, changed_signal, 0);
}

static void
emit_activated (AgsHeaderGroup *self)
{
  g_signal_emit (self, activated_signal, 0);
}

static GtkWidget *
get_row (GtkWidget *list, int index)
{
  return GTK_WIDGET (gtk_list_box_get_row_at_index (GTK_LIST_BOX (list), index));
}

static char *
dup_text (GtkWidget *list, int index)
{
  return g_strstrip (g_strdup (gtk_editable_get_text (GTK_EDITABLE (get_row (list, index)))));
}

/* Those before @end, which may be NULL. */
static GStrv
dup_headers (AgsHeaderGroup *self, GtkWidget *end)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_auto (GStrv) headers = NULL;

  for (GtkWidget *list = gtk_widget_get_first_child (self->lists); list != end;
       list = gtk_widget_get_next_sibling (list))
    {
      g_autofree char *name = dup_text (list, ROW_NAME);
      g_autofree char *value = dup_text (list, ROW_VALUE);

      if (*name != '\0' || *value != '\0')
        g_strv_builder_add_many (builder, name, value, NULL);
    }

  headers = g_strv_builder_end (builder);
  return *headers != NULL ? g_steal_pointer (&headers) : NULL;
}

static void
remove_cb (AgsHeaderGroup *self, GtkWidget *button)
{
  g_autoptr (GtkWidget) list = g_object_ref (gtk_widget_get_ancestor (button, GTK_TYPE_LIST_BOX));

  gtk_widget_grab_focus (self->add_button);
  gtk_box_remove (GTK_BOX (self->lists), list);
  /* While the row lives, as the dialog may have marked it. */
  emit_changed (self);
}

static GtkWidget *
add_row (AgsHeaderGroup *self, GtkWidget *list, GType type, const char *title, const char *text)
{
  GtkWidget *row = g_object_new (type, "title", title, "text", text, NULL);

  AGS_WATCH (self, row, "changed", emit_changed);
  AGS_WATCH (self, row, "entry-activated", emit_activated);
  gtk_list_box_append (GTK_LIST_BOX (list), row);
  return row;
}

/* Returns the field for its name. */
static GtkWidget *
add_header (AgsHeaderGroup *self, const char *name, const char *value)
{
  GtkWidget *list = g_object_new (GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, NULL);
  GtkWidget *name_row = add_row (self, list, ADW_TYPE_ENTRY_ROW, _ ("Header Name"), name);
  GtkWidget *button =
      g_object_new (GTK_TYPE_BUTTON, "icon-name", "user-trash-symbolic", "tooltip-text",
                    _ ("Remove Header"), "valign", GTK_ALIGN_CENTER, "has-frame", FALSE, NULL);

  gtk_accessible_update_property (GTK_ACCESSIBLE (button), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  _ ("Remove Header"), -1);
  AGS_WATCH (self, button, "clicked", remove_cb);
  adw_entry_row_add_suffix (ADW_ENTRY_ROW (name_row), button);
  add_row (self, list, ADW_TYPE_PASSWORD_ENTRY_ROW, _ ("Header Value"), value);

  gtk_widget_add_css_class (list, "boxed-list");
  gtk_box_append (GTK_BOX (self->lists), list);
  return name_row;
}

static void
add_cb (AgsHeaderGroup *self)
{
  gtk_widget_grab_focus (add_header (self, "", ""));
}

static void
ags_header_group_class_init (AgsHeaderGroupClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  changed_signal = AGS_SIGNAL (klass, "changed", 0);
  activated_signal = AGS_SIGNAL (klass, "activated", 0);

  gtk_widget_class_set_template_from_resource (
      widget_class, "/org/example/AgentShell/servers/ags-header-group.ui");
  gtk_widget_class_bind_template_child (widget_class, AgsHeaderGroup, add_button);
  gtk_widget_class_bind_template_child (widget_class, AgsHeaderGroup, lists);
  gtk_widget_class_bind_template_callback (widget_class, add_cb);
}

static void
ags_header_group_init (AgsHeaderGroup *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
ags_header_group_add_headers (AgsHeaderGroup *self, const char *const *headers)
{
  for (; headers != NULL && *headers != NULL; headers += 2)
    add_header (self, headers[0], headers[1]);
}

GStrv
ags_header_group_dup_headers (AgsHeaderGroup *self)
{
  return dup_headers (self, NULL);
}

GtkWidget *
ags_header_group_find_faulty_field (AgsHeaderGroup *self, const char *secret)
{
  for (GtkWidget *list = gtk_widget_get_first_child (self->lists); list != NULL;
       list = gtk_widget_get_next_sibling (list))
    {
      g_auto (AgsAccess) access = { g_strdup (secret),
                                    dup_headers (self, gtk_widget_get_next_sibling (list)) };
      char **value;

      if (access.headers == NULL || ags_access_check_headers (&access, NULL))
        continue;

      /* If a harmless value would do, the name is not to blame. */
      value = &access.headers[g_strv_length (access.headers) - 1];
      g_free (*value);
      *value = g_strdup ("1");
      return get_row (list, ags_access_check_headers (&access, NULL) ? ROW_VALUE : ROW_NAME);
    }

  return NULL;
}
