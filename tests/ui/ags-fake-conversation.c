/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ags-fake-conversation.h"

#include "base/ags-util.h"

G_DEFINE_FINAL_TYPE (AgsConversation, ags_conversation, G_TYPE_OBJECT)

#define DEFINE_GETTER(type, name, member)                                                          \
  type ags_conversation_##name (AgsConversation *self) { return self->member; }

/* clang-format off */
DEFINE_GETTER (AgsServer *, get_server, server)
DEFINE_GETTER (AgsSession *, get_session, session)
DEFINE_GETTER (AgsTranscript *, get_transcript, transcript)
DEFINE_GETTER (AgsKeyedList *, get_outbox, outbox)
DEFINE_GETTER (gboolean, is_restored, is_restored)
DEFINE_GETTER (gboolean, is_loaded, is_loaded)
DEFINE_GETTER (gboolean, is_current, is_current)
DEFINE_GETTER (gboolean, is_stopping, is_stopping)
DEFINE_GETTER (GVariant *, get_grants, grants)
DEFINE_GETTER (const char *, get_older_problem, older_problem)
DEFINE_GETTER (const AgsSetup *, get_setup, setup)
DEFINE_GETTER (const char *, get_draft, draft)
DEFINE_GETTER (const AgsUsage *, get_usage, usage)
DEFINE_GETTER (GPtrArray *, get_attachments, attachments)
/* clang-format on */

static void
ags_conversation_finalize (GObject *object)
{
  AgsConversation *self = AGS_CONVERSATION (object);

  g_object_unref (self->server);
  g_object_unref (self->session);
  g_object_unref (self->transcript);
  g_clear_object (&self->stretch);
  g_object_unref (self->outbox);
  g_free (self->draft);
  g_ptr_array_unref (self->attachments);
  g_hash_table_unref (self->options);
  g_string_free (self->calls, TRUE);

  G_OBJECT_CLASS (ags_conversation_parent_class)->finalize (object);
}

static void
ags_conversation_class_init (AgsConversationClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_conversation_finalize;

  g_signal_new ("changed", AGS_TYPE_CONVERSATION, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                G_TYPE_NONE, 0);
  g_signal_new ("draft-changed", AGS_TYPE_CONVERSATION, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                G_TYPE_NONE, 0);
  g_signal_new ("problem", AGS_TYPE_CONVERSATION, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                G_TYPE_NONE, 1, G_TYPE_STRING);
}

static void
ags_conversation_init (AgsConversation *self)
{
  self->transcript = ags_transcript_new ();
  self->outbox = ags_keyed_list_new (AGS_TYPE_OUTGOING, (AgsKeyFunc) ags_outgoing_get_id);
  self->attachments = g_ptr_array_new_with_free_func ((GDestroyNotify) g_variant_unref);
  self->options = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  self->calls = g_string_new (NULL);
  self->is_restored = self->is_loaded = self->is_current = TRUE;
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
  g_signal_emit_by_name (self, "changed");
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

  ags_conversation_set_draft (self, "");
  g_task_return_boolean (task, TRUE);
}

void
ags_engine_get_server_agent (AgsServer *server, AgsAgentInfo *info)
{
  *info = (AgsAgentInfo){ .name = "Agent", .sign_in_command = "agent login" };
}

const AgsNotice *
ags_conversation_get_notice (AgsConversation *self)
{
  return &self->notice;
}

void
ags_conversation_set_draft (AgsConversation *self, const char *draft)
{
  ags_set_string (&self->draft, draft);
  g_signal_emit_by_name (self, "draft-changed");
}

AgsExecution *
ags_conversation_find_execution (AgsConversation *self, const char *id)
{
  return ags_keyed_list_lookup (ags_transcript_get_executions (self->transcript), id);
}

void
ags_conversation_load_older (AgsConversation *self)
{
  self->is_loading_older = TRUE;
}

void
ags_conversation_send_async (AgsConversation *self, const char *text, GAsyncReadyCallback callback,
                             gpointer user_data)
{
  g_assert_null (self->sending);
  g_string_append_printf (self->calls, "send %s\n", text);
  self->sending = g_task_new (self, NULL, callback, user_data);
}

gboolean
ags_conversation_send_finish (AgsConversation *self, GAsyncResult *result, GError **error)
{
  return g_task_propagate_boolean (G_TASK (result), error);
}

void
ags_conversation_resend (AgsConversation *self, AgsOutgoing *outgoing)
{
  g_string_append_printf (self->calls, "resend %s\n", ags_outgoing_get_id (outgoing));
}

void
ags_conversation_discard (AgsConversation *self, AgsOutgoing *outgoing)
{
  g_string_append_printf (self->calls, "discard %s\n", ags_outgoing_get_id (outgoing));
  ags_keyed_list_remove (self->outbox, outgoing);
}

void
ags_conversation_stop (AgsConversation *self)
{
  g_string_append (self->calls, "stop\n");
}

void
ags_conversation_approve (AgsConversation *self, AgsPart *request, const char *choice)
{
  g_string_append_printf (self->calls, "approve %s %s\n", ags_part_get_id (request), choice);
  ags_part_set_answering (request, TRUE, NULL);
}

void
ags_conversation_reply (AgsConversation *self, AgsPart *request, GVariant *answers)
{
  g_autofree char *text = answers != NULL ? g_variant_print (answers, FALSE) : g_strdup ("nothing");

  g_string_append_printf (self->calls, "reply %s %s\n", ags_part_get_id (request), text);
}

void
ags_conversation_retry (AgsConversation *self)
{
  g_string_append (self->calls, "retry\n");
}

const char *
ags_conversation_get_option (AgsConversation *self, const char *key)
{
  return g_hash_table_lookup (self->options, key);
}

void
ags_conversation_set_option (AgsConversation *self, const char *key, const char *value)
{
  g_string_append_printf (self->calls, "option %s %s\n", key, value);
  g_hash_table_insert (self->options, g_strdup (key), g_strdup (value));
  ags_fake_conversation_changed (self);
}

AgsFeed
ags_conversation_get_feed (AgsConversation *self)
{
  return AGS_FEED_LIVE;
}

gint64
ags_conversation_get_time (AgsConversation *self)
{
  return 0;
}

gboolean
ags_conversation_can (AgsConversation *self, AgsExecution *execution, AgsCommand command)
{
  return FALSE;
}

void
ags_conversation_command (AgsConversation *self, AgsExecution *execution, AgsCommand command)
{
  g_string_append_printf (self->calls, "command %d\n", command);
}

gboolean
ags_conversation_is_commanding (AgsConversation *self)
{
  return FALSE;
}

gboolean
ags_conversation_offers (AgsConversation *self, AgsCapabilities capability)
{
  return (self->capabilities & capability) != 0;
}

void
ags_conversation_ask_again (AgsConversation *self)
{
}

gboolean
ags_conversation_can_compact (AgsConversation *self)
{
  return ags_transcript_get_live (self->transcript) == NULL;
}

void
ags_conversation_compact (AgsConversation *self)
{
  g_string_append (self->calls, "compact\n");
}

gboolean
ags_conversation_can_steer (AgsConversation *self)
{
  return ags_conversation_offers (self, AGS_CAN_STEER)
         && ags_transcript_get_live (self->transcript) != NULL;
}

void
ags_conversation_steer_async (AgsConversation *self, const char *text, GAsyncReadyCallback callback,
                              gpointer user_data)
{
  g_string_append (self->calls, "steer: ");
  ags_conversation_send_async (self, text, callback, user_data);
}

void
ags_conversation_steer_with (AgsConversation *self, AgsOutgoing *outgoing)
{
  g_string_append_printf (self->calls, "steer %s\n", ags_outgoing_get_id (outgoing));
}

/* The folder has two files for any query. */
void
ags_conversation_find_files_async (AgsConversation *self, const char *query,
                                   GCancellable *cancellable, GAsyncReadyCallback callback,
                                   gpointer user_data)
{
  g_autoptr (GTask) task = g_task_new (NULL, cancellable, callback, user_data);
  g_autofree char *paths = g_strdup_printf ("%s.c %s.h", query, query);

  g_string_append_printf (self->calls, "find %s\n", query);
  g_task_return_pointer (task, g_strsplit (paths, " ", -1), (GDestroyNotify) g_strfreev);
}

GStrv
ags_conversation_find_files_finish (GAsyncResult *result, GError **error)
{
  return g_task_propagate_pointer (G_TASK (result), error);
}

void
ags_conversation_attach_bytes_async (AgsConversation *self, const char *name, GBytes *bytes,
                                     GAsyncReadyCallback callback, gpointer user_data)
{
  g_autoptr (GTask) task = g_task_new (self, NULL, callback, user_data);
  GVariant *content = g_variant_new_from_bytes (G_VARIANT_TYPE_BYTESTRING, bytes, TRUE);

  g_ptr_array_add (self->attachments,
                   g_variant_ref_sink (g_variant_new ("(ss@ay)", name, "image/png", content)));
  ags_fake_conversation_changed (self);
  g_task_return_boolean (task, TRUE);
}

/* Every file is refused. */
void
ags_conversation_attach_files_async (AgsConversation *self, GSList *files,
                                     GAsyncReadyCallback callback, gpointer user_data)
{
  g_task_report_new_error (self, callback, user_data, NULL, G_IO_ERROR, G_IO_ERROR_FAILED,
                           "Refused %s", g_file_peek_path (files->data));
}

gboolean
ags_conversation_attach_finish (AgsConversation *self, GAsyncResult *result, GError **error)
{
  return g_task_propagate_boolean (G_TASK (result), error);
}

void
ags_conversation_attach_again (AgsConversation *self, AgsOutgoing *outgoing)
{
  if (ags_outgoing_get_record (outgoing)->attachments != NULL)
    g_string_append_printf (self->calls, "attach from %s\n", ags_outgoing_get_id (outgoing));
}

void
ags_conversation_detach (AgsConversation *self, GVariant *attachment)
{
  g_ptr_array_remove (self->attachments, attachment);
  ags_fake_conversation_changed (self);
}

const char *
ags_conversation_get_running_option (AgsConversation *self, const char *key)
{
  return NULL;
}

gboolean
ags_conversation_is_asking_fixed (AgsConversation *self)
{
  return FALSE;
}

gboolean
ags_conversation_can_grant (AgsConversation *self)
{
  return TRUE;
}

void
ags_conversation_grant (AgsConversation *self, AgsPart *request)
{
  g_string_append_printf (self->calls, "grant %s\n", ags_part_get_id (request));
  ags_part_set_answering (request, TRUE, NULL);
}

void
ags_conversation_revoke (AgsConversation *self, GVariant *grant)
{
  g_string_append (self->calls, "revoke\n");
}

gboolean
ags_conversation_can_continue (AgsConversation *self)
{
  return TRUE;
}

void
ags_conversation_continue (AgsConversation *self)
{
  g_string_append (self->calls, "continue\n");
}
