/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/execution/ags-execution-view.h"

#include "base/ags-property.h"
#include "base/ags-util.h"
#include "sync/ags-engine.h"
#include "ui/execution/ags-execution-header.h"
#include "ui/execution/ags-timeline.h"
#include "ui/execution/ags-waterfall.h"
#include "ui/widgets/ags-widget-util.h"

/* Often enough for a bar to grow smoothly, without keeping the frame clock busy. */
#define TICK_MS 250
#define CATCH_UP_MS 20

struct _AgsExecutionView
{
  GtkBox parent_instance;

  AgsExecutionHeader *header;
  GtkLabel *caveat;
  AgsWaterfall *waterfall;
  AgsTimeline *timeline;

  AgsConversation *conversation;
  char *execution_id;
  AgsTrace *trace;
  AgsTimeScale *scale;
  guint update_id;
  guint update_delay;
};

G_DEFINE_FINAL_TYPE (AgsExecutionView, ags_execution_view, GTK_TYPE_BOX)

static void update_cb (gpointer user_data);

static gboolean
is_log (AgsExecutionView *self)
{
  return ags_session_is_log (ags_conversation_get_session (self->conversation));
}

static void
update_within (AgsExecutionView *self, guint delay)
{
  if ((self->update_id != 0 && self->update_delay <= delay)
      || !gtk_widget_get_mapped (GTK_WIDGET (self)))
    return;

  g_clear_handle_id (&self->update_id, g_source_remove);
  self->update_id = g_timeout_add_once (delay, update_cb, self);
  self->update_delay = delay;
}

static void
update_soon (AgsExecutionView *self)
{
  update_within (self, CATCH_UP_MS);
}

/* One from before the transcript has been scrolled away from, and not undone. */
static AgsExecution *
find_asked_for (AgsExecutionView *self, AgsKeyedList *executions, AgsExecution *shown)
{
  AgsExecution *first = ags_keyed_list_get (executions, 0);

  if (shown != NULL && first != NULL
      && g_strcmp0 (ags_execution_get_id (shown), self->execution_id) == 0
      && ags_execution_get_position (shown) < ags_execution_get_position (first))
    return shown;

  return ags_conversation_find_execution (self->conversation, self->execution_id);
}

static void
choose_execution (AgsExecutionView *self)
{
  AgsTranscript *transcript = ags_conversation_get_transcript (self->conversation);
  AgsKeyedList *executions = ags_transcript_get_executions (transcript);
  AgsExecution *shown = self->trace != NULL ? ags_trace_get_execution (self->trace) : NULL;
  AgsExecution *execution = find_asked_for (self, executions, shown)
                                ?: ags_transcript_get_live (transcript)
                                ?: ags_keyed_list_get_last (executions);

  if (execution == shown)
    return;

  if (self->trace != NULL)
    g_signal_handlers_disconnect_by_data (self->trace, self);
  g_clear_object (&self->trace);
  if (execution != NULL)
    {
      self->trace = ags_trace_new (execution, is_log (self));
      AGS_WATCH (self, self->trace, "stale", update_soon);
      ags_trace_update (self->trace);
      ags_time_scale_set (self->scale, ags_trace_get_start (self->trace),
                          ags_trace_get_end (self->trace));
    }

  ags_waterfall_set_trace (self->waterfall, self->trace);
  ags_timeline_set_trace (self->timeline, self->trace);
}

static void
update_cb (gpointer user_data)
{
  AgsExecutionView *self = user_data;
  AgsFeed feed = ags_conversation_get_feed (self->conversation);
  gboolean is_behind, is_running;
  gint64 now;

  self->update_id = 0;
  choose_execution (self);
  is_behind = self->trace != NULL && ags_trace_update (self->trace);
  is_running = self->trace != NULL && feed != AGS_FEED_FAILED
               && ags_execution_is_live (ags_trace_get_execution (self->trace));

  now = MAX (self->trace != NULL ? ags_trace_get_end (self->trace) : 0,
             is_running ? ags_conversation_get_time (self->conversation) : 0);
  ags_time_scale_set (self->scale, self->trace != NULL ? ags_trace_get_start (self->trace) : 0,
                      now);
  ags_execution_header_update (self->header, self->conversation, self->trace, now);
  ags_timeline_set_feed (self->timeline, feed,
                         ags_conversation_get_notice (self->conversation)->cause);

  if (is_behind || is_running)
    update_within (self, is_behind ? CATCH_UP_MS : TICK_MS);
}

static void
command_action (GtkWidget *widget, const char *action, GVariant *parameter)
{
  AgsExecutionView *self = AGS_EXECUTION_VIEW (widget);
  AgsControls *controls = ags_conversation_get_controls (self->conversation);
  AgsExecution *execution = self->trace != NULL ? ags_trace_get_execution (self->trace) : NULL;

  if (execution == NULL)
    return;

  /* The button is about to go. */
  gtk_widget_grab_focus (widget);
  if (g_str_equal (action, "execution.pause"))
    ags_controls_command (controls, execution, AGS_COMMAND_PAUSE);
  else if (g_str_equal (action, "execution.resume"))
    ags_controls_command (controls, execution, AGS_COMMAND_RESUME);
  else if (g_str_equal (action, "execution.recover"))
    ags_controls_command (controls, execution, AGS_COMMAND_RECOVER);
  else if (execution
           == ags_transcript_get_live (ags_conversation_get_transcript (self->conversation)))
    ags_conversation_stop (self->conversation);
}

static void
ags_execution_view_map (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (ags_execution_view_parent_class)->map (widget);
  update_soon (AGS_EXECUTION_VIEW (widget));
}

static void
ags_execution_view_dispose (GObject *object)
{
  AgsExecutionView *self = AGS_EXECUTION_VIEW (object);

  g_clear_handle_id (&self->update_id, g_source_remove);
  gtk_widget_dispose_template (GTK_WIDGET (self), AGS_TYPE_EXECUTION_VIEW);
  g_clear_object (&self->trace);
  g_clear_object (&self->scale);
  g_clear_object (&self->conversation);
  g_clear_pointer (&self->execution_id, g_free);

  G_OBJECT_CLASS (ags_execution_view_parent_class)->dispose (object);
}

static void
ags_execution_view_class_init (AgsExecutionViewClass *klass)
{
  static const char *const commands[] = { "execution.pause", "execution.resume",
                                          "execution.recover", "execution.cancel" };
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ags_execution_view_dispose;
  widget_class->map = ags_execution_view_map;

  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
    gtk_widget_class_install_action (widget_class, commands[i], NULL, command_action);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "chat.hide-details", NULL);

  g_type_ensure (AGS_TYPE_EXECUTION_HEADER);
  g_type_ensure (AGS_TYPE_TIMELINE);
  g_type_ensure (AGS_TYPE_WATERFALL);
  gtk_widget_class_set_css_name (widget_class, "executionview");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
  gtk_widget_class_set_template_from_resource (
      widget_class, "/org/example/AgentShell/execution/ags-execution-view.ui");
  gtk_widget_class_bind_template_child (widget_class, AgsExecutionView, header);
  gtk_widget_class_bind_template_child (widget_class, AgsExecutionView, caveat);
  gtk_widget_class_bind_template_child (widget_class, AgsExecutionView, waterfall);
  gtk_widget_class_bind_template_child (widget_class, AgsExecutionView, timeline);
  gtk_widget_class_bind_template_callback (widget_class, ags_timeline_show_event);
}

static void
ags_execution_view_init (AgsExecutionView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));

  self->scale = ags_time_scale_new ();
  ags_waterfall_set_scale (self->waterfall, self->scale);
}

GtkWidget *
ags_execution_view_new (AgsConversation *conversation, const char *execution_id,
                        AgsViewState *view_state)
{
  AgsExecutionView *self = g_object_new (AGS_TYPE_EXECUTION_VIEW, NULL);
  AgsTranscript *transcript = ags_conversation_get_transcript (conversation);
  const AgsProtocol *agent;

  self->conversation = g_object_ref (conversation);
  self->execution_id = g_strdup (execution_id);
  ags_timeline_set_up (self->timeline, self->scale, view_state);
  agent = ags_protocol_of (ags_conversation_get_server (conversation));
  ags_label_show_text (self->caveat, is_log (self) ? ags_translate (agent->caveat) : NULL);

  AGS_WATCH (self, conversation, "notify", update_soon);
  AGS_WATCH (self, ags_conversation_get_controls (conversation), "notify", update_soon);
  AGS_WATCH (self, ags_transcript_get_executions (transcript), "items-changed", update_soon);
  update_cb (self);
  return GTK_WIDGET (self);
}
