/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/ags-opencode-changes.h"

#include "backends/opencode/ags-opencode-walk.h"
#include "net/ags-json.h"

typedef struct
{
  AgsNetDiff *diff;
  const char *folder; /* within its repository */
} Changes;

/* The server passes on a name that Git has quoted. */
static char *
unquote (const char *name)
{
  gsize length = strlen (name);
  g_autofree char *bytes = NULL;

  if (length < 2 || name[0] != '"' || name[length - 1] != '"')
    return g_strdup (name);

  bytes = g_strcompress (name + 1);
  return g_utf8_make_valid (bytes, *bytes != '\0' ? strlen (bytes) - 1 : 0);
}

static gpointer
format (gpointer data)
{
  Changes *changes = data;

  return ags_net_diff_format (changes->diff, changes->folder);
}

void
ags_opencode_add_earlier_turn (AgsNetDiff *diff, JsonArray *files)
{
  for (guint i = 0; i < ags_json_length (files); i++)
    {
      JsonObject *file = ags_json_object_at (files, i);
      const char *patch = ags_json_string (file, "patch") ?: "";
      g_autofree char *path = unquote (ags_json_string (file, "file") ?: "");

      /* Of a file whose name Git quotes, the server tells no more than of a binary one. */
      if (strstr (patch, "\n@@ ") == NULL
          && (ags_json_int (file, "additions", 0) > 0 || ags_json_int (file, "deletions", 0) > 0))
        patch = "";

      if (*path != '\0')
        ags_net_diff_add_earlier (diff, path, patch, !ags_json_is (file, "status", "added"),
                                  !ags_json_is (file, "status", "deleted"));
    }
}

char *
ags_opencode_list_changes (AgsBackend *backend, const AgsTopic *topic, const char *execution_id,
                           GError **error)
{
  g_auto (AgsOpencodeWalk) walk = { backend, topic->id };
  g_autoptr (AgsNetDiff) diff = ags_net_diff_new ();
  gboolean is_the_prompt = FALSE;
  JsonObject *message;

  while (!is_the_prompt && (message = ags_opencode_walk_next (&walk, error)) != NULL)
    {
      is_the_prompt = ags_json_is (message, "info.id", execution_id);
      if (execution_id != NULL && !is_the_prompt
          && !ags_json_is (message, "info.parentID", execution_id))
        continue;

      if (ags_opencode_message_is_untracked (message))
        {
          g_propagate_error (error, ags_opencode_new_untracked_error ());
          return NULL;
        }
      ags_opencode_add_earlier_turn (diff, ags_json_array (message, "info.summary.diffs"));
    }

  if (*error != NULL)
    return NULL;

  return ags_fiber_run_in_thread (format,
                                  &(Changes){ diff, ags_json_string (walk.session, "path") ?: "" });
}
