/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/stigmer/ags-stigmer-setup.h"

#include <glib/gi18n.h>

#include "backends/stigmer/ags-stigmer-backend.h"
#include "backends/stigmer/ags-stigmer-catalog.h"

#define FIND_ORGANIZATIONS                                                                         \
  "ai.stigmer.tenancy.organization.v1.OrganizationQueryController/findMyOrganizations"

static GStrv
read_organizations (JsonObject *list)
{
  JsonArray *entries = ags_json_array (list, "entries");
  g_autoptr (GStrvBuilder) names = g_strv_builder_new ();

  for (guint i = 0; i < ags_json_length (entries); i++)
    {
      const char *slug = ags_json_string (ags_json_object_at (entries, i), "metadata.slug");

      if (slug != NULL)
        g_strv_builder_add (names, slug);
    }

  return g_strv_builder_end (names);
}

static void
organizations_listed (GTask *task, JsonObject *list, const GError *error)
{
  if (!ags_stigmer_fail (task, error))
    g_task_return_pointer (task, read_organizations (list), (GDestroyNotify) g_strfreev);
}

static void
organization_checked (GTask *task, JsonObject *list, const GError *error)
{
  g_auto (GStrv) names = read_organizations (list);
  const char *name = ags_stigmer_recall (task, "name");

  if (ags_stigmer_fail (task, error))
    return;

  if (g_strv_contains ((const char *const *) names, name))
    g_task_return_pointer (task, g_strdup (name), g_free);
  else
    g_task_return_new_error (task, AGS_ERROR, AGS_ERROR_REFUSED,
                             _ ("“%s” is not one of your organizations on this server."), name);
}

/* With none to offer, any name can be typed. */
static GVariant *
new_model_choices (JsonObject *registry)
{
  JsonArray *models = ags_json_array (registry, "models");
  GVariantBuilder choices;

  g_variant_builder_init (&choices, G_VARIANT_TYPE ("a(ss)"));
  if (ags_json_length (models) > 0)
    g_variant_builder_add (&choices, "(ss)", "", _ ("Default Model"));
  for (guint i = 0; i < ags_json_length (models); i++)
    {
      JsonObject *model = ags_json_object_at (models, i);
      const char *id = ags_json_string (model, "id");

      if (id != NULL)
        g_variant_builder_add (&choices, "(ss)", id, ags_json_string (model, "displayName") ?: id);
    }

  return g_variant_builder_end (&choices);
}

static void
models_listed_cb (GObject *http, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  g_autoptr (GError) error = NULL;
  g_autoptr (AgsHttpResponse) response = ags_http_send_finish (AGS_HTTP (http), result, &error);
  JsonObject *registry = response != NULL ? ags_http_response_get_object (response) : NULL;
  GVariantBuilder options;
  AgsSetup *setup;

  /* Not every server has the registry. */
  if (error != NULL && ags_error_get_status (error) == 0 && ags_stigmer_fail (task, error))
    return;

  g_variant_builder_init (&options, AGS_OPTIONS_TYPE);
  g_variant_builder_add (&options, "(sss@a(ss))", AGS_OPTION_MODEL, _ ("Model"), "",
                         new_model_choices (registry));
  g_variant_builder_add_parsed (&options, "(%s, %s, '', [('', %s), ('INTERACTION_MODE_PLAN', %s)])",
                                AGS_OPTION_MODE, _ ("Mode"), _ ("Make Changes"), _ ("Plan Only"));
  g_variant_builder_add (&options, "(sssa(ss))", AGS_STIGMER_OPTION_AGENT, _ ("Agent Instance"),
                         ags_stigmer_recall (task, "agent") ?: "", NULL);

  setup = g_new0 (AgsSetup, 1);
  setup->model = g_strdup (_ ("Default Model"));
  setup->options = g_variant_ref_sink (g_variant_builder_end (&options));
  g_task_return_pointer (task, setup, (GDestroyNotify) ags_setup_free);
}

static void
list_models (GTask *task, JsonObject *session, const GError *error)
{
  if (ags_stigmer_fail (task, error))
    return;

  ags_stigmer_keep (task, "agent", ags_json_string (session, "spec.agentInstanceId"));
  ags_http_send_async (ags_backend_get_http (g_task_get_source_object (task)),
                       &(AgsHttpRequest){ .path = "/v1/proxy/model-registry" },
                       g_task_get_cancellable (task), models_listed_cb, g_object_ref (task));
}

static void
session_created (GTask *task, JsonObject *session, const GError *error)
{
  GHashTable *ids = ags_stigmer_backend_get_ids (g_task_get_source_object (task));
  const char *name = ags_stigmer_recall (task, "name");

  if (ags_stigmer_get_id (session) != NULL)
    g_hash_table_insert (ids, g_strdup (name), g_strdup (ags_stigmer_get_id (session)));
  else
    g_hash_table_remove (ids, name);

  ags_stigmer_finish (task, session, ags_error_has_code (error, "already_exists") ? NULL : error);
}

static void
set_subject (GTask *task, JsonObject *session, const GError *error)
{
  if (!ags_stigmer_fail (task, error))
    ags_stigmer_call (task, AGS_STIGMER_SESSIONS ("Command", "updateSubject"),
                      ags_stigmer_request ("id", ags_stigmer_get_id (session), "subject",
                                           ags_stigmer_recall (task, "title"), NULL),
                      ags_stigmer_finish);
}

void
ags_stigmer_list_organizations (AgsBackend *backend, GTask *task)
{
  ags_stigmer_call (task, FIND_ORGANIZATIONS, json_object_new (), organizations_listed);
  g_object_unref (task);
}

void
ags_stigmer_check_organization (AgsBackend *backend, const char *name, GTask *task)
{
  ags_stigmer_keep (task, "name", name);
  ags_stigmer_call (task, FIND_ORGANIZATIONS, json_object_new (), organization_checked);
  g_object_unref (task);
}

void
ags_stigmer_describe (AgsBackend *backend, const AgsTopic *topic, GTask *task)
{
  if (topic->id != NULL)
    ags_stigmer_get_session (task, topic->id, list_models);
  else
    list_models (task, NULL, NULL);
  g_object_unref (task);
}

void
ags_stigmer_create_session (AgsBackend *backend, const AgsTopic *topic, GTask *task)
{
  JsonObject *session = ags_stigmer_new_resource ("Session", topic->id, topic->folder);

  /* With no agent named, the server takes its default one. */
  json_object_set_object_member (session, "spec", json_object_new ());
  ags_stigmer_keep (task, "name", topic->id);
  ags_stigmer_call (task, AGS_STIGMER_SESSIONS ("Command", "create"), session, session_created);
  g_object_unref (task);
}

void
ags_stigmer_rename (AgsBackend *backend, const AgsTopic *topic, const char *title, GTask *task)
{
  ags_stigmer_keep (task, "title", title);
  ags_stigmer_get_session (task, topic->id, set_subject);
  g_object_unref (task);
}
