/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/ags-opencode-diffs.h"

#include "backends/opencode/ags-opencode-http.h"
#include "net/ags-error.h"
#include "net/ags-json.h"

#include <glib/gi18n.h>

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
        patch = NULL;

      if (*path != '\0')
        ags_net_diff_add_earlier (diff, path, patch, !ags_json_is (file, "status", "added"),
                                  !ags_json_is (file, "status", "deleted"));
    }
}

char *
ags_opencode_join_patches (JsonArray *files)
{
  GString *diff = files != NULL ? g_string_new (NULL) : NULL;

  for (guint i = 0; i < ags_json_length (files); i++)
    {
      const char *patch = ags_json_string (ags_json_object_at (files, i), "patch") ?: "";

      g_string_append_printf (diff, "%s%s", patch, g_str_has_suffix (patch, "\n") ? "" : "\n");
    }
  return diff != NULL ? g_string_free (diff, FALSE) : NULL;
}

GError *
ags_opencode_new_untracked_error (void)
{
  return g_error_new_literal (AGS_ERROR, AGS_ERROR_UNSUPPORTED,
                              _ ("OpenCode kept no record of these changes. It does so only in a "
                                 "Git repository, with its snapshots turned on."));
}

char *
ags_opencode_format_changes (AgsNetDiff *diff, const char *folder)
{
  return ags_fiber_run_in_thread (format, &(Changes){ diff, folder ?: "" });
}

char *
ags_opencode_sum_up_changes (const char *session_id, JsonArray *files)
{
  g_autoptr (GChecksum) sum = g_checksum_new (G_CHECKSUM_SHA256);

  for (guint i = 0; i < ags_json_length (files); i++)
    {
      JsonObject *file = ags_json_object_at (files, i);

      g_checksum_update (sum, (const guchar *) (ags_json_string (file, "file") ?: ""), -1);
      g_checksum_update (sum, (const guchar *) (ags_json_string (file, "patch") ?: ""), -1);
    }

  return g_strconcat (session_id, g_checksum_get_string (sum), NULL);
}

gboolean
ags_opencode_refuse_undo (GError **error)
{
  return ags_opencode_refuse (error, _ ("The session has gone on since, so the revert is final."));
}

gboolean
ags_opencode_check_undo (const char *now, const char *at_revert, GError **error)
{
  return now != NULL
         && (g_strcmp0 (now, at_revert) == 0
             || ags_opencode_refuse (
                 error,
                 _ ("Files have changed since the revert, and undoing it would erase that.")));
}
