/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "sync/conversation/ags-preset.h"

#include "base/ags-property.h"
#include "base/ags-util.h"

struct _AgsPreset
{
  GObject parent_instance;

  AgsDefaults *defaults;
  AgsServer *server;
  AgsSession *session;

  /* Each is AGS_CHOSEN_TYPE: the project that an option was looked up for, and what it was given.
   */
  GVariant *looked_up;
  GVariant *given;
};

G_DEFINE_FINAL_TYPE (AgsPreset, ags_preset, G_TYPE_OBJECT)

static const char *
get_project (AgsPreset *self)
{
  return ags_session_get_project (self->session) ?: "";
}

static const char *
get_default (AgsPreset *self, const char *key)
{
  return ags_defaults_get (self->defaults, self->server, get_project (self), key);
}

static void
set_default (AgsPreset *self, const char *key, const char *value)
{
  ags_defaults_set (self->defaults, self->server, get_project (self), key,
                    ags_is_empty (value) ? NULL : value);
}

static gboolean
is_withdrawn (GVariant *offered, const char *key, const char *value)
{
  for (gsize i = 0; offered != NULL && i < g_variant_n_children (offered); i++)
    {
      g_autoptr (GVariantIter) choices = NULL;
      const char *its_key, *choice;

      g_variant_get_child (offered, i, "(&s&s&sa(ss))", &its_key, NULL, NULL, &choices);
      if (!g_str_equal (its_key, key))
        continue;

      while (g_variant_iter_next (choices, "(&s&s)", &choice, NULL))
        if (g_str_equal (choice, value))
          return FALSE;
      return g_variant_iter_n_children (choices) > 0;
    }

  return FALSE;
}

static void
ags_preset_finalize (GObject *object)
{
  AgsPreset *self = AGS_PRESET (object);

  g_object_unref (self->defaults);
  g_object_unref (self->server);
  g_object_unref (self->session);
  g_clear_pointer (&self->looked_up, g_variant_unref);
  g_clear_pointer (&self->given, g_variant_unref);

  G_OBJECT_CLASS (ags_preset_parent_class)->finalize (object);
}

static void
ags_preset_class_init (AgsPresetClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_preset_finalize;

  AGS_DERIVED_PROPERTY (klass, "level", G_TYPE_STRING, ags_preset_get_level);
}

static void
ags_preset_init (AgsPreset *self)
{
}

AgsPreset *
ags_preset_new (AgsDefaults *defaults, AgsServer *server, AgsSession *session)
{
  AgsPreset *self = g_object_new (AGS_TYPE_PRESET, NULL);

  self->defaults = g_object_ref (defaults);
  self->server = g_object_ref (server);
  self->session = g_object_ref (session);
  AGS_WATCH (self, defaults, "notify::projects", ags_notify_changes);
  AGS_WATCH (self, session, "notify::place", ags_notify_changes);
  ags_notify_changes (self);
  return self;
}

const char *
ags_preset_get_level (AgsPreset *self)
{
  return get_default (self, AGS_OPTION_ASKING);
}

void
ags_preset_set_level (AgsPreset *self, const char *level)
{
  set_default (self, AGS_OPTION_ASKING, level);
}

const char *
ags_preset_revise (AgsPreset *self, const char *key, const char *chosen, GVariant *offered)
{
  const char *given = ags_get_chosen (self->given, key);

  if (chosen != NULL && g_strcmp0 (chosen, given) != 0)
    return chosen;

  /* That a folder is a worktree may be found out only after its session has opened. */
  if (ags_set_chosen (&self->looked_up, key, get_project (self)))
    given = get_default (self, key);
  if (given != NULL && is_withdrawn (offered, key, given))
    given = NULL;

  ags_set_chosen (&self->given, key, given);
  return ags_get_chosen (self->given, key);
}

void
ags_preset_note_choice (AgsPreset *self, const char *key, const char *value)
{
  if (g_str_equal (key, AGS_OPTION_MODEL))
    set_default (self, key, value);
  ags_set_chosen (&self->given, key, NULL);
}

void
ags_preset_note_model (AgsPreset *self, const char *chosen, const char *own)
{
  /* Until the user has chosen one, new sessions follow the agent’s own settings. */
  if (chosen != NULL || (own != NULL && get_default (self, AGS_OPTION_MODEL) != NULL))
    set_default (self, AGS_OPTION_MODEL, chosen ?: own);
}
