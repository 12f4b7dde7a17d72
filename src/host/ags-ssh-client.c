/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "host/ags-ssh-client.h"

#include <errno.h>
#include <gio/gunixinputstream.h>
#include <glib-unix.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <sys/statvfs.h>

#include "base/ags-property.h"
#include "host/ags-own-stream.h"
#include "host/ags-sandbox.h"
#include "host/ags-ssh-destination.h"
#include "host/ags-ssh-fifo.h"
#include "net/ags-error.h"
#include "wire/ags-guard.h"

#define MAX_SWEEPS 3
/* The part of the runtime folder that a Flatpak shares with the programs outside it. */
#define SHARED_FOLDER "app/" APP_ID

/* A relative $1 is within the runtime folder, which may have another path in a sandbox.
 * The log has a pipe of its own, so that no server can write into it. */
static const char start_script[] =
    "case $1 in /*) here=$1 ;; *) here=${XDG_RUNTIME_DIR:-$HOME/.cache}/$1 ;; esac\n"
    "shift; exec 2>\"$here/errors\"\n"
    "command -v ssh >/dev/null || exit " G_STRINGIFY (
        AGS_EXIT_CANNOT_RUN) "\n"
                             "export SSH_ASKPASS=\"$here/askpass\" SSH_ASKPASS_REQUIRE=force\n"
                             "export AGENT_SHELL_USERS_SHELL=\"${SHELL:-/bin/sh}\" "
                             "SHELL=\"$here/shell\"\n"
                             "unset SSH_ASKPASS_PROMPT\n"
                             "exec ssh -v -E \"$here/log\" \"$@\"";

/* ssh hands no options on to the ssh for a jump host, but it starts that through $SHELL.
 * The user’s own commands leave our process group, as they may start a browser or a gpg-agent. */
static const char shell_script[] =
    "#!/bin/sh\n"
    "line=${2#exec }; program=${line%% *}\n"
    "case $2:${program##*/} in\n"
    "'exec '*:ssh)\n"
    "  exec \"$AGENT_SHELL_USERS_SHELL\" -c \\\n"
    "    \"exec $program -v -o ControlPath=none -o PermitLocalCommand=no${line#\"$program\"}\" ;;\n"
    "esac\n"
    "SHELL=$AGENT_SHELL_USERS_SHELL; set -- \"$SHELL\" \"$@\"\n"
    "command -v setsid >/dev/null && exec setsid \"$@\"; exec \"$@\"\n";

/* These outrank the user’s configuration, which may be meant for a terminal session. */
static const char *const settings[] = {
  /* A master whose link is dead would hold up every new connection. */
  "ControlPath=none",
  /* Whoever uses the link decides how long it may be silent. */
  "ServerAliveInterval=0",
  "ClearAllForwardings=yes",
  "EscapeChar=none",
  "ForwardX11=no",
  "PermitLocalCommand=no",
  "RemoteCommand=none",
  "RequestTTY=no",
  "Tunnel=no",
  "VisualHostKey=no",
  /* An ssh that is too old to mark a server’s prompts does not know these, and so does not run. */
  "ForkAfterAuthentication=no",
  "SessionType=default",
  "StdinNull=no",
};

struct _AgsSshClient
{
  GIOStream parent_instance;

  AgsProcess *process;
  char *folder; /* NULL once it is settled */
  AgsSshFifo *own_lines;
  AgsSshFifo *other_lines;
  AgsSshFifo *bell;
  AgsSshLog *log;
};

G_DEFINE_FINAL_TYPE (AgsSshClient, ags_ssh_client, G_TYPE_IO_STREAM)

static guint advanced_signal;
static guint distrusted_signal;
static guint asked_signal;

static void
report (AgsSshClient *self, gboolean has_advanced)
{
  g_autoptr (GError) error = NULL;

  if (!ags_ssh_log_check_keys (self->log, &error))
    g_signal_emit (self, distrusted_signal, 0, error);
  else if (has_advanced)
    g_signal_emit (self, advanced_signal, 0);
}

static void
own_line_cb (const char *line, gpointer data)
{
  AgsSshClient *self = data;

  if (self->folder != NULL)
    report (self, ags_ssh_log_take_own (self->log, line));
}

static void
other_line_cb (const char *line, gpointer data)
{
  AgsSshClient *self = data;

  if (self->folder == NULL)
    return;

  /* That says whether there is a jump host to hear from. */
  if (ags_ssh_log_get_own_step (self->log) == AGS_SSH_STEP_NAME)
    ags_ssh_fifo_drain (self->own_lines);
  report (self, ags_ssh_log_take_other (self->log, line));
}

static void
bell_cb (const char *id, gpointer data)
{
  AgsSshClient *self = data;
  AgsSshPrompt *prompt = ags_ssh_prompt_take (self->folder, id);

  if (prompt != NULL)
    g_signal_emit (self, asked_signal, 0, prompt);
}

/* Our scripts have to run from it. */
static char *
choose_parent (void)
{
  const char *shared = ags_get_sandbox () != AGS_SANDBOX_NONE ? SHARED_FOLDER : NULL;
  g_autofree char *runtime = g_build_filename (g_get_user_runtime_dir (), shared, NULL);
  struct statvfs info;

  if (statvfs (runtime, &info) == 0 && (info.f_flag & ST_NOEXEC) != 0)
    return g_strdup (g_get_user_cache_dir ());
  return g_steal_pointer (&runtime);
}

static char *
make_folder (GError **error)
{
  g_autofree char *parent = choose_parent ();
  g_autofree char *folder = g_build_filename (parent, GETTEXT_PACKAGE "-ssh-XXXXXX", NULL);
  int code;

  if (g_mkdir_with_parents (parent, 0700) == 0 && g_mkdtemp_full (folder, 0700) != NULL)
    return g_steal_pointer (&folder);

  code = errno;
  g_set_error (error, G_IO_ERROR, g_io_error_from_errno (code), _ ("Could not create “%s”: %s"),
               folder, g_strerror (code));
  return NULL;
}

/* A question may be put there while we sweep. */
static void
remove_folder (const char *folder)
{
  for (guint i = 0; g_rmdir (folder) < 0 && i < MAX_SWEEPS; i++)
    {
      g_autoptr (GDir) entries = g_dir_open (folder, 0, NULL);
      const char *name;

      while (entries != NULL && (name = g_dir_read_name (entries)) != NULL)
        {
          g_autofree char *path = g_build_filename (folder, name, NULL);

          g_unlink (path);
        }
    }
}

static gboolean
write_script (AgsSshClient *self, const char *name, const char *script, GError **error)
{
  g_autofree char *path = g_build_filename (self->folder, name, NULL);

  return g_file_set_contents_full (path, script, -1, G_FILE_SET_CONTENTS_NONE, 0700, error);
}

static gboolean
prepare (AgsSshClient *self, GError **error)
{
  return (self->folder = make_folder (error))
         && (self->own_lines = ags_ssh_fifo_new (self->folder, "log", own_line_cb, self, error))
         && (self->other_lines =
                 ags_ssh_fifo_new (self->folder, "errors", other_line_cb, self, error))
         && (self->bell = ags_ssh_fifo_new (self->folder, "bell", bell_cb, self, error))
         && write_script (self, "askpass", ags_ssh_prompt_script, error)
         && write_script (self, "shell", shell_script, error);
}

static gboolean
start (AgsSshClient *self, GStrv arguments, const char *command, GError **error)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  char *folders[] = { (char *) g_get_home_dir (), (char *) "/", NULL };
  char *variables[] = { (char *) AGS_GUARD_SPARES_ORPHANS_VARIABLE "=1", NULL };
  const char *here = ags_get_sandbox () != AGS_SANDBOX_NONE
                             && g_str_has_prefix (self->folder, g_get_user_runtime_dir ())
                         ? g_strrstr (self->folder, SHARED_FOLDER)
                         : self->folder;
  g_auto (GStrv) argv = NULL;

  g_strv_builder_add_many (builder, "sh", "-c", start_script, "sh", here, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (settings); i++)
    g_strv_builder_add_many (builder, "-o", settings[i], NULL);
  g_strv_builder_addv (builder, (const char **) arguments);
  g_strv_builder_add (builder, command);
  argv = g_strv_builder_end (builder);

  self->process = ags_host_spawn (
      ags_get_computer (), &(AgsLaunch){ argv, folders, variables, .takes_input = TRUE }, error);
  return self->process != NULL
         && g_unix_set_fd_nonblocking (g_unix_input_stream_get_fd (G_UNIX_INPUT_STREAM (
                                           ags_process_get_stdout (self->process))),
                                       TRUE, error);
}

static GInputStream *
ags_ssh_client_get_input_stream (GIOStream *stream)
{
  return ags_process_get_stdout (AGS_SSH_CLIENT (stream)->process);
}

static GOutputStream *
ags_ssh_client_get_output_stream (GIOStream *stream)
{
  return ags_process_get_stdin (AGS_SSH_CLIENT (stream)->process);
}

static gboolean
ags_ssh_client_close (GIOStream *stream, GCancellable *cancellable, GError **error)
{
  AgsSshClient *self = AGS_SSH_CLIENT (stream);

  if (self->process == NULL)
    return TRUE;

  ags_process_end (self->process);
  /* One with a call pending stays open until that has seen ssh go. */
  g_output_stream_close (ags_process_get_stdin (self->process), NULL, NULL);
  g_input_stream_close (ags_process_get_stdout (self->process), NULL, NULL);
  return TRUE;
}

/* Closing never waits. */
static void
ags_ssh_client_close_async (GIOStream *stream, int priority, GCancellable *cancellable,
                            GAsyncReadyCallback callback, gpointer user_data)
{
  ags_ssh_client_close (stream, NULL, NULL);
  ags_own_stream_return_closed (stream, callback, user_data);
}

static void
ags_ssh_client_finalize (GObject *object)
{
  AgsSshClient *self = AGS_SSH_CLIENT (object);

  ags_ssh_client_settle (self);
  g_clear_object (&self->process);
  g_clear_pointer (&self->own_lines, ags_ssh_fifo_free);
  g_clear_pointer (&self->other_lines, ags_ssh_fifo_free);
  ags_ssh_log_free (self->log);

  G_OBJECT_CLASS (ags_ssh_client_parent_class)->finalize (object);
}

static void
ags_ssh_client_class_init (AgsSshClientClass *klass)
{
  GIOStreamClass *stream_class = G_IO_STREAM_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ags_ssh_client_finalize;
  stream_class->get_input_stream = ags_ssh_client_get_input_stream;
  stream_class->get_output_stream = ags_ssh_client_get_output_stream;
  stream_class->close_fn = ags_ssh_client_close;
  stream_class->close_async = ags_ssh_client_close_async;

  advanced_signal = AGS_SIGNAL (klass, "advanced", 0);
  distrusted_signal = AGS_SIGNAL (klass, "distrusted", 1, G_TYPE_ERROR);
  asked_signal = AGS_SIGNAL (klass, "asked", 1, G_TYPE_POINTER);
}

static void
ags_ssh_client_init (AgsSshClient *self)
{
}

AgsSshClient *
ags_ssh_client_new (const char *destination, const char *command, GError **error)
{
  g_auto (GStrv) arguments = ags_ssh_destination_get_arguments (destination, error);
  g_autofree char *name = ags_ssh_destination_get_name (destination);
  g_autoptr (AgsSshClient) self = g_object_new (AGS_TYPE_SSH_CLIENT, NULL);
  g_autoptr (GError) cause = NULL;

  self->log = ags_ssh_log_new (name);
  if (arguments == NULL)
    return NULL;

  if (ags_get_sandbox () == AGS_SANDBOX_CLOSED)
    {
      g_set_error (error, AGS_ERROR, AGS_ERROR_REFUSED,
                   _ ("The sandbox keeps Agent Shell from running “ssh”. To allow that, run “%s” "
                      "and start it again."),
                   "flatpak override --user --talk-name=" AGS_SANDBOX_HOST_SERVICE " " APP_ID);
      return NULL;
    }

  if (prepare (self, &cause))
    start (self, arguments, command, &cause);
  if (cause == NULL)
    return g_steal_pointer (&self);

  g_set_error (error, AGS_ERROR, AGS_ERROR_REFUSED, _ ("“%s” could not be started: %s"), "ssh",
               cause->message);
  return NULL;
}

AgsSshLog *
ags_ssh_client_read_log (AgsSshClient *self)
{
  ags_ssh_fifo_drain (self->own_lines);
  ags_ssh_fifo_drain (self->other_lines);
  return self->log;
}

gboolean
ags_ssh_client_await_exit (AgsSshClient *self, int *status, GError **error)
{
  g_autofree char *words = NULL;

  if (!ags_process_await_exit (self->process, status, error))
    return FALSE;

  /* These are from before ssh ran, such as a sandbox’s refusal. */
  words = ags_process_dup_last_words (self->process);
  ags_ssh_log_take_other (self->log, words);
  return TRUE;
}

void
ags_ssh_client_settle (AgsSshClient *self)
{
  g_clear_pointer (&self->bell, ags_ssh_fifo_free);
  if (self->folder != NULL)
    remove_folder (self->folder);
  g_clear_pointer (&self->folder, g_free);
}
