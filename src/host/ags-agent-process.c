/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "host/ags-agent-process.h"

#include "host/ags-programs.h"

#define READ_SIZE (64 * 1024)
#define KEPT_SIZE 2048
#define KEPT_LINES 12

/* A pipe is drained for as long as the agent lives, or a talkative one would block. */
typedef struct
{
  GPollableInputStream *stream;
  GSource *source;
  GString *tail;
} Output;

struct _AgsAgentProcess
{
  GSubprocess *guard;
  GPid guard_pid;
  GCancellable *cancellable;
  Output out;
  Output err;
  gboolean is_listening;
  const AgsAgentProcessCallbacks *callbacks;
  gpointer user_data;
};

static void
output_init (Output *output, GInputStream *stream, GPollableSourceFunc callback, gpointer data)
{
  output->stream = G_POLLABLE_INPUT_STREAM (stream);
  output->tail = g_string_new (NULL);
  output->source = g_pollable_input_stream_create_source (output->stream, NULL);
  g_source_set_callback (output->source, G_SOURCE_FUNC (callback), data, NULL);
  g_source_attach (output->source, NULL);
}

static void
output_clear (Output *output)
{
  g_source_destroy (output->source);
  g_source_unref (output->source);
  g_string_free (output->tail, TRUE);
}

static void
output_trim (Output *output)
{
  if (output->tail->len > KEPT_SIZE)
    g_string_erase (output->tail, 0, output->tail->len - KEPT_SIZE);
}

/* Returns whether more may come. */
static gboolean
output_read (Output *output)
{
  g_autofree char *buffer = g_malloc (READ_SIZE);
  g_autoptr (GError) error = NULL;
  gssize length =
      g_pollable_input_stream_read_nonblocking (output->stream, buffer, READ_SIZE, NULL, &error);

  if (length <= 0)
    return g_error_matches (error, G_IO_ERROR, G_IO_ERROR_WOULD_BLOCK);

  output_trim (output);
  g_string_append_len (output->tail, buffer, length);

  return TRUE;
}

/* Without colours and other control characters. */
static char *
output_get_text (Output *output)
{
  g_autofree char *valid = g_utf8_make_valid (output->tail->str, output->tail->len);
  g_autoptr (GRegex) controls =
      g_regex_new ("\\e\\[[0-?]*[ -/]*[@-~]|[^\\P{Cc}\\n\\t]", 0, 0, NULL);

  return g_regex_replace_literal (controls, valid, -1, 0, "", 0, NULL);
}

static char *
find_address (Output *output)
{
  g_autofree char *text = output_get_text (output);
  /* Only a whole line will do: a read can end in the middle of the port. */
  g_autoptr (GRegex) line = g_regex_new ("listening on (http://\\S+).*\\n", 0, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;

  return g_regex_match (line, text, 0, &match) ? g_match_info_fetch (match, 1) : NULL;
}

static gboolean
stdout_cb (GObject *stream, gpointer data)
{
  AgsAgentProcess *self = data;
  g_autofree char *address = NULL;

  if (!output_read (&self->out))
    return G_SOURCE_REMOVE;

  if (!self->is_listening && (address = find_address (&self->out)) != NULL)
    {
      self->is_listening = TRUE;
      self->callbacks->listening (address, self->user_data);
    }

  return G_SOURCE_CONTINUE;
}

static gboolean
stderr_cb (GObject *stream, gpointer data)
{
  AgsAgentProcess *self = data;

  return output_read (&self->err);
}

static void
guard_exited_cb (GObject *object, GAsyncResult *result, gpointer data)
{
  GSubprocess *guard = G_SUBPROCESS (object);
  AgsAgentProcess *self = data;

  if (!g_subprocess_wait_finish (guard, result, NULL))
    return;

  if (g_subprocess_get_if_exited (guard))
    {
      self->callbacks->exited (g_subprocess_get_exit_status (guard), self->user_data);
      return;
    }

  /* The guard had no chance to clean up, but it led the agent's process group. */
  if (self->guard_pid > 0)
    kill (-self->guard_pid, SIGKILL);

  self->callbacks->exited (128 + g_subprocess_get_term_sig (guard), self->user_data);
}

AgsAgentProcess *
ags_agent_process_spawn (const char *const *argv, const char *folder, GStrv environment,
                         const AgsAgentProcessCallbacks *callbacks, gpointer user_data,
                         GError **error)
{
  g_autoptr (GSubprocessLauncher) launcher =
      g_subprocess_launcher_new (G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDOUT_PIPE
                                 | G_SUBPROCESS_FLAGS_STDERR_PIPE);
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_autofree char *guard_path = ags_find_helper ("agent-shell-guard");
  g_auto (GStrv) command = NULL;
  AgsAgentProcess *self;
  GSubprocess *guard;
  const char *pid;

  g_strv_builder_add (builder, guard_path);
  g_strv_builder_addv (builder, (const char **) argv);
  command = g_strv_builder_end (builder);

  g_subprocess_launcher_set_cwd (launcher, folder);
  g_subprocess_launcher_set_environ (launcher, environment);
  guard = g_subprocess_launcher_spawnv (launcher, (const char *const *) command, error);
  if (guard == NULL)
    return NULL;

  pid = g_subprocess_get_identifier (guard);

  self = g_new0 (AgsAgentProcess, 1);
  self->guard = guard;
  self->guard_pid = pid != NULL ? g_ascii_strtoll (pid, NULL, 10) : 0;
  self->cancellable = g_cancellable_new ();
  self->callbacks = callbacks;
  self->user_data = user_data;
  output_init (&self->out, g_subprocess_get_stdout_pipe (guard), stdout_cb, self);
  output_init (&self->err, g_subprocess_get_stderr_pipe (guard), stderr_cb, self);
  g_subprocess_wait_async (guard, self->cancellable, guard_exited_cb, self);

  return self;
}

void
ags_agent_process_free (AgsAgentProcess *self)
{
  g_output_stream_close (g_subprocess_get_stdin_pipe (self->guard), NULL, NULL);
  g_cancellable_cancel (self->cancellable);
  output_clear (&self->out);
  output_clear (&self->err);
  g_object_unref (self->cancellable);
  g_object_unref (self->guard);
  g_free (self);
}

char *
ags_agent_process_get_last_words (AgsAgentProcess *self)
{
  g_autofree char *text = NULL;
  g_auto (GStrv) lines = NULL;
  guint n_lines;

  output_read (&self->err);
  output_trim (&self->err);
  text = g_strstrip (output_get_text (&self->err));
  lines = g_strsplit (text, "\n", 0);
  n_lines = g_strv_length (lines);

  return g_strjoinv ("\n", lines + n_lines - MIN (n_lines, KEPT_LINES));
}
