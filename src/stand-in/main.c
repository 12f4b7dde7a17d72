/* SPDX-License-Identifier: GPL-3.0-or-later */

/*
 * agent-shell-stand-in [OPTION…] -- PROGRAM [ARGUMENT…]
 *
 * Stands in, inside a Flatpak, for a program on the host: it has that program's input and output,
 * and neither outlives the other. All of it travels in a shell script, so no value is on a command
 * line.
 */

#include "config.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gio.h>
#include <gio/gunixinputstream.h>
#include <gio/gunixoutputstream.h>
#include <glib/gi18n.h>
#include <locale.h>
#include <signal.h>
#include <sys/stat.h>

#include "host/ags-programs.h"

#define EXIT_CANNOT_RUN 127
/* The shell reads its script from its standard input, so the program’s comes here. */
#define INPUT_FD 4

static GStrv folders;
static GStrv variables;
static gboolean is_isolated;
static char *script_path;

static void
append_word (GString *script, const char *word)
{
  g_autofree char *quoted = g_shell_quote (word);

  g_string_append_printf (script, " %s", quoted);
}

static void
append_complaint (GString *script, const char *message)
{
  g_string_append (script, "{ printf '%s\\n'");
  append_word (script, message);
  g_string_append_printf (script, " >&2; exit %d; }\n", EXIT_CANNOT_RUN);
}

static void
append_folder (GString *script)
{
  g_autofree char *name = g_filename_display_name (folders[0]);
  g_autofree char *missing = g_strdup_printf (_ ("The folder “%s” does not exist."), name);

  for (GStrv folder = folders; *folder != NULL; folder++)
    {
      g_string_append (script, "cd");
      append_word (script, *folder);
      g_string_append (script, " 2>/dev/null || ");
    }
  append_complaint (script, missing);
}

static void
append_environment (GString *script)
{
  /* These describe the side that they are on. */
  static const char *const local[] = { "DBUS_SESSION_BUS_ADDRESS", "LANG", "PATH", "TMPDIR", NULL };
  g_auto (GStrv) names = is_isolated ? g_listenv () : g_strdupv (variables);

  if (is_isolated)
    g_string_append (script, "for name in $(env | sed -n 's/^\\([A-Za-z0-9_]*\\)=.*/\\1/p'); do\n"
                             "  case $name in LANG | PATH | TMPDIR) ;;\n"
                             "  *) command unset \"$name\" 2>/dev/null ;; esac\n"
                             "done\n");

  for (GStrv name = names; name != NULL && *name != NULL; name++)
    if (g_getenv (*name) != NULL && !g_strv_contains (local, *name))
      {
        g_autofree char *assignment = g_strconcat (*name, "=", g_getenv (*name), NULL);

        g_string_append (script, "export");
        append_word (script, assignment);
        g_string_append_c (script, '\n');
      }
}

/* @plumbing opens descriptor 3, whose end ends the program. The braces make the shell read all of
 * the script before it runs any. */
static char *
write_script (GStrv command, const char *plumbing)
{
  g_autofree char *path_script = ags_write_path_script (command[0]);
  g_autofree char *missing = g_strdup_printf (_ ("“%s” is not installed."), command[0]);
  GString *script = g_string_new ("{\n");

  g_string_append_printf (script, "%scommand -v", path_script);
  append_word (script, command[0]);
  g_string_append (script, " >/dev/null || ");
  append_complaint (script, missing);
  append_folder (script);
  append_environment (script);

  g_string_append_printf (
      script,
      "%s\n{ trap '' HUP INT TERM; read -r _ <&3; kill -s TERM -- -$$ || kill $$\n"
      "  sleep 2; kill -s KILL -- -$$; } >/dev/null 2>&1 4<&- &\nexec",
      plumbing);
  for (GStrv word = command; *word != NULL; word++)
    append_word (script, *word);
  g_string_append_printf (script, " %s 3<&-\n}\n", script_path == NULL ? "<&4 4<&-" : "</dev/null");
  return g_string_free (script, FALSE);
}

static int
run_on_host (GStrv command, GError **error)
{
  g_autofree char *script = write_script (command, "exec 3<&0");
  g_autoptr (GSubprocessLauncher) launcher =
      g_subprocess_launcher_new (G_SUBPROCESS_FLAGS_STDIN_PIPE);
  g_autoptr (GSubprocess) shell = NULL;

  g_subprocess_launcher_take_fd (launcher, dup (STDIN_FILENO), INPUT_FD);
  shell = g_subprocess_launcher_spawn (launcher, error, "flatpak-spawn", "--host", "--watch-bus",
                                       "--forward-fd=" G_STRINGIFY (INPUT_FD), "--directory=/",
                                       "sh", "-s", NULL);
  if (shell == NULL)
    return EXIT_CANNOT_RUN;

  /* If it has ended already, its status and its own words say why. */
  g_output_stream_write_all (g_subprocess_get_stdin_pipe (shell), script, strlen (script), NULL,
                             NULL, NULL);
  return g_subprocess_wait (shell, NULL, error) && g_subprocess_get_if_exited (shell)
             ? g_subprocess_get_exit_status (shell)
             : EXIT_FAILURE;
}

static int
open_pipe (const char *path, int flags, GError **error)
{
  int fd = mkfifo (path, 0600) == 0 || errno == EEXIST ? open (path, flags | O_CLOEXEC) : -1;
  int code = errno;

  if (fd < 0)
    g_set_error (error, G_IO_ERROR, g_io_error_from_errno (code), _ ("Could not create “%s”: %s"),
                 path, g_strerror (code));
  return fd;
}

static void
remove_script_and_exit (int number)
{
  unlink (script_path);
  _exit (EXIT_FAILURE);
}

static int
wait_for_user (GStrv command, GError **error)
{
  g_autofree char *lifeline = g_strconcat (script_path, ".lifeline", NULL);
  g_autofree char *output = g_strconcat (script_path, ".output", NULL);
  g_autoptr (GOutputStream) ours = g_unix_output_stream_new (STDOUT_FILENO, FALSE);
  g_autoptr (GString) plumbing = g_string_new ("printf '%s\\n'");
  g_autoptr (GInputStream) theirs = NULL;
  g_autofree char *script = NULL;
  int fd;

  append_word (plumbing, _ ("The agent runs for as long as Agent Shell does."));
  g_string_append (plumbing, "\nexec 3<");
  append_word (plumbing, lifeline);
  g_string_append (plumbing, " >");
  append_word (plumbing, output);
  script = write_script (command, plumbing->str);

  signal (SIGTERM, remove_script_and_exit);
  if (open_pipe (lifeline, O_RDWR, error) < 0
      || !g_file_set_contents_full (script_path, script, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0600,
                                    error))
    return EXIT_CANNOT_RUN;

  /* This returns once the script runs, after which its secret need not lie about. */
  fd = open_pipe (output, O_RDONLY, error);
  unlink (script_path);
  if (fd < 0)
    return EXIT_CANNOT_RUN;

  theirs = g_unix_input_stream_new (fd, TRUE);
  g_output_stream_splice (ours, theirs, G_OUTPUT_STREAM_SPLICE_NONE, NULL, NULL);
  return EXIT_FAILURE;
}

int
main (int argc, char **argv)
{
  g_autoptr (GOptionContext) context = g_option_context_new ("-- PROGRAM [ARGUMENT…]");
  g_autoptr (GError) error = NULL;
  g_auto (GStrv) command = NULL;
  int status = EXIT_CANNOT_RUN;
  const GOptionEntry options[] = {
    { "folder", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &folders, "Run in the first that exists" },
    { "pass", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &variables, "Pass this variable on" },
    { "isolate", 0, 0, G_OPTION_ARG_NONE, &is_isolated, "Replace the host’s variables by ours" },
    { "script", 0, 0, G_OPTION_ARG_FILENAME, &script_path, "Leave a script for the user to run" },
    { G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &command },
    G_OPTION_ENTRY_NULL,
  };

  setlocale (LC_ALL, "");
  bindtextdomain (GETTEXT_PACKAGE, LOCALEDIR);
  bind_textdomain_codeset (GETTEXT_PACKAGE, "UTF-8");
  textdomain (GETTEXT_PACKAGE);
  signal (SIGPIPE, SIG_IGN);

  g_option_context_add_main_entries (context, options, NULL);
  if (g_option_context_parse (context, &argc, &argv, &error) && command != NULL)
    {
      if (folders == NULL)
        {
          folders = g_new0 (char *, 2);
          folders[0] = g_get_current_dir ();
        }
      status = (script_path != NULL ? wait_for_user : run_on_host) (command, &error);
    }

  if (error != NULL)
    g_printerr ("%s\n", error->message);
  return status;
}
