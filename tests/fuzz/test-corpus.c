/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The seeds of each target, among them every input that once failed: whole, and with a few bytes
 * moved about. */

#include "ags-fuzz.h"

#define N_VARIANTS 30

static void
try_seed (AgsFuzzTarget target, const char *path)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  g_autofree char *seed = NULL;
  gsize length;

  g_assert_true (g_file_get_contents (path, &seed, &length, NULL));
  for (guint n_changes = 0; n_changes < N_VARIANTS; n_changes++)
    {
      /* With no end mark, so that reading past the length is caught. */
      g_autofree char *bytes = g_memdup2 (seed, length);

      for (guint i = 0; i < n_changes; i++)
        bytes[g_rand_int (random) % length] = seed[g_rand_int (random) % length];
      target (bytes, length);
    }
}

static void
test_seeds (gconstpointer name)
{
  g_autofree char *folder = g_build_filename (CORPUS_DIR, name, NULL);
  g_autoptr (GDir) seeds = g_dir_open (folder, 0, NULL);

  for (const char *seed; (seed = g_dir_read_name (seeds)) != NULL;)
    {
      g_autofree char *path = g_build_filename (folder, seed, NULL);

      g_test_message ("%s", path);
      try_seed (ags_fuzz_find (name), path);
    }
}

int
main (int argc, char **argv)
{
  g_autoptr (GDir) corpus = g_dir_open (CORPUS_DIR, 0, NULL);

  g_test_init (&argc, &argv, NULL);
  g_assert_nonnull (corpus);
  for (const char *name; (name = g_dir_read_name (corpus)) != NULL;)
    {
      g_autofree char *path = g_strconcat ("/corpus/", name, NULL);

      g_test_add_data_func (path, g_intern_string (name), test_seeds);
    }

  return g_test_run ();
}
