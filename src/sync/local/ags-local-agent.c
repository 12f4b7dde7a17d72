/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "sync/local/ags-local-agent.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <sys/random.h>

#include "base/ags-util.h"
#include "host/ags-agent-process.h"
#include "host/ags-programs.h"

#define DEFAULT_START_TIMEOUT_MS (60 * 1000)
#define FIRST_RESTART_DELAY_MS 100
/* An agent that dies before it has listened for this long has died at start. */
#define SETTLING_TIME (5 * G_TIME_SPAN_SECOND)
#define MAX_EARLY_DEATHS 4
#define EXIT_CANNOT_RUN 127

struct _AgsLocalAgent
{
  GObject parent_instance;

  GStrv argv;
  char *name;
  char *folder;
  GStrv variables; /* NAME=VALUE */
  char *secret;
  guint start_timeout;

  AgsAgentProcess *process;
  char *address;
  gint64 ready_time;
  guint n_early_deaths;
  guint timeout_id; /* until the next launch or, with a process, until its deadline */
};

G_DEFINE_FINAL_TYPE (AgsLocalAgent, ags_local_agent, G_TYPE_OBJECT)

enum
{
  READY,
  FAILED,
  N_SIGNALS,
};

static guint signals[N_SIGNALS];

static void launch_cb (gpointer data);

/* GLib's own generator is not meant for secrets. */
char *
ags_make_secret (void)
{
  guchar bytes[32];

  if (getentropy (bytes, sizeof bytes) < 0)
    g_error ("The system has no source of randomness: %s", g_strerror (errno));

  return g_compute_checksum_for_data (G_CHECKSUM_SHA256, bytes, sizeof bytes);
}

static GStrv
make_environment (AgsLocalAgent *self, const char *program)
{
  g_autofree char *path = ags_get_path_for_program (program);
  GStrv environment = g_get_environ ();

  environment = g_environ_unsetenv (environment, "AGENT_SHELL_TOKEN");
  environment = g_environ_unsetenv (environment, "SOUP_FORCE_HTTP1");
  environment = g_environ_setenv (environment, "PATH", path, TRUE);
  environment = g_environ_setenv (environment, "PWD", self->folder, TRUE);

  for (GStrv variable = self->variables; *variable != NULL; variable++)
    {
      g_auto (GStrv) pair = g_strsplit (*variable, "=", 2);

      environment = g_environ_setenv (environment, pair[0], pair[1], TRUE);
    }

  return environment;
}

static void fail (AgsLocalAgent *self, GIOErrorEnum code, const char *format, ...)
    G_GNUC_PRINTF (3, 4);

static void
fail (AgsLocalAgent *self, GIOErrorEnum code, const char *format, ...)
{
  g_autoptr (GString) message = g_string_new (NULL);
  g_autoptr (GError) error = NULL;
  g_autofree char *last_words = NULL;
  va_list arguments;

  va_start (arguments, format);
  g_string_append_vprintf (message, format, arguments);
  va_end (arguments);

  if (self->process != NULL)
    last_words = ags_agent_process_get_last_words (self->process);
  if (last_words != NULL && *last_words != '\0')
    g_string_append_printf (message, "\n\n%s", last_words);

  g_string_replace (message, self->secret, "…", 0);
  error = g_error_new_literal (G_IO_ERROR, code, message->str);

  ags_local_agent_stop (self);
  g_signal_emit (self, signals[FAILED], 0, error);
}

static void
listening_cb (const char *address, gpointer data)
{
  AgsLocalAgent *self = data;

  g_clear_handle_id (&self->timeout_id, g_source_remove);
  self->address = g_strdup (address);
  self->ready_time = g_get_monotonic_time ();
  g_signal_emit (self, signals[READY], 0);
}

static void
exited_cb (int status, gpointer data)
{
  AgsLocalAgent *self = data;

  if (status == EXIT_CANNOT_RUN)
    {
      fail (self, G_IO_ERROR_FAILED, _ ("“%s” could not be started."), self->name);
      return;
    }

  if (self->address != NULL && g_get_monotonic_time () - self->ready_time >= SETTLING_TIME)
    self->n_early_deaths = 0;
  else
    self->n_early_deaths++;

  if (self->n_early_deaths < MAX_EARLY_DEATHS)
    {
      ags_local_agent_stop (self);
      self->timeout_id =
          g_timeout_add_once (FIRST_RESTART_DELAY_MS << self->n_early_deaths, launch_cb, self);
    }
  else if (status > 128 && status < 128 + NSIG)
    {
      /* Translators: a program’s name, then a cause such as “Segmentation fault”. */
      fail (self, G_IO_ERROR_FAILED, _ ("“%s” keeps crashing as it starts (%s)."), self->name,
            g_strsignal (status - 128));
    }
  else
    {
      fail (self, G_IO_ERROR_FAILED, _ ("“%s” keeps quitting as it starts (exit status %d)."),
            self->name, status);
    }
}

static void
deadline_cb (gpointer data)
{
  AgsLocalAgent *self = data;

  self->timeout_id = 0;
  fail (self, G_IO_ERROR_TIMED_OUT, _ ("“%s” took too long to start."), self->name);
}

static void
launch_cb (gpointer data)
{
  static const AgsAgentProcessCallbacks callbacks = { listening_cb, exited_cb };
  AgsLocalAgent *self = data;
  g_autofree char *program = ags_find_program (self->argv[0]);
  g_auto (GStrv) argv = g_strdupv (self->argv);
  g_auto (GStrv) environment = NULL;
  g_autoptr (GError) error = NULL;

  self->timeout_id = 0;

  if (program == NULL)
    {
      fail (self, G_IO_ERROR_NOT_FOUND, _ ("“%s” is not installed."), self->name);
      return;
    }

  if (!g_file_test (self->folder, G_FILE_TEST_IS_DIR))
    {
      g_autofree char *folder = g_filename_display_name (self->folder);

      fail (self, G_IO_ERROR_NOT_FOUND, _ ("The folder “%s” does not exist."), folder);
      return;
    }

  environment = make_environment (self, program);
  g_free (argv[0]);
  argv[0] = g_steal_pointer (&program);

  self->process = ags_agent_process_spawn ((const char *const *) argv, self->folder, environment,
                                           &callbacks, self, &error);
  if (self->process == NULL)
    fail (self, G_IO_ERROR_FAILED, _ ("“%s” could not be started: %s"), self->name, error->message);
  else if (self->start_timeout > 0)
    self->timeout_id = g_timeout_add_once (self->start_timeout, deadline_cb, self);
}

static void
ags_local_agent_dispose (GObject *object)
{
  ags_local_agent_stop (AGS_LOCAL_AGENT (object));

  G_OBJECT_CLASS (ags_local_agent_parent_class)->dispose (object);
}

static void
ags_local_agent_finalize (GObject *object)
{
  AgsLocalAgent *self = AGS_LOCAL_AGENT (object);

  g_strfreev (self->argv);
  g_free (self->name);
  g_free (self->folder);
  g_strfreev (self->variables);
  g_free (self->secret);

  G_OBJECT_CLASS (ags_local_agent_parent_class)->finalize (object);
}

static void
ags_local_agent_class_init (AgsLocalAgentClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->dispose = ags_local_agent_dispose;
  object_class->finalize = ags_local_agent_finalize;

  signals[READY] = g_signal_new ("ready", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL,
                                 NULL, NULL, G_TYPE_NONE, 0);
  signals[FAILED] = g_signal_new ("failed", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL,
                                  NULL, NULL, G_TYPE_NONE, 1, G_TYPE_ERROR);
}

static void
ags_local_agent_init (AgsLocalAgent *self)
{
  self->secret = ags_make_secret ();
  self->start_timeout = DEFAULT_START_TIMEOUT_MS;
}

AgsLocalAgent *
ags_local_agent_new (const char *const *argv, const char *folder, const char *secret_variable)
{
  AgsLocalAgent *self;

  g_return_val_if_fail (argv != NULL && argv[0] != NULL, NULL);
  g_return_val_if_fail (folder != NULL, NULL);
  g_return_val_if_fail (secret_variable != NULL, NULL);

  self = g_object_new (AGS_TYPE_LOCAL_AGENT, NULL);
  self->argv = g_strdupv ((GStrv) argv);
  self->name = g_filename_display_basename (argv[0]);
  self->folder = g_canonicalize_filename (folder, NULL);
  ags_local_agent_set_variable (self, secret_variable, self->secret);

  return self;
}

void
ags_local_agent_set_variable (AgsLocalAgent *self, const char *name, const char *value)
{
  self->variables = g_environ_setenv (self->variables, name, value, TRUE);
}

void
ags_local_agent_set_name (AgsLocalAgent *self, const char *name)
{
  g_return_if_fail (AGS_IS_LOCAL_AGENT (self));

  ags_set_string (&self->name, name);
}

void
ags_local_agent_set_start_timeout (AgsLocalAgent *self, guint milliseconds)
{
  g_return_if_fail (AGS_IS_LOCAL_AGENT (self));

  self->start_timeout = milliseconds;
}

void
ags_local_agent_start (AgsLocalAgent *self)
{
  g_return_if_fail (AGS_IS_LOCAL_AGENT (self));

  if (self->process != NULL || self->timeout_id != 0)
    return;

  self->n_early_deaths = 0;
  self->timeout_id = g_timeout_add_once (0, launch_cb, self);
}

void
ags_local_agent_stop (AgsLocalAgent *self)
{
  g_return_if_fail (AGS_IS_LOCAL_AGENT (self));

  g_clear_handle_id (&self->timeout_id, g_source_remove);
  g_clear_pointer (&self->process, ags_agent_process_free);
  g_clear_pointer (&self->address, g_free);
}

const char *
ags_local_agent_get_address (AgsLocalAgent *self)
{
  g_return_val_if_fail (AGS_IS_LOCAL_AGENT (self), NULL);

  return self->address;
}

const char *
ags_local_agent_get_secret (AgsLocalAgent *self)
{
  g_return_val_if_fail (AGS_IS_LOCAL_AGENT (self), NULL);

  return self->secret;
}
