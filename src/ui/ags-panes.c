/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/ags-panes.h"

#include "ui/blocks/ags-picture-view.h"
#include "ui/execution/ags-execution-view.h"
#include "ui/review/ags-file-view.h"
#include "ui/review/ags-review-view.h"
#include "ui/widgets/ags-side-pane.h"

struct _AgsPanes
{
  AdwBin parent_instance;

  AgsConversation *conversation;
  AgsViewState *view_state;
  GSettings *settings;
};

G_DEFINE_FINAL_TYPE (AgsPanes, ags_panes, ADW_TYPE_BIN)

static AgsSidePane *
get_side_pane (AgsPanes *self)
{
  return AGS_SIDE_PANE (adw_bin_get_child (ADW_BIN (self)));
}

static GtkWidget *
get_pane (AgsPanes *self)
{
  return ags_side_pane_get_pane (get_side_pane (self));
}

static gboolean
has_only_details (AgsPanes *self)
{
  return self->conversation != NULL
         && !ags_session_takes_prompts (ags_conversation_get_session (self->conversation));
}

static void
show_pane (AgsPanes *self, GtkWidget *pane)
{
  ags_side_pane_set_pane (get_side_pane (self), pane);
  gtk_widget_grab_focus (pane);
}

static void
close_all (AgsPanes *self)
{
  if (has_only_details (self))
    return;

  ags_side_pane_set_pane (get_side_pane (self), NULL);
  gtk_widget_activate_action (GTK_WIDGET (self), "chat.focus-composer", NULL);
}

static void
show_changes_action (GtkWidget *widget, const char *action, GVariant *execution_id)
{
  AgsPanes *self = AGS_PANES (widget);
  const char *id = execution_id != NULL ? g_variant_get_string (execution_id, NULL) : "";

  show_pane (self,
             ags_review_view_new (self->conversation, *id != '\0' ? id : NULL, self->settings));
}

static void
show_details_action (GtkWidget *widget, const char *action, GVariant *execution_id)
{
  AgsPanes *self = AGS_PANES (widget);

  show_pane (self, ags_execution_view_new (
                       self->conversation,
                       execution_id != NULL ? g_variant_get_string (execution_id, NULL) : NULL,
                       self->view_state));
}

static void
open_file_action (GtkWidget *widget, const char *action, GVariant *place)
{
  AgsPanes *self = AGS_PANES (widget);
  const char *path;
  guint number;
  GtkWidget *view;

  g_variant_get (place, "(&su)", &path, &number);
  view = ags_file_view_new (ags_conversation_get_workplace (self->conversation), path, number);
  if (AGS_IS_FILE_VIEW (get_pane (self)))
    ags_side_pane_uncover (get_side_pane (self));
  ags_side_pane_cover (get_side_pane (self), view);
  gtk_widget_grab_focus (view);
}

static void
return_from_file (AgsPanes *self)
{
  ags_side_pane_uncover (get_side_pane (self));
  gtk_widget_grab_focus (get_pane (self));
}

static void
hide_action (GtkWidget *widget, const char *action, GVariant *parameter)
{
  AgsPanes *self = AGS_PANES (widget);

  if (ags_side_pane_get_covered (get_side_pane (self)) != NULL)
    return_from_file (self);
  else
    close_all (self);
}

static void
save_share (AgsPanes *self)
{
  double share;

  g_object_get (get_side_pane (self), "share", &share, NULL);
  if (self->settings != NULL && share != g_settings_get_double (self->settings, "review-width"))
    g_settings_set_double (self->settings, "review-width", CLAMP (share, 0, 1));
}

static void
ags_panes_unmap (GtkWidget *widget)
{
  save_share (AGS_PANES (widget));
  GTK_WIDGET_CLASS (ags_panes_parent_class)->unmap (widget);
}

static void
ags_panes_dispose (GObject *object)
{
  AgsPanes *self = AGS_PANES (object);

  ags_picture_view_set_workplace (GTK_WIDGET (self), NULL);
  g_clear_object (&self->conversation);
  g_clear_object (&self->view_state);
  g_clear_object (&self->settings);

  G_OBJECT_CLASS (ags_panes_parent_class)->dispose (object);
}

static void
ags_panes_class_init (AgsPanesClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ags_panes_dispose;
  widget_class->unmap = ags_panes_unmap;

  gtk_widget_class_install_action (widget_class, "chat.show-details", "s", show_details_action);
  gtk_widget_class_install_action (widget_class, "chat.show-changes", "s", show_changes_action);
  gtk_widget_class_install_action (widget_class, "chat.open-file", "(su)", open_file_action);
  gtk_widget_class_install_action (widget_class, "chat.hide-details", NULL, hide_action);

  g_type_ensure (AGS_TYPE_SIDE_PANE);
}

static void
ags_panes_init (AgsPanes *self)
{
}

void
ags_panes_set_conversation (AgsPanes *self, AgsConversation *conversation, AgsViewState *view_state)
{
  g_set_object (&self->conversation, conversation);
  g_set_object (&self->view_state, view_state);
  ags_picture_view_set_workplace (
      GTK_WIDGET (self),
      conversation != NULL ? ags_conversation_get_workplace (conversation) : NULL);
  ags_side_pane_set_pane (
      get_side_pane (self),
      has_only_details (self) ? ags_execution_view_new (conversation, NULL, view_state) : NULL);
}

void
ags_panes_set_settings (AgsPanes *self, GSettings *settings)
{
  g_set_object (&self->settings, settings);
  if (settings != NULL)
    ags_side_pane_set_share (get_side_pane (self),
                             g_settings_get_double (settings, "review-width"));
}

void
ags_panes_toggle_details (AgsPanes *self)
{
  if (AGS_IS_EXECUTION_VIEW (get_pane (self)))
    close_all (self);
  else if (self->conversation != NULL)
    show_details_action (GTK_WIDGET (self), NULL, NULL);
}

void
ags_panes_toggle_changes (AgsPanes *self)
{
  if (AGS_IS_REVIEW_VIEW (get_pane (self)))
    close_all (self);
  else if (AGS_IS_REVIEW_VIEW (ags_side_pane_get_covered (get_side_pane (self))))
    return_from_file (self);
  else
    show_changes_action (GTK_WIDGET (self), NULL, NULL);
}

void
ags_panes_uncover (AgsPanes *self)
{
  if (ags_panes_get_cover (self) != NULL && !has_only_details (self))
    ags_side_pane_set_pane (get_side_pane (self), NULL);
}

GtkWidget *
ags_panes_get_cover (AgsPanes *self)
{
  return ags_side_pane_shows_content (get_side_pane (self)) ? NULL : get_pane (self);
}
