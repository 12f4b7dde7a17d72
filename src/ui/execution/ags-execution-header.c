/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/execution/ags-execution-header.h"

#include <glib/gi18n.h>

#include "base/ags-property.h"
#include "ui/widgets/ags-figures.h"
#include "ui/widgets/ags-text.h"
#include "ui/widgets/ags-widget-util.h"
#include "ui/widgets/ags-wrap-box.h"

#define MAX_TITLE_BYTES 200

struct _AgsExecutionHeader
{
  GtkBox parent_instance;

  GtkWidget *title_box;
  GtkLabel *title;
  GtkLabel *phase;
  GtkWidget *live;
  GtkWidget *pause_button;
  GtkWidget *resume_button;
  GtkWidget *recover_button;
  GtkWidget *cancel_button;
  GtkLabel *duration;
  GtkLabel *budget;

  AgsExecution *execution;
};

G_DEFINE_FINAL_TYPE (AgsExecutionHeader, ags_execution_header, GTK_TYPE_BOX)

static const struct
{
  const char *name;
  const char *style;
} phases[] = {
  [AGS_PHASE_UNKNOWN] = { NC_ ("phase", "Unknown") },
  [AGS_PHASE_PENDING] = { NC_ ("phase", "Not started") },
  [AGS_PHASE_RUNNING] = { NC_ ("phase", "Running"), "accent" },
  [AGS_PHASE_WAITING] = { NC_ ("phase", "Needs you"), "warning" },
  [AGS_PHASE_PAUSED] = { NC_ ("phase", "Paused") },
  [AGS_PHASE_COMPLETED] = { NC_ ("phase", "Completed"), "success" },
  [AGS_PHASE_FAILED] = { NC_ ("phase", "Failed"), "error" },
  [AGS_PHASE_CANCELLED] = { NC_ ("phase", "Stopped") },
  [AGS_PHASE_INTERRUPTED] = { NC_ ("phase", "Interrupted"), "warning" },
  [AGS_PHASE_NOT_RUN] = { NC_ ("phase", "Not started"), "warning" },
  [AGS_PHASE_CUT_OFF] = { NC_ ("phase", "Cut off"), "warning" },
  [AGS_PHASE_ENDED] = { NC_ ("phase", "Ended") },
};

static char *
format_tokens_cb (AgsExecutionHeader *self, gint64 tokens)
{
  return tokens > 0 ? ags_format_count (tokens) : NULL;
}

static char *
format_cost_cb (AgsExecutionHeader *self, double cost)
{
  return cost > 0 ? ags_format_cost (cost) : NULL;
}

static char *
dup_duration (AgsTrace *trace, gint64 now)
{
  AgsExecution *execution = ags_trace_get_execution (trace);
  gint64 end =
      ags_execution_is_live (execution) ? now : ags_execution_get_record (execution)->ended_at;

  if (ags_trace_get_start (trace) == 0 || end == 0)
    return g_strdup (_ ("not known"));

  return ags_format_duration (end - ags_trace_get_start (trace));
}

static void
show_figures (AgsExecutionHeader *self, AgsTrace *trace, gint64 now)
{
  double left = ags_trace_get_budget_left (trace);
  g_autofree char *duration = dup_duration (trace, now);
  g_autofree char *budget = left >= 0 ? ags_format_cost (left) : NULL;

  ags_label_show_text (self->duration, duration);
  ags_label_show_text (self->budget, budget);
}

static void
show_phase (AgsExecutionHeader *self, AgsConversation *conversation, AgsExecution *execution)
{
  gboolean is_live = ags_execution_is_live (execution);
  gboolean is_followed = ags_conversation_get_feed (conversation) != AGS_FEED_FAILED;
  AgsPhase phase = ags_execution_get_phase (execution);
  const char *style;

  if (phase >= G_N_ELEMENTS (phases) || (is_live && !is_followed))
    phase = AGS_PHASE_UNKNOWN;

  style = phases[phase].style;
  ags_label_show_text (self->phase, g_dpgettext2 (NULL, "phase", phases[phase].name));
  if (style == NULL || !gtk_widget_has_css_class (GTK_WIDGET (self->phase), style))
    gtk_widget_set_css_classes (GTK_WIDGET (self->phase), (const char *[]){ "phase", style, NULL });
  gtk_widget_set_visible (self->live, is_live && is_followed);
}

static void
offer (GtkWidget *button, gboolean is_possible, gboolean is_busy)
{
  gtk_widget_set_visible (button, is_possible);
  gtk_widget_set_sensitive (button, !is_busy);
}

static void
show_commands (AgsExecutionHeader *self, AgsConversation *conversation, AgsExecution *execution)
{
  AgsControls *controls = ags_conversation_get_controls (conversation);
  gboolean is_busy = ags_controls_is_commanding (controls) || ags_controls_is_stopping (controls);

  offer (self->pause_button, ags_controls_can (controls, execution, AGS_COMMAND_PAUSE), is_busy);
  offer (self->resume_button, ags_controls_can (controls, execution, AGS_COMMAND_RESUME), is_busy);
  offer (self->recover_button, ags_controls_can (controls, execution, AGS_COMMAND_RECOVER),
         is_busy);
  offer (self->cancel_button,
         ags_transcript_get_live (ags_conversation_get_transcript (conversation)) == execution,
         is_busy);
}

static char *
dup_title (AgsExecution *execution)
{
  AgsPart *first =
      execution != NULL ? ags_keyed_list_get (ags_execution_get_parts (execution), 0) : NULL;

  if (first == NULL || ags_part_get_record (first)->kind != AGS_PART_PROMPT)
    return g_strdup (_ ("Execution Details"));

  return ags_text_shorten (ags_part_get_record (first)->text, MAX_TITLE_BYTES, 1);
}

static void
ags_execution_header_dispose (GObject *object)
{
  g_clear_object (&AGS_EXECUTION_HEADER (object)->execution);

  G_OBJECT_CLASS (ags_execution_header_parent_class)->dispose (object);
}

static void
ags_execution_header_class_init (AgsExecutionHeaderClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ags_execution_header_dispose;

  AGS_FIELD_PROPERTY (klass, "execution", AGS_TYPE_EXECUTION, AgsExecutionHeader, execution);

  g_type_ensure (AGS_TYPE_WRAP_BOX);
  gtk_widget_class_set_css_name (widget_class, "executionheader");
  gtk_widget_class_set_template_from_resource (
      widget_class, "/org/example/AgentShell/execution/ags-execution-header.ui");
  gtk_widget_class_bind_template_child (widget_class, AgsExecutionHeader, title_box);
  gtk_widget_class_bind_template_child (widget_class, AgsExecutionHeader, title);
  gtk_widget_class_bind_template_child (widget_class, AgsExecutionHeader, phase);
  gtk_widget_class_bind_template_child (widget_class, AgsExecutionHeader, live);
  gtk_widget_class_bind_template_child (widget_class, AgsExecutionHeader, pause_button);
  gtk_widget_class_bind_template_child (widget_class, AgsExecutionHeader, resume_button);
  gtk_widget_class_bind_template_child (widget_class, AgsExecutionHeader, recover_button);
  gtk_widget_class_bind_template_child (widget_class, AgsExecutionHeader, cancel_button);
  gtk_widget_class_bind_template_child (widget_class, AgsExecutionHeader, duration);
  gtk_widget_class_bind_template_child (widget_class, AgsExecutionHeader, budget);
  gtk_widget_class_bind_template_callback (widget_class, format_tokens_cb);
  gtk_widget_class_bind_template_callback (widget_class, format_cost_cb);
  gtk_widget_class_bind_template_callback (widget_class, ags_has_text_cb);
}

static void
ags_execution_header_init (AgsExecutionHeader *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
ags_execution_header_update (AgsExecutionHeader *self, AgsConversation *conversation,
                             AgsTrace *trace, gint64 now)
{
  AGS_NOTIFY_ON_RETURN (self);
  AgsExecution *execution = trace != NULL ? ags_trace_get_execution (trace) : NULL;
  g_autofree char *title = dup_title (execution);

  g_set_object (&self->execution, execution);

  /* With no conversation beside it, it has the whole window, whose title names it. */
  gtk_widget_set_visible (self->title_box,
                          ags_session_takes_prompts (ags_conversation_get_session (conversation)));
  ags_label_show_text (self->title, title);

  for (GtkWidget *row = gtk_widget_get_next_sibling (self->title_box); row != NULL;
       row = gtk_widget_get_next_sibling (row))
    gtk_widget_set_visible (row, trace != NULL);
  if (trace == NULL)
    return;

  show_phase (self, conversation, execution);
  show_commands (self, conversation, execution);
  show_figures (self, trace, now);
}
