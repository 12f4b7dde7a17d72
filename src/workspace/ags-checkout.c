/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "workspace/ags-checkout.h"

#include <glib/gi18n.h>

#include "base/ags-fiber.h"
#include "base/ags-property.h"
#include "base/ags-util.h"

#define REGISTRY_KEY "ags-checkouts"

struct _AgsCheckout
{
  GObject parent_instance;

  AgsStore *store;
  AgsGit git;
  char *repository;
  char *project;
  GHashTable *folders;
  AgsRecorder *recorder;
  AgsFuture *lock;
  gboolean is_retired;

  AgsSnapshot *snapshot;
  GError *problem;
  GString *vetted; /* the settings of the filters that Git may run */
  char *filters;   /* that were last refused */
  guint revision;
  gboolean is_refresh_due;

  gboolean is_summing_up;
  char *base;
  guint n_unmerged;
  gboolean has_remote;
  gboolean is_pushed;
  AgsTally tally;
  AgsJournal *turns;
};

G_DEFINE_FINAL_TYPE (AgsCheckout, ags_checkout, G_TYPE_OBJECT)

/* A folder that its repository ignores has nothing to do with it. */
static const char discover_script[] =
    "top=$(LC_ALL=C git rev-parse --show-toplevel 2>&1) || case $top in\n"
    "  *'not a git repository'* | *'in a work tree'*) exit 0 ;;\n"
    "  *) printf %s \"$top\" >&2; exit 1 ;;\n"
    "esac\n"
    "prefix=$(git rev-parse --show-prefix)\n"
    "[ -z \"$prefix\" ] || ! git check-ignore -q . || exit 0\n"
    "printf '%s\\0' \"$(git rev-parse --show-toplevel)\" \"$(git rev-parse --absolute-git-dir)\""
    "  \"$(cd \"$(git rev-parse --git-common-dir)\" && pwd -P)\" \"$prefix\"";

static const char base_script[] =
    "usual=$(git symbolic-ref -q --short refs/remotes/origin/HEAD || true)\n"
    "for base in \"$(git config \"branch.$1.agentShellBase\")\" \"${usual#origin/}\" main master; "
    "do\n"
    "  git show-ref -q --verify \"refs/heads/$base\" || continue\n"
    "  [ \"$base\" != \"$1\" ] || exit 1\n"
    "  printf '%s\\n' \"$base\"\n"
    "  git merge-base \"refs/heads/$base\" \"$2\"\n"
    "  git rev-list --count \"refs/heads/$base..$2\" --\n"
    "  exit\n"
    "done\n"
    "exit 1";

static const char pushed_script[] =
    "[ \"$(git remote)\" ] || exit 0\n"
    "[ \"$(git for-each-ref --points-at=HEAD \"refs/remotes/*/$1\")\" ] && echo yes || echo no";

/* The checkouts of one host, by their Git directories. */
static GHashTable *
get_registry (AgsStore *store, AgsHost *host)
{
  g_autofree char *key = g_strjoin (" ", REGISTRY_KEY, ags_host_get_machine (host), NULL);

  if (g_object_get_data (G_OBJECT (store), key) == NULL)
    g_object_set_data_full (G_OBJECT (store), key, g_hash_table_new (g_str_hash, g_str_equal),
                            (GDestroyNotify) g_hash_table_unref);
  return g_object_get_data (G_OBJECT (store), key);
}

static AgsProject *
read_project (AgsCheckout *self, GError **error)
{
  return ags_project_read (self->store, ags_host_get_machine (self->git.host), self->project,
                           error);
}

static void
sum_up (gpointer data)
{
  g_autoptr (AgsCheckout) self = g_object_ref (data);

  self->is_summing_up = TRUE;
  /* Behind whoever has a hold, so that a prompt does not wait for this. */
  ags_fiber_leave_starter ();
  for (guint done = 0; done != self->revision && self->snapshot != NULL;)
    {
      g_autoptr (AgsSnapshot) snapshot = ags_snapshot_ref (self->snapshot);
      g_auto (GStrv) base = NULL;
      guint n_losses = ags_git_count_losses (&self->git);
      g_autofree char *pushed = NULL;
      AgsJournal *turns;
      AgsTally tally;

      done = self->revision;
      base = ags_checkout_find_base (self, snapshot);
      ags_trees_count (&self->git,
                       base != NULL && ags_checkout_is_worktree (self) ? base[1]
                                                                       : snapshot->head_tree,
                       snapshot->work_tree, &tally, NULL);
      pushed = ags_git_ask (&self->git, NULL, NULL, pushed_script, snapshot->branch ?: "", NULL);
      if (!ags_git_check_losses (&self->git, n_losses, NULL))
        continue;

      turns = ags_journal_read (self->store, ags_host_get_machine (self->git.host),
                                self->git.folder, FALSE, NULL);
      self->has_remote = !ags_is_empty (pushed);
      self->is_pushed = g_strcmp0 (pushed, "yes") == 0;
      ags_set_string (&self->base, base != NULL ? base[0] : NULL);
      self->n_unmerged = base != NULL ? g_ascii_strtoull (base[2], NULL, 10) : 0;
      self->tally = tally;
      g_clear_pointer (&self->turns, ags_journal_free);
      self->turns = turns;
      g_signal_emit_by_name (self, "summed-up");
    }
  self->is_summing_up = FALSE;
}

/* Takes @problem, and a reference to @snapshot. */
static void
note_look (AgsCheckout *self, AgsSnapshot *snapshot, GError *problem)
{
  gboolean is_same = ags_snapshot_equal (snapshot, self->snapshot)
                     && g_strcmp0 (problem != NULL ? problem->message : NULL,
                                   self->problem != NULL ? self->problem->message : NULL)
                            == 0;

  g_clear_pointer (&self->snapshot, ags_snapshot_unref);
  g_clear_error (&self->problem);
  self->snapshot = snapshot != NULL ? ags_snapshot_ref (snapshot) : NULL;
  self->problem = problem;
  if (!is_same)
    ags_checkout_note_journal (self);
}

/* Git runs a filter on each changed file that it is asked about, and opening a folder is to run
 * nothing. An archive, or an agent, can bring such settings along. */
static gboolean
check_filters (AgsCheckout *self, const GString *settings, GError **error)
{
  g_autofree char *filters = ags_snapshot_list_filters (settings);
  g_autoptr (AgsProject) project = NULL;

  if (*filters == '\0')
    return TRUE;
  project = read_project (self, error);
  if (project == NULL || g_str_equal (project->trusted_filters, filters))
    return project != NULL;

  ags_set_string (&self->filters, filters);
  return ags_git_fail (
      error, AGS_GIT_ERROR_UNTRUSTED,
      /* Translators: %s is a list of commands. */
      _ ("This repository’s own settings have Git run these commands on its files:\n%s"),
      g_strchomp (filters));
}

static AgsSnapshot *
take_snapshot (AgsCheckout *self, GError **error)
{
  if (self->is_retired)
    {
      ags_git_fail (error, AGS_GIT_ERROR_REFUSED, "%s", _ ("The machine has been removed."));
      return NULL;
    }

  while (TRUE)
    {
      g_autoptr (GString) unvetted = NULL;
      AgsSnapshot *snapshot = ags_snapshot_take (&self->git, self->vetted, &unvetted, error);

      if (unvetted == NULL || !check_filters (self, unvetted, error))
        return snapshot;
      g_string_append_len (g_string_truncate (self->vetted, 0), unvetted->str,
                           (gssize) unvetted->len);
    }
}

static void
refresh (gpointer data)
{
  g_autoptr (AgsCheckout) self = g_object_ref (data);
  G_GNUC_UNUSED g_autoptr (AgsHold) hold = ags_checkout_hold (self, NULL);
  g_autoptr (AgsSnapshot) snapshot = NULL;

  self->is_refresh_due = FALSE;
  snapshot = ags_checkout_scan (self, NULL);
  /* Or all that the user does from now on might be theirs. */
  if (snapshot != NULL && ags_recorder_has_left_turns (self->recorder)
      && ags_recorder_record (self->recorder, snapshot, NULL, NULL))
    ags_checkout_note_journal (self);
  ags_recorder_hold_trees (self->recorder, NULL);
  /* Its base may have moved, which no snapshot shows. */
  if (!self->is_summing_up)
    ags_fiber_start (NULL, sum_up, self);
}

/* Whatever failed for want of the link is worth trying again. */
static void
reached_cb (AgsCheckout *self)
{
  ags_checkout_refresh (self);
  ags_checkout_note_journal (self);
}

static void
trust (gpointer data)
{
  g_autoptr (AgsCheckout) self = g_object_ref (data);
  g_autofree char *filters = g_strdup (self->filters);
  g_autoptr (AgsProject) project = read_project (self, NULL);
  AgsWrite *write;

  if (project == NULL || filters == NULL)
    return;

  ags_set_string (&project->trusted_filters, filters);
  write = ags_write_new ();
  ags_write_project (write, ags_host_get_machine (self->git.host), self->project, project);
  ags_write_commit (write, self->store, NULL, NULL, NULL);
  ags_checkout_refresh (self);
}

static void
ags_checkout_finalize (GObject *object)
{
  AgsCheckout *self = AGS_CHECKOUT (object);

  if (g_hash_table_lookup (get_registry (self->store, self->git.host), self->git.git_dir) == self)
    g_hash_table_remove (get_registry (self->store, self->git.host), self->git.git_dir);
  ags_recorder_free (self->recorder);
  g_object_unref (self->store);
  g_free (self->git.folder);
  g_free (self->git.git_dir);
  g_free (self->repository);
  g_free (self->project);
  g_hash_table_unref (self->folders);
  g_clear_pointer (&self->snapshot, ags_snapshot_unref);
  g_clear_error (&self->problem);
  g_string_free (self->vetted, TRUE);
  g_free (self->filters);
  g_free (self->base);
  g_clear_pointer (&self->turns, ags_journal_free);

  G_OBJECT_CLASS (ags_checkout_parent_class)->finalize (object);
}

static void
ags_checkout_class_init (AgsCheckoutClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_checkout_finalize;

  AGS_SIGNAL (klass, "changed", 0);
  AGS_SIGNAL (klass, "summed-up", 0);
}

static void
ags_checkout_init (AgsCheckout *self)
{
  self->folders = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  self->vetted = g_string_new (NULL);
}

/* Takes and returns a reference. */
static AgsCheckout *
note_folder (AgsCheckout *self, const char *prefix)
{
  if (*prefix != '\0')
    g_hash_table_add (self->folders, g_strndup (prefix, strlen (prefix) - 1));
  return self;
}

AgsCheckout *
ags_checkout_open (AgsStore *store, AgsHost *host, const char *folder, char **prefix,
                   GError **error)
{
  g_autofree char *kept = g_strdup (folder);
  g_autoptr (GString) found =
      ags_git_run (&(AgsGit){ host, kept }, NULL, error, discover_script, NULL);
  const char *fields[4];
  AgsCheckout *self;
  gsize offset = 0;

  if (found == NULL)
    return NULL;
  for (gsize i = 0; i < G_N_ELEMENTS (fields); i++)
    if ((fields[i] = ags_git_next_field (found, &offset)) == NULL
        || !g_utf8_validate (fields[i], -1, NULL))
      {
        ags_git_fail (error, AGS_GIT_ERROR_NO_REPOSITORY, _ ("“%s” is not in a Git repository."),
                      kept);
        return NULL;
      }

  if (prefix != NULL)
    *prefix = g_strdup (fields[3]);
  self = g_hash_table_lookup (get_registry (store, host), fields[1]);
  if (self != NULL && g_str_equal (self->git.folder, fields[0]))
    return note_folder (g_object_ref (self), fields[3]);

  self = g_object_new (AGS_TYPE_CHECKOUT, NULL);
  self->store = g_object_ref (store);
  self->git = (AgsGit){ host, g_strdup (fields[0]), g_strdup (fields[1]) };
  self->repository = g_strdup (fields[2]);
  self->project = !ags_checkout_is_worktree (self)        ? g_strdup (fields[0])
                  : g_str_has_suffix (fields[2], "/.git") ? g_path_get_dirname (fields[2])
                                                          : g_strdup (fields[2]);
  self->recorder = ags_recorder_new (store, &self->git, self->repository);
  g_hash_table_replace (get_registry (store, host), self->git.git_dir, self);
  AGS_WATCH (self, host, "reached", reached_cb);
  return note_folder (self, fields[3]);
}

const AgsGit *
ags_checkout_get_git (AgsCheckout *self)
{
  return &self->git;
}

AgsStore *
ags_checkout_get_store (AgsCheckout *self)
{
  return self->store;
}

const char *
ags_checkout_get_project (AgsCheckout *self)
{
  return self->project;
}

GHashTable *
ags_checkout_get_folders (AgsCheckout *self)
{
  return self->folders;
}

const char *
ags_checkout_get_repository (AgsCheckout *self)
{
  return self->repository;
}

gboolean
ags_checkout_is_worktree (AgsCheckout *self)
{
  return !g_str_equal (self->git.git_dir, self->repository);
}

AgsSnapshot *
ags_checkout_get_snapshot (AgsCheckout *self)
{
  return self->snapshot;
}

const GError *
ags_checkout_get_problem (AgsCheckout *self)
{
  return self->problem;
}

guint
ags_checkout_get_revision (AgsCheckout *self)
{
  return self->revision;
}

const char *
ags_checkout_get_base (AgsCheckout *self)
{
  return self->base;
}

guint
ags_checkout_count_unmerged (AgsCheckout *self)
{
  return self->n_unmerged;
}

gboolean
ags_checkout_has_remote (AgsCheckout *self)
{
  return self->has_remote;
}

gboolean
ags_checkout_is_pushed (AgsCheckout *self)
{
  return self->is_pushed;
}

AgsTally
ags_checkout_get_tally (AgsCheckout *self)
{
  return self->snapshot != NULL ? self->tally : (AgsTally){ 0 };
}

const AgsTurnRecord *
ags_checkout_find_neighbor (AgsCheckout *self, AgsSession *session)
{
  if (self->turns == NULL || self->snapshot == NULL)
    return NULL;

  for (guint i = self->turns->turns->len; i > 0; i--)
    {
      const AgsTurnRecord *turn = self->turns->turns->pdata[i - 1];
      gboolean has_left_changes = turn->tally.n_files > 0 && !ags_snapshot_is_clean (self->snapshot)
                                  && g_strcmp0 (turn->head, self->snapshot->head) == 0;

      if (turn->session_id != NULL && !ags_turn_record_is_of (turn, session)
          && (turn->is_open || has_left_changes))
        return turn;
    }
  return NULL;
}

void
ags_checkout_refresh (AgsCheckout *self)
{
  if (self->is_refresh_due)
    return;
  self->is_refresh_due = TRUE;
  ags_fiber_start (NULL, refresh, self);
}

void
ags_checkout_trust (AgsCheckout *self)
{
  ags_fiber_start (NULL, trust, self);
}

AgsSnapshot *
ags_checkout_look (AgsCheckout *self, GError **error)
{
  g_autoptr (AgsHold) hold = ags_checkout_hold (self, error);

  return hold != NULL ? ags_checkout_scan (self, error) : NULL;
}

AgsJournal *
ags_checkout_read_journal (AgsCheckout *self, AgsSnapshot **snapshot, GError **error)
{
  g_autoptr (AgsHold) hold = ags_checkout_hold (self, error);

  *snapshot = hold != NULL ? ags_checkout_scan (self, error) : NULL;
  return *snapshot != NULL ? ags_recorder_foresee (self->recorder, *snapshot, error) : NULL;
}

GStrv
ags_checkout_find_base (AgsCheckout *self, const AgsSnapshot *snapshot)
{
  g_autofree char *answer = NULL;

  if (snapshot->branch != NULL && snapshot->head != NULL)
    answer =
        ags_git_ask (&self->git, NULL, NULL, base_script, snapshot->branch, snapshot->head, NULL);
  return answer != NULL ? g_strsplit (answer, "\n", 3) : NULL;
}

GPtrArray *
ags_checkout_retire_all (AgsStore *store, AgsHost *host)
{
  g_autoptr (GList) known = g_hash_table_get_values (get_registry (store, host));
  GPtrArray *all = g_ptr_array_new_with_free_func (g_object_unref);

  for (GList *l = known; l != NULL; l = l->next)
    g_ptr_array_add (all, g_object_ref (l->data));
  g_hash_table_remove_all (get_registry (store, host));

  for (guint i = 0; i < all->len; i++)
    {
      AgsCheckout *self = all->pdata[i];
      AgsRecorder *recorder = self->recorder;
      g_autoptr (AgsHold) hold = ags_checkout_hold (self, NULL);

      if (hold != NULL)
        ags_recorder_hold_trees (recorder, NULL);
      self->is_retired = TRUE;
    }
  return all;
}

AgsHold *
ags_checkout_hold (AgsCheckout *self, GError **error)
{
  return ags_fiber_lock (&self->lock, error) ? self : NULL;
}

void
ags_hold_release (AgsHold *hold)
{
  ags_fiber_unlock (&hold->lock);
}

AgsRecorder *
ags_checkout_get_recorder (AgsCheckout *self)
{
  return self->recorder;
}

AgsSnapshot *
ags_checkout_scan (AgsCheckout *self, GError **error)
{
  g_autoptr (GError) problem = NULL;
  AgsSnapshot *snapshot =
      ags_recorder_prepare (self->recorder, &problem) ? take_snapshot (self, &problem) : NULL;

  if (!g_error_matches (problem, G_IO_ERROR, G_IO_ERROR_CANCELLED)
      && !ags_error_is_of_link (problem))
    note_look (self, snapshot, problem != NULL ? g_error_copy (problem) : NULL);
  if (problem != NULL)
    g_propagate_error (error, g_steal_pointer (&problem));
  return snapshot;
}

AgsSnapshot *
ags_checkout_mark (AgsCheckout *self, GPtrArray *users, GError **error)
{
  g_autoptr (AgsSnapshot) snapshot = ags_checkout_scan (self, error);
  gboolean is_written_down = ags_recorder_has_open_turns (self->recorder);

  if (snapshot == NULL || !ags_recorder_record (self->recorder, snapshot, users, error))
    return NULL;
  if (is_written_down)
    ags_checkout_note_journal (self);
  return g_steal_pointer (&snapshot);
}

void
ags_checkout_note_journal (AgsCheckout *self)
{
  self->revision++;
  g_signal_emit_by_name (self, "changed");
  if (!self->is_summing_up)
    ags_fiber_start (NULL, sum_up, self);
}
