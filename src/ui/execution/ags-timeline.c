/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/execution/ags-timeline.h"

#include <glib/gi18n.h>

#include "base/ags-property.h"
#include "base/ags-util.h"
#include "ui/chat/ags-scroller.h"
#include "ui/execution/ags-event-row.h"
#include "ui/execution/ags-trace-text.h"
#include "ui/widgets/ags-widget-util.h"

/* A list view guesses where a far row is, and guesses better once it has been there. */
#define N_SCROLLS 3

struct _AgsTimeline
{
  GtkBox parent_instance;

  GtkLabel *status;
  GtkDropDown *categories;
  GtkScrolledWindow *window;
  GtkListView *list;
  GtkSingleSelection *selection;
  GtkFilterListModel *filtered;
  GtkLabel *placeholder;

  AgsTimeScale *scale;
  AgsViewState *view_state;
  AgsScroller *scroller;
  AgsTrace *trace;
  AgsFeed feed;
  char *cause;
  guint n_scrolls_left;
};

G_DEFINE_FINAL_TYPE (AgsTimeline, ags_timeline, GTK_TYPE_BOX)

static const char *
describe_feed (AgsTimeline *self)
{
  if (self->feed == AGS_FEED_FAILED)
    return _ ("Not up to date");
  if (self->feed == AGS_FEED_LOADING)
    return _ ("Loading…");
  if (self->feed == AGS_FEED_POLLED)
    return _ ("Fetched, as this server sends no live events");
  if (self->trace == NULL)
    return NULL;

  return ags_execution_is_live (ags_trace_get_execution (self->trace)) ? _ ("Updates as it runs")
                                                                       : _ ("Complete");
}

static const char *
describe_emptiness (AgsTimeline *self)
{
  if (self->trace != NULL && ags_keyed_list_get_size (ags_trace_get_events (self->trace)) > 0)
    return _ ("No events of this kind");
  if (self->feed == AGS_FEED_FAILED)
    return self->cause != NULL ? self->cause : _ ("The events could not be loaded");

  return self->feed == AGS_FEED_LOADING ? _ ("Loading events…") : _ ("No events yet");
}

static void
update (AgsTimeline *self)
{
  gboolean is_empty = g_list_model_get_n_items (G_LIST_MODEL (self->filtered)) == 0
                      && gtk_filter_list_model_get_pending (self->filtered) == 0;
  const char *status = describe_feed (self);

  gtk_label_set_label (self->status, status != NULL ? status : "");
  ags_label_show_text (self->placeholder, is_empty ? describe_emptiness (self) : NULL);
}

static gboolean
is_in_category (gpointer event, gpointer category)
{
  return ags_event_is_in (event, GPOINTER_TO_UINT (category));
}

static void
category_changed_cb (AgsTimeline *self)
{
  AgsCategory category = gtk_drop_down_get_selected (self->categories);
  g_autoptr (GtkCustomFilter) filter =
      category != AGS_CATEGORY_ALL
          ? gtk_custom_filter_new (is_in_category, GUINT_TO_POINTER (category), NULL)
          : NULL;

  /* A selection would look for its item among all those that come and go. */
  gtk_single_selection_set_selected (self->selection, GTK_INVALID_LIST_POSITION);
  gtk_filter_list_model_set_filter (self->filtered, GTK_FILTER (filter));
  update (self);
}

static void
item_selected_cb (GtkListItem *item)
{
  ags_event_row_set_open (AGS_EVENT_ROW (gtk_list_item_get_child (item)),
                          gtk_list_item_get_selected (item));
}

static void
set_up_item_cb (AgsTimeline *self, GtkListItem *item)
{
  gtk_list_item_set_activatable (item, FALSE);
  gtk_list_item_set_child (item, ags_event_row_new (self->scale, self->view_state));
  g_signal_connect (item, "notify::selected", G_CALLBACK (item_selected_cb), NULL);
}

static void
bind_item_cb (AgsTimeline *self, GtkListItem *item)
{
  item_selected_cb (item);
  ags_event_row_set_event (AGS_EVENT_ROW (gtk_list_item_get_child (item)),
                           ags_trace_get_execution (self->trace), gtk_list_item_get_item (item));
}

static void
unbind_item_cb (AgsTimeline *self, GtkListItem *item)
{
  ags_event_row_set_event (AGS_EVENT_ROW (gtk_list_item_get_child (item)), NULL, NULL);
}

static gboolean
scroll_cb (GtkWidget *widget, GdkFrameClock *clock, gpointer user_data)
{
  AgsTimeline *self = AGS_TIMELINE (widget);
  guint position = gtk_single_selection_get_selected (self->selection);

  if (position != GTK_INVALID_LIST_POSITION)
    {
      ags_scroller_hold (self->scroller);
      gtk_widget_activate_action (GTK_WIDGET (self->list), "list.scroll-to-item", "u", position);
    }

  return --self->n_scrolls_left > 0;
}

static void
ags_timeline_dispose (GObject *object)
{
  AgsTimeline *self = AGS_TIMELINE (object);

  if (self->scroller != NULL)
    ags_timeline_set_trace (self, NULL);
  g_clear_object (&self->scroller);
  gtk_widget_dispose_template (GTK_WIDGET (self), AGS_TYPE_TIMELINE);
  g_clear_object (&self->scale);
  g_clear_object (&self->view_state);
  g_clear_pointer (&self->cause, g_free);

  G_OBJECT_CLASS (ags_timeline_parent_class)->dispose (object);
}

static void
ags_timeline_class_init (AgsTimelineClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ags_timeline_dispose;

  gtk_widget_class_set_css_name (widget_class, "timeline");
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/example/AgentShell/execution/ags-timeline.ui");
  gtk_widget_class_bind_template_child (widget_class, AgsTimeline, status);
  gtk_widget_class_bind_template_child (widget_class, AgsTimeline, categories);
  gtk_widget_class_bind_template_child (widget_class, AgsTimeline, window);
  gtk_widget_class_bind_template_child (widget_class, AgsTimeline, list);
  gtk_widget_class_bind_template_child (widget_class, AgsTimeline, selection);
  gtk_widget_class_bind_template_child (widget_class, AgsTimeline, filtered);
  gtk_widget_class_bind_template_child (widget_class, AgsTimeline, placeholder);
  gtk_widget_class_bind_template_callback (widget_class, set_up_item_cb);
  gtk_widget_class_bind_template_callback (widget_class, bind_item_cb);
  gtk_widget_class_bind_template_callback (widget_class, unbind_item_cb);
}

static void
ags_timeline_init (AgsTimeline *self)
{
  g_autoptr (GtkStringList) names = gtk_string_list_new (NULL);

  gtk_widget_init_template (GTK_WIDGET (self));
  self->scroller = ags_scroller_new (self->window, self->list);

  for (guint i = 0; i < AGS_N_CATEGORIES; i++)
    gtk_string_list_append (names, ags_category_get_name (i));
  gtk_drop_down_set_model (self->categories, G_LIST_MODEL (names));
  /* Newer GTKs name it after its choice, which its button says already. */
  gtk_accessible_reset_relation (GTK_ACCESSIBLE (self->categories),
                                 GTK_ACCESSIBLE_RELATION_LABELLED_BY);

  AGS_WATCH (self, self->categories, "notify::selected", category_changed_cb);
  AGS_WATCH (self, self->filtered, "items-changed", update);
  AGS_WATCH (self, self->filtered, "notify::pending", update);
}

void
ags_timeline_set_up (AgsTimeline *self, AgsTimeScale *scale, AgsViewState *view_state)
{
  self->scale = g_object_ref (scale);
  self->view_state = g_object_ref (view_state);
}

void
ags_timeline_set_trace (AgsTimeline *self, AgsTrace *trace)
{
  gtk_filter_list_model_set_model (self->filtered, NULL);
  g_set_object (&self->trace, trace);
  if (trace != NULL)
    gtk_filter_list_model_set_model (self->filtered, G_LIST_MODEL (ags_trace_get_events (trace)));

  ags_scroller_follow (self->scroller);
  update (self);
}

void
ags_timeline_set_feed (AgsTimeline *self, AgsFeed feed, const char *cause)
{
  self->feed = feed;
  ags_set_string (&self->cause, cause);
  update (self);
}

void
ags_timeline_show_event (AgsTimeline *self, AgsPart *event)
{
  guint position;

  if (!ags_keyed_list_find (ags_trace_get_events (self->trace), event, &position))
    return;

  gtk_drop_down_set_selected (self->categories, AGS_CATEGORY_ALL);
  gtk_single_selection_set_selected (self->selection, position);
  if (self->n_scrolls_left == 0)
    gtk_widget_add_tick_callback (GTK_WIDGET (self), scroll_cb, NULL, NULL);
  self->n_scrolls_left = N_SCROLLS;
}
