/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "sync/link/ags-policy.h"

#include "sync/link/ags-timing.h"

#define MAX_WAIT_SECONDS 600

struct _AgsPolicy
{
  GObject parent_instance;

  gboolean reconnect;
  double first_wait;
  double longest_wait;
  guint retries;
};

G_DEFINE_FINAL_TYPE (AgsPolicy, ags_policy, G_TYPE_OBJECT)

enum
{
  PROP_RECONNECT = 1,
  PROP_FIRST_WAIT,
  PROP_LONGEST_WAIT,
  PROP_RETRIES,
  N_PROPS
};

static void
ags_policy_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  AgsPolicy *self = AGS_POLICY (object);

  switch (id)
    {
    case PROP_RECONNECT:
      g_value_set_boolean (value, self->reconnect);
      break;
    case PROP_FIRST_WAIT:
      g_value_set_double (value, self->first_wait);
      break;
    case PROP_LONGEST_WAIT:
      g_value_set_double (value, self->longest_wait);
      break;
    case PROP_RETRIES:
      g_value_set_uint (value, self->retries);
      break;
    default:
      G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, pspec);
    }
}

static void
ags_policy_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  AgsPolicy *self = AGS_POLICY (object);

  switch (id)
    {
    case PROP_RECONNECT:
      self->reconnect = g_value_get_boolean (value);
      break;
    case PROP_FIRST_WAIT:
      self->first_wait = g_value_get_double (value);
      break;
    case PROP_LONGEST_WAIT:
      self->longest_wait = g_value_get_double (value);
      break;
    case PROP_RETRIES:
      self->retries = g_value_get_uint (value);
      break;
    default:
      G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, pspec);
    }
}

static void
ags_policy_class_init (AgsPolicyClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GParamFlags flags = G_PARAM_READWRITE | G_PARAM_CONSTRUCT | G_PARAM_STATIC_STRINGS;
  double shortest = AGS_SHORTEST_WAIT / 1000.0;

  object_class->get_property = ags_policy_get_property;
  object_class->set_property = ags_policy_set_property;

  g_object_class_install_property (object_class, PROP_RECONNECT,
                                   g_param_spec_boolean ("reconnect", NULL, NULL, TRUE, flags));
  g_object_class_install_property (object_class, PROP_FIRST_WAIT,
                                   g_param_spec_double ("first-wait", NULL, NULL, shortest,
                                                        MAX_WAIT_SECONDS, AGS_FIRST_WAIT / 1000.0,
                                                        flags));
  g_object_class_install_property (object_class, PROP_LONGEST_WAIT,
                                   g_param_spec_double ("longest-wait", NULL, NULL, shortest,
                                                        MAX_WAIT_SECONDS, AGS_LONGEST_WAIT / 1000.0,
                                                        flags));
  g_object_class_install_property (
      object_class, PROP_RETRIES,
      g_param_spec_uint ("retries", NULL, NULL, 0, 1000, AGS_MAX_RETRIES, flags));
}

static void
ags_policy_init (AgsPolicy *self)
{
}

AgsPolicy *
ags_policy_new (void)
{
  return g_object_new (AGS_TYPE_POLICY, NULL);
}

gboolean
ags_policy_get_reconnect (AgsPolicy *self)
{
  return self->reconnect;
}

guint
ags_policy_get_retries (AgsPolicy *self)
{
  return self->retries;
}

gint64
ags_policy_get_wait (AgsPolicy *self, guint n_earlier, gint64 hint, double random)
{
  double longest = self->longest_wait * 1000;
  double named =
      hint > 0 ? CLAMP (hint, AGS_SHORTEST_WAIT, AGS_LONGEST_WAIT) : self->first_wait * 1000;
  double base = MIN (named, longest);
  double ceiling = MIN (longest, base * (1U << MIN (n_earlier, 20)));

  return (gint64) (base + random * (ceiling - base));
}
