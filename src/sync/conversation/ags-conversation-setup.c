/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What the composer needs to know from the server: options, usage, and the folder’s files. */

#include "config.h"

#include "sync/conversation/ags-conversation-private.h"

#include "base/ags-util.h"
#include "net/ags-error.h"
#include "sync/link/ags-timing.h"

static AgsTopic
get_topic (AgsConversation *self)
{
  const AgsSessionRecord *session = ags_session_get_record (self->session);

  return (AgsTopic){ is_created (self) ? session->id : NULL, session->folder };
}

static const AgsTraits *
get_traits (AgsConversation *self)
{
  return ags_backend_get_traits (ags_supervisor_get_backend (self->supervisor));
}

/* A reference to what the server says that it runs on: AGS_CHOSEN_TYPE, or NULL. */
static GVariant *
list_present_values (const AgsSetup *setup)
{
  GVariant *values = NULL;

  for (gsize i = 0;
       setup != NULL && setup->options != NULL && i < g_variant_n_children (setup->options); i++)
    {
      const char *key, *value;

      g_variant_get_child (setup->options, i, "(&s&s&s@a(ss))", &key, NULL, &value, NULL);
      ags_set_chosen (&values, key, value);
    }

  return values;
}

/* Whether the next prompt would have that value, by the user's choice or else the server's. */
static gboolean
is_next_value (AgsConversation *self, const char *key, const char *value)
{
  g_autoptr (GVariant) present = list_present_values (self->setup);
  const char *next = ags_get_chosen (ags_history_get_options (self->history), key)
                         ?: ags_get_chosen (present, key);

  return value != NULL && g_strcmp0 (next, value) == 0;
}

static gboolean
is_sending (AgsConversation *self)
{
  AgsOutgoing *next = ags_outbox_get_next (self->outbox);

  return next != NULL && !ags_outgoing_can_withdraw (next);
}

/* A choice that was in force, and that another client or the agent has changed since, gives way. */
static void
follow_change (AgsConversation *self, const char *key, const char *now)
{
  g_autofree char *chosen =
      g_strdup (ags_get_chosen (ags_history_get_options (self->history), key));
  gboolean is_asking = g_str_equal (key, AGS_OPTION_ASKING);
  gboolean is_live = ags_transcript_get_live (self->transcript) != NULL;
  gboolean has_prompts = ags_keyed_list_get_size (ags_outbox_get_prompts (self->outbox)) > 0;
  /* A prompt that waits keeps its options. Only the approval of a plan takes it along. */
  gboolean has_planned = is_live && g_strcmp0 (chosen, get_traits (self)->plan_only) == 0;

  /* Where a turn has a level of its own, that says nothing of the next. */
  if (is_live && !(is_asking && ags_conversation_offers (self, AGS_CAN_CHANGE_ASKING)))
    return;

  if (chosen != NULL && g_strcmp0 (chosen, ags_get_chosen (self->agreed, key)) == 0
      && !(is_asking ? self->wants_asking : self->has_unsent_choice) && self->n_sends == 0
      && (!has_prompts || has_planned))
    {
      ags_outbox_change_option (self->outbox, key, chosen, now);
      ags_history_set_option (self->history, key, now);
    }
  ags_set_chosen (&self->agreed, key, now);
}

static void
take_present_values (AgsConversation *self, const AgsSetup *setup)
{
  g_autoptr (GVariant) present = list_present_values (setup);

  for (gsize i = 0; present != NULL && i < g_variant_n_children (present); i++)
    {
      const char *key, *now;

      g_variant_get_child (present, i, "{&s&s}", &key, &now);
      follow_change (self, key, now);
    }
  ags_permissions_note_in_force (self->permissions, present);
}

static void
pursue_asking (AgsConversation *self)
{
  const char *chosen = ags_get_chosen (ags_history_get_options (self->history), AGS_OPTION_ASKING);

  if (ags_permissions_is_changing (self->permissions))
    return;

  if (g_strcmp0 (chosen, ags_permissions_get_in_force (self->permissions, AGS_OPTION_ASKING)) != 0)
    {
      ags_permissions_change_asking (self->permissions, chosen);
      return;
    }

  self->wants_asking = FALSE;
  ags_set_chosen (&self->agreed, AGS_OPTION_ASKING, chosen);
}

/* The prompts that wait were written under a level that may ask less than the label now says. */
static void
tighten_outbox (AgsConversation *self, const char *value)
{
  for (gsize i = 0; self->setup != NULL && self->setup->options != NULL
                    && i < g_variant_n_children (self->setup->options);
       i++)
    {
      g_autoptr (GVariantIter) levels = NULL;
      gboolean asks_less = FALSE;
      const char *key, *present, *level;

      g_variant_get_child (self->setup->options, i, "(&s&s&sa(ss))", &key, NULL, &present, &levels);
      while (g_str_equal (key, AGS_OPTION_ASKING)
             && g_variant_iter_next (levels, "(&s&s)", &level, NULL))
        {
          if (asks_less)
            ags_outbox_change_option (self->outbox, key, level, value);
          if (asks_less && g_str_equal (level, present))
            ags_outbox_change_option (self->outbox, key, NULL, value);
          asks_less |= g_str_equal (level, value);
        }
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
  if (setup != NULL && (self->description_is_stale || is_sending (self)))
    self->setup_asked = FALSE;
  else if (setup != NULL)
    take_present_values (self, setup);

  if (setup != NULL)
    {
      g_clear_pointer (&self->setup, ags_setup_free);
      self->setup = setup;
    }

  ags_conversation_move_on (self);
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

  /* A prompt that did not start its turn may not have set its level either. */
  if (!is_sending (self) && ags_transcript_get_live (self->transcript) == NULL
      && ags_permissions_expect_nothing (self->permissions))
    ags_conversation_doubt_setup (self);

  if (has_come_to_rest (self))
    self->setup_asked = self->usage_asked = FALSE;

  if (!ags_session_takes_prompts (self->session)
      || !ags_subscription_is_caught_up (get_link (self)))
    return;

  if (self->wants_asking)
    pursue_asking (self);
  if (self->n_viewers == 0 && ags_permissions_get_grants (self->permissions) == NULL)
    return;

  /* A prompt on its way is changing what would be described. */
  if (!self->setup_asked && !self->is_describing && (self->setup == NULL || !is_sending (self)))
    {
      self->setup_asked = self->is_describing = TRUE;
      self->description_is_stale = FALSE;
      ags_backend_describe_async (backend, &topic, self->cancellable, described, self);
    }
  if (!self->usage_asked && !self->is_measuring && is_created (self) && self->n_viewers > 0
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
  if (g_str_equal (key, AGS_OPTION_ASKING) && ags_conversation_is_asking_fixed (self))
    return get_traits (self)->strict_asking;

  return ags_get_chosen (ags_history_get_options (self->history), key);
}

const char *
ags_conversation_get_running_option (AgsConversation *self, const char *key)
{
  if (ags_transcript_get_live (self->transcript) == NULL && !is_sending (self))
    return NULL;

  return ags_permissions_get_in_force (self->permissions, key);
}

gboolean
ags_conversation_is_asking_fixed (AgsConversation *self)
{
  return is_next_value (self, AGS_OPTION_MODE, get_traits (self)->plan_only);
}

GVariant *
ags_conversation_settle_options (AgsConversation *self)
{
  const char *strict = get_traits (self)->strict_asking;
  GVariant *options;

  /* The label says that it asks, so the prompt has the server make sure of that. */
  if (is_next_value (self, AGS_OPTION_ASKING, strict))
    ags_history_set_option (self->history, AGS_OPTION_ASKING, strict);
  self->has_unsent_choice = FALSE;

  options = ags_history_get_options (self->history);
  options = options != NULL ? g_variant_ref (options) : NULL;
  if (ags_conversation_is_asking_fixed (self))
    ags_set_chosen (&options, AGS_OPTION_ASKING, strict);
  return options;
}

void
ags_conversation_note_sending (AgsConversation *self, AgsOutgoing *prompt)
{
  const AgsOutgoingRecord *record = ags_outgoing_get_record (prompt);

  if (record->steers && ags_transcript_get_live (self->transcript) != NULL)
    return;

  ags_permissions_note_sending (self->permissions, record->options);
  for (gsize i = 0; record->options != NULL && i < g_variant_n_children (record->options); i++)
    {
      const char *key, *value;

      g_variant_get_child (record->options, i, "{&s&s}", &key, &value);
      ags_set_chosen (&self->agreed, key, value);
    }
  self->description_is_stale = TRUE;
  g_signal_emit_by_name (self, "changed");
}

void
ags_conversation_doubt_setup (AgsConversation *self)
{
  self->setup_asked = FALSE;
  self->description_is_stale = TRUE;
}

void
ags_conversation_set_option (AgsConversation *self, const char *key, const char *value)
{
  self->has_unsent_choice = TRUE;
  self->wants_asking |= g_str_equal (key, AGS_OPTION_ASKING);
  ags_history_set_option (self->history, key, value);
  if (g_str_equal (key, AGS_OPTION_ASKING))
    tighten_outbox (self, value);
  ags_conversation_ask (self);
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
