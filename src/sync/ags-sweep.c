/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "sync/ags-sweep.h"

#include <glib/gi18n.h>

#include "base/ags-fiber.h"
#include "host/ags-command.h"
#include "host/ags-kept-process.h"
#include "host/ags-ssh-host.h"
#include "store/ags-read.h"
#include "workspace/ags-clearance.h"
#include "workspace/ags-git.h"

/* Of the relay’s folder and the data folder. It prints what would not go. It names what is ours,
 * since the user may have made either a link to a folder that holds more. Worktrees that are still
 * there hold somebody’s work. */
static const char delete_script[] =
    "for entry in \"${2:?}\"/agents \"$2\"/calls \"$2\"/gemini-policy.toml* \\\n"
    "  \"${1:?}\"/bin/relay-* \"$1\"/bin/part-* \"$1\"/kept \"$1\"/ties \"$1\"/ssh \"$1\"/deleted\n"
    "do rm -rf -- \"$entry\" || printf '%s\\0' \"$entry\"; done\n"
    "rmdir -- \"$2\"/worktrees/* \"$2\"/worktrees \"$2\" \"$1\"/bin \"$1\"";

static const char *
get_relay_folder (AgsHost *host)
{
  return ags_ssh_host_get_relay_folder (AGS_SSH_HOST (host));
}

/* Also those of servers that were removed earlier, perhaps while the link was down. */
static gboolean
end_agents (AgsStore *store, AgsHost *host, GError **error)
{
  g_autoptr (AgsStoredServers) stored =
      ags_store_run_finish (store, AGS_AWAIT (ags_read_servers_async, store), error);

  for (guint i = 0; stored != NULL && i < stored->servers->len; i++)
    {
      const AgsServerRecord *record = ags_server_get_record (stored->servers->pdata[i]);

      if (ags_get_host (record->machine) == host && !ags_kept_end_all (host, record->id, error))
        return FALSE;
    }

  return stored != NULL;
}

static gboolean
delete_folders (AgsHost *host, GStrvBuilder *left, GError **error)
{
  const char *relay = get_relay_folder (host), *data = ags_host_get_data_folder (host);
  const char *argv[] = { "/bin/sh", "-c", delete_script, "sh", relay, data, NULL };
  g_auto (AgsOutcome) outcome = { 0 };
  const char *path;

  if (!ags_command_run (host, argv, NULL, &outcome, error))
    return FALSE;

  for (gsize offset = 0; (path = ags_git_next_field (outcome.output, &offset)) != NULL;)
    {
      g_autofree char *name = g_filename_display_name (path);
      g_autofree char *sentence = g_strdup_printf (_ ("“%s” could not be deleted."), name);

      g_strv_builder_add (left, sentence);
    }

  return TRUE;
}

static void
tell_of_sharing (AgsHost *host, GStrvBuilder *left)
{
  g_autofree char *relay = g_filename_display_name (get_relay_folder (host));
  g_autofree char *data = g_filename_display_name (ags_host_get_data_folder (host));
  g_autofree char *sentence = g_strdup_printf (
      _ ("“%s” and “%s” stay, because another computer has agents there."), relay, data);

  g_strv_builder_add (left, sentence);
}

gboolean
ags_sweep_host (AgsStore *store, AgsHost *host, GStrv *left, GError **error)
{
  g_autoptr (GStrvBuilder) sentences = g_strv_builder_new ();
  int n_others;

  g_return_val_if_fail (AGS_IS_SSH_HOST (host), FALSE);

  if (!ags_host_reach (host, error) || !end_agents (store, host, error))
    return FALSE;

  /* A mere journal counts too, since it may hold a turn that its owner has not seen yet. */
  n_others = ags_kept_count_others (host, "nobody", error);
  if (n_others < 0 || !ags_workspace_clear_host (store, host, n_others > 0, sentences, error))
    return FALSE;

  if (n_others > 0)
    tell_of_sharing (host, sentences);
  else if (!delete_folders (host, sentences, error))
    return FALSE;

  *left = g_strv_builder_end (sentences);
  return TRUE;
}
