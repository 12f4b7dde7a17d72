/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/v2/ags-opencode2-settings.h"

#include "backends/opencode/ags-opencode-choices.h"
#include "backends/opencode/ags-opencode-fields.h"
#include "backends/opencode/v2/ags-opencode2-routes.h"
#include "base/ags-util.h"
#include "net/ags-http.h"
#include "net/ags-json.h"

static const struct
{
  AgsOpencode2Extras extra; /* 0 for one that is always needed */
  const char *route;
  glong member;
} lists[] = {
  { 0, "/api/agent", G_STRUCT_OFFSET (AgsOpencode2Settings, agents) },
  { 0, "/api/permission/saved", G_STRUCT_OFFSET (AgsOpencode2Settings, grants) },
  { AGS_OPENCODE2_WITH_MODELS, "/api/model", G_STRUCT_OFFSET (AgsOpencode2Settings, models) },
  { AGS_OPENCODE2_WITH_COMMANDS, "/api/command", G_STRUCT_OFFSET (AgsOpencode2Settings, commands) },
  { AGS_OPENCODE2_WITH_NAMES, "/api/provider", G_STRUCT_OFFSET (AgsOpencode2Settings, providers) },
  { AGS_OPENCODE2_WITH_NAMES, "/api/plugin", G_STRUCT_OFFSET (AgsOpencode2Settings, plugins) },
};

/* The requests about one folder. Those that are not needed are NULL. */
typedef struct
{
  AgsFuture *lists[G_N_ELEMENTS (lists)];
  AgsFuture *default_model;
} Inquiry;

static void
clear_inquiry (Inquiry *self)
{
  for (gsize i = 0; i < G_N_ELEMENTS (lists); i++)
    g_clear_pointer (&self->lists[i], ags_future_unref);
  g_clear_pointer (&self->default_model, ags_future_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Inquiry, clear_inquiry)

static void
inquire (Inquiry *self, AgsBackend *backend, const char *folder, AgsOpencode2Extras extras)
{
  clear_inquiry (self);
  for (gsize i = 0; i < G_N_ELEMENTS (lists); i++)
    if ((lists[i].extra & extras) == lists[i].extra)
      self->lists[i] = ags_opencode2_ask_folder (backend, lists[i].route, folder);

  if (extras & AGS_OPENCODE2_WITH_MODELS)
    self->default_model = ags_opencode2_ask_folder (backend, "/api/model/default", folder);
}

static JsonArray **
get_list (AgsOpencode2Settings *self, gsize index)
{
  return G_STRUCT_MEMBER_P (self, lists[index].member);
}

static gboolean
take_model (AgsOpencode2Settings *self, JsonObject *model)
{
  ags_set_string (&self->provider_id, ags_json_string (model, "providerID"));
  ags_set_string (&self->model_id, ags_json_string (model, "id"));
  ags_set_string (&self->variant, ags_json_string (model, "variant") ?: AGS_OPENCODE_NO_VARIANT);
  return self->model_id != NULL;
}

/* As the server chooses. */
static gboolean
find_model (AgsOpencode2Settings *self, AgsFuture *asked, GError **error)
{
  JsonObject *answer = ags_http_await_object (asked, error);

  if (!take_model (self, ags_json_object (self->session, "model"))
      && !(take_model (self, ags_json_object (self->agent, "model"))
           && ags_opencode2_settings_get_model (self) != NULL))
    take_model (self, ags_json_object (answer, "data"));

  return answer != NULL;
}

static gboolean
read_session (AgsOpencode2Settings *self, AgsBackend *backend, const char *id, GError **error)
{
  g_autoptr (AgsFuture) asked = ags_opencode2_get_active (backend);
  JsonObject *active;

  self->session = ags_opencode2_finish_object (ags_opencode2_get_session (backend, id), error);
  active = self->session != NULL ? ags_opencode2_await_object (asked, error) : NULL;
  self->is_busy = active != NULL && json_object_has_member (active, id);
  return active != NULL;
}

AgsOpencode2Settings *
ags_opencode2_settings_load (AgsBackend *backend, const AgsTopic *topic, AgsOpencode2Extras extras,
                             GError **error)
{
  g_autoptr (AgsOpencode2Settings) self = g_new0 (AgsOpencode2Settings, 1);
  g_auto (Inquiry) inquiry = { 0 };

  /* The caller is all but sure to be right about the folder, so this does not wait to be told. */
  self->folder = g_strdup (topic->folder);
  if (topic->id == NULL || topic->folder != NULL)
    inquire (&inquiry, backend, self->folder, extras);

  if (topic->id != NULL && !read_session (self, backend, topic->id, error))
    return NULL;
  if (topic->id != NULL
      && ags_set_string (&self->folder, ags_opencode_read_session (self->session).folder ?: ""))
    inquire (&inquiry, backend, self->folder, extras);

  for (gsize i = 0; i < G_N_ELEMENTS (lists); i++)
    if (inquiry.lists[i] != NULL
        && (*get_list (self, i) =
                ags_opencode2_finish_array (g_steal_pointer (&inquiry.lists[i]), error))
               == NULL)
      return NULL;

  self->agent = ags_json_find (self->agents, "id", ags_json_string (self->session, "agent"))
                    ?: ags_opencode2_settings_find_agent (self, NULL);
  if (inquiry.default_model != NULL && !find_model (self, inquiry.default_model, error))
    return NULL;

  return g_steal_pointer (&self);
}

void
ags_opencode2_settings_free (AgsOpencode2Settings *self)
{
  for (gsize i = 0; i < G_N_ELEMENTS (lists); i++)
    g_clear_pointer (get_list (self, i), json_array_unref);

  g_clear_pointer (&self->session, json_object_unref);
  g_free (self->folder);
  g_free (self->provider_id);
  g_free (self->model_id);
  g_free (self->variant);
  g_free (self);
}

JsonObject *
ags_opencode2_settings_get_model (AgsOpencode2Settings *self)
{
  for (guint i = 0; i < ags_json_length (self->models); i++)
    {
      JsonObject *model = ags_json_object_at (self->models, i);

      if (ags_json_is (model, "id", self->model_id)
          && ags_json_is (model, "providerID", self->provider_id))
        return model;
    }

  return NULL;
}

JsonObject *
ags_opencode2_settings_find_agent (AgsOpencode2Settings *self, const char *id)
{
  /* The server lists the default one first. */
  for (guint i = 0; i < ags_json_length (self->agents); i++)
    {
      JsonObject *agent = ags_json_object_at (self->agents, i);

      if (ags_json_string (agent, "id") != NULL && !ags_json_is (agent, "mode", "subagent")
          && !ags_json_boolean (agent, "hidden") && (id == NULL || ags_json_is (agent, "id", id)))
        return agent;
    }

  return NULL;
}
