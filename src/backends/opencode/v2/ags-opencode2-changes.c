/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/v2/ags-opencode2-changes.h"

#include "backends/opencode/ags-opencode-diffs.h"
#include "backends/opencode/ags-opencode-http.h"
#include "backends/opencode/ags-opencode-tools.h"
#include "backends/opencode/v2/ags-opencode2-message.h"
#include "backends/opencode/v2/ags-opencode2-routes.h"
#include "backends/opencode/v2/ags-opencode2-snapshots.h"
#include "backends/opencode/v2/ags-opencode2-step.h"
#include "net/ags-json.h"

/* Whether it may have changed files of which the server took no snapshot. */
static gboolean
is_untracked (JsonObject *step)
{
  for (guint i = 0;
       !ags_json_has (step, "snapshot.start") && i < ags_opencode2_step_get_size (step); i++)
    if (ags_opencode_tool_may_write (
            ags_json_string (ags_opencode2_step_get_item (step, i), "name")))
      return TRUE;

  return FALSE;
}

JsonArray *
ags_opencode2_diff_turn (AgsOpencode2Walk *walk, GPtrArray *turn, GError **error)
{
  g_autoptr (JsonArray) snapshots = json_array_new ();
  const char *prompt_id = NULL;
  gboolean may_differ = FALSE;

  for (guint i = 0; i < turn->len; i++)
    {
      JsonObject *message = turn->pdata[i];
      JsonObject *snapshot = ags_json_object (message, "snapshot");

      if (is_untracked (message))
        {
          g_propagate_error (error, ags_opencode_new_untracked_error ());
          return NULL;
        }

      if (ags_opencode2_message_is (message, "user"))
        prompt_id = ags_json_string (message, "id");
      if (snapshot != NULL)
        json_array_add_object_element (snapshots, json_object_ref (snapshot));
      may_differ |= ags_json_length (ags_json_array (snapshot, "files")) > 0
                    || (snapshot != NULL && !ags_json_has (snapshot, "end"));
    }

  if (!may_differ)
    return json_array_new ();

  /* The server's turns also take in those that steered them, died before them, or are migrated. */
  if (!walk->is_whole_run || prompt_id == NULL)
    return ags_opencode2_snapshots_compare (walk->backend, walk->session, snapshots, error);

  return ags_opencode2_finish_array (
      AGS_OPENCODE_GET (walk->backend, "/api/session/%s/diff?from=%s",
                        ags_json_string (walk->session, "id"), prompt_id),
      error);
}

char *
ags_opencode2_list_changes (AgsBackend *backend, const AgsTopic *topic, const char *execution_id,
                            GError **error)
{
  g_autoptr (JsonObject) session =
      ags_opencode2_finish_object (ags_opencode2_get_session (backend, topic->id), error);
  g_auto (AgsOpencode2Walk) walk = { backend, session };
  g_autoptr (AgsNetDiff) diff = ags_net_diff_new ();
  gboolean is_the_turn = FALSE;
  GPtrArray *turn;

  while (*error == NULL && !is_the_turn && (turn = ags_opencode2_walk_next (&walk, error)) != NULL)
    {
      g_autoptr (JsonArray) files = NULL;

      is_the_turn = ags_json_is (turn->pdata[0], "id", execution_id);
      if (execution_id == NULL || is_the_turn)
        files = ags_opencode2_diff_turn (&walk, turn, error);
      ags_opencode_add_earlier_turn (diff, files);
    }

  return *error == NULL ? ags_opencode_format_changes (diff, ags_json_string (session, "subpath"))
                        : NULL;
}
