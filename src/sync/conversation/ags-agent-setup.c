/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "sync/conversation/ags-agent-setup.h"

#include "base/ags-property.h"
#include "base/ags-util.h"
#include "net/ags-error.h"
#include "sync/link/ags-timing.h"

struct _AgsAgentSetup
{
  GObject parent_instance;

  AgsSession *session;
  AgsHistory *history;
  AgsOutbox *outbox;
  AgsCourier *courier;
  AgsPermissions *permissions;
  AgsSupervisor *supervisor;
  GCancellable *cancellable;
  AgsPreset *preset;
  gboolean is_shown;
  gint64 next_warm_up;
  gboolean owes_level; /* to a process that may take up work in the background */
  char *last_ended;    /* the newest execution, while none is live */

  AgsSetup *description;
  gboolean description_asked;
  gboolean is_describing;
  gboolean description_is_stale; /* a prompt or a turn has overtaken the one on its way */
  AgsTimer retry_timer;

  gboolean has_unsent_choice;
  gboolean wants_asking; /* a level is chosen that is not in force yet */
  GVariant *agreed;      /* AGS_CHOSEN_TYPE: the options that the server was last known to have */

  AgsUsage *usage;
  gboolean usage_asked;
  gboolean is_measuring;
  gboolean is_compacting;
};

G_DEFINE_FINAL_TYPE (AgsAgentSetup, ags_agent_setup, G_TYPE_OBJECT)

static gboolean
is_created (AgsAgentSetup *self)
{
  return ags_session_get_presence (self->session) != AGS_SESSION_NOT_CREATED;
}

static gboolean
is_live (AgsAgentSetup *self)
{
  return ags_transcript_get_live (ags_history_get_transcript (self->history)) != NULL;
}

static GVariant *
get_chosen (AgsAgentSetup *self)
{
  return ags_history_get_options (self->history);
}

static AgsTopic
get_topic (AgsAgentSetup *self)
{
  const AgsSessionRecord *session = ags_session_get_record (self->session);

  return (AgsTopic){ is_created (self) ? session->id : NULL, session->folder };
}

static const AgsTraits *
get_traits (AgsAgentSetup *self)
{
  return ags_backend_get_traits (ags_supervisor_get_backend (self->supervisor));
}

static gboolean
offers (AgsAgentSetup *self, AgsCapabilities capability)
{
  return (get_traits (self)->capabilities & capability) != 0;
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
is_next_value (AgsAgentSetup *self, const char *key, const char *value)
{
  g_autoptr (GVariant) present = list_present_values (self->description);
  const char *next = ags_get_chosen (get_chosen (self), key) ?: ags_get_chosen (present, key);

  return value != NULL && g_strcmp0 (next, value) == 0;
}

static gboolean
is_sending (AgsAgentSetup *self)
{
  AgsOutgoing *next = ags_outbox_get_next (self->outbox);

  return next != NULL && !ags_outgoing_can_withdraw (next);
}

/* A choice that was in force, and that another client or the agent has changed since, gives way. */
static void
follow_change (AgsAgentSetup *self, const char *key, const char *now)
{
  g_autofree char *chosen = g_strdup (ags_get_chosen (get_chosen (self), key));
  gboolean is_asking = g_str_equal (key, AGS_OPTION_ASKING);
  gboolean has_prompts = ags_keyed_list_get_size (ags_outbox_get_prompts (self->outbox)) > 0;
  /* A prompt that waits keeps its options. Only the approval of a plan takes it along. */
  gboolean has_planned = is_live (self) && g_strcmp0 (chosen, get_traits (self)->plan_only) == 0;

  /* Where a turn has a level of its own, that says nothing of the next. */
  if (is_live (self) && !(is_asking && offers (self, AGS_CAN_CHANGE_ASKING)))
    return;

  if (chosen != NULL && g_strcmp0 (chosen, ags_get_chosen (self->agreed, key)) == 0
      && !(is_asking ? self->wants_asking : self->has_unsent_choice)
      && !ags_outbox_is_adding (self->outbox) && (!has_prompts || has_planned))
    {
      ags_outbox_change_option (self->outbox, key, chosen, now);
      ags_history_set_option (self->history, key, now);
    }
  ags_set_chosen (&self->agreed, key, now);
}

static void
take_present_values (AgsAgentSetup *self, const AgsSetup *setup)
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
pursue_asking (AgsAgentSetup *self)
{
  const char *chosen = ags_get_chosen (get_chosen (self), AGS_OPTION_ASKING);
  GVariant *in_force = ags_permissions_get_in_force (self->permissions);

  if (ags_permissions_is_changing (self->permissions))
    return;

  if (g_strcmp0 (chosen, ags_get_chosen (in_force, AGS_OPTION_ASKING)) != 0)
    {
      ags_permissions_change_asking (self->permissions, chosen);
      return;
    }

  self->wants_asking = FALSE;
  ags_set_chosen (&self->agreed, AGS_OPTION_ASKING, chosen);
}

/* The prompts that wait were written under a level that may ask less than the label now says. */
static void
tighten_outbox (AgsAgentSetup *self, const char *value)
{
  for (gsize i = 0; self->description != NULL && self->description->options != NULL
                    && i < g_variant_n_children (self->description->options);
       i++)
    {
      g_autoptr (GVariantIter) levels = NULL;
      gboolean asks_less = FALSE;
      const char *key, *present, *level;

      g_variant_get_child (self->description->options, i, "(&s&s&sa(ss))", &key, NULL, &present,
                           &levels);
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
choose (AgsAgentSetup *self, const char *key, const char *value)
{
  self->has_unsent_choice = TRUE;
  self->wants_asking |= g_str_equal (key, AGS_OPTION_ASKING);
  self->owes_level |= g_str_equal (key, AGS_OPTION_ASKING);
  ags_history_set_option (self->history, key, value);
}

static void
take_defaults (AgsAgentSetup *self)
{
  static const char *const keys[] = { AGS_OPTION_MODEL, AGS_OPTION_ASKING };

  /* With no link, what was chosen earlier has not been read yet. */
  if (self->preset == NULL || is_created (self) || ags_courier_get_link (self->courier) == NULL
      || ags_outbox_is_adding (self->outbox)
      || ags_keyed_list_get_size (ags_outbox_get_prompts (self->outbox)) > 0)
    return;

  for (gsize i = 0; i < G_N_ELEMENTS (keys); i++)
    {
      const char *chosen = ags_get_chosen (get_chosen (self), keys[i]);
      const char *value = ags_preset_revise (self->preset, keys[i], chosen,
                                             self->description ? self->description->options : NULL);

      if (g_strcmp0 (value, chosen) == 0)
        continue;
      choose (self, keys[i], value);
      ags_notify_changes (self);
    }
}

static gboolean
is_same_variant (GVariant *a, GVariant *b)
{
  return a == b || (a != NULL && b != NULL && g_variant_equal (a, b));
}

static gboolean
is_same_description (const AgsSetup *a, const AgsSetup *b)
{
  return g_strcmp0 (a->model, b->model) == 0 && g_strcmp0 (a->provider, b->provider) == 0
         && a->hosted_fallback == b->hosted_fallback && is_same_variant (a->options, b->options)
         && is_same_variant (a->commands, b->commands)
         && g_strcmp0 (a->exceptions, b->exceptions) == 0;
}

static gboolean
is_same_usage (const AgsUsage *a, const AgsUsage *b)
{
  return a == b
         || (a != NULL && b != NULL && a->context_used == b->context_used
             && a->context_size == b->context_size && a->cost == b->cost);
}

static void
describe (gpointer data)
{
  AgsAgentSetup *self = data;
  AgsTopic topic = get_topic (self);
  g_autoptr (GError) error = NULL;
  g_autoptr (AgsSetup) setup = NULL;

  self->description_asked = self->is_describing = TRUE;
  self->description_is_stale = FALSE;
  setup = ags_backend_describe (ags_supervisor_get_backend (self->supervisor), &topic, &error);
  if (ags_fiber_is_cancelled ())
    return;

  self->is_describing = FALSE;
  if (ags_error_is_transient (error))
    ags_timer_start (&self->retry_timer, AGS_POLL_INTERVAL);
  if (setup != NULL && (self->description_is_stale || is_sending (self)))
    self->description_asked = FALSE;
  else if (setup != NULL)
    take_present_values (self, setup);

  if (setup != NULL
      && (self->description == NULL || !is_same_description (setup, self->description)))
    {
      g_clear_pointer (&self->description, ags_setup_free);
      self->description = g_steal_pointer (&setup);
      g_object_notify (G_OBJECT (self), "description");
    }

  g_signal_emit_by_name (self, "described");
}

static void
measure (gpointer data)
{
  AgsAgentSetup *self = data;
  AgsTopic topic = get_topic (self);
  g_autofree AgsUsage *usage = g_new0 (AgsUsage, 1);
  g_autoptr (GError) error = NULL;

  self->usage_asked = self->is_measuring = TRUE;
  if (!ags_backend_measure (ags_supervisor_get_backend (self->supervisor), &topic, usage, &error))
    g_clear_pointer (&usage, g_free);
  if (ags_fiber_is_cancelled ())
    return;

  /* No figure is better than an old one. */
  if (!is_same_usage (usage, self->usage))
    {
      g_free (self->usage);
      self->usage = g_steal_pointer (&usage);
      g_object_notify (G_OBJECT (self), "usage");
    }

  self->is_measuring = FALSE;
  ags_agent_setup_ask (self);
}

static void
warm_up (gpointer data)
{
  AgsAgentSetup *self = data;
  guint epoch = ags_supervisor_get_epoch (self->supervisor);
  AgsTopic topic = get_topic (self);
  g_autoptr (GError) error = NULL;

  /* Any other trouble is told when the prompt meets it. */
  ags_backend_prepare (ags_supervisor_get_backend (self->supervisor), &topic, get_chosen (self),
                       &error);
  if (ags_fiber_is_cancelled ())
    return;

  if (g_error_matches (error, AGS_ERROR, AGS_ERROR_AUTH))
    ags_supervisor_report (self->supervisor, epoch, error);
  ags_agent_setup_ask_again (self);
}

static void
compact (gpointer data)
{
  AgsAgentSetup *self = data;
  AgsTopic topic = get_topic (self);
  g_autoptr (GError) error = NULL;

  self->is_compacting = TRUE;
  ags_backend_compact (ags_supervisor_get_backend (self->supervisor), &topic, &error);
  if (ags_fiber_is_cancelled ())
    return;

  self->is_compacting = self->usage_asked = FALSE;
  ags_agent_setup_ask (self);
  if (error != NULL)
    g_signal_emit_by_name (self, "problem", error->message);
  ags_notify_changes (self);
}

static gpointer
find_files (gpointer source, gpointer query, GError **error)
{
  AgsAgentSetup *self = source;
  AgsTopic topic = get_topic (self);

  return ags_backend_find_files (ags_supervisor_get_backend (self->supervisor), &topic, query,
                                 error);
}

/* Whether a turn has ended or been taken back since the last call. */
static gboolean
has_come_to_rest (AgsAgentSetup *self)
{
  AgsExecution *last = ags_keyed_list_get_last (ags_history_get_turns (self->history));

  return ags_set_string (&self->last_ended,
                         last == NULL || is_live (self) ? NULL : ags_execution_get_id (last))
         && !is_live (self);
}

static void
note_sending (AgsAgentSetup *self, AgsOutgoing *prompt)
{
  const AgsOutgoingRecord *record = ags_outgoing_get_record (prompt);

  if (record->steers && is_live (self))
    return;

  ags_permissions_note_sending (self->permissions, record->options);
  for (gsize i = 0; record->options != NULL && i < g_variant_n_children (record->options); i++)
    {
      const char *key, *value;

      g_variant_get_child (record->options, i, "{&s&s}", &key, &value);
      ags_set_chosen (&self->agreed, key, value);
    }
  self->description_is_stale = TRUE;
  ags_notify_changes (self);
}

static gboolean
compacts (AgsAgentSetup *self)
{
  return offers (self, AGS_CAN_COMPACT);
}

static gboolean
can_compact (AgsAgentSetup *self)
{
  AgsSubscription *link = ags_courier_get_link (self->courier);

  return compacts (self) && !self->is_compacting
         && ags_session_get_presence (self->session) == AGS_SESSION_ON_SERVER && link != NULL
         && ags_subscription_is_current (link) && !is_live (self)
         && ags_outbox_get_next (self->outbox) == NULL;
}

static void
ags_agent_setup_finalize (GObject *object)
{
  AgsAgentSetup *self = AGS_AGENT_SETUP (object);

  ags_timer_stop (&self->retry_timer);
  g_object_unref (self->session);
  g_object_unref (self->history);
  g_object_unref (self->outbox);
  g_object_unref (self->courier);
  g_object_unref (self->permissions);
  g_object_unref (self->supervisor);
  g_object_unref (self->cancellable);
  g_clear_object (&self->preset);
  g_free (self->last_ended);
  g_clear_pointer (&self->description, ags_setup_free);
  g_clear_pointer (&self->agreed, g_variant_unref);
  g_free (self->usage);

  G_OBJECT_CLASS (ags_agent_setup_parent_class)->finalize (object);
}

static void
ags_agent_setup_class_init (AgsAgentSetupClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_agent_setup_finalize;

  AGS_PROPERTY (klass, "description", G_TYPE_POINTER, ags_agent_setup_get_description);
  AGS_PROPERTY (klass, "usage", G_TYPE_POINTER, ags_agent_setup_get_usage);
  AGS_DERIVED_PROPERTY (klass, "model", G_TYPE_STRING, ags_agent_setup_get_model);
  AGS_DERIVED_PROPERTY (klass, "chosen", G_TYPE_VARIANT, get_chosen);
  AGS_DERIVED_PROPERTY (klass, "running", G_TYPE_VARIANT, ags_agent_setup_get_running);
  AGS_DERIVED_PROPERTY (klass, "asking-fixed", G_TYPE_BOOLEAN, ags_agent_setup_is_asking_fixed);
  AGS_DERIVED_PROPERTY (klass, "compacts", G_TYPE_BOOLEAN, compacts);
  AGS_DERIVED_PROPERTY (klass, "can-compact", G_TYPE_BOOLEAN, can_compact);
  AGS_SIGNAL (klass, "described", 0);
  AGS_SIGNAL (klass, "problem", 1, G_TYPE_STRING);
}

static void
ags_agent_setup_init (AgsAgentSetup *self)
{
}

AgsAgentSetup *
ags_agent_setup_new (AgsSession *session, AgsHistory *history, AgsOutbox *outbox,
                     AgsCourier *courier, AgsPermissions *permissions, AgsSupervisor *supervisor,
                     GCancellable *cancellable)
{
  AgsAgentSetup *self = g_object_new (AGS_TYPE_AGENT_SETUP, NULL);

  self->session = g_object_ref (session);
  self->history = g_object_ref (history);
  self->outbox = g_object_ref (outbox);
  self->courier = g_object_ref (courier);
  self->permissions = g_object_ref (permissions);
  self->supervisor = g_object_ref (supervisor);
  self->cancellable = g_object_ref (cancellable);
  ags_timer_init (&self->retry_timer, ags_supervisor_get_clock (supervisor),
                  (AgsTimerFunc) ags_agent_setup_ask_again, self);
  AGS_WATCH (self, courier, "sending", note_sending);
  return self;
}

AgsPreset *
ags_agent_setup_get_preset (AgsAgentSetup *self)
{
  return self->preset;
}

void
ags_agent_setup_use_defaults (AgsAgentSetup *self, AgsDefaults *defaults, AgsServer *server)
{
  if (self->preset != NULL)
    return;

  self->preset = ags_preset_new (defaults, server, self->session);
  AGS_WATCH (self, self->session, "notify::place", take_defaults);
  take_defaults (self);
}

void
ags_agent_setup_pass_model_on (AgsAgentSetup *self)
{
  g_autoptr (GVariant) present = list_present_values (self->description);

  if (self->preset != NULL)
    ags_preset_note_model (self->preset, ags_get_chosen (get_chosen (self), AGS_OPTION_MODEL),
                           ags_get_chosen (present, AGS_OPTION_MODEL));
}

const AgsSetup *
ags_agent_setup_get_description (AgsAgentSetup *self)
{
  return self->description;
}

const AgsUsage *
ags_agent_setup_get_usage (AgsAgentSetup *self)
{
  return self->usage;
}

const char *
ags_agent_setup_get_model (AgsAgentSetup *self)
{
  return ags_session_get_record (self->session)->model;
}

void
ags_agent_setup_set_shown (AgsAgentSetup *self, gboolean is_shown)
{
  self->is_shown = is_shown;
}

void
ags_agent_setup_ask (AgsAgentSetup *self)
{
  AgsSubscription *link = ags_courier_get_link (self->courier);

  /* A prompt that did not start its turn may not have set its level either. */
  if (!is_sending (self) && !is_live (self) && ags_permissions_expect_nothing (self->permissions))
    ags_agent_setup_doubt (self);

  if (has_come_to_rest (self))
    ags_agent_setup_expire (self);
  take_defaults (self);

  if (!ags_session_takes_prompts (self->session) || link == NULL
      || !ags_subscription_is_caught_up (link))
    return;

  if (self->wants_asking)
    pursue_asking (self);
  if (self->owes_level)
    ags_agent_setup_warm_up (self);
  if (!self->is_shown && ags_permissions_get_grants (self->permissions) == NULL)
    return;

  /* A new session is there to be used. */
  if (!is_created (self) && self->next_warm_up == 0)
    ags_agent_setup_warm_up (self);

  /* A prompt on its way is changing what would be described. */
  if (!self->description_asked && !self->is_describing
      && (self->description == NULL || !is_sending (self)))
    ags_fiber_start (self->cancellable, describe, self);
  if (!self->usage_asked && !self->is_measuring && is_created (self) && self->is_shown
      && offers (self, AGS_CAN_MEASURE))
    ags_fiber_start (self->cancellable, measure, self);
}

void
ags_agent_setup_warm_up (AgsAgentSetup *self)
{
  AgsBackend *backend = ags_supervisor_get_backend (self->supervisor);
  AgsSubscription *link = ags_courier_get_link (self->courier);
  gint64 now = ags_clock_get_time (ags_supervisor_get_clock (self->supervisor));

  if (!ags_backend_get_protocol (backend)->uses_pipes
      || (now < self->next_warm_up && !self->owes_level) || link == NULL
      || !ags_subscription_is_caught_up (link) || is_live (self)
      || ags_outbox_get_next (self->outbox) != NULL)
    return;

  self->owes_level = FALSE;
  self->next_warm_up = now + AGS_WARM_UP_INTERVAL;
  ags_fiber_start (self->cancellable, warm_up, self);
}

void
ags_agent_setup_ask_again (AgsAgentSetup *self)
{
  ags_agent_setup_expire (self);
  ags_agent_setup_ask (self);
}

void
ags_agent_setup_expire (AgsAgentSetup *self)
{
  self->description_asked = self->usage_asked = FALSE;
}

void
ags_agent_setup_expire_failures (AgsAgentSetup *self)
{
  self->description_asked &= self->description != NULL;
  self->usage_asked &= self->usage != NULL;
}

void
ags_agent_setup_doubt (AgsAgentSetup *self)
{
  self->description_asked = FALSE;
  self->description_is_stale = TRUE;
}

const char *
ags_agent_setup_get_option (AgsAgentSetup *self, const char *key)
{
  if (g_str_equal (key, AGS_OPTION_ASKING) && ags_agent_setup_is_asking_fixed (self))
    return get_traits (self)->strict_asking;

  return ags_get_chosen (get_chosen (self), key);
}

void
ags_agent_setup_set_option (AgsAgentSetup *self, const char *key, const char *value)
{
  choose (self, key, value);
  if (self->preset != NULL)
    ags_preset_note_choice (self->preset, key, value);
  if (g_str_equal (key, AGS_OPTION_ASKING))
    tighten_outbox (self, value);
  ags_agent_setup_ask (self);
  ags_notify_changes (self);
}

GVariant *
ags_agent_setup_get_running (AgsAgentSetup *self)
{
  return is_live (self) || is_sending (self) ? ags_permissions_get_in_force (self->permissions)
                                             : NULL;
}

const char *
ags_agent_setup_get_strict_level (AgsAgentSetup *self)
{
  return get_traits (self)->strict_asking;
}

gboolean
ags_agent_setup_is_asking_fixed (AgsAgentSetup *self)
{
  return is_next_value (self, AGS_OPTION_MODE, get_traits (self)->plan_only);
}

GVariant *
ags_agent_setup_settle_options (AgsAgentSetup *self)
{
  const char *strict = get_traits (self)->strict_asking;
  GVariant *options;

  /* The label says that it asks, so the prompt has the server make sure of that. */
  if (is_next_value (self, AGS_OPTION_ASKING, strict))
    ags_history_set_option (self->history, AGS_OPTION_ASKING, strict);
  self->has_unsent_choice = FALSE;
  ags_agent_setup_pass_model_on (self);

  options = get_chosen (self);
  options = options != NULL ? g_variant_ref (options) : NULL;
  if (ags_agent_setup_is_asking_fixed (self))
    ags_set_chosen (&options, AGS_OPTION_ASKING, strict);
  return options;
}

void
ags_agent_setup_compact (AgsAgentSetup *self)
{
  if (!can_compact (self))
    return;

  ags_fiber_start (self->cancellable, compact, self);
  ags_notify_changes (self);
}

void
ags_agent_setup_find_files_async (AgsAgentSetup *self, const char *query, GCancellable *cancellable,
                                  GAsyncReadyCallback callback, gpointer user_data)
{
  ags_fiber_run_async (self, find_files, query, (GDestroyNotify) g_strfreev, cancellable, callback,
                       user_data);
}

GStrv
ags_agent_setup_find_files_finish (AgsAgentSetup *self, GAsyncResult *result, GError **error)
{
  return ags_fiber_run_finish (self, result, error);
}
