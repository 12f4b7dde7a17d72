/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/stigmer/ags-stigmer-setup.h"

#include <glib/gi18n.h>

#include "backends/stigmer/ags-stigmer-catalog.h"
#include "backends/stigmer/ags-stigmer-resource.h"

#define FIND_ORGANIZATIONS                                                                         \
  "ai.stigmer.tenancy.organization.v1.OrganizationQueryController/findMyOrganizations"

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

GStrv
ags_stigmer_list_organizations (AgsBackend *backend, GError **error)
{
  g_autoptr (JsonObject) list =
      ags_stigmer_call (backend, FIND_ORGANIZATIONS, json_object_new (), error);
  JsonArray *entries = ags_json_array (list, "entries");
  g_autoptr (GStrvBuilder) names = g_strv_builder_new ();

  for (guint i = 0; i < ags_json_length (entries); i++)
    {
      const char *slug = ags_json_string (ags_json_object_at (entries, i), "metadata.slug");

      if (slug != NULL)
        g_strv_builder_add (names, slug);
    }

  return list != NULL ? g_strv_builder_end (names) : NULL;
}

char *
ags_stigmer_check_organization (AgsBackend *backend, const char *name, GError **error)
{
  g_auto (GStrv) names = ags_stigmer_list_organizations (backend, error);

  if (names == NULL)
    return NULL;
  if (g_strv_contains ((const char *const *) names, name))
    return g_strdup (name);

  g_set_error (error, AGS_ERROR, AGS_ERROR_REFUSED,
               _ ("“%s” is not one of your organizations on this server."), name);
  return NULL;
}

AgsSetup *
ags_stigmer_describe (AgsBackend *backend, const AgsTopic *topic, GError **error)
{
  g_autoptr (JsonObject) session =
      topic->id != NULL ? ags_stigmer_get_session (backend, topic->id, error) : NULL;
  g_autoptr (AgsFuture) models = NULL;
  AgsHttpResponse *response;
  JsonObject *registry;
  GVariantBuilder options;
  AgsSetup *setup;

  if (*error != NULL)
    return NULL;

  models = ags_http_start (ags_backend_get_http (backend),
                           &(AgsHttpRequest){ .path = "/v1/proxy/model-registry" });
  response = ags_http_await (models, error);
  if (response == NULL && ags_error_get_status (*error) == 0)
    return NULL;

  /* Not every server has the registry. */
  g_clear_error (error);
  registry = response != NULL ? ags_http_response_get_object (response) : NULL;

  g_variant_builder_init (&options, AGS_OPTIONS_TYPE);
  g_variant_builder_add (&options, "(sss@a(ss))", AGS_OPTION_MODEL, _ ("Model"), "",
                         new_model_choices (registry));
  g_variant_builder_add_parsed (&options, "(%s, %s, '', [('', %s), ('INTERACTION_MODE_PLAN', %s)])",
                                AGS_OPTION_MODE, _ ("Mode"), _ ("Make Changes"), _ ("Plan Only"));
  g_variant_builder_add (&options, "(sssa(ss))", AGS_STIGMER_OPTION_AGENT, _ ("Agent Instance"),
                         ags_json_string (session, "spec.agentInstanceId") ?: "", NULL);

  setup = g_new0 (AgsSetup, 1);
  setup->model = g_strdup (_ ("Default Model"));
  setup->options = g_variant_ref_sink (g_variant_builder_end (&options));
  return setup;
}

char *
ags_stigmer_create_session (AgsBackend *backend, const AgsTopic *topic, GError **error)
{
  JsonObject *request = ags_stigmer_new_resource ("Session", topic->id, topic->folder);
  GHashTable *ids = ags_stigmer_get_ids (backend);
  g_autoptr (JsonObject) session = NULL;

  /* With no agent named, the server takes its default one. */
  json_object_set_object_member (request, "spec", json_object_new ());
  session = ags_stigmer_call (backend, AGS_STIGMER_SESSIONS ("Command", "create"), request, error);

  if (ags_stigmer_get_id (session) != NULL)
    g_hash_table_insert (ids, g_strdup (topic->id), g_strdup (ags_stigmer_get_id (session)));
  else
    g_hash_table_remove (ids, topic->id);

  if (ags_error_has_code (*error, "already_exists"))
    g_clear_error (error);
  return *error == NULL ? g_strdup (topic->id) : NULL;
}

gboolean
ags_stigmer_rename (AgsBackend *backend, const AgsTopic *topic, const char *title, GError **error)
{
  g_autoptr (JsonObject) session = ags_stigmer_get_session (backend, topic->id, error);

  if (session == NULL)
    return FALSE;

  return ags_stigmer_tell (
      backend, AGS_STIGMER_SESSIONS ("Command", "updateSubject"),
      ags_stigmer_request ("id", ags_stigmer_get_id (session), "subject", title, NULL), error);
}
