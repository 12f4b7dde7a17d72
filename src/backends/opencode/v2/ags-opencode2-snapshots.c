/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/v2/ags-opencode2-snapshots.h"

#include "backends/opencode/ags-opencode-http.h"
#include "backends/opencode/v2/ags-opencode2-message.h"
#include "backends/opencode/v2/ags-opencode2-routes.h"
#include "net/ags-json.h"

typedef struct
{
  AgsBackend *backend;
  char *id;
  char *prompt_id;
} StandIn;

/* One that is left behind is in no list, and goes with its parent. */
static void
clear_stand_in (StandIn *self)
{
  if (self->id != NULL)
    ags_opencode2_finish (ags_opencode2_tell_session (self->backend, "DELETE", self->id, "", NULL),
                          NULL);

  g_free (self->id);
  g_free (self->prompt_id);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (StandIn, clear_stand_in)

static JsonObject *
add_message (StandIn *self, JsonObject *body, const char *type)
{
  g_autofree char *id = ags_backend_new_prompt_id (self->backend);
  JsonObject *message = ags_json_append_object (body, "messages");

  ags_json_set_string (message, "id", id);
  ags_json_set_string (message, "type", type);
  ags_json_set_int (message, "time.created", 1);
  return message;
}

static void
add_step (StandIn *self, JsonObject *body, JsonObject *snapshot)
{
  JsonObject *step = add_message (self, body, "assistant");

  ags_json_set_string (step, "agent", "none");
  ags_json_set_string (step, "model.providerID", "none");
  ags_json_set_string (step, "model.id", "none");
  ags_json_set_int (step, "time.completed", 1);
  ags_json_ensure_array (step, "content");
  json_object_set_object_member (step, "snapshot", json_object_ref (snapshot));
}

static gboolean
create (StandIn *self, JsonObject *session, JsonArray *snapshots, GError **error)
{
  g_autoptr (JsonObject) body = json_object_new ();
  JsonObject *prompt = add_message (self, body, "user");

  self->id = ags_backend_new_session_id (self->backend);
  self->prompt_id = g_strdup (ags_json_string (prompt, "id"));
  ags_json_set_string (prompt, "text", "");
  for (guint i = 0; i < ags_json_length (snapshots); i++)
    add_step (self, body, ags_json_object_at (snapshots, i));

  ags_json_set_string (body, "info.id", self->id);
  ags_json_set_string (body, "info.parentID", ags_json_string (session, "id"));
  ags_json_set_string (body, "info.title", "Agent Shell: snapshots");
  ags_json_set_int (body, "info.cost", 0);
  ags_opencode2_copy_members (ags_json_object (body, "info"), session,
                              (const char *[]){ "projectID", "tokens", "time", "location", NULL });
  ags_opencode2_copy_members (body, session, (const char *[]){ "location", NULL });
  return ags_opencode2_finish (
      AGS_OPENCODE_SEND (self->backend, "POST", body, "/api/experimental/session/import"), error);
}

JsonArray *
ags_opencode2_snapshots_compare (AgsBackend *backend, JsonObject *session, JsonArray *snapshots,
                                 GError **error)
{
  g_auto (StandIn) self = { backend };

  return create (&self, session, snapshots, error) ? ags_opencode2_finish_array (
             AGS_OPENCODE_GET (backend, "/api/session/%s/diff", self.id), error)
                                                   : NULL;
}

JsonArray *
ags_opencode2_snapshots_restore (AgsBackend *backend, JsonObject *session, JsonArray *snapshots,
                                 GError **error)
{
  g_auto (StandIn) self = { backend };
  g_autoptr (JsonObject) body = json_object_new (), undoing = json_object_new ();
  g_autoptr (JsonObject) revert = NULL;

  if (!create (&self, session, snapshots, error))
    return NULL;

  ags_json_set_string (body, "messageID", self.prompt_id);
  revert = ags_opencode2_finish_object (
      ags_opencode2_tell_session (backend, "POST", self.id, "/revert/stage", body), error);
  if (revert == NULL)
    return NULL;

  for (guint i = 0; i < ags_json_length (snapshots); i++)
    {
      JsonObject *snapshot = ags_json_append_object (undoing, "snapshots");

      ags_json_set_string (snapshot, "start", ags_json_string (revert, "snapshot"));
      ags_opencode2_copy_members (snapshot, ags_json_object_at (snapshots, i),
                                  (const char *[]){ "files", NULL });
    }

  return json_array_ref (ags_json_ensure_array (undoing, "snapshots"));
}
