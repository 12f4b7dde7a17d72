/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "sync/sessions/ags-needs.h"

#include "base/ags-property.h"

struct _AgsNeeds
{
  GObject parent_instance;

  AgsEngine *engine;
  AgsConversation *conversation;
  gboolean is_viewer;
  GSignalGroup *execution_signals;
  GSignalGroup *parts_signals;
};

G_DEFINE_FINAL_TYPE (AgsNeeds, ags_needs, G_TYPE_OBJECT)

static guint changed_signal;
static guint problem_signal;

static void
emit_changed (AgsNeeds *self)
{
  g_signal_emit (self, changed_signal, 0);
}

static void
pass_on_problem (AgsNeeds *self, const char *problem)
{
  g_signal_emit (self, problem_signal, 0, problem);
}

static void
follow_execution (AgsNeeds *self)
{
  AgsExecution *live = ags_needs_get_execution (self);

  g_signal_group_set_target (self->execution_signals, live);
  g_signal_group_set_target (self->parts_signals,
                             live != NULL ? ags_execution_get_parts (live) : NULL);
  emit_changed (self);
}

static void
ags_needs_finalize (GObject *object)
{
  AgsNeeds *self = AGS_NEEDS (object);

  g_object_unref (self->execution_signals);
  g_object_unref (self->parts_signals);
  if (self->is_viewer)
    ags_engine_close (self->engine, self->conversation);
  else
    g_object_unref (self->conversation);
  g_object_unref (self->engine);

  G_OBJECT_CLASS (ags_needs_parent_class)->finalize (object);
}

static void
ags_needs_class_init (AgsNeedsClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_needs_finalize;

  changed_signal = AGS_SIGNAL (klass, "changed", 0);
  problem_signal = AGS_SIGNAL (klass, "problem", 1, G_TYPE_STRING);
}

static void
ags_needs_init (AgsNeeds *self)
{
  self->execution_signals = g_signal_group_new (AGS_TYPE_EXECUTION);
  g_signal_group_connect_swapped (self->execution_signals, "part-changed",
                                  G_CALLBACK (emit_changed), self);
  g_signal_group_connect_swapped (self->execution_signals, "notify::has-open-request",
                                  G_CALLBACK (emit_changed), self);
  self->parts_signals = g_signal_group_new (AGS_TYPE_KEYED_LIST);
  g_signal_group_connect_swapped (self->parts_signals, "items-changed", G_CALLBACK (emit_changed),
                                  self);
}

AgsNeeds *
ags_needs_new (AgsEngine *engine, AgsSession *session)
{
  AgsServer *server =
      ags_keyed_list_lookup (ags_engine_get_servers (engine), ags_session_get_server_id (session));
  AgsConnection *connection;
  AgsNeeds *self;

  if (server == NULL || ags_server_get_state (server) != AGS_SERVER_ONLINE)
    return NULL;

  connection = ags_engine_get_connection (engine, server);
  self = g_object_new (AGS_TYPE_NEEDS, NULL);
  self->engine = g_object_ref (engine);
  /* A viewer would have such an agent started. Its turns are followed anyway, and stored. */
  self->is_viewer = !ags_protocol_of (server)->uses_pipes;
  self->conversation = self->is_viewer ? ags_connection_open (connection, session)
                                       : g_object_ref (ags_connection_follow (connection, session));

  AGS_WATCH (self, self->conversation, "notify", follow_execution);
  AGS_WATCH (self, self->conversation, "needs-user", emit_changed);
  AGS_WATCH (self, self->conversation, "problem", pass_on_problem);
  follow_execution (self);
  return self;
}

AgsConversation *
ags_needs_get_conversation (AgsNeeds *self)
{
  return self->conversation;
}

gboolean
ags_needs_are_known (AgsNeeds *self)
{
  return ags_conversation_is_current (self->conversation)
         || ags_conversation_get_notice (self->conversation)->kind != AGS_NOTICE_NONE;
}

AgsExecution *
ags_needs_get_execution (AgsNeeds *self)
{
  return ags_transcript_get_live (ags_conversation_get_transcript (self->conversation));
}

GPtrArray *
ags_needs_list_requests (AgsNeeds *self)
{
  GPtrArray *requests = g_ptr_array_new_with_free_func (g_object_unref);
  AgsExecution *live = ags_needs_get_execution (self);
  AgsKeyedList *parts;

  if (live == NULL || !ags_conversation_is_current (self->conversation))
    return requests;

  parts = ags_execution_get_parts (live);
  for (guint i = 0; i < ags_keyed_list_get_size (parts); i++)
    if (ags_part_is_open_request (ags_keyed_list_get (parts, i)))
      g_ptr_array_add (requests, g_object_ref (ags_keyed_list_get (parts, i)));

  return requests;
}

const char *
ags_needs_get_failure (AgsNeeds *self)
{
  AgsExecution *last = ags_keyed_list_get_last (
      ags_transcript_get_executions (ags_conversation_get_transcript (self->conversation)));
  AgsKeyedList *parts;

  if (last == NULL || ags_execution_get_phase (last) != AGS_PHASE_FAILED)
    return NULL;

  parts = ags_execution_get_parts (last);
  for (guint i = ags_keyed_list_get_size (parts); i > 0; i--)
    {
      AgsPart *part = ags_keyed_list_get (parts, i - 1);

      if (ags_part_get_record (part)->kind == AGS_PART_ERROR
          || ags_part_get_event (part).kind == AGS_EVENT_RUN_FAILED)
        return ags_part_get_record (part)->text;
    }

  return NULL;
}
