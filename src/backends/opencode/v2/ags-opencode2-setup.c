/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/v2/ags-opencode2-setup.h"

#include "backends/opencode/ags-opencode-choices.h"
#include "backends/opencode/ags-opencode-http.h"
#include "backends/opencode/v2/ags-opencode2-memory.h"
#include "backends/opencode/v2/ags-opencode2-options.h"
#include "backends/opencode/v2/ags-opencode2-routes.h"
#include "backends/opencode/v2/ags-opencode2-rules.h"
#include "net/ags-error.h"
#include "net/ags-json.h"

static gboolean
patch (AgsBackend *backend, const char *id, JsonObject *body, GError **error)
{
  return ags_opencode2_finish (ags_opencode2_tell_session (backend, "PATCH", id, "", body), error);
}

/* One that is at rest can be taken up again. Each gets the rules that its own agent needs. */
static gboolean
enforce_in_sub_agents (AgsBackend *backend, AgsOpencode2Settings *settings,
                       AgsOpencodeAsking asking, GError **error)
{
  const char *id = ags_json_string (settings->session, "id") ?: "";
  g_autoptr (GPtrArray) family = ags_opencode2_list_descendants (backend, id, error);

  for (guint i = 0; family != NULL && i < family->len; i++)
    {
      g_autoptr (JsonObject) body = json_object_new ();
      AgsOpencode2Settings its = *settings;

      its.session = family->pdata[i];
      its.agent =
          ags_json_find (its.agents, "id", ags_json_string (its.session, "agent")) ?: its.agent;
      if (ags_opencode2_rules_write (&its, id, asking, body)
          && !patch (backend, ags_json_string (its.session, "id"), body, error)
          && !ags_error_excuse (error, AGS_ERROR_GONE))
        return FALSE;
    }

  return family != NULL;
}

AgsSetup *
ags_opencode2_describe (AgsBackend *backend, const AgsTopic *topic, GError **error)
{
  g_autoptr (AgsOpencode2Settings) settings = ags_opencode2_settings_load (
      backend, topic,
      AGS_OPENCODE2_WITH_MODELS | AGS_OPENCODE2_WITH_COMMANDS | AGS_OPENCODE2_WITH_NAMES, error);
  g_auto (GStrv) grants = NULL;

  if (settings == NULL)
    return NULL;

  grants = ags_opencode2_rules_list_grants (settings, AGS_OPENCODE_ASK_ALWAYS);
  for (GStrv grant = grants; *grant != NULL; grant++)
    g_hash_table_add (ags_opencode2_get_memory (backend)->told_grants,
                      ags_opencode2_name_told_grant (settings, *grant));

  return ags_opencode2_options_describe (settings);
}

char *
ags_opencode2_create_session (AgsBackend *backend, const AgsTopic *topic, GError **error)
{
  g_autoptr (AgsOpencode2Settings) settings =
      ags_opencode2_settings_load (backend, &(AgsTopic){ NULL, topic->folder }, 0, error);
  g_autoptr (JsonObject) body = json_object_new ();
  g_autoptr (JsonObject) session = NULL;

  if (settings == NULL)
    return NULL;

  /* For an id that it knows, the server changes nothing. */
  ags_json_set_string (body, "id", topic->id);
  ags_json_set_string (body, "location.directory", topic->folder);
  ags_opencode2_rules_write (settings, topic->id, AGS_OPENCODE_ASK_ALWAYS, body);
  session = ags_opencode2_finish_object (AGS_OPENCODE_SEND (backend, "POST", body, "/api/session"),
                                         error);
  return session != NULL ? g_strdup (topic->id) : NULL;
}

char *
ags_opencode2_fork (AgsBackend *backend, const AgsTopic *topic, const char *execution_id,
                    GError **error)
{
  g_autoptr (JsonObject) body = json_object_new ();
  g_autoptr (JsonObject) copy = NULL;
  g_autoptr (JsonArray) inbox =
      ags_opencode2_finish_array (ags_opencode2_get_inbox (backend, topic->id), error);
  const char *id;

  if (inbox == NULL)
    return NULL;

  /* All of the history comes before a prompt that waits. */
  ags_json_set_string (body, "before",
                       ags_json_find (inbox, "id", execution_id) == NULL ? execution_id : NULL);
  copy = ags_opencode2_finish_object (
      ags_opencode2_tell_session (backend, "POST", topic->id, "/fork", body), error);
  id = ags_json_string (copy, "id");
  if (copy != NULL && id == NULL)
    g_propagate_error (error, ags_error_new_unreadable ());

  return id != NULL
                 && ags_opencode2_set_asking (backend, &(AgsTopic){ id, topic->folder },
                                              AGS_OPENCODE_STRICT_ASKING, error)
             ? g_strdup (id)
             : NULL;
}

/* The server reads the rules anew for each call. */
gboolean
ags_opencode2_set_asking (AgsBackend *backend, const AgsTopic *topic, const char *value,
                          GError **error)
{
  g_autoptr (AgsOpencode2Settings) settings =
      ags_opencode2_settings_load (backend, topic, 0, error);
  g_autoptr (GVariant) chosen = NULL;

  ags_set_chosen (&chosen, AGS_OPTION_ASKING, value);
  return settings != NULL
         && ags_opencode2_enforce (backend, settings,
                                   ags_opencode2_choose_asking (settings, chosen), error);
}

char *
ags_opencode2_name_told_grant (AgsOpencode2Settings *settings, const char *grant)
{
  return g_strjoin ("\n", grant, settings->folder, NULL);
}

AgsOpencodeAsking
ags_opencode2_choose_asking (AgsOpencode2Settings *settings, GVariant *chosen)
{
  /* The user's own rules can leave it asking about edits, which must not become a yes. */
  if (ags_json_is (settings->agent, "id", AGS_OPENCODE_PLAN_AGENT))
    return AGS_OPENCODE_ASK_ALWAYS;

  return ags_opencode_choose_asking (chosen, ags_opencode2_rules_get_asking (settings));
}

gboolean
ags_opencode2_enforce (AgsBackend *backend, AgsOpencode2Settings *settings,
                       AgsOpencodeAsking asking, GError **error)
{
  const char *id = ags_json_string (settings->session, "id") ?: "";
  g_autoptr (JsonObject) body = json_object_new ();

  /* The session comes after its sub-agents, so that all of this is done again if that fails. One
   * that starts meanwhile copies the old rules. */
  return !ags_opencode2_rules_write (settings, id, asking, body)
         || (enforce_in_sub_agents (backend, settings, asking, error)
             && patch (backend, id, body, error)
             && enforce_in_sub_agents (backend, settings, asking, error));
}
