/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/v1/ags-opencode1-requests.h"

#include "backends/opencode/ags-opencode-http.h"
#include "backends/opencode/v1/ags-opencode1-routes.h"
#include "net/ags-json.h"

static gboolean
is_being_answered (JsonArray *newest, const char *id)
{
  for (guint i = ags_json_length (newest); i > 0; i--)
    {
      JsonObject *info = ags_json_object (ags_json_object_at (newest, i - 1), "info");

      /* Once a step has ended, the work belongs to any prompt that came after it. */
      if (ags_json_is (info, "role", "assistant"))
        return ags_json_is (info, "parentID", id)
               && (i == ags_json_length (newest) || !ags_json_has (info, "time.completed"));
    }

  return FALSE;
}

gboolean
ags_opencode1_stop (AgsBackend *backend, const AgsTopic *topic, const char *execution_id,
                    GError **error)
{
  g_autoptr (JsonArray) newest = ags_opencode_finish_array (
      ags_opencode1_get_messages (backend, topic->id, AGS_OPENCODE1_N_NEWEST, NULL), error);

  if (newest == NULL)
    return FALSE;

  /* The server stops whatever runs in the session. */
  if (!is_being_answered (newest, execution_id)
      && !ags_opencode1_is_unanswered (newest, execution_id))
    return TRUE;

  return ags_opencode_finish (
      AGS_OPENCODE_SEND (backend, "POST", NULL, "/session/%s/abort", topic->id), error);
}

gboolean
ags_opencode1_answer (AgsBackend *backend, const AgsTopic *topic, const AgsAnswer *answer,
                      GError **error)
{
  g_autofree char *folder = ags_opencode1_find_folder (backend, topic, error);
  gboolean is_approval = answer->kind == AGS_PART_APPROVAL;
  gboolean declines = !is_approval && answer->answers == NULL;
  g_autoptr (JsonObject) body = declines ? NULL : json_object_new ();

  if (folder == NULL)
    return FALSE;

  if (is_approval)
    {
      ags_json_set_string (body, "reply", answer->choice);
      ags_json_set_string (body, "message", answer->reason);
    }
  else if (!declines)
    json_object_set_member (body, "answers", json_gvariant_serialize (answer->answers));

  return ags_opencode_finish (AGS_OPENCODE_SEND (backend, "POST", body, "/%s/%s/%s?directory=%s",
                                                 is_approval ? "permission" : "question",
                                                 answer->request_id, declines ? "reject" : "reply",
                                                 folder),
                              error);
}

gboolean
ags_opencode1_is_unanswered (JsonArray *newest, const char *id)
{
  for (guint i = ags_json_length (newest); i > 0; i--)
    {
      JsonObject *info = ags_json_object (ags_json_object_at (newest, i - 1), "info");

      if (!ags_json_is (info, "role", "user"))
        break;
      if (ags_json_is (info, "id", id))
        return TRUE;
    }

  return FALSE;
}
