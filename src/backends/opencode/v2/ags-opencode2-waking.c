/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/v2/ags-opencode2-waking.h"

#include "backends/opencode/ags-opencode-activity.h"
#include "backends/opencode/ags-opencode-http.h"
#include "backends/opencode/v2/ags-opencode2-activity.h"
#include "backends/opencode/v2/ags-opencode2-message.h"
#include "backends/opencode/v2/ags-opencode2-routes.h"
#include "net/ags-error.h"
#include "net/ags-json.h"

#include <glib/gi18n.h>

static gboolean
put_in_line (AgsBackend *backend, const char *session_id, const char *id, GError **error)
{
  g_autofree char *route = ags_http_format_path ("/inbox/%s", id);
  g_autoptr (JsonObject) body = json_object_new ();

  /* It is refused once the prompt has left the inbox. */
  ags_json_set_string (body, "delivery", "queue");
  return ags_opencode2_finish (
             ags_opencode2_tell_session (backend, "PATCH", session_id, route, body), error)
         || ags_error_excuse (error, AGS_ERROR_REFUSED);
}

gboolean
ags_opencode2_item_is_herald (JsonObject *item)
{
  return ags_json_has (item, "payload." AGS_OPENCODE2_MARK_TYPED);
}

static gboolean
require_nothing_parked (JsonArray *inbox, GError **error)
{
  return ags_json_find (inbox, "type", "user") == NULL
         || ags_opencode_refuse (error, _ ("This would also start a message that the agent has "
                                           "stored and not run. Run that first, or revert to it."));
}

gboolean
ags_opencode2_hold_back (AgsBackend *backend, const char *session_id, JsonArray *inbox,
                         const char *spared, GError **error)
{
  gboolean follows_spared_herald = FALSE;

  for (guint i = 0; i < ags_json_length (inbox); i++)
    {
      JsonObject *item = ags_json_object_at (inbox, i);
      const char *id = ags_json_string (item, "id");
      gboolean is_prompt = ags_json_is (item, "type", "user");

      if (id == NULL || (!is_prompt && !ags_opencode2_item_is_herald (item)))
        continue;

      if (g_strcmp0 (id, spared) == 0 || (is_prompt && follows_spared_herald))
        follows_spared_herald = !is_prompt;
      /* A herald would be taken for a prompt of its own. */
      else if (!is_prompt ? !ags_opencode2_withdraw (backend, session_id, id, error)
                          : ags_json_is (item, "delivery", "steer")
                                && !put_in_line (backend, session_id, id, error))
        return FALSE;
    }

  return TRUE;
}

/* Only a Stop can be told to go on with what steers, and leave the rest. */
gboolean
ags_opencode2_wake_gently (AgsBackend *backend, const char *session_id, GError **error)
{
  return ags_opencode2_finish (
      ags_opencode2_tell_session (backend, "POST", session_id, "/interrupt?resume=true", NULL),
      error);
}

gboolean
ags_opencode2_withdraw (AgsBackend *backend, const char *session_id, const char *id, GError **error)
{
  g_autofree char *route = ags_http_format_path ("/inbox/%s", id);

  return ags_opencode2_finish (
      ags_opencode2_tell_session (backend, "DELETE", session_id, route, NULL), error);
}

gboolean
ags_opencode2_require_rest (AgsBackend *backend, const char *session_id, GError **error)
{
  g_autoptr (AgsFuture) asked = ags_opencode2_get_inbox (backend, session_id);
  g_auto (GStrv) busy = ags_opencode2_list_busy (backend, session_id, error);
  JsonArray *inbox = busy != NULL ? ags_opencode2_await_array (asked, error) : NULL;

  return inbox != NULL && (*busy == NULL || ags_opencode_refuse_busy (error))
         && require_nothing_parked (inbox, error);
}

GStrv
ags_opencode2_list_busy (AgsBackend *backend, const char *session_id, GError **error)
{
  g_autoptr (AgsOpencodeActivity) activity = ags_opencode_activity_new ();

  if (!ags_opencode2_activity_load_busy (activity, backend, ags_opencode2_get_active (backend),
                                         error))
    return NULL;

  return ags_opencode_activity_list_busy (activity, session_id);
}

/* To change its delivery would wake the session in the usual way. The copy is stored first, so that
 * a failure leaves two parked prompts rather than none. */
gboolean
ags_opencode2_bring_forward (AgsBackend *backend, const char *session_id, JsonObject *item,
                             GError **error)
{
  JsonArray *files = ags_json_array (item, "payload.files");
  g_autoptr (JsonObject) copy = json_object_new ();

  ags_opencode2_copy_members (copy, ags_json_object (item, "payload"),
                              (const char *[]){ "text", "agents", "skills", "metadata", NULL });
  ags_json_set_boolean (copy, "resume", FALSE);
  for (guint i = 0; i < ags_json_length (files); i++)
    {
      JsonObject *file = ags_json_object_at (files, i),
                 *its_copy = ags_json_append_object (copy, "files");
      g_autofree char *address = g_strconcat ("data:", ags_json_string (file, "mime") ?: "",
                                              ";base64,", ags_json_string (file, "data"), NULL);

      ags_json_set_string (its_copy, "uri", address);
      ags_json_set_string (its_copy, "name", ags_json_string (file, "name"));
    }

  return ags_opencode2_finish (
             ags_opencode2_tell_session (backend, "POST", session_id, "/prompt", copy), error)
         && ags_opencode2_withdraw (backend, session_id, ags_json_string (item, "id"), error);
}
