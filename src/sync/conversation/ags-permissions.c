/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "sync/conversation/ags-permissions.h"

#include "base/ags-property.h"
#include "base/ags-util.h"
#include "model/ags-grant.h"
#include "store/ags-write.h"

struct _AgsPermissions
{
  GObject parent_instance;

  AgsSession *session;
  AgsHistory *history;
  AgsControls *controls;
  AgsSupervisor *supervisor;
  AgsStore *store;
  GCancellable *cancellable;

  GVariant *in_force; /* AGS_CHOSEN_TYPE */
  char *turn;         /* the latest that was live */
  gboolean expects_turn;
  gboolean knows_turn; /* in_force is that turn's */
  char *wanted_asking; /* of that turn: asked for, or tried in vain */
  gboolean is_changing;

  GVariant *grants;
};

G_DEFINE_FINAL_TYPE (AgsPermissions, ags_permissions, G_TYPE_OBJECT)

static const char *const keys[] = { AGS_OPTION_ASKING, AGS_OPTION_MODE };

static AgsExecution *
get_live (AgsPermissions *self)
{
  return ags_transcript_get_live (ags_history_get_transcript (self->history));
}

static void
take_options (AgsPermissions *self, GVariant *options)
{
  for (gsize i = 0; i < G_N_ELEMENTS (keys); i++)
    if (ags_get_chosen (options, keys[i]) != NULL)
      ags_set_chosen (&self->in_force, keys[i], ags_get_chosen (options, keys[i]));
}

/* A sub-agent keeps the level that it was started with. */
static gboolean
has_sub_agent (AgsExecution *turn)
{
  AgsKeyedList *parts = ags_execution_get_parts (turn);

  for (guint i = 0; i < ags_keyed_list_get_size (parts); i++)
    {
      const AgsPartRecord *part = ags_part_get_record (ags_keyed_list_get (parts, i));

      if (part->kind == AGS_PART_TOOL && part->tool == AGS_TOOL_AGENT
          && part->state == AGS_PART_STATE_ACTIVE)
        return TRUE;
    }

  return FALSE;
}

static gboolean
can_change_now (AgsPermissions *self)
{
  AgsBackend *backend = ags_supervisor_get_backend (self->supervisor);
  gboolean can_always = ags_backend_can (backend, AGS_CAN_ALWAYS_CHANGE_ASKING);
  const char *present = ags_get_chosen (self->in_force, AGS_OPTION_ASKING);

  if (!ags_backend_can (backend, AGS_CAN_CHANGE_ASKING) || self->is_changing)
    return FALSE;
  if (get_live (self) != NULL)
    return can_always || !has_sub_agent (get_live (self));

  /* Work in the background may wake it, so a loose level cannot wait for the next prompt. */
  return can_always && ags_supervisor_is_connected (self->supervisor)
         && ags_session_get_presence (self->session) == AGS_SESSION_ON_SERVER && present != NULL
         && g_strcmp0 (present, ags_backend_get_traits (backend)->strict_asking) != 0;
}

static void
change_asking (gpointer data)
{
  AgsPermissions *self = data;
  AgsTopic topic = ags_topic_of (self->session);
  g_autoptr (GError) error = NULL;

  self->is_changing = TRUE;
  ags_backend_set_asking (ags_supervisor_get_backend (self->supervisor), &topic,
                          self->wanted_asking, &error);
  if (ags_fiber_is_cancelled ())
    return;

  self->is_changing = FALSE;
  if (error != NULL)
    g_signal_emit_by_name (self, "problem", error->message);
  else if (self->wanted_asking != NULL)
    ags_set_chosen (&self->in_force, AGS_OPTION_ASKING, self->wanted_asking);
  g_signal_emit_by_name (self, "asking-answered");
}

static void
set_granted (AgsPermissions *self, GVariant *grant, gboolean is_granted)
{
  g_autoptr (GVariant) before = self->grants;
  AgsWrite *write = ags_write_new ();

  self->grants = ags_grants_change (before, grant, is_granted);
  ags_write_session (write, self->session);
  ags_write_grants (write, self->session, self->grants);
  ags_write_commit (write, self->store, NULL, NULL, NULL);
  ags_notify_changes (self);
}

static void
ags_permissions_finalize (GObject *object)
{
  AgsPermissions *self = AGS_PERMISSIONS (object);

  g_cancellable_cancel (self->cancellable);
  g_object_unref (self->cancellable);
  g_object_unref (self->session);
  g_object_unref (self->history);
  g_object_unref (self->controls);
  g_object_unref (self->supervisor);
  g_object_unref (self->store);
  g_clear_pointer (&self->in_force, g_variant_unref);
  g_clear_pointer (&self->grants, g_variant_unref);
  g_free (self->turn);
  g_free (self->wanted_asking);

  G_OBJECT_CLASS (ags_permissions_parent_class)->finalize (object);
}

static void
ags_permissions_class_init (AgsPermissionsClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_permissions_finalize;

  AGS_DERIVED_PROPERTY (klass, "grants", G_TYPE_VARIANT, ags_permissions_get_grants);
  AGS_DERIVED_PROPERTY (klass, "can-grant", G_TYPE_BOOLEAN, ags_permissions_can_grant);
  AGS_SIGNAL (klass, "asking-answered", 0);
  AGS_SIGNAL (klass, "problem", 1, G_TYPE_STRING);
}

static void
ags_permissions_init (AgsPermissions *self)
{
  self->cancellable = g_cancellable_new ();
}

AgsPermissions *
ags_permissions_new (AgsSession *session, AgsHistory *history, AgsControls *controls,
                     AgsSupervisor *supervisor, AgsStore *store)
{
  AgsPermissions *self = g_object_new (AGS_TYPE_PERMISSIONS, NULL);

  self->session = g_object_ref (session);
  self->history = g_object_ref (history);
  self->controls = g_object_ref (controls);
  self->supervisor = g_object_ref (supervisor);
  self->store = g_object_ref (store);
  return self;
}

GVariant *
ags_permissions_get_in_force (AgsPermissions *self)
{
  return self->in_force;
}

void
ags_permissions_note_sending (AgsPermissions *self, GVariant *options)
{
  take_options (self, options);
  self->expects_turn = TRUE;
  g_clear_pointer (&self->wanted_asking, g_free);
}

void
ags_permissions_note_in_force (AgsPermissions *self, GVariant *options)
{
  if (ags_get_chosen (options, AGS_OPTION_ASKING) != NULL && !self->is_changing)
    g_clear_pointer (&self->wanted_asking, g_free);
  take_options (self, options);
  self->knows_turn = TRUE;
}

gboolean
ags_permissions_follow_turn (AgsPermissions *self)
{
  AgsExecution *live = get_live (self);

  if (live == NULL || !ags_set_string (&self->turn, ags_execution_get_id (live)))
    return FALSE;

  self->knows_turn = self->expects_turn && self->in_force != NULL;
  self->expects_turn = FALSE;
  return !self->knows_turn;
}

gboolean
ags_permissions_expect_nothing (AgsPermissions *self)
{
  gboolean expected = self->expects_turn;

  self->expects_turn = FALSE;
  return expected;
}

gboolean
ags_permissions_is_changing (AgsPermissions *self)
{
  return self->is_changing;
}

void
ags_permissions_change_asking (AgsPermissions *self, const char *value)
{
  if (can_change_now (self)
      && g_strcmp0 (value, ags_get_chosen (self->in_force, AGS_OPTION_ASKING)) != 0
      && ags_set_string (&self->wanted_asking, value))
    ags_fiber_start (self->cancellable, change_asking, self);
}

GVariant *
ags_permissions_get_grants (AgsPermissions *self)
{
  return self->grants != NULL && g_variant_n_children (self->grants) > 0 ? self->grants : NULL;
}

void
ags_permissions_restore (AgsPermissions *self, GVariant *grants)
{
  self->grants = grants != NULL ? g_variant_ref (grants) : NULL;
}

gboolean
ags_permissions_can_grant (AgsPermissions *self)
{
  const char *plan_only =
      ags_backend_get_traits (ags_supervisor_get_backend (self->supervisor))->plan_only;

  /* Choosing to plan counts at once, whatever the running turn began with. */
  for (gsize i = 0; plan_only != NULL && i < G_N_ELEMENTS (keys); i++)
    if (g_strcmp0 (ags_get_chosen (self->in_force, keys[i]), plan_only) == 0
        || g_strcmp0 (ags_get_chosen (ags_history_get_options (self->history), keys[i]), plan_only)
               == 0)
      return FALSE;

  return TRUE;
}

void
ags_permissions_grant (AgsPermissions *self, AgsPart *request)
{
  const AgsPartRecord *record = ags_part_get_record (request);
  const char *choice = ags_find_choice (record->details, AGS_CHOICE_ALLOW_ONCE);
  g_autoptr (GVariant) grant = ags_grant_new (record);

  if (grant == NULL || !ags_permissions_can_grant (self))
    return;

  ags_controls_answer (self->controls, request, &(AgsAnswer){ .choice = choice });
  set_granted (self, grant, TRUE);
}

void
ags_permissions_revoke (AgsPermissions *self, GVariant *grant)
{
  set_granted (self, grant, FALSE);
}

void
ags_permissions_apply_grants (AgsPermissions *self)
{
  AgsExecution *live = ags_permissions_get_grants (self) != NULL ? get_live (self) : NULL;
  AgsKeyedList *parts;

  if (live == NULL || ags_execution_get_phase (live) != AGS_PHASE_WAITING || !self->knows_turn
      || !ags_permissions_can_grant (self) || ags_controls_is_stopping (self->controls))
    return;

  parts = ags_execution_get_parts (live);
  for (guint i = 0; i < ags_keyed_list_get_size (parts); i++)
    {
      AgsPart *part = ags_keyed_list_get (parts, i);
      g_autoptr (GVariant) grant = NULL;

      /* An answer that failed waits for a click. */
      if (!ags_part_is_open_request (part) || ags_part_get_answering (part)
          || ags_part_get_problem (part) != NULL)
        continue;

      grant = ags_grant_new (ags_part_get_record (part));
      if (grant != NULL && ags_grants_contain (self->grants, grant))
        ags_controls_allow_granted (self->controls, part);
    }
}
