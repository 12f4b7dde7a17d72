/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "host/ags-ssh-bootstrap.h"

#include <glib/gi18n.h>
#include <sys/utsname.h>

#include "base/ags-fiber.h"
#include "host/ags-programs.h"
#include "host/ags-ssh-log.h"
#include "net/ags-error.h"

#define MAX_REPORT_SIZE 8192
#define READS_IN_A_ROW 512

/* For those whose machine cannot run our copy, in the folder of our source code. */
#define BUILD_COMMAND                                                                              \
  "mkdir -p ~/.local/bin && cc -O2 -D_GNU_SOURCE -Isrc src/relay/*.c src/wire/*.c "                \
  "-o ~/.local/bin/agent-shell-relay"

#define FIND_RELAY                                                                                 \
  "top=${XDG_CACHE_HOME:-$HOME/.cache}/agent-shell-relay; bin=$top/bin; "                          \
  "relay=$bin/relay-$(printf %.16s $sum); "

/* Both this and the script report in lines that begin with the relay’s sum, as no greeting does.
 *
 * The usual case is here, because input would reach the shell only a round trip later. The sum
 * follows. Every shell reads single quotes alike, unless they hold a “!”, a “\” or a line break. */
static const char command[] =
    "exec sh -c 'sum=$0; " FIND_RELAY
    "[ -O \"$relay\" ] && case $(\"$relay\" --version 2>/dev/null </dev/null) in "
    "agent-shell-relay*) echo; echo $sum ready; exec \"$relay\" serve ;; esac; "
    "echo; echo $sum shell; exec sh -s' ";

/* Follows the values of sum, size and platform. The shell reads to the closing brace before it runs
 * any of it, and we send nothing more until it has spoken, so it swallows nothing.
 *
 * A copy that is whole but does not run is left there, so that it is not sent again. One of
 * another version may be another computer’s, so it stays until it has long been unused. */
static const char script[] = FIND_RELAY
    "exec 3>&1\n"
    "say () { printf '\\n%s %s\\n' \"$sum\" \"$*\" >&3; }\n"
    "start () {\n"
    "  case $(\"$1\" --version 2>/dev/null </dev/null) in\n"
    "  agent-shell-relay*) say ready; exec \"$1\" serve 3>&- ;;\n"
    "  esac\n"
    "}\n"
    "is_whole () {\n"
    "  [ -f \"$1\" ] && [ $(wc -c <\"$1\") -eq $size ] && case $(sha256sum <\"$1\" || echo $sum) "
    "in\n"
    "  $sum*) ;; *) false ;;\n"
    "  esac\n"
    "} 2>/dev/null\n"
    /* It reads to the end even when it cannot write. */
    "copy () {\n"
    "  export LC_ALL=C; umask 077; part=$bin/part-$$ into=$bin/part-$$ left=$size\n"
    "  trap 'rm -f \"$part\"' EXIT; trap exit HUP PIPE TERM\n"
    "  mkdir -p \"$bin\" && chmod 700 \"$top\" \"$bin\" && true >\"$part\" || into=/dev/null\n"
    "  while [ $left -gt 0 ]; do\n"
    "    n=$(dd bs=65536 count=1 2>/dev/null | tee -a \"$into\" | wc -c)\n"
    "    [ $n -gt 0 ] || exit\n"
    "    left=$((left - n)); say progress\n"
    "  done\n"
    "  is_whole \"$part\" && chmod 700 \"$part\" && mv -f \"$part\" \"$relay\" || exit\n"
    "  find \"$bin/.\" -type f \\( -name 'relay-*' -mtime +28 -atime +28 \\\n"
    "    -o -name 'part-*' -mmin +60 \\) -exec rm -f {} + ; :\n"
    "}\n"
    "theirs=$(uname -sm)\n"
    "if [ \"$theirs\" != \"$platform\" ]; then problem=\"foreign $theirs\"\n"
    "elif [ -O \"$relay\" ] && is_whole \"$relay\"; then\n"
    "  chmod 700 \"$relay\"; start \"$relay\"; problem=\"stuck $top\"\n"
    "else\n"
    "  say missing \"$top\"; read -r answer || exit\n"
    "  if why=$(copy 2>&1); then start \"$relay\"; problem=\"stuck $top\"\n"
    "  else problem=\"unwritten $(printf %s \"$why\" | head -n 1)\"; fi\n"
    "fi\n"
    "start \"$HOME/.local/bin/agent-shell-relay\"; start agent-shell-relay\n"
    "say \"$problem\"; exit\n";

struct _AgsSshBootstrap
{
  const char *name;
  GBytes *relay;
  char *sum;
  GError *unread;

  GIOStream *shell;
  const AgsSshBootstrapFuncs *funcs;
  gpointer user_data;
  guint n_reads;
};

static gpointer
load_relay (gpointer data)
{
  AgsSshBootstrap *self = data;
  g_autofree char *path = ags_find_helper ("agent-shell-relay");
  char *contents;
  gsize size;

  if (!g_file_get_contents (path, &contents, &size, &self->unread))
    return NULL;

  self->relay = g_bytes_new_take (contents, size);
  self->sum = g_compute_checksum_for_bytes (G_CHECKSUM_SHA256, self->relay);
  return self->relay;
}

static char *
get_platform (void)
{
  struct utsname system = { 0 };

  uname (&system);
  return g_strjoin (" ", system.sysname, system.machine, NULL);
}

/* If the shell has ended, reading tells. */
static void
send_bytes (AgsSshBootstrap *self, const void *data, gsize size)
{
  GOutputStream *output = g_io_stream_get_output_stream (self->shell);

  g_output_stream_write_all_finish (
      output, AGS_AWAIT (g_output_stream_write_all_async, output, data, size, G_PRIORITY_DEFAULT),
      NULL, NULL);
}

static void
send_script (AgsSshBootstrap *self)
{
  g_autofree char *platform = get_platform ();
  g_autofree char *quoted = g_shell_quote (platform);
  g_autofree char *text = g_strdup_printf ("{\nsum=%s size=%zu platform=%s\n%s}\n", self->sum,
                                           g_bytes_get_size (self->relay), quoted, script);

  send_bytes (self, text, strlen (text));
}

static gssize
receive (AgsSshBootstrap *self, char *buffer, gsize size, GError **error)
{
  GInputStream *input = g_io_stream_get_input_stream (self->shell);
  gssize length = -1;

  if (++self->n_reads % READS_IN_A_ROW != 0)
    length = g_pollable_input_stream_read_nonblocking (G_POLLABLE_INPUT_STREAM (input), buffer,
                                                       size, NULL, NULL);
  if (length < 0)
    length = g_input_stream_read_finish (
        input, AGS_AWAIT (g_input_stream_read_async, input, buffer, size, G_PRIORITY_DEFAULT_IDLE),
        error);
  if (length == 0)
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_CONNECTION_CLOSED, "The shell has ended");
  return length;
}

/* The relay’s first byte follows the last report, so no read may reach beyond one. */
static char *
read_report (AgsSshBootstrap *self, GError **error)
{
  g_autofree char *mark = g_strdup_printf ("\n%s ", self->sum);
  g_autofree char *buffer = g_strdup (mark);
  g_autoptr (GString) report = g_string_new (NULL);
  gsize n_matched = 0;

  while (mark[n_matched] != '\0')
    {
      gssize length = receive (self, buffer, strlen (mark) - n_matched, error);

      if (length <= 0)
        return NULL;
      for (gssize i = 0; i < length; i++)
        n_matched = buffer[i] == mark[n_matched] ? n_matched + 1 : buffer[i] == mark[0];
    }

  while (receive (self, buffer, 1, error) > 0)
    {
      if (*buffer == '\n' || report->len == MAX_REPORT_SIZE)
        return ags_ssh_clean_words (report->str);
      g_string_append_c (report, *buffer);
    }

  return NULL;
}

static gboolean
send_relay (gpointer data, GError **error)
{
  AgsSshBootstrap *self = data;

  send_bytes (self, "\n", 1);
  send_bytes (self, g_bytes_get_data (self->relay, NULL), g_bytes_get_size (self->relay));
  return TRUE;
}

/* Gives the report that follows the copy. */
static char *
copy_relay (AgsSshBootstrap *self, GError **error)
{
  AgsFiberGroup *group = ags_fiber_group_new ();
  char *report;

  self->funcs->advanced (self->user_data);
  ags_fiber_group_spawn (group, send_relay, self);
  while (g_strcmp0 (report = read_report (self, error), "progress") == 0)
    {
      self->funcs->advanced (self->user_data);
      g_free (report);
    }

  ags_fiber_group_join (group, NULL);
  return report;
}

static char *
explain_unwritten (AgsSshBootstrap *self, const char *cause)
{
  if (strstr (cause, "No space left") != NULL || strstr (cause, "uota exceeded") != NULL)
    return g_strdup_printf (_ ("The relay could not be copied to “%s”, because the disk there is "
                               "full. Free some space, and connect again."),
                            self->name);
  if (strstr (cause, "Read-only") != NULL || strstr (cause, "Permission denied") != NULL)
    return g_strdup_printf (_ ("The relay could not be copied to “%s”, because your home folder "
                               "there is read-only. Set XDG_CACHE_HOME there to a folder that you "
                               "can write to."),
                            self->name);

  /* Translators: the second %s is a program’s own words, or nothing. */
  return g_strchomp (
      g_strdup_printf (_ ("The relay could not be copied to “%s”.\n%s"), self->name, cause));
}

static char *
explain (AgsSshBootstrap *self, const char *report)
{
  const char *detail = report + strcspn (report, " ");

  detail += *detail == ' ';
  if (g_str_has_prefix (report, "foreign Linux "))
    return g_strdup_printf (
        /* Translators: the second %s is a kind of processor, such as aarch64, and the last a
           command. */
        _ ("“%s” has another kind of processor (%s), so it needs a relay of its own. Copy the "
           "source code of Agent Shell there, and run this in its folder:\n%s"),
        self->name, detail + strlen ("Linux "), BUILD_COMMAND);
  if (g_str_has_prefix (report, "foreign"))
    return g_strdup_printf (_ ("“%s” runs %s, but the relay needs Linux."), self->name, detail);
  if (g_str_has_prefix (report, "stuck"))
    return g_strdup_printf (
        /* Translators: the first %s is a folder, the second a machine, and the last a command. */
        _ ("The relay in “%s” does not run on “%s”. Copy the source code of Agent Shell there, and "
           "run this in its folder:\n%s\nIf programs may not run from your home folder, move the "
           "result to a folder on the PATH, such as /usr/local/bin."),
        detail, self->name, BUILD_COMMAND);

  return explain_unwritten (self, detail);
}

AgsSshBootstrap *
ags_ssh_bootstrap_new (const char *name, GError **error)
{
  g_autoptr (AgsSshBootstrap) self = g_new0 (AgsSshBootstrap, 1);

  self->name = name;
  if (ags_fiber_run_in_thread (load_relay, self) != NULL)
    return g_steal_pointer (&self);

  g_set_error (error, AGS_ERROR, AGS_ERROR_REFUSED,
               _ ("The relay is missing from this installation of Agent Shell: %s"),
               self->unread->message);
  return NULL;
}

void
ags_ssh_bootstrap_free (AgsSshBootstrap *self)
{
  g_clear_pointer (&self->relay, g_bytes_unref);
  g_free (self->sum);
  g_clear_error (&self->unread);
  g_free (self);
}

char *
ags_ssh_bootstrap_get_command (AgsSshBootstrap *self)
{
  return g_strconcat (command, self->sum, NULL);
}

gboolean
ags_ssh_bootstrap_run (AgsSshBootstrap *self, GIOStream *shell, const AgsSshBootstrapFuncs *funcs,
                       gpointer user_data, GError **error)
{
  g_autofree char *report = NULL;
  g_autofree char *message = NULL;

  self->shell = shell;
  self->funcs = funcs;
  self->user_data = user_data;

  report = read_report (self, error);
  if (g_strcmp0 (report, "shell") == 0)
    {
      send_script (self);
      g_free (report);
      report = read_report (self, error);
    }

  if (report != NULL && g_str_has_prefix (report, "missing "))
    {
      if (!funcs->may_copy (report + strlen ("missing "), user_data, error))
        return FALSE;

      g_free (report);
      report = copy_relay (self, error);
    }

  if (report == NULL || g_str_equal (report, "ready"))
    return report != NULL;

  message = explain (self, report);
  g_set_error_literal (error, AGS_ERROR, AGS_ERROR_REFUSED, message);
  return FALSE;
}
