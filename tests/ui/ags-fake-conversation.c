/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ags-fake-conversation.h"

#include "base/ags-property.h"
#include "base/ags-util.h"

#define OWNER (self->conversation)
#define NOTE(conversation, ...) g_string_append_printf ((conversation)->calls, __VA_ARGS__)

/* clang-format off */
#define DEFINE_PART(Type, prefix)                                                                  \
  struct _##Type { GObject parent_instance; AgsConversation *conversation; };                      \
  G_DEFINE_FINAL_TYPE (Type, prefix, G_TYPE_OBJECT)                                                \
  static void prefix##_init (Type *self) {}
#define DEFINE_GETTER(type, name, Type, value) type name (Type *self) { return value; }

G_DEFINE_FINAL_TYPE (AgsConversation, ags_conversation, G_TYPE_OBJECT)
DEFINE_PART (AgsHistory, ags_history)
DEFINE_PART (AgsDraft, ags_draft)
DEFINE_PART (AgsAgentSetup, ags_agent_setup)
DEFINE_PART (AgsOutbox, ags_outbox)
DEFINE_PART (AgsControls, ags_controls)
DEFINE_PART (AgsPermissions, ags_permissions)
DEFINE_PART (AgsResumer, ags_resumer)

DEFINE_GETTER (AgsServer *, ags_conversation_get_server, AgsConversation, self->server)
DEFINE_GETTER (AgsSession *, ags_conversation_get_session, AgsConversation, self->session)
DEFINE_GETTER (AgsTranscript *, ags_conversation_get_transcript, AgsConversation, self->transcript)
DEFINE_GETTER (AgsHistory *, ags_conversation_get_history, AgsConversation, self->parts.history)
DEFINE_GETTER (AgsDraft *, ags_conversation_get_draft, AgsConversation, self->parts.draft)
DEFINE_GETTER (AgsAgentSetup *, ags_conversation_get_setup, AgsConversation, self->parts.setup)
DEFINE_GETTER (AgsOutbox *, ags_conversation_get_outbox, AgsConversation, self->parts.outbox)
DEFINE_GETTER (AgsControls *, ags_conversation_get_controls, AgsConversation, self->parts.controls)
DEFINE_GETTER (AgsPermissions *, ags_conversation_get_permissions, AgsConversation, self->parts.permissions)
DEFINE_GETTER (AgsResumer *, ags_conversation_get_resumer, AgsConversation, self->parts.resumer)
DEFINE_GETTER (gboolean, ags_conversation_is_restored, AgsConversation, self->is_restored)
DEFINE_GETTER (gboolean, ags_conversation_is_loaded, AgsConversation, self->is_loaded)
DEFINE_GETTER (gboolean, ags_conversation_is_current, AgsConversation, self->is_current)
DEFINE_GETTER (const AgsNotice *, ags_conversation_get_notice, AgsConversation, &self->notice)
DEFINE_GETTER (AgsFeed, ags_conversation_get_feed, AgsConversation, AGS_FEED_LIVE)
DEFINE_GETTER (gint64, ags_conversation_get_time, AgsConversation, g_get_real_time () / 1000 + self->clock_offset)
DEFINE_GETTER (static AgsExecution *, get_live, AgsConversation, ags_transcript_get_live (self->transcript))
DEFINE_GETTER (static gboolean, is_true, GObject, TRUE)
DEFINE_GETTER (const char *, ags_history_get_older_problem, AgsHistory, OWNER->older_problem)
DEFINE_GETTER (const char *, ags_draft_get_text, AgsDraft, OWNER->draft)
DEFINE_GETTER (GPtrArray *, ags_draft_get_attachments, AgsDraft, OWNER->attachments)
DEFINE_GETTER (gboolean, ags_draft_can_attach, AgsDraft, (OWNER->capabilities & AGS_CAN_ATTACH) != 0)
DEFINE_GETTER (const AgsSetup *, ags_agent_setup_get_description, AgsAgentSetup, OWNER->setup)
DEFINE_GETTER (const AgsUsage *, ags_agent_setup_get_usage, AgsAgentSetup, OWNER->usage)
DEFINE_GETTER (const char *, ags_agent_setup_get_model, AgsAgentSetup, NULL)
DEFINE_GETTER (GVariant *, ags_agent_setup_get_running, AgsAgentSetup, NULL)
DEFINE_GETTER (gboolean, ags_agent_setup_is_asking_fixed, AgsAgentSetup, FALSE)
DEFINE_GETTER (static GVariant *, get_chosen, AgsAgentSetup, OWNER->options)
DEFINE_GETTER (AgsKeyedList *, ags_outbox_get_prompts, AgsOutbox, OWNER->outbox)
DEFINE_GETTER (static gboolean, can_stop, AgsControls, get_live (OWNER) != NULL)
DEFINE_GETTER (gboolean, ags_controls_is_stopping, AgsControls, OWNER->is_stopping)
DEFINE_GETTER (gboolean, ags_controls_is_commanding, AgsControls, FALSE)
DEFINE_GETTER (GVariant *, ags_permissions_get_grants, AgsPermissions, OWNER->grants)
DEFINE_GETTER (static gboolean, can_repeat, AgsResumer, OWNER->offer == AGS_RESUME_REPEAT)
DEFINE_GETTER (static gboolean, can_continue, AgsResumer, OWNER->offer == AGS_RESUME_CONTINUE)
/* clang-format on */

static void
ags_history_class_init (AgsHistoryClass *klass)
{
  AGS_PROPERTY (klass, "older-problem", G_TYPE_STRING, ags_history_get_older_problem);
}

static void
ags_draft_class_init (AgsDraftClass *klass)
{
  AGS_PROPERTY (klass, "text", G_TYPE_STRING, ags_draft_get_text);
  AGS_PROPERTY (klass, "attachments", G_TYPE_POINTER, ags_draft_get_attachments);
  AGS_DERIVED_PROPERTY (klass, "can-attach", G_TYPE_BOOLEAN, ags_draft_can_attach);
}

static void
ags_agent_setup_class_init (AgsAgentSetupClass *klass)
{
  AGS_PROPERTY (klass, "description", G_TYPE_POINTER, ags_agent_setup_get_description);
  AGS_PROPERTY (klass, "usage", G_TYPE_POINTER, ags_agent_setup_get_usage);
  AGS_DERIVED_PROPERTY (klass, "chosen", G_TYPE_VARIANT, get_chosen);
  AGS_PROPERTY (klass, "running", G_TYPE_VARIANT, ags_agent_setup_get_running);
  AGS_PROPERTY (klass, "asking-fixed", G_TYPE_BOOLEAN, ags_agent_setup_is_asking_fixed);
  AGS_PROPERTY (klass, "compacts", G_TYPE_BOOLEAN, is_true);
  AGS_PROPERTY (klass, "can-compact", G_TYPE_BOOLEAN, is_true);
}

static void
ags_outbox_class_init (AgsOutboxClass *klass)
{
}

static void
ags_controls_class_init (AgsControlsClass *klass)
{
  AGS_DERIVED_PROPERTY (klass, "can-stop", G_TYPE_BOOLEAN, can_stop);
  AGS_DERIVED_PROPERTY (klass, "stopping", G_TYPE_BOOLEAN, ags_controls_is_stopping);
  AGS_DERIVED_PROPERTY (klass, "can-steer", G_TYPE_BOOLEAN, ags_controls_can_steer);
}

static void
ags_permissions_class_init (AgsPermissionsClass *klass)
{
  AGS_DERIVED_PROPERTY (klass, "grants", G_TYPE_VARIANT, ags_permissions_get_grants);
  AGS_PROPERTY (klass, "can-grant", G_TYPE_BOOLEAN, is_true);
}

static void
ags_resumer_class_init (AgsResumerClass *klass)
{
  AGS_DERIVED_PROPERTY (klass, "can-repeat", G_TYPE_BOOLEAN, can_repeat);
  AGS_DERIVED_PROPERTY (klass, "can-continue", G_TYPE_BOOLEAN, can_continue);
}

static void
ags_conversation_finalize (GObject *object)
{
  AgsConversation *self = AGS_CONVERSATION (object);

  g_assert_finalize_object (self->parts.history);
  g_assert_finalize_object (self->parts.draft);
  g_assert_finalize_object (self->parts.setup);
  g_assert_finalize_object (self->parts.outbox);
  g_assert_finalize_object (self->parts.controls);
  g_assert_finalize_object (self->parts.permissions);
  g_assert_finalize_object (self->parts.resumer);
  g_object_unref (self->server);
  g_object_unref (self->session);
  g_object_unref (self->transcript);
  g_clear_object (&self->stretch);
  g_object_unref (self->outbox);
  g_free (self->draft);
  g_ptr_array_unref (self->attachments);
  g_clear_pointer (&self->options, g_variant_unref);
  g_string_free (self->calls, TRUE);

  G_OBJECT_CLASS (ags_conversation_parent_class)->finalize (object);
}

static void
ags_conversation_class_init (AgsConversationClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_conversation_finalize;

  AGS_PROPERTY (klass, "server", AGS_TYPE_SERVER, ags_conversation_get_server);
  AGS_PROPERTY (klass, "draft", AGS_TYPE_DRAFT, ags_conversation_get_draft);
  AGS_PROPERTY (klass, "setup", AGS_TYPE_AGENT_SETUP, ags_conversation_get_setup);
  AGS_PROPERTY (klass, "controls", AGS_TYPE_CONTROLS, ags_conversation_get_controls);
  AGS_PROPERTY (klass, "notice", G_TYPE_POINTER, ags_conversation_get_notice);
  AGS_DERIVED_PROPERTY (klass, "restored", G_TYPE_BOOLEAN, ags_conversation_is_restored);
  AGS_DERIVED_PROPERTY (klass, "loaded", G_TYPE_BOOLEAN, ags_conversation_is_loaded);
  AGS_DERIVED_PROPERTY (klass, "current", G_TYPE_BOOLEAN, ags_conversation_is_current);
  AGS_DERIVED_PROPERTY (klass, "live", AGS_TYPE_EXECUTION, get_live);
  AGS_PROPERTY (klass, "can-resend", G_TYPE_BOOLEAN, is_true);
  AGS_SIGNAL (klass, "problem", 1, G_TYPE_STRING);
  AGS_SIGNAL (klass, "needs-user", 0);
}

static void
ags_conversation_init (AgsConversation *self)
{
  self->transcript = ags_transcript_new ();
  self->outbox = ags_keyed_list_new (AGS_TYPE_OUTGOING, (AgsKeyFunc) ags_outgoing_get_id);
  self->attachments = g_ptr_array_new_with_free_func ((GDestroyNotify) g_variant_unref);
  self->calls = g_string_new (NULL);
  self->is_restored = self->is_loaded = self->is_current = TRUE;

  (self->parts.history = g_object_new (AGS_TYPE_HISTORY, NULL))->conversation = self;
  (self->parts.draft = g_object_new (AGS_TYPE_DRAFT, NULL))->conversation = self;
  (self->parts.setup = g_object_new (AGS_TYPE_AGENT_SETUP, NULL))->conversation = self;
  (self->parts.outbox = g_object_new (AGS_TYPE_OUTBOX, NULL))->conversation = self;
  (self->parts.controls = g_object_new (AGS_TYPE_CONTROLS, NULL))->conversation = self;
  (self->parts.permissions = g_object_new (AGS_TYPE_PERMISSIONS, NULL))->conversation = self;
  (self->parts.resumer = g_object_new (AGS_TYPE_RESUMER, NULL))->conversation = self;
}

AgsConversation *
ags_fake_conversation_new (AgsOrigin origin)
{
  AgsConversation *self = g_object_new (AGS_TYPE_CONVERSATION, NULL);

  self->server = ags_server_new (&(AgsServerRecord){ .id = (char *) "server", .origin = origin });
  self->session = ags_session_new (
      "server", &(AgsSessionRecord){ .id = "session", .folder = "/home/ada/Projects/loom" });
  return self;
}

void
ags_fake_conversation_changed (AgsConversation *self)
{
  g_object_notify (G_OBJECT (self), "notice");
  g_object_notify (G_OBJECT (self->parts.setup), "description");
  g_object_notify (G_OBJECT (self->parts.setup), "usage");
  ags_notify_changes (self->parts.draft);
  ags_notify_changes (self->parts.setup);
  ags_notify_changes (self->parts.controls);
  ags_notify_changes (self->parts.permissions);
  ags_notify_changes (self->parts.resumer);
  ags_notify_changes (self);
  g_object_notify (G_OBJECT (self->parts.history), "older-problem");
  if (ags_transcript_get_status (self->transcript) == AGS_STATUS_NEEDS_YOU)
    g_signal_emit_by_name (self, "needs-user");
}

void
ags_fake_conversation_finish_send (AgsConversation *self, GError *error)
{
  g_autoptr (GTask) task = g_steal_pointer (&self->sending);

  if (error != NULL)
    {
      g_task_return_error (task, error);
      return;
    }

  ags_draft_set_text (self->parts.draft, "");
  g_task_return_boolean (task, TRUE);
}

const AgsProtocol *
ags_protocol_of (AgsServer *server)
{
  static const AgsProtocol protocol = { .name = "Agent", .sign_in_command = "agent login" };

  return &protocol;
}

gboolean
ags_conversation_offers (AgsConversation *self, AgsCapabilities capability)
{
  return (self->capabilities & capability) != 0;
}

AgsExecution *
ags_conversation_find_execution (AgsConversation *self, const char *id)
{
  return ags_keyed_list_lookup (ags_transcript_get_executions (self->transcript), id);
}

void
ags_conversation_send_async (AgsConversation *self, const char *text, gboolean steers,
                             GAsyncReadyCallback callback, gpointer user_data)
{
  g_assert_null (self->sending);
  NOTE (self, "%ssend %s\n", steers ? "steer: " : "", text);
  self->sending = g_task_new (self, NULL, callback, user_data);
}

gboolean
ags_conversation_send_finish (AgsConversation *self, GAsyncResult *result, GError **error)
{
  return g_task_propagate_boolean (G_TASK (result), error);
}

void
ags_resumer_resume (AgsResumer *self, const char *execution_id, AgsResume way)
{
  NOTE (OWNER, "%s %s\n", way == AGS_RESUME_REPEAT ? "repeat" : "continue", execution_id);
}

void
ags_conversation_stop (AgsConversation *self)
{
  NOTE (self, "stop\n");
}

void
ags_conversation_retry (AgsConversation *self)
{
  NOTE (self, "retry\n");
}

void
ags_history_load_older (AgsHistory *self)
{
  OWNER->is_loading_older = TRUE;
}

void
ags_draft_set_text (AgsDraft *self, const char *text)
{
  if (ags_set_string (&OWNER->draft, text))
    g_object_notify (G_OBJECT (self), "text");
}

void
ags_draft_attach_bytes_async (AgsDraft *self, const char *name, GBytes *bytes,
                              GAsyncReadyCallback callback, gpointer user_data)
{
  g_autoptr (GTask) task = g_task_new (self, NULL, callback, user_data);
  GVariant *content = g_variant_new_from_bytes (G_VARIANT_TYPE_BYTESTRING, bytes, TRUE);

  g_ptr_array_add (OWNER->attachments,
                   g_variant_ref_sink (g_variant_new ("(ss@ay)", name, "image/png", content)));
  g_object_notify (G_OBJECT (self), "attachments");
  g_task_return_boolean (task, TRUE);
}

/* Every file is refused. */
void
ags_draft_attach_files_async (AgsDraft *self, GSList *files, GAsyncReadyCallback callback,
                              gpointer user_data)
{
  g_task_report_new_error (self, callback, user_data, NULL, G_IO_ERROR, G_IO_ERROR_FAILED,
                           "Refused %s", g_file_peek_path (files->data));
}

gboolean
ags_draft_attach_finish (AgsDraft *self, GAsyncResult *result, GError **error)
{
  return g_task_propagate_boolean (G_TASK (result), error);
}

void
ags_draft_attach_again (AgsDraft *self, GVariant *attachments)
{
  if (attachments != NULL)
    NOTE (OWNER, "attach again\n");
}

void
ags_draft_detach (AgsDraft *self, GVariant *attachment)
{
  g_ptr_array_remove (OWNER->attachments, attachment);
  g_object_notify (G_OBJECT (self), "attachments");
}

void
ags_agent_setup_ask_again (AgsAgentSetup *self)
{
}

void
ags_agent_setup_warm_up (AgsAgentSetup *self)
{
}

const char *
ags_agent_setup_get_option (AgsAgentSetup *self, const char *key)
{
  return ags_get_chosen (OWNER->options, key);
}

void
ags_agent_setup_set_option (AgsAgentSetup *self, const char *key, const char *value)
{
  NOTE (OWNER, "option %s %s\n", key, value);
  ags_set_chosen (&OWNER->options, key, value);
  ags_notify_changes (self);
}

void
ags_agent_setup_compact (AgsAgentSetup *self)
{
  NOTE (OWNER, "compact\n");
}

/* The folder has two files for any query. */
void
ags_agent_setup_find_files_async (AgsAgentSetup *self, const char *query, GCancellable *cancellable,
                                  GAsyncReadyCallback callback, gpointer user_data)
{
  g_autoptr (GTask) task = g_task_new (NULL, cancellable, callback, user_data);
  g_autofree char *paths = g_strdup_printf ("%s.c %s.h", query, query);

  NOTE (OWNER, "find %s\n", query);
  g_task_return_pointer (task, g_strsplit (paths, " ", -1), (GDestroyNotify) g_strfreev);
}

GStrv
ags_agent_setup_find_files_finish (AgsAgentSetup *self, GAsyncResult *result, GError **error)
{
  return g_task_propagate_pointer (G_TASK (result), error);
}

void
ags_outbox_resend (AgsOutbox *self, AgsOutgoing *prompt)
{
  NOTE (OWNER, "resend %s\n", ags_outgoing_get_id (prompt));
}

void
ags_outbox_steer (AgsOutbox *self, AgsOutgoing *prompt)
{
  NOTE (OWNER, "steer %s\n", ags_outgoing_get_id (prompt));
}

void
ags_outbox_remove (AgsOutbox *self, AgsOutgoing *prompt)
{
  NOTE (OWNER, "discard %s\n", ags_outgoing_get_id (prompt));
  ags_keyed_list_remove (OWNER->outbox, prompt);
}

gboolean
ags_controls_can_steer (AgsControls *self)
{
  return ags_conversation_offers (OWNER, AGS_CAN_STEER) && can_stop (self);
}

gboolean
ags_controls_can (AgsControls *self, AgsExecution *execution, AgsCommand command)
{
  return FALSE;
}

void
ags_controls_command (AgsControls *self, AgsExecution *execution, AgsCommand command)
{
  NOTE (OWNER, "command %d\n", command);
}

void
ags_controls_answer (AgsControls *self, AgsPart *request, const AgsAnswer *answer)
{
  g_autofree char *text = answer->answers != NULL ? g_variant_print (answer->answers, FALSE) : NULL;

  NOTE (OWNER, "%s %s %s\n", answer->choice != NULL ? "approve" : "reply",
        ags_part_get_id (request), answer->choice ?: text ?: "nothing");
  if (answer->reason != NULL && *answer->reason != '\0')
    NOTE (OWNER, "because %s\n", answer->reason);
  if (answer->choice != NULL)
    ags_part_set_answering (request, TRUE, NULL);
}

void
ags_permissions_grant (AgsPermissions *self, AgsPart *request)
{
  NOTE (OWNER, "grant %s\n", ags_part_get_id (request));
  ags_part_set_answering (request, TRUE, NULL);
}

void
ags_permissions_revoke (AgsPermissions *self, GVariant *grant)
{
  NOTE (OWNER, "revoke\n");
}
