/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "workspace/ags-clearance.h"

#include <glib/gi18n.h>

#include "base/ags-fiber.h"
#include "base/ags-property.h"
#include "host/ags-ssh-host.h"
#include "workspace/ags-worktree.h"

static const char refs_script[] =
    "xargs -0 git --git-dir=. for-each-ref --format='delete %(refname)'"
    "  | git --git-dir=. update-ref --stdin\n"
    "rmdir refs/agent-shell/* refs/agent-shell 2>/dev/null || true\n"
    "[ -z \"$1\" ] || rm -rf agent-shell";

static const char worktrees_script[] =
    "cd -P \"${1:?}\" 2>/dev/null || exit 0\n"
    "for top in */* .[!.]*/*; do [ ! -d \"$top\" ] || printf '%s\\0' \"$PWD/$top\"; done";

/* Says so if any file that Git overlooks is more than a copy of the project’s. */
static const char originals_script[] =
    "git ls-files -v | LC_ALL=C grep -q '^[a-zS]' && exec echo yes\n"
    "git ls-files -z --others --ignored --exclude-standard | xargs -0 -r sh -c"
    "  'for file; do cmp -s \"./$file\" \"$0/$file\" || exit 255; done' \"$1\" || echo yes";

static AgsJournal *
read_turns (AgsStore *store, AgsHost *host, gboolean only_orphans, GError **error)
{
  AgsJournal *journal = ags_journal_read_all (store, only_orphans, error);

  for (guint i = journal != NULL ? journal->turns->len : 0; i > 0; i--)
    if (g_strcmp0 (((AgsTurnRecord *) journal->turns->pdata[i - 1])->machine,
                   ags_host_get_machine (host))
        != 0)
      g_ptr_array_remove_index (journal->turns, i - 1);
  return journal;
}

/* Of @n_turns of one repository. */
static gboolean
delete_refs (AgsStore *store, AgsHost *host, AgsTurnRecord **turns, guint n_turns,
             gboolean with_scratch, GError **error)
{
  g_autoptr (GString) prefixes = g_string_new (NULL);
  g_autoptr (GError) failure = NULL;
  AgsWrite *write;

  for (guint i = 0; i < n_turns; i++)
    ags_git_add_field (prefixes, AGS_CHECKPOINT_REFS, turns[i]->name);
  if (!ags_git_do (&(AgsGit){ host, turns[0]->repository }, prefixes, &failure, refs_script,
                   with_scratch ? "yes" : "", NULL)
      && !g_error_matches (failure, AGS_GIT_ERROR, AGS_GIT_ERROR_NO_FOLDER))
    {
      g_propagate_error (error, g_steal_pointer (&failure));
      return FALSE;
    }

  write = ags_write_new ();
  for (guint i = 0; i < n_turns; i++)
    ags_write_turn_removal (write, turns[i]);
  ags_write_erasure (write);
  ags_write_commit (write, store, NULL, NULL, NULL);
  return TRUE;
}

/* Takes @sentence. @left may be NULL. */
static void
tell (GStrvBuilder *left, char *sentence)
{
  g_autofree char *taken = sentence, *valid = g_utf8_make_valid (taken, -1);

  if (left != NULL)
    g_strv_builder_add (left, valid);
}

/* Whether the rest is worth trying after *@failure, which it takes otherwise. */
static gboolean
may_go_on (GError **failure, GError **error)
{
  if (*failure == NULL || (*failure)->domain == AGS_GIT_ERROR)
    return TRUE;

  g_propagate_error (error, g_steal_pointer (failure));
  return FALSE;
}

static gboolean
delete_turns (AgsStore *store, AgsHost *host, GPtrArray *all, gboolean with_scratch,
              GStrvBuilder *left, GError **error)
{
  AgsTurnRecord **turns = (AgsTurnRecord **) all->pdata;

  for (guint start = 0, end = 1; start < all->len; end++)
    {
      g_autoptr (GError) failure = NULL;

      if (end < all->len && g_str_equal (turns[end]->repository, turns[start]->repository))
        continue;

      delete_refs (store, host, turns + start, end - start, with_scratch, &failure);
      if (!may_go_on (&failure, error))
        return FALSE;
      if (failure != NULL)
        /* Translators: a folder, and the reason. */
        tell (left, g_strdup_printf (_ ("The checkpoints in “%1$s” stay: %2$s"),
                                     turns[start]->repository, failure->message));
      start = end;
    }
  return TRUE;
}

static gboolean
check_nothing_is_lost (AgsCheckout *checkout, const AgsRemoval *removal, GError **error)
{
  g_autofree char *originals =
      removal->ignored == NULL
          ? g_strdup ("")
          : ags_git_ask (ags_checkout_get_git (checkout), NULL, error, originals_script,
                         ags_checkout_get_project (checkout), NULL);

  if (originals == NULL)
    return FALSE;
  if (removal->uncommitted != NULL || (removal->unmerged != NULL && removal->branch == NULL))
    return ags_git_fail (error, AGS_GIT_ERROR_REFUSED, "%s",
                         _ ("It holds work that is on no branch."));
  return *originals == '\0'
         || ags_git_fail (error, AGS_GIT_ERROR_REFUSED, "%s",
                          _ ("It holds ignored files that the project does not have."));
}

static gboolean
remove_worktree (AgsStore *store, AgsHost *host, const char *top, GStrvBuilder *left,
                 GError **error)
{
  g_autoptr (AgsCheckout) checkout = ags_checkout_open (store, host, top, NULL, error);
  const char *project = checkout != NULL ? ags_checkout_get_project (checkout) : NULL;
  g_autoptr (AgsRemoval) removal = NULL;

  if (checkout == NULL)
    return FALSE;
  /* A mere folder inside somebody’s repository must not take that with it. */
  if (!g_str_equal (ags_checkout_get_git (checkout)->folder, top))
    return ags_git_fail (error, AGS_GIT_ERROR_REFUSED, "%s",
                         _ ("It holds work that is on no branch."));

  removal = ags_worktree_plan_removal (store, host, project, top, error);
  if (removal == NULL || !check_nothing_is_lost (checkout, removal, error)
      || !ags_worktree_remove (store, host, project, removal, error))
    return FALSE;

  if (removal->unmerged != NULL)
    /* Translators: a branch, and a folder. */
    tell (left, g_strdup_printf (_ ("The branch “%1$s” of “%2$s” stays, since it is not merged."),
                                 removal->branch, project));
  return TRUE;
}

static gboolean
has_turn_in (gconstpointer turn, gconstpointer top)
{
  return g_str_equal (((const AgsTurnRecord *) turn)->checkout, top);
}

/* @turns is NULL for all of them. */
static gboolean
remove_worktrees (AgsStore *store, AgsHost *host, GPtrArray *turns, GStrvBuilder *left,
                  GError **error)
{
  g_autofree char *root = ags_worktree_dup_root (host);
  g_autoptr (GError) unlisted = NULL;
  g_autoptr (GString) tops =
      ags_git_run (&(AgsGit){ host, (char *) "/" }, NULL, &unlisted, worktrees_script, root, NULL);
  const char *top;

  if (tops == NULL)
    return may_go_on (&unlisted, error);

  for (gsize offset = 0; (top = ags_git_next_field (tops, &offset)) != NULL;)
    {
      g_autoptr (GError) failure = NULL;

      if (turns == NULL || g_ptr_array_find_with_equal_func (turns, top, has_turn_in, NULL))
        remove_worktree (store, host, top, left, &failure);
      if (!may_go_on (&failure, error))
        return FALSE;
      if (failure != NULL)
        /* Translators: a folder, and the reason. */
        tell (left, g_strdup_printf (_ ("The worktree “%1$s” stays: %2$s"), top, failure->message));
    }

  return ags_git_do (&(AgsGit){ host, (char *) "/" }, NULL, error,
                     "rmdir \"${1:?}\"/* \"$1\"/.[!.]* \"$1\" 2>/dev/null || true", root, NULL);
}

static void
prune_again (gpointer data)
{
  g_autoptr (AgsStore) store = g_object_ref (data);

  ags_workspace_prune (store);
}

static void
reached_cb (AgsStore *store, AgsHost *host)
{
  g_signal_handlers_disconnect_by_func (host, reached_cb, store);
  ags_fiber_start (NULL, prune_again, store);
}

void
ags_workspace_prune_host (AgsStore *store, AgsHost *host)
{
  g_autoptr (AgsJournal) orphans = read_turns (store, host, TRUE, NULL);

  if (orphans != NULL)
    delete_turns (store, host, orphans->turns, FALSE, NULL, NULL);
}

void
ags_workspace_prune (AgsStore *store)
{
  g_autoptr (AgsJournal) orphans = ags_journal_read_all (store, TRUE, NULL);
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; orphans != NULL && i < orphans->turns->len; i++)
    {
      char *machine = ((AgsTurnRecord *) orphans->turns->pdata[i])->machine;
      AgsHost *host;

      if (!g_hash_table_add (seen, machine ?: (char *) ""))
        continue;

      host = ags_get_host (machine);
      g_signal_handlers_disconnect_by_func (host, reached_cb, store);
      if (machine != NULL)
        AGS_WATCH (store, host, "reached", reached_cb);
      if (ags_host_is_reached (host))
        ags_workspace_prune_host (store, host);
    }
}

/* A look that is under way, or still to come, would put back what is deleted. A mere look leaves
 * scratch files too. */
static void
retire_checkouts (AgsStore *store, AgsHost *host, gboolean with_scratch)
{
  g_autoptr (GPtrArray) checkouts = ags_checkout_retire_all (store, host);

  for (guint i = 0; with_scratch && i < checkouts->len; i++)
    ags_git_do (&(AgsGit){ host, (char *) ags_checkout_get_repository (checkouts->pdata[i]) }, NULL,
                NULL, "rm -rf agent-shell", NULL);
}

gboolean
ags_workspace_clear_host (AgsStore *store, AgsHost *host, gboolean is_shared, GStrvBuilder *left,
                          GError **error)
{
  g_autoptr (AgsJournal) before = NULL, journal = NULL;

  g_return_val_if_fail (ags_host_get_machine (host) != NULL, FALSE);

  before = read_turns (store, host, FALSE, error);
  if (before == NULL || !ags_host_reach (host, error)
      || !remove_worktrees (store, host, is_shared ? before->turns : NULL, left, error))
    return FALSE;

  retire_checkouts (store, host, !is_shared);
  journal = read_turns (store, host, FALSE, error);
  return journal != NULL && delete_turns (store, host, journal->turns, !is_shared, left, error);
}
