/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What every host promises. In place of Flatpak's portal, a script runs the command here. */

#include "config.h"

#include <glib/gstdio.h>

#include "base/ags-fiber.h"
#include "host/ags-command.h"
#include "host/ags-flatpak-host.h"
#include "host/ags-native-host.h"

static void
prepare_home (void)
{
  static const char portal[] =
      "#!/bin/sh\nwhile case $1 in --*) ;; *) false ;; esac; do shift; done\nexec \"$@\"\n";
  g_autofree char *program = g_build_filename (g_get_home_dir (), "flatpak-spawn", NULL);
  g_autofree char *path = g_strconcat (g_get_home_dir (), ":/usr/bin:/bin", NULL);

  g_assert_no_errno (g_mkdir_with_parents (g_get_home_dir (), 0700));
  g_assert_true (g_file_set_contents_full (program, portal, -1, 0, 0700, NULL));
  g_setenv ("PATH", path, TRUE);
}

static void
exited_cb (int *status, int value)
{
  *status = value;
}

static void
talk_over_pipes (gconstpointer host, const char *owner)
{
  const char *argv[] = { "sh", "-c",
                         "read -r line; echo \"$line,$WORD,$PWD\"; echo bye >&2; exit 3", NULL };
  const char *folders[] = { "/ags-no-folder", "/usr", NULL };
  const char *variables[] = { "WORD=it’s 'here' $HOME", NULL };
  g_autoptr (GError) error = NULL;
  g_autoptr (AgsProcess) process = NULL;
  g_autoptr (GDataInputStream) output = NULL;
  g_autofree char *line = NULL;
  g_autofree char *last_words = NULL;
  int status = -1;

  prepare_home ();
  process = ags_host_spawn (
      (AgsHost *) host,
      &(AgsLaunch){ (GStrv) argv, (GStrv) folders, (GStrv) variables, TRUE, (char *) owner },
      &error);
  g_assert_no_error (error);
  g_signal_connect_swapped (process, "exited", G_CALLBACK (exited_cb), &status);

  g_assert_true (
      g_output_stream_printf (ags_process_get_stdin (process), NULL, NULL, NULL, "hi\n"));
  output = g_data_input_stream_new (ags_process_get_stdout (process));
  line = g_data_input_stream_read_line (output, NULL, NULL, NULL);
  g_assert_cmpstr (line, ==, "hi,it’s 'here' $HOME,/usr");

  while (status < 0)
    g_main_context_iteration (NULL, TRUE);
  g_assert_cmpint (status, ==, 3);
  last_words = ags_process_dup_last_words (process);
  g_assert_cmpstr (last_words, ==, "bye");
}

static void
test_talks_over_pipes (gconstpointer host)
{
  talk_over_pipes (host, NULL);
}

static void
test_talks_through_keeper (gconstpointer host)
{
  talk_over_pipes (host, "owner");
}

static void
run_commands (gpointer data)
{
  AgsHost **host = data;
  g_autoptr (GError) error = NULL;
  g_autoptr (GBytes) output =
      ags_host_run (*host, (const char *[]){ "printf", "%s", "a; $b", NULL }, &error);

  g_assert_no_error (error);
  g_assert_cmpmem (g_bytes_get_data (output, NULL), g_bytes_get_size (output), "a; $b", 5);

  g_assert_null (
      ags_host_run (*host, (const char *[]){ "sh", "-c", "echo why >&2; false", NULL }, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_FAILED);
  g_assert_cmpstr (error->message, ==, "why");
  *host = NULL;
}

static void
test_runs_commands (gconstpointer host)
{
  prepare_home ();
  ags_fiber_start (NULL, run_commands, &host);
  while (host != NULL)
    g_main_context_iteration (NULL, TRUE);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);

  g_test_add_data_func ("/native/talks-over-pipes", ags_native_host_get (), test_talks_over_pipes);
  g_test_add_data_func ("/native/runs-commands", ags_native_host_get (), test_runs_commands);
  g_test_add_data_func ("/flatpak/talks-over-pipes", ags_flatpak_host_get (),
                        test_talks_over_pipes);
  g_test_add_data_func ("/flatpak/runs-commands", ags_flatpak_host_get (), test_runs_commands);
  g_test_add_data_func ("/native/talks-through-keeper", ags_native_host_get (),
                        test_talks_through_keeper);
  g_test_add_data_func ("/flatpak/talks-through-keeper", ags_flatpak_host_get (),
                        test_talks_through_keeper);

  return g_test_run ();
}
