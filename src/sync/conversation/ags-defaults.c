/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "sync/conversation/ags-defaults.h"

#define PROJECTS_TYPE G_VARIANT_TYPE ("a(ssa{ss})")

struct _AgsDefaults
{
  GObject parent_instance;

  GVariant *projects;
};

G_DEFINE_FINAL_TYPE (AgsDefaults, ags_defaults, G_TYPE_OBJECT)

enum
{
  PROP_PROJECTS = 1,
};

/* An agent that we start may have a server for each of a project’s worktrees. */
static char *
identify_agent (AgsServer *server)
{
  const AgsServerRecord *record = ags_server_get_record (server);

  if (record->origin != AGS_ORIGIN_LOCAL || record->address != NULL)
    return g_strdup (record->id);

  return g_strjoin ("@", record->kind, record->machine, NULL);
}

static gboolean
is_for (GVariant *entry, AgsServer *server, const char *project)
{
  g_autofree char *wanted = identify_agent (server);
  const char *agent, *folder;

  g_variant_get (entry, "(&s&s@a{ss})", &agent, &folder, NULL);
  return g_str_equal (folder, project) && g_str_equal (agent, wanted);
}

/* A reference to AGS_CHOSEN_TYPE, or NULL. */
static GVariant *
find_options (AgsDefaults *self, AgsServer *server, const char *project)
{
  for (gsize i = 0; i < g_variant_n_children (self->projects); i++)
    {
      g_autoptr (GVariant) entry = g_variant_get_child_value (self->projects, i);

      if (is_for (entry, server, project))
        return g_variant_get_child_value (entry, 2);
    }

  return NULL;
}

static void
ags_defaults_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  g_value_set_variant (value, AGS_DEFAULTS (object)->projects);
}

static void
ags_defaults_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  AgsDefaults *self = AGS_DEFAULTS (object);

  g_clear_pointer (&self->projects, g_variant_unref);
  self->projects = g_value_dup_variant (value);
}

static void
ags_defaults_finalize (GObject *object)
{
  g_variant_unref (AGS_DEFAULTS (object)->projects);

  G_OBJECT_CLASS (ags_defaults_parent_class)->finalize (object);
}

static void
ags_defaults_class_init (AgsDefaultsClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->get_property = ags_defaults_get_property;
  object_class->set_property = ags_defaults_set_property;
  object_class->finalize = ags_defaults_finalize;

  g_object_class_install_property (
      object_class, PROP_PROJECTS,
      g_param_spec_variant ("projects", NULL, NULL, PROJECTS_TYPE,
                            g_variant_new_array (g_variant_type_element (PROJECTS_TYPE), NULL, 0),
                            G_PARAM_READWRITE | G_PARAM_CONSTRUCT | G_PARAM_STATIC_STRINGS));
}

static void
ags_defaults_init (AgsDefaults *self)
{
}

AgsDefaults *
ags_defaults_new (void)
{
  return g_object_new (AGS_TYPE_DEFAULTS, NULL);
}

const char *
ags_defaults_get (AgsDefaults *self, AgsServer *server, const char *project, const char *key)
{
  g_autoptr (GVariant) options = find_options (self, server, project);

  return ags_get_chosen (options, key);
}

void
ags_defaults_set (AgsDefaults *self, AgsServer *server, const char *project, const char *key,
                  const char *value)
{
  g_autoptr (GVariant) options = find_options (self, server, project);
  g_autofree char *agent = identify_agent (server);
  GVariantBuilder projects;

  if (!ags_set_chosen (&options, key, value))
    return;

  g_variant_builder_init (&projects, PROJECTS_TYPE);
  for (gsize i = 0; i < g_variant_n_children (self->projects); i++)
    {
      g_autoptr (GVariant) entry = g_variant_get_child_value (self->projects, i);

      if (!is_for (entry, server, project))
        g_variant_builder_add_value (&projects, entry);
    }
  if (g_variant_n_children (options) > 0)
    g_variant_builder_add (&projects, "(ss@a{ss})", agent, project, options);

  g_object_set (self, "projects", g_variant_builder_end (&projects), NULL);
}

static gboolean
works_in (AgsServer *server, const char *project)
{
  AgsKeyedList *sessions = ags_server_get_sessions (server);

  for (guint i = 0; i < ags_keyed_list_get_size (sessions); i++)
    if (g_strcmp0 (ags_session_get_project (ags_keyed_list_get (sessions, i)), project) == 0)
      return TRUE;

  return g_strcmp0 (ags_server_get_record (server)->folder, project) == 0;
}

static gboolean
outlives (GVariant *entry, AgsServer *erased, GPtrArray *others)
{
  const char *project;

  g_variant_get_child (entry, 1, "&s", &project);
  if (!is_for (entry, erased, project))
    return TRUE;
  if (g_strcmp0 (ags_server_get_record (erased)->folder, project) == 0)
    return FALSE;

  for (guint i = 0; i < others->len; i++)
    if (is_for (entry, others->pdata[i], project) && works_in (others->pdata[i], project))
      return TRUE;

  return FALSE;
}

void
ags_defaults_erase (AgsDefaults *self, AgsServer *server, GPtrArray *others)
{
  GVariantBuilder projects;

  g_variant_builder_init (&projects, PROJECTS_TYPE);
  for (gsize i = 0; i < g_variant_n_children (self->projects); i++)
    {
      g_autoptr (GVariant) entry = g_variant_get_child_value (self->projects, i);

      if (outlives (entry, server, others))
        g_variant_builder_add_value (&projects, entry);
    }

  g_object_set (self, "projects", g_variant_builder_end (&projects), NULL);
}
