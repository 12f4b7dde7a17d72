/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/v2/ags-opencode2-sessions.h"

#include "backends/opencode/ags-opencode-fields.h"
#include "backends/opencode/v2/ags-opencode2-message.h"
#include "backends/opencode/v2/ags-opencode2-routes.h"
#include "backends/opencode/v2/ags-opencode2-settings.h"
#include "backends/opencode/v2/ags-opencode2-waking.h"
#include "backends/opencode/v2/ags-opencode2-walk.h"
#include "net/ags-error.h"
#include "net/ags-json.h"

/* The context is what the last step read and wrote. A summary takes the place of what it read. */
static gint64
count_context (GPtrArray *turn)
{
  for (guint i = turn->len; i > 0; i--)
    {
      JsonObject *message = turn->pdata[i - 1];

      if (ags_opencode2_message_is (message, "compaction")
          && ags_json_is (message, "status", "completed"))
        return MAX (1, ags_opencode_message_count_output (message));
      if (ags_opencode2_message_is (message, "assistant")
          && ags_opencode_message_count_input (message) > 0)
        return ags_opencode_message_count_input (message)
               + ags_opencode_message_count_output (message);
    }

  return 0;
}

gboolean
ags_opencode2_rename (AgsBackend *backend, const AgsTopic *topic, const char *title, GError **error)
{
  g_autoptr (JsonObject) body = json_object_new ();

  ags_json_set_string (body, "title", title);
  return ags_opencode2_finish (ags_opencode2_tell_session (backend, "PATCH", topic->id, "", body),
                               error);
}

gboolean
ags_opencode2_archive (AgsBackend *backend, const AgsTopic *topic, gboolean archived,
                       GError **error)
{
  g_autoptr (JsonObject) body = json_object_new ();

  ags_json_set_boolean (body, "archived", archived);
  return ags_opencode2_finish (ags_opencode2_tell_session (backend, "PATCH", topic->id, "", body),
                               error);
}

gboolean
ags_opencode2_remove (AgsBackend *backend, const AgsTopic *topic, GError **error)
{
  return ags_opencode2_finish (ags_opencode2_tell_session (backend, "DELETE", topic->id, "", NULL),
                               error)
         || ags_error_excuse (error, AGS_ERROR_GONE);
}

gboolean
ags_opencode2_compact (AgsBackend *backend, const AgsTopic *topic, GError **error)
{
  g_autoptr (JsonObject) body = json_object_new ();

  return ags_opencode2_require_rest (backend, topic->id, error)
         && ags_opencode2_finish (
             ags_opencode2_tell_session (backend, "POST", topic->id, "/compact", body), error);
}

gboolean
ags_opencode2_measure (AgsBackend *backend, const AgsTopic *topic, AgsUsage *usage, GError **error)
{
  g_autoptr (AgsOpencode2Settings) settings =
      ags_opencode2_settings_load (backend, topic, AGS_OPENCODE2_WITH_MODELS, error);
  g_autoptr (GPtrArray) family =
      settings != NULL ? ags_opencode2_list_descendants (backend, topic->id, error) : NULL;
  g_auto (AgsOpencode2Walk) walk = { backend };
  GPtrArray *turn;

  if (family == NULL)
    return FALSE;

  usage->context_size =
      ags_json_int (ags_opencode2_settings_get_model (settings), "limit.context", 0);
  usage->cost = ags_json_double (settings->session, "cost", 0);
  for (guint i = 0; i < family->len; i++)
    usage->cost += ags_json_double (family->pdata[i], "cost", 0);

  walk.session = settings->session;
  while (usage->context_used == 0 && (turn = ags_opencode2_walk_next (&walk, error)) != NULL)
    usage->context_used = count_context (turn);

  return *error == NULL;
}
