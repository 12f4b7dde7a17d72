/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "host/ags-programs.h"

#include "base/ags-util.h"
#include "host/ags-native-host.h"
#include "net/ags-error.h"

#include <gio/gio.h>
#include <glib/gi18n.h>
#include <glob.h>

#define DEFAULT_PATH "/usr/bin:/bin"
#define MAX_LINKS 16

typedef struct
{
  const char *variable; /* moves the root, when set */
  const char *root;     /* under the home folder, unless absolute */
  const char *pattern;  /* under the root */
} Place;

/* Version managers' shims come after their real folders: a shim may need the shell's setup. */
static const Place user_places[] = {
  { NULL, ".opencode", "bin" },
  { NULL, ".local", "bin" },
  { NULL, "", "bin" },
  { "BUN_INSTALL", ".bun", "bin" },
  { "NPM_CONFIG_PREFIX", ".npm-global", "bin" },
  { "NVM_DIR", ".nvm", "versions/node/*/bin" },
  { NULL, ".config/nvm", "versions/node/*/bin" },
  { "FNM_DIR", ".local/share/fnm", "node-versions/*/installation/bin" },
  { NULL, ".fnm", "node-versions/*/installation/bin" },
  { "VOLTA_HOME", ".volta", "bin" },
  { "MISE_DATA_DIR", ".local/share/mise", "installs/node/*/bin" },
  { "MISE_DATA_DIR", ".local/share/mise", "shims" },
  { "ASDF_DATA_DIR", ".asdf", "installs/nodejs/*/bin" },
  { "ASDF_DATA_DIR", ".asdf", "shims" },
  { "PNPM_HOME", ".local/share/pnpm", "" },
  { "PNPM_HOME", ".local/share/pnpm", "bin" },
  { NULL, ".linuxbrew", "bin" },
};

static const Place system_places[] = {
  { "HOMEBREW_PREFIX", "/home/linuxbrew/.linuxbrew", "bin" },
  { NULL, "/usr/local", "bin" },
  { NULL, "/snap", "bin" },
  { NULL, "/var/lib/snapd/snap", "bin" },
};

static gboolean
has_folder (GPtrArray *folders, const char *folder)
{
  return g_ptr_array_find_with_equal_func (folders, folder, g_str_equal, NULL);
}

/* A relative folder would run whatever lies in the project that the agent works on. */
static void
add_folder (GPtrArray *folders, const char *folder)
{
  if (g_path_is_absolute (folder) && !has_folder (folders, folder))
    g_ptr_array_add (folders, g_strdup (folder));
}

static void
add_folders (GPtrArray *folders, GPtrArray *more)
{
  for (guint i = 0; i < more->len; i++)
    add_folder (folders, g_ptr_array_index (more, i));
}

static GPtrArray *
split_path (const char *variable, const char *fallback)
{
  const char *value = g_getenv (variable);
  g_auto (GStrv) entries = g_strsplit (value != NULL ? value : fallback, ":", 0);
  GPtrArray *folders = g_ptr_array_new_null_terminated (1, g_free, TRUE);

  for (GStrv entry = entries; *entry != NULL; entry++)
    add_folder (folders, *entry);

  return folders;
}

static int
compare_newest_first (const void *a, const void *b)
{
  return strverscmp (*(char *const *) b, *(char *const *) a);
}

static void
add_place (GPtrArray *folders, const Place *place)
{
  const char *moved = place->variable != NULL ? g_getenv (place->variable) : NULL;
  g_autofree char *root =
      g_canonicalize_filename (moved != NULL && *moved ? moved : place->root, g_get_home_dir ());
  g_autoptr (GString) literal_root = g_string_new (NULL);
  g_autofree char *pattern = NULL;
  glob_t matches = { 0 };

  for (const char *c = root; *c != '\0'; c++)
    g_string_append_printf (literal_root, "%s%c", strchr ("\\*?[", *c) ? "\\" : "", *c);

  pattern = g_build_filename (literal_root->str, place->pattern, NULL);
  if (glob (pattern, GLOB_NOSORT, NULL, &matches) == 0)
    {
      qsort (matches.gl_pathv, matches.gl_pathc, sizeof (char *), compare_newest_first);
      for (gsize i = 0; i < matches.gl_pathc; i++)
        add_folder (folders, matches.gl_pathv[i]);
    }

  globfree (&matches);
}

static void
add_npmrc_prefix (GPtrArray *folders)
{
  g_autofree char *path = g_build_filename (g_get_home_dir (), ".npmrc", NULL);
  g_autofree char *settings = NULL;
  g_autofree char *prefix = NULL;
  g_autoptr (GRegex) regex = NULL;
  g_autoptr (GMatchInfo) match = NULL;

  if (!g_file_get_contents (path, &settings, NULL, NULL))
    return;

  regex = g_regex_new ("^\\s*prefix\\s*=\\s*[\"']?(?:~/|\\$\\{HOME\\}/)?(.+?)[\"']?\\s*$",
                       G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
  if (!g_regex_match (regex, settings, 0, &match))
    return;

  prefix = g_match_info_fetch (match, 1);
  add_place (folders, &(Place){ NULL, prefix, "bin" });
}

static void
add_installer_folders (GPtrArray *folders)
{
  for (gsize i = 0; i < G_N_ELEMENTS (user_places); i++)
    add_place (folders, &user_places[i]);

  add_npmrc_prefix (folders);

  for (gsize i = 0; i < G_N_ELEMENTS (system_places); i++)
    add_place (folders, &system_places[i]);
}

static gboolean
is_program (const char *path)
{
  return g_file_test (path, G_FILE_TEST_IS_REGULAR)
         && g_file_test (path, G_FILE_TEST_IS_EXECUTABLE);
}

static char *
find_in (GPtrArray *folders, const char *name)
{
  for (guint i = 0; i < folders->len; i++)
    {
      g_autofree char *path = g_build_filename (g_ptr_array_index (folders, i), name, NULL);

      if (is_program (path))
        return g_steal_pointer (&path);
    }

  return NULL;
}

/* The folder of the Node that @program was installed with: beside it, or beside a link's target. */
static char *
find_node_folder (const char *program)
{
  g_autofree char *path = g_strdup (program);

  for (guint i = 0; i < MAX_LINKS; i++)
    {
      g_autofree char *folder = g_path_get_dirname (path);
      g_autofree char *node = g_build_filename (folder, "node", NULL);
      g_autofree char *target = g_file_read_link (path, NULL);

      if (is_program (node))
        return g_steal_pointer (&folder);
      if (target == NULL)
        break;

      g_free (path);
      path = g_canonicalize_filename (target, folder);
    }

  return NULL;
}

char *
ags_host_build_home_path (AgsHost *host, const char *path, GError **error)
{
  if (ags_host_get_home (host) != NULL)
    return g_build_filename (ags_host_get_home (host), path, NULL);

  ags_host_fail_as_unreached (host, error);
  return NULL;
}

gboolean
ags_host_fail_as_unreached (AgsHost *host, GError **error)
{
  /* Translators: %s is the name of a machine. */
  g_set_error (error, AGS_ERROR, AGS_ERROR_UNREACHABLE, _ ("There is no connection to “%s”."),
               ags_host_get_name (host));
  return FALSE;
}

char *
ags_host_dup_agents_folder (AgsHost *host)
{
  const char *data = ags_host_get_data_folder (host);

  return data != NULL ? g_build_filename (data, "agents", NULL) : NULL;
}

static char *
get_launchers_folder (AgsHost *host)
{
  g_autofree char *agents = ags_host_dup_agents_folder (host);

  return agents != NULL ? g_build_filename (agents, "bin", NULL) : NULL;
}

char *
ags_find_program (const char *name)
{
  g_autoptr (GPtrArray) folders = NULL;

  g_return_val_if_fail (name != NULL, NULL);

  if (g_path_is_absolute (name))
    return is_program (name) ? g_strdup (name) : NULL;

  folders = split_path ("PATH", DEFAULT_PATH);
  add_installer_folders (folders);
  g_ptr_array_add (folders, get_launchers_folder (ags_native_host_get ()));
  /* Where build-aux/run keeps the OpenCode that it fetched. */
  g_ptr_array_add (folders, g_build_filename (g_get_user_cache_dir (), "agent-shell", "bin", NULL));

  return find_in (folders, name);
}

char *
ags_get_path_for_program (const char *program)
{
  g_autoptr (GPtrArray) inherited = split_path ("PATH", DEFAULT_PATH);
  g_autoptr (GPtrArray) folders = g_ptr_array_new_null_terminated (1, g_free, TRUE);
  g_autofree char *program_folder = NULL;
  g_autofree char *node_folder = NULL;

  g_return_val_if_fail (program != NULL && g_path_is_absolute (program), NULL);

  program_folder = g_path_get_dirname (program);
  node_folder = find_node_folder (program);
  if (node_folder != NULL && !has_folder (inherited, node_folder))
    add_folder (folders, node_folder);

  /* A PATH that has the program is the user's own, and keeps its order. One that lacks it is the
   * desktop's, ahead of which a shell profile would have put the installers' folders. */
  if (has_folder (inherited, program_folder))
    add_folders (folders, inherited);

  add_installer_folders (folders);
  add_folders (folders, inherited);

  return g_strjoinv (":", (GStrv) folders->pdata);
}

/* Last first, as the script puts each folder before the ones that it has. */
static void
write_places (GString *script, const Place *places, gsize n_places)
{
  for (const Place *place = places + n_places; place-- > places;)
    {
      g_autofree char *root = g_path_is_absolute (place->root)
                                  ? g_strdup (place->root)
                                  : g_build_filename ("$HOME", place->root, NULL);

      if (place->variable != NULL)
        g_string_append_printf (script, " \\\n  \"${%s:-%s}\"/%s", place->variable, root,
                                place->pattern);
      else
        g_string_append_printf (script, " \\\n  \"%s\"/%s", root, place->pattern);
    }
}

char *
ags_host_write_path_script (AgsHost *host, const char *name)
{
  g_autofree char *program = g_shell_quote (name);
  g_autofree char *launchers = get_launchers_folder (host);
  g_autofree char *quoted_launchers = g_shell_quote (launchers ?: "/nonexistent");
  GString *script = g_string_new ("more=\nfor folder in");

  write_places (script, system_places, G_N_ELEMENTS (system_places));
  write_places (script, user_places, G_N_ELEMENTS (user_places));
  g_string_append_printf (script,
                          "\ndo [ -d \"$folder\" ] && more=:$folder$more; done\n"
                          "if command -v %s >/dev/null; then PATH=$PATH$more\n"
                          "else PATH=${more#:}${more:+:}$PATH; fi\n"
                          "PATH=$PATH:%s\n",
                          program, quoted_launchers);
  return g_string_free (script, FALSE);
}

char *
ags_write_path_script (const char *name)
{
  return ags_host_write_path_script (ags_native_host_get (), name);
}

GStrv
ags_host_parse_command (AgsHost *host, const char *text, GStrv *variables, GError **error)
{
  g_auto (GStrv) words = NULL;
  g_auto (GStrv) command = NULL;

  /* Instructions often show the prompt too. */
  text += strspn (text, " \t\r\n");
  if (!g_shell_parse_argv (g_str_has_prefix (text, "$ ") ? text + 1 : text, NULL, &words, error))
    return NULL;

  for (GStrv word = words; *word != NULL; word++)
    {
      gboolean is_at_home = g_str_has_prefix (*word, "~/") || g_str_has_prefix (*word, "$HOME/");
      g_autofree char *whole =
          is_at_home ? ags_host_build_home_path (host, strchr (*word, '/'), error) : NULL;

      if (is_at_home && whole == NULL)
        return NULL;
      if (g_regex_match_simple ("^(&&|\\|\\|?|;|[12]?[<>].*)$", *word, G_REGEX_RAW, 0))
        {
          g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT,
                       _ ("“%s” needs a shell. Put the command in a script, and give that."),
                       *word);
          return NULL;
        }

      if (command == NULL && g_regex_match_simple ("^[A-Za-z_]\\w*=", *word, G_REGEX_RAW, 0))
        ags_strv_add (variables, *word);
      else
        ags_strv_add (&command, whole ?: *word);
    }

  if (command == NULL)
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT,
                         _ ("The command names no program."));
  else if (strchr (command[0], '/') != NULL && !g_path_is_absolute (command[0]))
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT,
                 _ ("“%s” would be another program in each folder. Give its whole path."),
                 command[0]);
  else
    return g_steal_pointer (&command);
  return NULL;
}

char *
ags_find_helper (const char *name)
{
  g_autoptr (GPtrArray) folders = split_path ("AGS_HELPER_PATH", "");
  char *path = find_in (folders, name);

  return path != NULL ? path : g_build_filename (PKGLIBEXECDIR, name, NULL);
}
