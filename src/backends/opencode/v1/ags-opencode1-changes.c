/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/v1/ags-opencode1-changes.h"

#include "backends/opencode/ags-opencode-diffs.h"
#include "backends/opencode/ags-opencode-http.h"
#include "backends/opencode/v1/ags-opencode1-walk.h"
#include "net/ags-json.h"

char *
ags_opencode1_list_changes (AgsBackend *backend, const AgsTopic *topic, const char *execution_id,
                            GError **error)
{
  g_auto (AgsOpencode1Walk) walk = { backend, topic->id };
  g_autoptr (AgsNetDiff) diff = ags_net_diff_new ();
  gboolean is_the_prompt = FALSE;
  JsonObject *message;

  while (!is_the_prompt && (message = ags_opencode1_walk_next (&walk, error)) != NULL)
    {
      is_the_prompt = ags_json_is (message, "info.id", execution_id);
      if (execution_id != NULL && !is_the_prompt
          && !ags_json_is (message, "info.parentID", execution_id))
        continue;

      if (ags_opencode1_message_is_untracked (message))
        {
          g_propagate_error (error, ags_opencode_new_untracked_error ());
          return NULL;
        }
      ags_opencode_add_earlier_turn (diff, ags_json_array (message, "info.summary.diffs"));
    }

  if (*error != NULL)
    return NULL;

  return ags_opencode_format_changes (diff, ags_json_string (walk.session, "path"));
}

char *
ags_opencode1_list_checkout (AgsBackend *backend, const AgsTopic *topic, gboolean is_branch,
                             GError **error)
{
  g_autoptr (JsonArray) files = ags_opencode_finish_array (
      AGS_OPENCODE_GET (backend, "/vcs/diff?mode=%s&context=3&directory=%s",
                        is_branch ? "branch" : "git", topic->folder ?: ""),
      error);

  return ags_opencode_join_patches (files);
}
