/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/search/ags-picker.h"

#include <glib/gi18n.h>

#include "base/ags-bidi.h"
#include "base/ags-property.h"
#include "base/ags-util.h"
#include "sync/ags-machine.h"
#include "ui/widgets/ags-compat.h"
#include "ui/widgets/ags-folder-names.h"
#include "ui/widgets/ags-widget-util.h"

#define WIDTH 560
#define HEIGHT 500
#define ROWS_A_PAGE 6
#define LIST_PADDING 6

/* Rows are used again, since making them would take most of a frame. */
typedef struct
{
  GtkWidget *widget;
  GtkLabel *title;
  GtkLabel *time;
  GtkLabel *snippet;
  GtkLabel *place;
  GVariant *target;
} Row;

struct _AgsPicker
{
  AdwBin parent_instance;

  GtkBox *box;
  GtkEditable *entry;
  GtkScrolledWindow *window;
  GtkListBox *list;
  GtkLabel *remark;
  AdwStatusPage *page;

  GtkWidget *parent;
  const char *action;
  GArray *rows;
  gboolean expects_results;
  gboolean picks_first;
};

G_DEFINE_FINAL_TYPE (AgsPicker, ags_picker, ADW_TYPE_BIN)

static guint edited_signal;

static void
clear_row (gpointer row)
{
  g_clear_pointer (&((Row *) row)->target, g_variant_unref);
}

static GtkLabel *
add_label (GtkWidget *box, gboolean gives_way, gboolean is_caption)
{
  GtkWidget *label =
      g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "hexpand", gives_way, "single-line-mode", TRUE,
                    "ellipsize", gives_way ? PANGO_ELLIPSIZE_END : PANGO_ELLIPSIZE_NONE, NULL);

  if (is_caption)
    gtk_widget_set_css_classes (label, (const char *[]){ "caption", "dim-label", NULL });
  gtk_box_append (GTK_BOX (box), label);
  return GTK_LABEL (label);
}

static void
add_row (AgsPicker *self)
{
  GtkWidget *lines = gtk_box_new (GTK_ORIENTATION_VERTICAL, 2);
  GtkWidget *first_line = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 12);
  Row row = { g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", lines, "focusable", FALSE, NULL) };

  gtk_box_append (GTK_BOX (lines), first_line);
  row.title = add_label (first_line, TRUE, FALSE);
  row.time = add_label (first_line, FALSE, TRUE);
  row.snippet = add_label (lines, TRUE, FALSE);
  row.place = add_label (lines, TRUE, TRUE);

  gtk_list_box_append (self->list, row.widget);
  g_array_append_val (self->rows, row);
}

static char *
describe_time (gint64 time, GDateTime *now)
{
  g_autoptr (GDateTime) date = time > 0 ? g_date_time_new_from_unix_local (time / 1000) : NULL;

  if (date == NULL)
    return NULL;
  if (g_date_time_get_year (date) != g_date_time_get_year (now))
    /* Translators: a date in another year, for g_date_time_format (). */
    return g_date_time_format (date, _ ("%b %-d, %Y"));
  if (g_date_time_get_day_of_year (date) != g_date_time_get_day_of_year (now))
    /* Translators: a date in this year, for g_date_time_format (). */
    return g_date_time_format (date, _ ("%b %-d"));

  return g_date_time_format (date, "%R");
}

static void
show_snippet (Row *row, const AgsPick *pick)
{
  g_autoptr (PangoAttrList) attributes = NULL;
  PangoAttribute *stress[3];

  gtk_widget_set_visible (GTK_WIDGET (row->snippet), pick->snippet != NULL);
  gtk_label_set_text (row->snippet, pick->snippet ?: "");
  if (pick->snippet == NULL)
    return;

  attributes = pick->is_command ? ags_command_attributes_new (pick->snippet, pick->snippet)
                                : pango_attr_list_new ();
  stress[0] = pango_attr_weight_new (PANGO_WEIGHT_BOLD);
  stress[1] = pango_attr_background_new (0xF6F6, 0xD3D3, 0x2D2D);
  stress[2] = pango_attr_background_alpha_new (0x5000);
  for (gsize i = 0; i < G_N_ELEMENTS (stress); i++)
    {
      stress[i]->start_index = pick->match_start;
      stress[i]->end_index = pick->match_end;
      pango_attr_list_insert (attributes, stress[i]);
    }

  gtk_label_set_attributes (row->snippet, attributes);
  gtk_widget_add_css_class (GTK_WIDGET (row->title), "heading");
}

static void
show_pick (Row *row, const AgsPick *pick, GDateTime *now)
{
  const AgsSessionRecord *session = ags_session_get_record (pick->session);
  const char *title = ags_session_get_title (pick->session);
  g_autofree char *time = describe_time (pick->time, now);
  g_autofree char *folder = ags_folder_get_name (session->folder);
  g_autofree char *server = ags_server_dup_full_name (pick->server);
  g_autofree char *place =
      AGS_BIDI_JOIN (server, ags_is_empty (session->folder) ? NULL : folder,
                     session->shelf == AGS_SHELF_ARCHIVED ? _ ("Archived") : NULL);
  g_autofree char *description = NULL;

  ags_label_show_text (row->title, title);
  ags_label_show_text (row->time, time);
  ags_label_show_text (row->place, place);
  show_snippet (row, pick);

  description = g_strjoin ("\n", place, pick->snippet, NULL);
  gtk_accessible_update_property (GTK_ACCESSIBLE (row->widget), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  title, GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, description, -1);
  clear_row (row);
  row->target = g_variant_ref_sink (pick->target);
}

static void
pick (AgsPicker *self, GtkListBoxRow *row)
{
  g_autoptr (GVariant) target =
      g_variant_ref (g_array_index (self->rows, Row, gtk_list_box_row_get_index (row)).target);
  GtkWidget *parent = self->parent;
  const char *action = self->action;

  ags_compat_close_dialog (GTK_WIDGET (self));
  gtk_widget_activate_action_variant (parent, action, target);
}

static void
pick_selected (AgsPicker *self)
{
  self->picks_first = self->expects_results;
  if (!self->expects_results && gtk_list_box_get_selected_row (self->list) != NULL)
    pick (self, gtk_list_box_get_selected_row (self->list));
}

static void
move_selection (AgsPicker *self, int distance)
{
  GtkListBoxRow *selected = gtk_list_box_get_selected_row (self->list);
  g_autofree char *spoken = NULL;
  graphene_rect_t bounds;
  int index;
  Row *row;

  if (selected == NULL)
    return;

  index = gtk_list_box_row_get_index (selected) + distance;
  row = &g_array_index (self->rows, Row, CLAMP (index, 0, (int) self->rows->len - 1));
  gtk_list_box_select_row (self->list, GTK_LIST_BOX_ROW (row->widget));
  if (gtk_widget_compute_bounds (row->widget, gtk_widget_get_parent (GTK_WIDGET (self->list)),
                                 &bounds))
    gtk_adjustment_clamp_page (
        gtk_scrolled_window_get_vadjustment (self->window), bounds.origin.y - LIST_PADDING,
        index + 1 >= (int) self->rows->len ? G_MAXINT
                                           : bounds.origin.y + bounds.size.height + LIST_PADDING);

  spoken = g_strjoin (". ", gtk_label_get_text (row->title), gtk_label_get_text (row->place),
                      gtk_label_get_text (row->snippet), NULL);
  ags_compat_announce (GTK_WIDGET (self), spoken);
}

static gboolean
key_pressed_cb (AgsPicker *self, guint key)
{
  int distance = key == GDK_KEY_Down || key == GDK_KEY_KP_Down ? 1
                 : key == GDK_KEY_Up || key == GDK_KEY_KP_Up   ? -1
                 : key == GDK_KEY_Page_Down                    ? ROWS_A_PAGE
                 : key == GDK_KEY_Page_Up                      ? -ROWS_A_PAGE
                                                               : 0;

  if (distance != 0)
    move_selection (self, distance);
  return distance != 0;
}

static void
entry_changed_cb (AgsPicker *self)
{
  self->picks_first = FALSE;
  g_signal_emit (self, edited_signal, 0);
}

static void
ags_picker_dispose (GObject *object)
{
  g_clear_pointer (&AGS_PICKER (object)->rows, g_array_unref);
  /* Or the template would take it away behind the back of the bin. */
  adw_bin_set_child (ADW_BIN (object), NULL);
  gtk_widget_dispose_template (GTK_WIDGET (object), AGS_TYPE_PICKER);

  G_OBJECT_CLASS (ags_picker_parent_class)->dispose (object);
}

static void
ags_picker_class_init (AgsPickerClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ags_picker_dispose;

  edited_signal = AGS_SIGNAL (klass, "edited", 0);

  gtk_widget_class_set_css_name (widget_class, "picker");
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/example/AgentShell/search/ags-picker.ui");
  gtk_widget_class_bind_template_child (widget_class, AgsPicker, box);
  gtk_widget_class_bind_template_child (widget_class, AgsPicker, entry);
  gtk_widget_class_bind_template_child (widget_class, AgsPicker, window);
  gtk_widget_class_bind_template_child (widget_class, AgsPicker, list);
  gtk_widget_class_bind_template_child (widget_class, AgsPicker, remark);
  gtk_widget_class_bind_template_child (widget_class, AgsPicker, page);
  gtk_widget_class_bind_template_callback (widget_class, ags_compat_close_dialog);
  gtk_widget_class_bind_template_callback (widget_class, entry_changed_cb);
  gtk_widget_class_bind_template_callback (widget_class, key_pressed_cb);
  gtk_widget_class_bind_template_callback (widget_class, pick);
  gtk_widget_class_bind_template_callback (widget_class, pick_selected);
}

static void
ags_picker_init (AgsPicker *self)
{
  self->rows = g_array_new (FALSE, FALSE, sizeof (Row));
  g_array_set_clear_func (self->rows, clear_row);
  gtk_widget_init_template (GTK_WIDGET (self));
}

AgsPicker *
ags_picker_present (GtkWidget *parent, const char *title, const char *placeholder,
                    const char *action)
{
  AgsPicker *self = g_object_new (AGS_TYPE_PICKER, NULL);

  self->parent = parent;
  self->action = g_intern_string (action);
  g_object_set (self->entry, "placeholder-text", placeholder, NULL);
  ags_widget_set_accessible_label (GTK_WIDGET (self->entry), placeholder);

  ags_compat_present_sized_dialog (parent, GTK_WIDGET (self), title, WIDTH, HEIGHT);
  gtk_widget_grab_focus (GTK_WIDGET (self->entry));
  return self;
}

const char *
ags_picker_get_text (AgsPicker *self)
{
  return gtk_editable_get_text (self->entry);
}

void
ags_picker_expect_results (AgsPicker *self)
{
  self->expects_results = TRUE;
}

void
ags_picker_set_results (AgsPicker *self, const AgsPick *picks, guint n_picks, const char *remark)
{
  g_autoptr (GDateTime) now = g_date_time_new_now_local ();

  while (self->rows->len > n_picks)
    {
      gtk_list_box_remove (self->list, g_array_index (self->rows, Row, self->rows->len - 1).widget);
      g_array_set_size (self->rows, self->rows->len - 1);
    }
  while (self->rows->len < n_picks)
    add_row (self);
  for (guint i = 0; i < n_picks; i++)
    show_pick (&g_array_index (self->rows, Row, i), &picks[i], now);

  ags_label_show_text (self->remark, remark);
  gtk_widget_set_visible (GTK_WIDGET (self->window), n_picks > 0);
  gtk_list_box_select_row (self->list, gtk_list_box_get_row_at_index (self->list, 0));
  gtk_adjustment_set_value (gtk_scrolled_window_get_vadjustment (self->window), 0);

  self->expects_results = FALSE;
  if (self->picks_first)
    pick_selected (self);
}

void
ags_picker_set_empty_page (AgsPicker *self, const char *title, const char *description)
{
  ags_status_page_show (self->page, "edit-find-symbolic", title, description);
}

void
ags_picker_add_footer (AgsPicker *self, GtkWidget *footer)
{
  gtk_box_append (self->box, footer);
}
