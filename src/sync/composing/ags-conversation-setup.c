/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What the composer needs to know from the server: options, usage, and the folder’s files. */

#include "config.h"

#include "sync/ags-conversation-private.h"

#include "model/ags-util.h"
#include "net/ags-error.h"
#include "sync/ags-timing.h"

static AgsTopic
get_topic (AgsConversation *self)
{
  const AgsSessionRecord *session = ags_session_get_record (self->session);

  return (AgsTopic){ is_created (self) ? session->id : NULL, session->folder };
}

static char *
dup_present_value (const AgsSetup *setup, const char *key)
{
  for (gsize i = 0; setup->options != NULL && i < g_variant_n_children (setup->options); i++)
    {
      g_autoptr (GVariant) option = g_variant_get_child_value (setup->options, i);
      const char *its_key, *value;

      g_variant_get (option, "(&s&s&s@a(ss))", &its_key, NULL, &value, NULL);
      if (g_str_equal (its_key, key))
        return g_strdup (value);
    }

  return NULL;
}

/* A choice that was in force, and that somebody else has changed since, gives way to theirs. */
static void
follow_other_clients (AgsConversation *self, const AgsSetup *setup)
{
  GVariant *options = ags_history_get_options (self->history);
  g_autoptr (GVariant) chosen = options != NULL ? g_variant_ref (options) : NULL;
  const char *key, *value;
  GVariantIter iter;

  if (chosen == NULL || self->setup == NULL || self->has_unsent_choice || self->n_sends > 0
      || ags_outbox_get_next (self->outbox) != NULL)
    return;

  g_variant_iter_init (&iter, chosen);
  while (g_variant_iter_next (&iter, "{&s&s}", &key, &value))
    {
      g_autofree char *before = dup_present_value (self->setup, key);
      g_autofree char *now = dup_present_value (setup, key);

      if (g_strcmp0 (before, value) == 0 && now != NULL && !g_str_equal (now, value))
        ags_history_set_option (self->history, key, now);
    }
}

static void
described (GObject *source, GAsyncResult *result, gpointer user_data)
{
  AgsConversation *self = user_data;
  g_autoptr (GError) error = NULL;
  AgsSetup *setup = ags_backend_describe_finish (AGS_BACKEND (source), result, &error);

  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;

  self->is_describing = FALSE;
  if (ags_error_is_transient (error))
    ags_timer_start (&self->setup_timer, AGS_POLL_INTERVAL);
  if (setup != NULL)
    {
      follow_other_clients (self, setup);
      g_clear_pointer (&self->setup, ags_setup_free);
      self->setup = setup;
    }

  ags_conversation_ask (self);
  g_signal_emit_by_name (self, "changed");
}

static void
measured (GObject *source, GAsyncResult *result, gpointer user_data)
{
  AgsConversation *self = user_data;
  g_autoptr (GError) error = NULL;
  AgsUsage *usage = ags_backend_measure_finish (AGS_BACKEND (source), result, &error);

  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;

  /* No figure is better than an old one. */
  g_free (self->usage);
  self->usage = usage;
  self->is_measuring = FALSE;
  ags_conversation_ask (self);
  g_signal_emit_by_name (self, "changed");
}

static void
compacted (GObject *source, GAsyncResult *result, gpointer user_data)
{
  AgsConversation *self = user_data;
  g_autoptr (GError) error = NULL;

  ags_backend_finish (AGS_BACKEND (source), result, &error);
  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;

  self->is_compacting = self->usage_asked = FALSE;
  ags_conversation_ask (self);
  if (error != NULL)
    g_signal_emit_by_name (self, "problem", error->message);
  g_signal_emit_by_name (self, "changed");
}

static void
files_found (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  GError *error = NULL;
  GStrv paths = ags_backend_find_files_finish (AGS_BACKEND (source), result, &error);

  if (error != NULL)
    g_task_return_error (task, error);
  else
    g_task_return_pointer (task, paths, (GDestroyNotify) g_strfreev);
}

/* Whether a turn has ended or been taken back since the last call. */
static gboolean
has_come_to_rest (AgsConversation *self)
{
  AgsExecution *last = ags_keyed_list_get_last (ags_transcript_get_executions (self->transcript));
  gboolean is_live = ags_transcript_get_live (self->transcript) != NULL;

  return ags_set_string (&self->last_ended,
                         last == NULL || is_live ? NULL : ags_execution_get_id (last))
         && !is_live;
}

void
ags_conversation_ask (AgsConversation *self)
{
  AgsBackend *backend = ags_supervisor_get_backend (self->supervisor);
  AgsTopic topic = get_topic (self);

  if (has_come_to_rest (self))
    self->setup_asked = self->usage_asked = FALSE;

  if (self->n_viewers == 0 || ags_session_get_record (self->session)->is_workflow
      || !ags_subscription_is_caught_up (get_link (self)))
    return;

  if (!self->setup_asked && !self->is_describing)
    {
      self->setup_asked = self->is_describing = TRUE;
      ags_backend_describe_async (backend, &topic, self->cancellable, described, self);
    }
  if (!self->usage_asked && !self->is_measuring && is_created (self)
      && ags_conversation_offers (self, AGS_CAN_MEASURE))
    {
      self->usage_asked = self->is_measuring = TRUE;
      ags_backend_measure_async (backend, &topic, self->cancellable, measured, self);
    }
}

void
ags_conversation_ask_again (AgsConversation *self)
{
  self->setup_asked = self->usage_asked = FALSE;
  ags_conversation_ask (self);
}

const AgsSetup *
ags_conversation_get_setup (AgsConversation *self)
{
  return self->setup;
}

const char *
ags_conversation_get_option (AgsConversation *self, const char *key)
{
  return ags_get_chosen (ags_history_get_options (self->history), key);
}

void
ags_conversation_set_option (AgsConversation *self, const char *key, const char *value)
{
  self->has_unsent_choice = TRUE;
  ags_history_set_option (self->history, key, value);
  g_signal_emit_by_name (self, "changed");
}

const AgsUsage *
ags_conversation_get_usage (AgsConversation *self)
{
  return self->usage;
}

gboolean
ags_conversation_can_compact (AgsConversation *self)
{
  return ags_conversation_offers (self, AGS_CAN_COMPACT) && !self->is_compacting
         && ags_session_get_presence (self->session) == AGS_SESSION_ON_SERVER
         && ags_conversation_is_current (self) && !ags_conversation_is_busy (self);
}

void
ags_conversation_compact (AgsConversation *self)
{
  AgsTopic topic = get_topic (self);

  if (!ags_conversation_can_compact (self))
    return;

  self->is_compacting = TRUE;
  ags_backend_compact_async (ags_supervisor_get_backend (self->supervisor), &topic,
                             self->cancellable, compacted, self);
  g_signal_emit_by_name (self, "changed");
}

void
ags_conversation_find_files_async (AgsConversation *self, const char *query,
                                   GCancellable *cancellable, GAsyncReadyCallback callback,
                                   gpointer user_data)
{
  GTask *task = g_task_new (NULL, cancellable, callback, user_data);
  AgsTopic topic = get_topic (self);

  g_task_set_source_tag (task, ags_conversation_find_files_async);
  ags_backend_find_files_async (ags_supervisor_get_backend (self->supervisor), &topic, query,
                                cancellable, files_found, task);
}

GStrv
ags_conversation_find_files_finish (GAsyncResult *result, GError **error)
{
  g_return_val_if_fail (g_task_is_valid (result, NULL), NULL);

  return g_task_propagate_pointer (G_TASK (result), error);
}
