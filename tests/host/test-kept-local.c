/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Kept processes on this computer, which are tied to the app. This program plays that too. In place
 * of Flatpak's portal, a script runs the command here. */

#include "config.h"

#include <glib/gstdio.h>

#include "ags-test-kept.h"
#include "ags-test-machine.h"
#include "host/ags-flatpak-host.h"
#include "host/ags-native-host.h"

/* Notes its own id, and that of an orphan which has left its process group. */
#define FAMILY "(setsid sleep 600 & echo $$ $! >new); mv new family; echo ready; exec cat"

static void
prepare_portal (void)
{
  static const char portal[] =
      "#!/bin/sh\ntouch \"$0.ran\"\n"
      "while case $1 in --*) ;; *) false ;; esac; do shift; done\nexec \"$@\"\n";
  g_autofree char *program = g_build_filename (g_get_home_dir (), "flatpak-spawn", NULL);
  g_autofree char *path = g_strconcat (g_get_home_dir (), ":/usr/bin:/bin", NULL);

  g_assert_true (g_file_set_contents_full (program, portal, -1, 0, 0700, NULL));
  g_setenv ("PATH", path, TRUE);
}

static void
play_app (gpointer data)
{
  char **argv = data;
  AgsHost *host =
      g_str_equal (argv[2], "native") ? ags_native_host_get () : ags_flatpak_host_get ();
  g_autoptr (GPtrArray) kept = ags_kept_list (host, OWNER, NULL);
  AgsKeptProcess *process =
      kept->len > 0 ? ags_kept_process_adopt (host, OWNER, ((AgsKept *) kept->pdata[0])->name, 0)
                    : start_script (host, FAMILY);

  if (g_str_equal (argv[3], "exit-at-once"))
    _exit (0);
  if (g_str_equal (argv[3], "leave-at-once"))
    {
      ags_kept_process_leave (process);
      _exit (0);
    }

  AWAIT_THAT (ags_kept_process_is_attached (process) && is_in_home ("family"));
  if (g_str_equal (argv[3], "leave"))
    ags_kept_process_leave (process);
  kill (0, SIGKILL);
}

static void
run_app (AgsHost *host, const char *plan)
{
  g_autoptr (GSubprocessLauncher) launcher = g_subprocess_launcher_new (G_SUBPROCESS_FLAGS_NONE);
  g_autofree char *program = g_file_read_link ("/proc/self/exe", NULL);
  g_autoptr (GSubprocess) app = NULL;

  g_subprocess_launcher_setenv (launcher, "HOME", g_get_home_dir (), TRUE);
  g_subprocess_launcher_setenv (launcher, "XDG_CACHE_HOME", g_get_user_cache_dir (), TRUE);
  app = g_subprocess_launcher_spawn (launcher, NULL, "setsid", program, "--app",
                                     AGS_IS_NATIVE_HOST (host) ? "native" : "flatpak", plan, NULL);
  g_assert_true (g_subprocess_wait_finish (app, AGS_AWAIT (g_subprocess_wait_async, app), NULL));
  g_assert_cmpint (g_subprocess_get_status (app), ==,
                   g_str_has_suffix (plan, "once") ? 0 : SIGKILL);
}

static int
count_family (void)
{
  g_autofree char *path = g_build_filename (g_get_home_dir (), "family", NULL);
  g_autofree char *ids = NULL;

  return g_file_get_contents (path, &ids, NULL, NULL)
             ? is_alive (atoi (ids)) + is_alive (atoi (strchr (ids, ' ')))
             : 0;
}

static gboolean
is_empty (const char *name)
{
  g_autofree char *path =
      g_build_filename (g_get_user_cache_dir (), "agent-shell-relay", name, NULL);
  g_autoptr (GDir) folder = g_dir_open (path, 0, NULL);

  return folder == NULL || g_dir_read_name (folder) == NULL;
}

static gboolean
is_all_gone (void)
{
  return is_empty ("ties") && is_empty ("kept") && count_family () == 0;
}

static void
test_ends_with_the_app (AgsHost *host)
{
  prepare_portal ();
  run_app (host, "stay");
  AWAIT_THAT (is_all_gone ());

  run_app (host, "exit-at-once");
  AWAIT_THAT (is_all_gone ());
}

static void
test_outlives_the_app (AgsHost *host)
{
  prepare_portal ();
  run_app (host, "leave-at-once");
  AWAIT_THAT (count_family () == 2);
  run_app (host, "leave");
  ags_fiber_sleep (100, NULL);
  g_assert_cmpint (count_family (), ==, 2);

  /* Whoever adopts it ties it again. */
  run_app (host, "stay");
  AWAIT_THAT (is_all_gone ());
}

static void
test_ends_with_its_object (AgsHost *host)
{
  AgsKeptProcess *process;

  prepare_portal ();
  process = start_script (host, FAMILY);
  expect_line (process, "ready");
  g_object_unref (process);
  AWAIT_THAT (is_all_gone ());

  /* Its keeper is killed, and with it whatever held the tie. */
  process = start_script (host, FAMILY);
  expect_line (process, "ready");
  kill (find_keeper (process), SIGKILL);
  g_assert_cmpint (await_status (process), ==, AGS_EXIT_VANISHED);
  g_object_unref (process);
  AWAIT_THAT (is_all_gone ());
}

static void
test_lists_with_no_process (AgsHost *host)
{
  g_autofree char *ran = g_build_filename (g_get_home_dir (), "flatpak-spawn.ran", NULL);
  g_autoptr (AgsKeptProcess) process = NULL;
  g_autoptr (GPtrArray) kept = NULL;

  prepare_portal ();
  process = start_script (host, "echo; exec cat");
  expect_line (process, "");
  g_assert_no_errno (unlink (ran));

  kept = ags_kept_list (host, OWNER, NULL);
  g_assert_cmpuint (kept->len, ==, 0);
  g_assert_false (is_in_home ("flatpak-spawn.ran"));
}

static char *
get_surroundings (AgsHost *host, const char *owner)
{
  const char *argv[] = { "sh", "-c", "env | sort; pwd; grep ^Sig[BI] /proc/self/status", NULL };
  const char *folders[] = { "/ags-no-folder", "/usr", NULL };
  const char *variables[] = { "A=b=c", NULL };

  return ags_host_capture (
      host, &(AgsLaunch){ (GStrv) argv, (GStrv) folders, (GStrv) variables, FALSE, (char *) owner },
      NULL);
}

static void
test_is_like_any_other (AgsHost *host)
{
  g_autofree char *kept = NULL;
  g_autofree char *guarded = NULL;
  g_autoptr (GError) error = NULL;

  g_setenv ("AGENT_SHELL_TOKEN", "secret", TRUE);
  kept = get_surroundings (host, OWNER);
  guarded = get_surroundings (host, NULL);
  g_unsetenv ("AGENT_SHELL_TOKEN");
  g_assert_nonnull (strstr (kept, "A=b=c\n"));
  g_assert_cmpstr (kept, ==, guarded);

  g_assert_null (ags_host_spawn (host,
                                 &(AgsLaunch){ (GStrv) (const char *[]){ "ags-none", NULL },
                                               (GStrv) (const char *[]){ "/", NULL },
                                               .owner = (char *) OWNER },
                                 &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND);
}

int
main (int argc, char **argv)
{
  if (argc == 4 && g_str_equal (argv[1], "--app"))
    ags_test_run_fiber (play_app, argv);

  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);

  add_kept_test ("/native/ends-with-the-app", test_ends_with_the_app, ags_native_host_get ());
  add_kept_test ("/native/outlives-the-app", test_outlives_the_app, ags_native_host_get ());
  add_kept_test ("/native/ends-with-its-object", test_ends_with_its_object, ags_native_host_get ());
  add_kept_test ("/native/is-like-any-other", test_is_like_any_other, ags_native_host_get ());
  add_kept_test ("/flatpak/outlives-the-app", test_outlives_the_app, ags_flatpak_host_get ());
  add_kept_test ("/flatpak/lists-with-no-process", test_lists_with_no_process,
                 ags_flatpak_host_get ());

  return g_test_run ();
}
