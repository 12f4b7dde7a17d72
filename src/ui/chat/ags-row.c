/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/chat/ags-row.h"

#include "base/ags-property.h"
#include "base/ags-util.h"
#include "ui/chat/ags-step-run.h"

struct _AgsRow
{
  GObject parent_instance;

  AgsRowKind kind;
  AgsExecution *execution;
  GObject *subject;
  AgsViewState *view_state;
  char *message;
  gboolean busy;
  gboolean expanded;
  gboolean is_latest;
};

G_DEFINE_FINAL_TYPE (AgsRow, ags_row, G_TYPE_OBJECT)

static guint changed_signal;
static guint query_attention_signal;

static void
ags_row_finalize (GObject *object)
{
  AgsRow *self = AGS_ROW (object);

  g_clear_object (&self->execution);
  g_clear_object (&self->subject);
  g_clear_object (&self->view_state);
  g_free (self->message);

  G_OBJECT_CLASS (ags_row_parent_class)->finalize (object);
}

static void
ags_row_class_init (AgsRowClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_row_finalize;

  changed_signal = AGS_SIGNAL (klass, "changed", 0);
  query_attention_signal =
      g_signal_new ("query-attention", AGS_TYPE_ROW, G_SIGNAL_RUN_LAST, 0,
                    g_signal_accumulator_true_handled, NULL, NULL, G_TYPE_BOOLEAN, 0);
}

static void
ags_row_init (AgsRow *self)
{
}

AgsRow *
ags_row_new (AgsRowKind kind, AgsExecution *execution, gpointer subject)
{
  AgsRow *self = g_object_new (AGS_TYPE_ROW, NULL);

  self->kind = kind;
  g_set_object (&self->execution, execution);
  g_set_object (&self->subject, subject);
  return self;
}

AgsRow *
ags_row_new_for_part (AgsRowKind kind, AgsExecution *execution, AgsPart *part,
                      AgsViewState *view_state)
{
  AgsRow *self = ags_row_new (kind, execution, part);

  self->view_state = g_object_ref (view_state);
  return self;
}

AgsRow *
ags_row_watch (AgsRow *self, GCallback update, gpointer view)
{
  g_signal_connect_object (self, "changed", update, view, G_CONNECT_SWAPPED);
  return g_object_ref (self);
}

AgsRowKind
ags_row_get_kind (AgsRow *self)
{
  return self->kind;
}

AgsExecution *
ags_row_get_execution (AgsRow *self)
{
  return self->execution;
}

gpointer
ags_row_get_subject (AgsRow *self)
{
  return self->subject;
}

AgsViewState *
ags_row_get_view_state (AgsRow *self)
{
  return self->view_state;
}

gboolean
ags_row_is_busy (AgsRow *self)
{
  return self->busy;
}

const char *
ags_row_get_message (AgsRow *self)
{
  return self->message;
}

void
ags_row_update (AgsRow *self, gboolean busy, const char *message)
{
  self->busy = busy;
  ags_set_string (&self->message, message);
  g_signal_emit (self, changed_signal, 0);
}

gboolean
ags_row_is_latest (AgsRow *self)
{
  return self->is_latest;
}

void
ags_row_set_latest (AgsRow *self, gboolean is_latest)
{
  self->is_latest = is_latest;
  g_signal_emit (self, changed_signal, 0);
}

gboolean
ags_row_has_attention (AgsRow *self)
{
  gboolean has_attention = FALSE;

  g_signal_emit (self, query_attention_signal, 0, &has_attention);
  return has_attention;
}

gboolean
ags_row_get_expanded (AgsRow *self)
{
  if (self->kind == AGS_ROW_RUN)
    return ags_step_run_is_open (AGS_STEP_RUN (self->subject));

  return self->view_state != NULL
             ? ags_view_state_is_expanded (self->view_state, AGS_PART (self->subject))
             : self->expanded;
}

void
ags_row_set_expanded (AgsRow *self, gboolean expanded)
{
  if (self->kind == AGS_ROW_RUN)
    ags_step_run_set_open (AGS_STEP_RUN (self->subject), expanded);
  else if (self->view_state != NULL)
    ags_view_state_set_expanded (self->view_state, AGS_PART (self->subject), expanded);
  else if (self->expanded != expanded)
    {
      self->expanded = expanded;
      g_signal_emit (self, changed_signal, 0);
    }
}
