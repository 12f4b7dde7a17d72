/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "workspace/ags-worktree.h"

#include <glib/gi18n.h>

#include "base/ags-fiber.h"
#include "base/ags-util.h"

/* On this computer not in our own data folder, which people delete to start afresh. No folder is
 * used twice, since the sessions of one that was removed would then work in the new one. */
static const char place_script[] =
    "places=${4:-${XDG_DATA_HOME:-$HOME/.local/share}/agent-shell-worktrees}/$1\n"
    "(umask 077; mkdir -p \"$places\")\n"
    "places=$(cd \"$places\" && pwd -P)\n"
    "used=$(git rev-parse --git-common-dir)/agent-shell/used\n"
    "mkdir -p \"$used\"\n"
    "is_taken() { [ -e \"$places/$1\" ] || [ -e \"$used/$1\" ]; }\n"
    "branch=$2 number=0\n"
    "while [ -z \"$2\" ]; do\n"
    "  branch=task-$((number += 1))\n"
    "  is_taken $branch || [ \"$(git for-each-ref \"refs/heads/$branch\" "
    "\"refs/remotes/*/$branch\")\" ] || break\n"
    "done\n"
    "name=$(printf %s \"$branch\" | tr / -) number=1\n"
    "folder=$name\n"
    "while is_taken \"$folder\"; do folder=$name-$((number += 1)); done\n"
    "git branch --no-track -- \"$branch\" \"refs/heads/$3\"\n"
    "git config \"branch.$branch.agentShellBase\" \"$3\"\n"
    ": >\"$used/$folder\"\n"
    "printf '%s\\0' \"$branch\" \"$places/$folder\"";

/* What the new one has checked out stays as it is. */
static const char copy_script[] = "into=$1; shift; IFS=\n"
                                  "for pattern; do for file in ./$pattern; do\n"
                                  "  [ -e \"$file\" ] && [ ! -e \"$into/$file\" ] || continue\n"
                                  "  mkdir -p \"$into/${file%/*}\"\n"
                                  "  cp -pR \"$file\" \"$into/$file\"\n"
                                  "done; done";

/* As Git’s status, with what that overlooks: files that it was told not to look at, and commits in
 * submodules, whose repositories go with the worktree. */
static const char losses_script[] =
    "git --no-optional-locks status --porcelain -z --no-renames --ignored"
    " --untracked-files=normal --ignore-submodules=none\n"
    "git ls-files -z -v | LC_ALL=C sed -zn 's/^[a-zS] //p' | xargs -0 -r sh -c"
    " 'for file; do [ ! -e \"./$file\" ] || printf \"!! %s\\0\" \"$file\"; done' sh\n"
    "git submodule -q foreach --recursive 'git log --no-show-signature --format=\"%h %s\" HEAD"
    " --branches --not --remotes | while read -r commit; do"
    " printf \"SM %s: %s\\0\" \"$displaypath\" \"$commit\"; done' || true";

typedef struct
{
  const AgsGit *git;
  const char *folder;
  const char *branch; /* NULL for that of the folder */
} Fresh;

static gboolean
remove_fresh (gpointer data, GError **error)
{
  const Fresh *fresh = data;

  return ags_git_do (fresh->git, NULL, error,
                     "branch=${2:-$(git -C \"$1\" branch --show-current)}\n"
                     "git worktree remove --force --force -- \"$1\" || true\n"
                     "git branch -D -- \"$branch\"",
                     fresh->folder, fresh->branch ?: "", NULL);
}

static void
remove_when_reached (gpointer data)
{
  const Fresh *given = data;
  g_autofree char *project = g_strdup (given->git->folder);
  g_autofree char *folder = g_strdup (given->folder), *branch = g_strdup (given->branch);
  AgsGit git = { given->git->host, project };

  if (ags_host_await_link (git.host, NULL))
    remove_fresh (&(Fresh){ &git, folder, branch }, NULL);
}

static void
abandon (Fresh *fresh)
{
  g_autoptr (GError) error = NULL;

  if (!ags_fiber_run_to_end (remove_fresh, fresh, &error) && ags_error_is_of_link (error))
    ags_fiber_start (NULL, remove_when_reached, fresh);
}

static gboolean
has_succeeded (GString *output)
{
  g_autoptr (GString) taken = output;

  return taken != NULL;
}

static gboolean
copy_files (AgsCheckout *checkout, const char *patterns, const char *folder, GError **error)
{
  AgsGit project = { ags_checkout_get_git (checkout)->host,
                     (char *) ags_checkout_get_project (checkout) };
  g_autofree char *list = g_strstrip (g_strdelimit (g_strdup (patterns), ",", ' '));
  g_auto (GStrv) words = NULL;

  if (*list != '\0' && !g_shell_parse_argv (list, NULL, &words, error))
    return FALSE;

  for (GStrv word = words; word != NULL && *word != NULL; word++)
    {
      g_autofree char *bounded = g_strconcat ("/", *word, "/", NULL);

      if (**word == '/' || **word == '~' || strstr (bounded, "/../") != NULL)
        return ags_git_fail (
            error, AGS_GIT_ERROR_REFUSED,
            _ ("“%s” is not inside the project. Name the files to copy from its top folder."),
            *word);
      if (g_str_has_suffix (*word, "/"))
        (*word)[strlen (*word) - 1] = '\0';
      if (!has_succeeded (ags_git_change (&project, NULL, error, copy_script, folder, *word, NULL)))
        return FALSE;
    }
  return TRUE;
}

static char *
list_fields (const GString *output, const char *prefix, gboolean has_prefix, gsize skipped)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new ();
  const char *field;

  for (gsize offset = 0; (field = ags_git_next_field (output, &offset)) != NULL;)
    if (g_str_has_prefix (field, prefix) == has_prefix)
      g_ptr_array_add (names, (char *) field + strnlen (field, skipped));
  return names->len > 0 ? ags_git_list_names (names) : NULL;
}

/* Fills in its folder and its branch, and gives its HEAD. */
static char *
find_entry (const AgsGit *project, const char *folder, AgsRemoval *removal, GError **error)
{
  g_autoptr (GString) list =
      ags_git_run (project, NULL, error, "git worktree list --porcelain -z", NULL);
  g_autofree char *inside = g_strconcat (folder, "/", NULL);
  g_autofree char *head = NULL;
  gboolean is_ours = FALSE;
  const char *field;
  gsize offset = 0;

  /* The first is the main one. */
  if (list == NULL || ags_git_next_field (list, &offset) == NULL)
    return NULL;

  while ((field = ags_git_next_field (list, &offset)) != NULL)
    if (g_str_has_prefix (field, "worktree "))
      {
        g_autofree char *top = g_strconcat (field + strlen ("worktree "), "/", NULL);

        is_ours = g_str_has_prefix (inside, top) && strlen (top) > strlen (removal->folder ?: "");
        if (is_ours)
          {
            ags_set_string (&removal->folder, field + strlen ("worktree "));
            g_clear_pointer (&removal->branch, g_free);
          }
      }
    else if (is_ours && g_str_has_prefix (field, "HEAD "))
      ags_set_string (&head, field + strlen ("HEAD "));
    else if (is_ours && g_str_has_prefix (field, "branch refs/heads/"))
      ags_set_string (&removal->branch, field + strlen ("branch refs/heads/"));

  if (head == NULL)
    ags_git_fail (error, AGS_GIT_ERROR_NO_FOLDER, "%s",
                  _ ("That worktree has been removed already."));
  return g_steal_pointer (&head);
}

char *
ags_worktree_dup_root (AgsHost *host)
{
  const char *data = ags_host_get_name (host) != NULL ? ags_host_get_data_folder (host) : NULL;

  return data != NULL ? g_build_filename (data, "worktrees", NULL) : NULL;
}

GStrv
ags_worktree_list_bases (AgsCheckout *checkout, GError **error)
{
  g_autofree char *names = ags_git_ask (ags_checkout_get_git (checkout), NULL, error,
                                        "git for-each-ref --sort=-committerdate --sort=-HEAD "
                                        "--format='%(refname:lstrip=2)' refs/heads",
                                        NULL);
  g_autofree char *valid = names != NULL ? g_utf8_make_valid (names, -1) : NULL;

  if (valid != NULL && *valid != '\0')
    return g_strsplit (valid, "\n", -1);
  if (valid != NULL)
    ags_git_fail (error, AGS_GIT_ERROR_REFUSED, "%s", _ ("This repository has no commits yet."));
  return NULL;
}

char *
ags_worktree_create (AgsCheckout *checkout, const AgsProject *project, const char *branch,
                     GError **error)
{
  const AgsGit *git = ags_checkout_get_git (checkout);
  g_auto (GStrv) bases = ags_worktree_list_bases (checkout, error);
  g_autofree char *name = g_path_get_basename (ags_checkout_get_project (checkout));
  g_autofree char *wanted = g_strdelimit (g_strstrip (g_strdup (branch)), " ", '-');
  g_autofree char *root = ags_worktree_dup_root (git->host);
  g_autoptr (GString) place = NULL;
  Fresh fresh = { git };
  gsize offset = 0;

  if (bases != NULL)
    place =
        ags_git_change (git, NULL, error, place_script, name, wanted,
                        ags_strv_has (bases, project->base) ? project->base : bases[0], root, NULL);
  if (place == NULL)
    return NULL;

  fresh.branch = ags_git_next_field (place, &offset);
  fresh.folder = ags_git_next_field (place, &offset);
  if (has_succeeded (ags_git_change (git, NULL, error,
                                     "command git worktree add -q -- \"$1\" \"$2\" 2>&1",
                                     fresh.folder, fresh.branch, NULL))
      && copy_files (checkout, project->copied, fresh.folder, error))
    return g_strdup (fresh.folder);

  abandon (&fresh);
  return NULL;
}

gboolean
ags_worktree_set_up (AgsCheckout *checkout, const char *command, const char *folder, GError **error)
{
  if (*command == '\0'
      || has_succeeded (
          ags_git_change (&(AgsGit){ ags_checkout_get_git (checkout)->host, (char *) folder }, NULL,
                          error, "PROJECT=$2 sh -c \"$1\" 2>&1 || exit 1", command,
                          ags_checkout_get_project (checkout), NULL)))
    return TRUE;

  g_prefix_error (error, "%s\n", _ ("The set-up command failed:"));
  return FALSE;
}

void
ags_worktree_abandon (AgsCheckout *checkout, const char *folder)
{
  abandon (&(Fresh){ ags_checkout_get_git (checkout), folder });
}

AgsRemoval *
ags_worktree_plan_removal (AgsStore *store, AgsHost *host, const char *project, const char *folder,
                           GError **error)
{
  AgsGit git = { host, (char *) project };
  g_autoptr (AgsRemoval) removal = g_new0 (AgsRemoval, 1);
  g_autofree char *head = find_entry (&git, folder, removal, error);
  g_autoptr (AgsCheckout) checkout = NULL;
  g_autoptr (AgsSnapshot) snapshot = NULL;
  g_autoptr (GString) commits = NULL, status = NULL;
  g_autoptr (GError) failure = NULL;

  if (head != NULL)
    commits = ags_git_run (&git, NULL, error,
                           "git log -z --no-show-signature --format='%h %s' \"$1\" --not "
                           "\"--exclude=$2\" --branches --",
                           head, removal->branch ?: "", NULL);
  if (commits == NULL)
    return NULL;
  removal->unmerged = list_fields (commits, "", TRUE, 0);

  checkout = ags_checkout_open (store, host, removal->folder, NULL, &failure);
  removal->is_missing = g_error_matches (failure, AGS_GIT_ERROR, AGS_GIT_ERROR_NO_FOLDER);
  snapshot = checkout != NULL ? ags_checkout_look (checkout, &failure) : NULL;
  if (snapshot != NULL)
    status = ags_git_run (ags_checkout_get_git (checkout), NULL, &failure, losses_script, NULL);
  if (status == NULL && !removal->is_missing)
    {
      g_propagate_error (error, g_steal_pointer (&failure));
      return NULL;
    }

  if (status != NULL)
    {
      removal->uncommitted = list_fields (status, "!! ", FALSE, strlen ("!! "));
      removal->ignored = list_fields (status, "!! ", TRUE, strlen ("!! "));
    }
  removal->digest =
      g_strjoin ("\n", head, removal->unmerged ?: "", removal->uncommitted ?: "",
                 removal->ignored ?: "", snapshot != NULL ? snapshot->work_tree : NULL, NULL);
  return g_steal_pointer (&removal);
}

gboolean
ags_worktree_remove (AgsStore *store, AgsHost *host, const char *project, const AgsRemoval *removal,
                     GError **error)
{
  g_autoptr (AgsRemoval) now =
      ags_worktree_plan_removal (store, host, project, removal->folder, error);

  if (now == NULL)
    return FALSE;
  if (!g_str_equal (now->digest, removal->digest))
    return ags_git_fail (
        error, AGS_GIT_ERROR_STALE, "%s",
        _ ("The worktree has changed since you were asked, so it was left alone."));

  /* Only a branch that we made. */
  return has_succeeded (ags_git_change (
      &(AgsGit){ host, (char *) project }, NULL, error,
      "git worktree remove --force -- \"$1\"\n"
      "! git config \"branch.$2.agentShellBase\" >/dev/null || git branch -D -- \"$2\"",
      now->folder, now->unmerged == NULL ? now->branch ?: "" : "", NULL));
}

void
ags_removal_free (AgsRemoval *removal)
{
  g_free (removal->folder);
  g_free (removal->branch);
  g_free (removal->uncommitted);
  g_free (removal->ignored);
  g_free (removal->unmerged);
  g_free (removal->digest);
  g_free (removal);
}
