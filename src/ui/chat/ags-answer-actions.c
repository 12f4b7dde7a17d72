/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/chat/ags-answer-actions.h"

struct _AgsAnswerActions
{
  GSimpleActionGroup parent_instance;

  GtkWidget *host; /* owns us */
  AgsConversation *conversation;
};

G_DEFINE_FINAL_TYPE (AgsAnswerActions, ags_answer_actions, G_TYPE_SIMPLE_ACTION_GROUP)

/* By its ids, so that a late click finds nothing rather than a newer request. */
static AgsPart *
find_open_request (AgsAnswerActions *self, GVariant *parameter)
{
  AgsTranscript *transcript = ags_conversation_get_transcript (self->conversation);
  const char *execution_id, *part_id;
  AgsExecution *execution;
  AgsPart *part = NULL;

  g_variant_get_child (parameter, 0, "&s", &execution_id);
  g_variant_get_child (parameter, 1, "&s", &part_id);
  execution = ags_keyed_list_lookup (ags_transcript_get_executions (transcript), execution_id);
  if (execution != NULL)
    part = ags_keyed_list_lookup (ags_execution_get_parts (execution), part_id);

  return part != NULL && ags_part_is_open_request (part) && !ags_part_get_answering (part) ? part
                                                                                           : NULL;
}

/* The control that has the focus is about to go. */
static void
rescue_focus (AgsAnswerActions *self)
{
  if (gtk_widget_get_focus_child (self->host) != NULL)
    gtk_widget_grab_focus (self->host);
}

static void
give_cb (GSimpleAction *action, GVariant *parameter, gpointer user_data)
{
  g_autoptr (AgsAnswerActions) self = g_object_ref (user_data);
  AgsPart *request = find_open_request (self, parameter);
  g_autoptr (GVariant) answer = NULL;
  AgsAnswer given = { 0 };

  if (request == NULL)
    return;

  g_variant_get_child (parameter, 2, "v", &answer);
  if (g_variant_is_of_type (answer, G_VARIANT_TYPE ("(ss)")))
    g_variant_get (answer, "(&s&s)", &given.choice, &given.reason);
  else if (g_variant_is_of_type (answer, AGS_ANSWERS_TYPE))
    given.answers = answer;

  rescue_focus (self);
  ags_controls_answer (ags_conversation_get_controls (self->conversation), request, &given);
}

static void
grant_cb (GSimpleAction *action, GVariant *parameter, gpointer user_data)
{
  g_autoptr (AgsAnswerActions) self = g_object_ref (user_data);
  AgsPart *request = find_open_request (self, parameter);

  if (request == NULL)
    return;

  rescue_focus (self);
  ags_permissions_grant (ags_conversation_get_permissions (self->conversation), request);
}

static void
ags_answer_actions_finalize (GObject *object)
{
  g_object_unref (AGS_ANSWER_ACTIONS (object)->conversation);

  G_OBJECT_CLASS (ags_answer_actions_parent_class)->finalize (object);
}

static void
ags_answer_actions_class_init (AgsAnswerActionsClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_answer_actions_finalize;
}

static void
ags_answer_actions_init (AgsAnswerActions *self)
{
  static const GActionEntry entries[] = {
    { .name = "give", .activate = give_cb, .parameter_type = "(ssv)" },
    { .name = "grant", .activate = grant_cb, .parameter_type = "(ss)" },
  };

  g_action_map_add_action_entries (G_ACTION_MAP (self), entries, G_N_ELEMENTS (entries), self);
}

void
ags_answer_actions_install (GtkWidget *host, AgsConversation *conversation)
{
  g_autoptr (AgsAnswerActions) self = NULL;

  if (conversation != NULL)
    {
      self = g_object_new (AGS_TYPE_ANSWER_ACTIONS, NULL);
      self->host = host;
      self->conversation = g_object_ref (conversation);
      g_object_bind_property (ags_conversation_get_permissions (conversation), "can-grant",
                              g_action_map_lookup_action (G_ACTION_MAP (self), "grant"), "enabled",
                              G_BINDING_SYNC_CREATE);
    }

  gtk_widget_insert_action_group (host, "answer", G_ACTION_GROUP (self));
}
