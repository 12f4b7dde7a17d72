/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ags-test-repository.h"
#include "host/ags-sandbox.h"
#include "workspace/ags-files.h"

static gboolean
reads (Repo *repo, const char *folder, const char *path, GError **error)
{
  g_autofree char *top = g_build_filename (repo->folder, folder, NULL);
  g_autofree char *whole = g_strconcat (*path == '/' ? repo->folder : "", path, NULL);
  g_autoptr (GBytes) bytes = ags_files_read_inside (ags_get_computer (), top, whole, error);

  if (bytes != NULL)
    g_assert_cmpmem (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes), "in", 2);

  return bytes != NULL;
}

static void
test_stays_inside (Repo *repo)
{
  static const char *const inside[] = { "a", "./d/../a", "/s*/a", "near", "d/-$(b) c" };
  static const char *const outside[] = { "../out", "/out", "/s*2/out", "far",
                                         "up/out", "d",    "pipe",     "none" };
  g_autoptr (GError) error = NULL;

  repo_run (repo, "mkdir -p 's*/d' 's*2'; ln -s 's*' alias; echo >out; echo >'s*2/out'; cd 's*';"
                  "printf in >a; printf in >'d/-$(b) c'; ln -s a near; ln -s '../s*2/out' far;"
                  "ln -s .. up; mkfifo pipe; truncate -s 9M big");

  for (gsize i = 0; i < G_N_ELEMENTS (inside); i++)
    g_assert_true (reads (repo, "s*", inside[i], NULL));
  for (gsize i = 0; i < G_N_ELEMENTS (outside); i++)
    g_assert_false (reads (repo, "s*", outside[i], NULL));

  g_assert_true (reads (repo, "alias", "a", NULL));
  g_assert_false (reads (repo, "s*", "big", &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_MESSAGE_TOO_LARGE);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  repo_add_test ("/files/stays-inside", test_stays_inside);
  return g_test_run ();
}
