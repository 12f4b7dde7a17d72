/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A checkout at the other end of the real relay. */

#include "ags-test-machine.h"
#include "base/ags-fiber.h"
#include "workspace/ags-clearance.h"
#include "workspace/ags-publish.h"

typedef struct
{
  AgsTestMachine *machine;
  AgsStore *store;
  AgsGit git;
} Scene;

static const char *
run (Scene *scene, const char *script)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *output = ags_git_ask (&scene->git, NULL, &error, script, NULL);

  g_assert_no_error (error);
  return g_intern_string (output);
}

static void
cut_during_hook (gpointer data)
{
  Scene *scene = data;
  g_autofree char *runs = g_build_filename (scene->git.folder, ".git/runs", NULL);
  g_autofree char *go = g_build_filename (scene->git.folder, ".git/go", NULL);

  while (!g_file_test (runs, G_FILE_TEST_EXISTS))
    ags_fiber_sleep (5, NULL);
  ags_test_machine_cut (scene->machine);
  while (scene->machine->n_dials == 1)
    ags_fiber_sleep (5, NULL);
  g_file_set_contents (go, "", 0, NULL);
}

static void
commit_outlasts_the_link (gpointer data)
{
  Scene *scene = data;
  AgsCheckout *checkout =
      ags_checkout_open (scene->store, scene->git.host, scene->git.folder, NULL, NULL);
  g_autoptr (GHashTable) listed = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (AgsSnapshot) shown = NULL;
  g_autoptr (GError) error = NULL;
  g_autofree char *said = NULL;

  run (scene, "echo a >a; hook=.git/hooks/pre-commit; printf '%s\\n' '#!/bin/sh' 'echo >>.git/runs'"
              "  'until [ -e .git/go ]; do sleep 0.05; done; echo Fine' >$hook; chmod +x $hook");
  g_hash_table_add (listed, (char *) "a");
  shown = ags_checkout_look (checkout, NULL);
  ags_fiber_start (NULL, cut_during_hook, scene);
  said = ags_publish_commit (checkout, shown, listed, "Once", &error);

  g_assert_no_error (error);
  g_assert_true (g_str_has_prefix (said, "Fine\n"));
  g_assert_cmpstr (run (scene, "git log --format=%s; wc -l <.git/runs; find .git -name index.lock"
                               " ! -path '*/agent-shell/*'"),
                   ==, "Once\n1");

  g_object_add_weak_pointer (G_OBJECT (checkout), (gpointer *) &checkout);
  g_object_unref (checkout);
  while (checkout != NULL)
    ags_fiber_sleep (5, NULL);
}

static guint
count_orphans (Scene *scene)
{
  g_autoptr (AgsJournal) orphans = ags_journal_read_all (scene->store, TRUE, NULL);

  return orphans->turns->len;
}

static void
pruning_follows_the_link (gpointer data)
{
  Scene *scene = data;
  g_autofree char *repository = g_build_filename (scene->git.folder, ".git", NULL);
  AgsWrite *write = ags_write_new ();

  run (scene, "git update-ref refs/agent-shell/turn/tree $(git write-tree)");
  ags_write_turn (write,
                  &(AgsTurnRecord){ (char *) "turn", .checkout = scene->git.folder,
                                    .repository = repository, .tree = (char *) "",
                                    .machine = (char *) ags_host_get_machine (scene->git.host) });
  ags_write_commit (write, scene->store, NULL, NULL, NULL);
  ags_ssh_host_disconnect (AGS_SSH_HOST (scene->git.host));

  ags_workspace_prune (scene->store);
  g_assert_cmpuint (count_orphans (scene), ==, 1);
  g_assert_cmpuint (scene->machine->n_dials, ==, 1);

  g_assert_true (ags_host_reach (scene->git.host, NULL));
  while (count_orphans (scene) > 0)
    ags_fiber_sleep (5, NULL);
  g_assert_cmpstr (run (scene, "git for-each-ref"), ==, "");
}

static void
set_up (gpointer data)
{
  Scene *scene = data;

  g_assert_true (ags_host_reach (scene->git.host, NULL));
  run (scene, "git init -q; git config user.name Tester; git config user.email t@example.org");
}

static void
play (gconstpointer test)
{
  g_autoptr (AgsTestMachine) machine =
      ags_test_machine_new (strrchr (g_test_get_path (), '/') + 1, NULL);
  g_autofree char *folder = g_build_filename (g_get_home_dir (), "a b'$(touch x)", NULL);
  g_autoptr (AgsStore) store = ags_store_new (g_get_user_state_dir ());
  Scene scene = { machine, store, { machine->host, folder } };

  g_mkdir_with_parents (folder, 0700);
  ags_test_run_fiber (set_up, &scene);
  ags_test_run_fiber (test, &scene);
  while (ags_store_is_busy (store))
    g_main_context_iteration (NULL, TRUE);
  ags_store_close (store);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);

  g_test_add_data_func ("/relayed/commit-outlasts-the-link", commit_outlasts_the_link, play);
  g_test_add_data_func ("/relayed/pruning-follows-the-link", pruning_follows_the_link, play);
  return g_test_run ();
}
