/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/execution/ags-event-row.h"

#include <glib/gi18n.h>

#include "base/ags-property.h"
#include "base/ags-util.h"
#include "ui/chat/ags-patch-view.h"
#include "ui/chat/ags-request-card.h"
#include "ui/execution/ags-event-line.h"
#include "ui/execution/ags-trace-text.h"
#include "ui/widgets/ags-figures.h"
#include "ui/widgets/ags-widget-util.h"

struct _AgsEventRow
{
  GtkWidget parent_instance;

  AgsTimeScale *scale;
  AgsViewState *view_state;
  AgsExecution *execution;
  AgsPart *event;
  gboolean is_open;

  AgsEventLine *line;
  /* These exist only while they are shown. */
  GtkWidget *details;
  GtkWidget *diff;
  GtkWidget *link;
  GtkWidget *card;
  AgsRow *request;
};

G_DEFINE_FINAL_TYPE (AgsEventRow, ags_event_row, GTK_TYPE_WIDGET)

static void
show_diff (AgsEventRow *self)
{
  const AgsPartRecord *record = ags_part_get_record (self->event);

  /* An open request’s card has it. */
  if (self->details == NULL || ags_is_empty (record->diff)
      || ags_part_is_open_request (self->event))
    {
      g_clear_pointer (&self->diff, gtk_widget_unparent);
      return;
    }

  if (self->diff == NULL)
    {
      self->diff = ags_patch_view_new ();
      gtk_widget_insert_after (self->diff, GTK_WIDGET (self), self->details);
    }
  ags_patch_view_set_text (AGS_PATCH_VIEW (self->diff), record->diff, record->title);
}

static void
show_details (AgsEventRow *self)
{
  g_autofree char *details = self->is_open ? ags_event_dup_details (self->event) : NULL;

  if (details == NULL)
    g_clear_pointer (&self->details, gtk_widget_unparent);
  else if (self->details != NULL)
    ags_label_show_text (GTK_LABEL (self->details), details);
  else
    {
      self->details = ags_wrapping_label_new (details, "details");
      gtk_widget_insert_after (self->details, GTK_WIDGET (self), GTK_WIDGET (self->line));
    }

  show_diff (self);

  if (details != NULL)
    {
      GtkLabel *label = GTK_LABEL (self->details);

      ags_label_mark_command (label,
                              ags_event_find_output (self->event, gtk_label_get_text (label)));
    }
}

static void
show_link (AgsEventRow *self, const AgsPartRecord *record)
{
  if (self->link != NULL || ags_is_empty (record->link) || ags_part_is_request (self->event))
    return;

  self->link = g_object_new (GTK_TYPE_BUTTON, "label", _ ("Open Sub-Agent"), "halign",
                             GTK_ALIGN_START, NULL);
  gtk_actionable_set_action_target (GTK_ACTIONABLE (self->link), "s", record->link);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (self->link), "chat.open-link");
  gtk_widget_add_css_class (self->link, "small");
  gtk_widget_set_parent (self->link, GTK_WIDGET (self));
}

static void
hide_card (AgsEventRow *self)
{
  g_clear_pointer (&self->card, gtk_widget_unparent);
  g_clear_object (&self->request);
}

static void
show_card (AgsEventRow *self, const AgsPartRecord *record)
{
  if (!ags_part_is_open_request (self->event))
    hide_card (self);
  else if (self->card != NULL)
    ags_row_update (self->request, FALSE, NULL);
  else
    {
      self->request = ags_row_new_for_part (record->kind == AGS_PART_QUESTION ? AGS_ROW_QUESTION
                                                                              : AGS_ROW_APPROVAL,
                                            self->execution, self->event, self->view_state);
      self->card = ags_request_card_new_whole (self->request);
      gtk_widget_set_parent (self->card, GTK_WIDGET (self));
    }
}

static void
update (AgsEventRow *self)
{
  const AgsPartRecord *record = ags_part_get_record (self->event);
  g_autofree char *title = ags_event_dup_title (self->event);
  g_autofree char *offset =
      record->started_at > 0 ? ags_format_duration (record->started_at - self->scale->start) : NULL;

  if (ags_event_line_set (self->line, ags_event_get_icon (self->event), title,
                          ags_event_find_command (self->event, title), offset,
                          ags_event_is_in (self->event, AGS_CATEGORY_PROBLEMS)))
    gtk_accessible_update_property (
        GTK_ACCESSIBLE (gtk_widget_get_parent (GTK_WIDGET (self))), GTK_ACCESSIBLE_PROPERTY_LABEL,
        title, GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, offset != NULL ? offset : "", -1);

  show_details (self);
  show_link (self, record);
  show_card (self, record);
}

static void
start_changed_cb (AgsEventRow *self)
{
  if (self->event != NULL)
    update (self);
}

static void
ags_event_row_dispose (GObject *object)
{
  AgsEventRow *self = AGS_EVENT_ROW (object);

  ags_event_row_set_event (self, NULL, NULL);
  ags_widget_remove_children (GTK_WIDGET (self));
  g_clear_object (&self->scale);
  g_clear_object (&self->view_state);

  G_OBJECT_CLASS (ags_event_row_parent_class)->dispose (object);
}

static void
ags_event_row_class_init (AgsEventRowClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = ags_event_row_dispose;

  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "eventrow");
}

static void
ags_event_row_init (AgsEventRow *self)
{
  gtk_widget_set_layout_manager (GTK_WIDGET (self), gtk_box_layout_new (GTK_ORIENTATION_VERTICAL));
  self->line = g_object_new (AGS_TYPE_EVENT_LINE, NULL);
  gtk_widget_set_parent (GTK_WIDGET (self->line), GTK_WIDGET (self));
}

GtkWidget *
ags_event_row_new (AgsTimeScale *scale, AgsViewState *view_state)
{
  AgsEventRow *self = g_object_new (AGS_TYPE_EVENT_ROW, NULL);

  self->scale = g_object_ref (scale);
  self->view_state = g_object_ref (view_state);
  AGS_WATCH (self, scale, "notify::start", start_changed_cb);
  return GTK_WIDGET (self);
}

void
ags_event_row_set_event (AgsEventRow *self, AgsExecution *execution, AgsPart *event)
{
  if (self->event != NULL)
    g_signal_handlers_disconnect_by_data (self->event, self);
  g_clear_pointer (&self->details, gtk_widget_unparent);
  g_clear_pointer (&self->diff, gtk_widget_unparent);
  g_clear_pointer (&self->link, gtk_widget_unparent);
  hide_card (self);

  g_set_object (&self->execution, execution);
  g_set_object (&self->event, event);
  if (event == NULL)
    return;

  g_signal_connect_swapped (event, "changed", G_CALLBACK (update), self);
  update (self);
}

void
ags_event_row_set_open (AgsEventRow *self, gboolean is_open)
{
  self->is_open = is_open;
  if (self->event != NULL)
    show_details (self);
}
