/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/v1/ags-opencode1-usage.h"

#include "backends/opencode/ags-opencode-fields.h"
#include "backends/opencode/ags-opencode-http.h"
#include "backends/opencode/v1/ags-opencode1-settings.h"
#include "backends/opencode/v1/ags-opencode1-walk.h"
#include "net/ags-error.h"
#include "net/ags-json.h"

#define MAX_AT_ONCE 4

static void
add_member (GPtrArray *family, JsonObject *session, AgsUsage *usage)
{
  const char *id = ags_json_string (session, "id");

  if (id == NULL || g_ptr_array_find_with_equal_func (family, id, g_str_equal, NULL))
    return;

  g_ptr_array_add (family, g_strdup (id));
  usage->cost += ags_json_double (session, "cost", 0);
}

static gboolean
add_up_cost (AgsBackend *backend, JsonObject *session, AgsUsage *usage, GError **error)
{
  /* The ids of the session and of the sub-agents found so far. */
  g_autoptr (GPtrArray) family = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GPtrArray) asked = g_ptr_array_new_with_free_func ((GDestroyNotify) ags_future_unref);

  add_member (family, session, usage);
  for (guint i = 0; i < family->len; i++)
    {
      JsonArray *children;

      while (asked->len < MIN (family->len, i + MAX_AT_ONCE))
        g_ptr_array_add (asked, AGS_OPENCODE_GET (backend, "/session/%s/children",
                                                  (char *) family->pdata[asked->len]));

      children = ags_http_await_array (asked->pdata[i], error);
      if (children == NULL && !ags_error_excuse (error, AGS_ERROR_GONE))
        return FALSE;

      for (guint j = 0; j < ags_json_length (children); j++)
        add_member (family, ags_json_object_at (children, j), usage);
    }

  return TRUE;
}

/* The context is what the last step read and wrote. A summary takes the place of what it read. */
static gint64
count_context (JsonObject *info)
{
  return ags_opencode_message_count_output (info)
         + (ags_json_boolean (info, "summary") ? 0 : ags_opencode_message_count_input (info));
}

gboolean
ags_opencode1_measure (AgsBackend *backend, const AgsTopic *topic, AgsUsage *usage, GError **error)
{
  g_autoptr (AgsOpencode1Settings) settings =
      ags_opencode1_settings_load (backend, topic, FALSE, NULL, error);
  g_auto (AgsOpencode1Walk) walk = { backend, topic->id };
  JsonObject *message;

  if (settings == NULL)
    return FALSE;

  usage->context_size =
      ags_json_int (ags_opencode1_settings_get_model (settings), "limit.context", 0);
  while (usage->context_used == 0 && (message = ags_opencode1_walk_next (&walk, error)) != NULL)
    usage->context_used = count_context (ags_json_object (message, "info"));

  return *error == NULL && add_up_cost (backend, walk.session, usage, error);
}
