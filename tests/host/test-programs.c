/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include <glib/gstdio.h>
#include <unistd.h>

#include "host/ags-native-host.h"
#include "host/ags-programs.h"

#define NAME "ags-test-agent"

static char *
in_home (const char *path)
{
  return g_build_filename (g_get_home_dir (), path, NULL);
}

static char *
install (const char *folder, const char *name)
{
  g_autofree char *parent = g_canonicalize_filename (folder, g_get_home_dir ());
  char *path = g_build_filename (parent, name, NULL);

  g_assert_no_errno (g_mkdir_with_parents (parent, 0700));
  g_assert_true (g_file_set_contents_full (path, "#!/bin/sh\n", -1, 0, 0700, NULL));

  return path;
}

static void
assert_found (const char *expected)
{
  g_autofree char *found = ags_find_program (NAME);

  g_assert_cmpstr (found, ==, expected);
}

/* Each program installed here hides those before it. */
static void
test_order (void)
{
  static const char *const folders[] = {
    ".linuxbrew/bin",
    ".local/share/pnpm",
    ".asdf/shims",
    ".asdf/installs/nodejs/22.1.0/bin",
    ".local/share/mise/shims",
    ".local/share/mise/installs/node/22/bin",
    ".volta/bin",
    ".local/share/fnm/node-versions/v22.1.0/installation/bin",
    ".nvm/versions/node/v9.11.2/bin",
    ".nvm/versions/node/v22.9.0/bin",
    ".nvm/versions/node/v22.10.0/bin",
    ".npm-global/bin",
    ".bun/bin",
    "bin",
    ".local/bin",
    ".opencode/bin",
    "on-path",
  };
  g_autofree char *path = in_home ("on-path");
  g_autofree char *cache = g_build_filename (g_get_user_cache_dir (), "agent-shell/bin", NULL);
  g_autofree char *cached = NULL;

  g_setenv ("PATH", path, TRUE);
  assert_found (NULL);

  cached = install (cache, NAME);
  assert_found (cached);

  for (gsize i = 0; i < G_N_ELEMENTS (folders); i++)
    {
      g_autofree char *program = install (folders[i], NAME);

      assert_found (program);
    }
}

static void
test_npmrc (void)
{
  g_autofree char *program = install ("my [tools]/bin", NAME);
  g_autofree char *npmrc = in_home (".npmrc");
  g_autofree char *absolute = g_strdup_printf ("prefix=%s/my [tools]/", g_get_home_dir ());
  const char *const settings[] = {
    absolute,
    "; \xff\n#prefix=/no\nprefix = ~/my [tools]\r\nfund=false\n",
    "prefix=\"${HOME}/my [tools]\"\n",
  };

  assert_found (NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (settings); i++)
    {
      g_assert_true (g_file_set_contents (npmrc, settings[i], -1, NULL));
      assert_found (program);
    }
}

static void
test_moved_root (void)
{
  g_autofree char *program = install ("elsewhere/bin", NAME);
  g_autofree char *root = in_home ("elsewhere");

  g_setenv ("VOLTA_HOME", root, TRUE);
  assert_found (program);
  g_unsetenv ("VOLTA_HOME");
}

static void
test_not_programs (void)
{
  g_autofree char *plain_file = install ("bin", NAME);
  g_autofree char *project = in_home ("project");

  g_free (install (".local/bin/" NAME, "file"));
  g_free (install ("project", NAME));
  g_assert_no_errno (g_chmod (plain_file, 0600));
  g_assert_no_errno (g_chdir (project));
  g_setenv ("PATH", ".::", TRUE);
  assert_found (NULL);
  g_assert_no_errno (g_chdir ("/"));
}

static void
assert_node (const char *program, const char *expected)
{
  g_autofree char *original = g_strdup (g_getenv ("PATH"));
  g_autofree char *path = ags_get_path_for_program (program);
  g_autofree char *node = NULL;

  g_assert_nonnull (strstr (path, original));
  g_setenv ("PATH", path, TRUE);
  node = g_find_program_in_path ("node");
  g_assert_cmpstr (node, ==, expected);
  g_setenv ("PATH", original, TRUE);
}

static void
test_node (void)
{
  g_autofree char *system = in_home ("system");
  g_autofree char *system_node = install (system, "node");
  g_autofree char *system_program = install (system, NAME);
  g_autofree char *newest_node = install (".nvm/versions/node/v24.0.0/bin", "node");
  g_autofree char *own_node = install (".nvm/versions/node/v22.0.0/bin", "node");
  g_autofree char *program = install (".nvm/versions/node/v22.0.0/bin", NAME);
  g_autofree char *lone_program = install (".npm-global/bin", NAME);
  g_autofree char *link = in_home (".npm-global/bin/link");

  g_assert_no_errno (symlink (program, link));
  g_setenv ("PATH", system, TRUE);

  assert_node (program, own_node);
  assert_node (link, own_node);
  assert_node (lone_program, newest_node);
  assert_node (system_program, system_node);
}

static void
test_helper (void)
{
  g_autofree char *folder = in_home ("build");
  g_autofree char *built = install (folder, "built");
  g_autofree char *found = NULL;
  g_autofree char *installed = NULL;

  g_setenv ("AGS_HELPER_PATH", folder, TRUE);
  found = ags_find_helper ("built");
  installed = ags_find_helper ("other");
  g_assert_cmpstr (found, ==, built);
  g_assert_cmpstr (installed, ==, PKGLIBEXECDIR "/other");
}

static void
test_commands (void)
{
  static const char *const cases[][3] = {
    { "qwen --acp", "", "qwen|--acp" },
    { "  '/my agents/run'  \"a b\" ", "", "/my agents/run|a b" },
    { "KEY=a\\ b MODE= agent X=1", "KEY=a b|MODE=", "agent|X=1" },
    { "$ qwen --acp", "", "qwen|--acp" },
    { "agent 'open" },
    { "KEY=value" },
    { "" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_auto (GStrv) variables = g_new0 (char *, 1);
      g_autoptr (GError) error = NULL;
      g_auto (GStrv) words =
          ags_host_parse_command (ags_native_host_get (), cases[i][0], &variables, &error);
      g_autofree char *command = words != NULL ? g_strjoinv ("|", words) : NULL;
      g_autofree char *settings = words != NULL ? g_strjoinv ("|", variables) : NULL;

      g_assert_cmpstr (command, ==, cases[i][2]);
      g_assert_cmpstr (settings, ==, cases[i][1]);
      g_assert_true ((words == NULL) == (error != NULL));
    }
}

int
main (int argc, char **argv)
{
  static const char *const roots[] = {
    "ASDF_DATA_DIR",     "BUN_INSTALL", "FNM_DIR",   "MISE_DATA_DIR",
    "NPM_CONFIG_PREFIX", "NVM_DIR",     "PNPM_HOME", "VOLTA_HOME",
  };

  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (roots); i++)
    g_unsetenv (roots[i]);

  g_test_add_func ("/programs/order", test_order);
  g_test_add_func ("/programs/npmrc", test_npmrc);
  g_test_add_func ("/programs/moved-root", test_moved_root);
  g_test_add_func ("/programs/not-programs", test_not_programs);
  g_test_add_func ("/programs/node", test_node);
  g_test_add_func ("/programs/commands", test_commands);
  g_test_add_func ("/programs/helper", test_helper);

  return g_test_run ();
}
