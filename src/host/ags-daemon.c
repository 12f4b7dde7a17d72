/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "host/ags-daemon.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <sys/random.h>

#include "base/ags-fiber.h"
#include "base/ags-property.h"
#include "base/ags-util.h"
#include "host/ags-tail.h"

#define DEFAULT_START_TIMEOUT_MS (60 * 1000)
#define FIRST_RESTART_DELAY_MS 100
/* An agent that dies before it has listened for this long has died at start. */
#define SETTLING_TIME (5 * G_TIME_SPAN_SECOND)
#define MAX_EARLY_DEATHS 4
/* A borrowed server may only be restarting, and two should not share its data. */
#define SEARCH_INTERVAL_MS 500
#define N_SEARCHES 10

struct _AgsDaemon
{
  GObject parent_instance;

  AgsHost *host;
  AgsLaunch launch;
  char *name;
  char *secret;
  guint start_timeout;
  AgsClearFolderFunc clear;
  GObject *clear_object;
  AgsFindServerFunc find;
  guint watch_id;

  GCancellable *search;  /* while it looks for a server to borrow, or at its folder */
  char *borrowed_secret; /* while the address is a borrowed one */
  AgsProcess *process;
  AgsTail *output;
  char *address;
  gint64 ready_time;
  guint n_early_deaths;
  guint timeout_id; /* until the next launch or, with a process, until its deadline */
};

G_DEFINE_FINAL_TYPE (AgsDaemon, ags_daemon, G_TYPE_OBJECT)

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

static void fail (AgsDaemon *self, GIOErrorEnum code, const char *format, ...) G_GNUC_PRINTF (3, 4);

static void
fail (AgsDaemon *self, GIOErrorEnum code, const char *format, ...)
{
  g_autoptr (GString) message = g_string_new (NULL);
  g_autoptr (GError) error = NULL;
  g_autofree char *last_words = NULL;
  va_list arguments;

  va_start (arguments, format);
  g_string_append_vprintf (message, format, arguments);
  va_end (arguments);

  if (self->process != NULL)
    last_words = ags_process_dup_last_words (self->process);
  if (last_words != NULL && *last_words != '\0')
    g_string_append_printf (message, "\n\n%s", last_words);

  g_string_replace (message, self->secret, "…", 0);
  error = g_error_new_literal (G_IO_ERROR, code, message->str);

  ags_daemon_stop (self);
  g_signal_emit (self, signals[FAILED], 0, error);
}

static void
output_grew (gpointer data)
{
  AgsDaemon *self = data;
  g_autofree char *text = NULL;
  g_autoptr (GRegex) line = NULL;
  g_autoptr (GMatchInfo) match = NULL;

  if (self->address != NULL)
    return;

  text = ags_tail_dup_text (self->output);
  /* Only a whole line will do: a read can end in the middle of the port. */
  line = g_regex_new ("listening on (http://\\S+).*\\n", 0, 0, NULL);
  if (!g_regex_match (line, text, 0, &match))
    return;

  g_clear_handle_id (&self->timeout_id, g_source_remove);
  self->address = g_match_info_fetch (match, 1);
  self->ready_time = g_get_monotonic_time ();
  g_signal_emit (self, signals[READY], 0);
}

static void
exited_cb (AgsDaemon *self, int status)
{
  if (status == AGS_EXIT_CANNOT_RUN)
    {
      fail (self, G_IO_ERROR_NOT_FOUND, _ ("“%s” could not be started."), self->name);
      return;
    }

  if (self->address != NULL && g_get_monotonic_time () - self->ready_time >= SETTLING_TIME)
    self->n_early_deaths = 0;
  else
    self->n_early_deaths++;

  if (self->n_early_deaths < MAX_EARLY_DEATHS)
    {
      ags_daemon_stop (self);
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
  AgsDaemon *self = data;

  self->timeout_id = 0;
  fail (self, G_IO_ERROR_TIMED_OUT, _ ("“%s” took too long to start."), self->name);
}

static void
spawn (AgsDaemon *self, guint first_folder)
{
  AgsLaunch launch = self->launch;
  g_autoptr (GError) error = NULL;

  launch.folders += first_folder;
  self->process = ags_host_spawn (self->host, &launch, &error);
  if (self->process == NULL)
    {
      fail (self, error->code, "%s", error->message);
      return;
    }

  self->output = ags_tail_new (ags_process_get_stdout (self->process), output_grew, self);
  g_signal_connect_swapped (self->process, "exited", G_CALLBACK (exited_cb), self);
  if (self->start_timeout > 0)
    self->timeout_id = g_timeout_add_once (self->start_timeout, deadline_cb, self);
}

/* @self lasts for as long as the fiber is not cancelled. */
static void
check_and_spawn (gpointer data)
{
  AgsDaemon *self = data;
  g_autoptr (GError) refusal = NULL;

  self->clear (self->clear_object, self->launch.folders[0], &refusal);
  if (ags_fiber_is_cancelled ())
    return;

  g_clear_object (&self->search);
  if (refusal == NULL || self->launch.folders[1] != NULL)
    spawn (self, refusal != NULL);
  else
    g_signal_emit (self, signals[FAILED], 0, refusal);
}

static void
start_own (AgsDaemon *self)
{
  if (self->clear == NULL)
    {
      spawn (self, 0);
      return;
    }

  self->search = g_cancellable_new ();
  ags_fiber_start (self->search, check_and_spawn, self);
}

/* @self lasts for as long as the fiber is not cancelled. */
static void
borrow_or_spawn (gpointer data)
{
  AgsDaemon *self = data;
  g_autoptr (AgsHost) host = g_object_ref (self->host);
  g_autofree char *address = NULL, *secret = NULL;
  guint n_left = ags_daemon_is_borrowed (self) ? N_SEARCHES : 1;
  AgsFindServerFunc find = self->find;
  gboolean has_moved;

  ags_fiber_leave_starter ();
  while (!find (host, &address, &secret) && --n_left > 0
         && ags_fiber_sleep (SEARCH_INTERVAL_MS, NULL))
    continue;
  if (ags_fiber_is_cancelled ())
    return;

  g_clear_object (&self->search);
  if (self->process != NULL && address == NULL)
    return;
  if (self->process != NULL)
    ags_daemon_stop (self);

  has_moved = ags_set_string (&self->address, address);
  has_moved |= ags_set_string (&self->borrowed_secret, secret);
  if (address == NULL)
    start_own (self);
  else if (has_moved)
    g_signal_emit (self, signals[READY], 0);
}

static void
search (AgsDaemon *self)
{
  self->search = g_cancellable_new ();
  ags_fiber_start (self->search, borrow_or_spawn, self);
}

static void
launch_cb (gpointer data)
{
  AgsDaemon *self = data;

  self->timeout_id = 0;
  (self->find != NULL ? search : start_own) (self);
}

static gboolean
watch_cb (gpointer self)
{
  if (!ags_daemon_is_borrowed (self))
    ags_daemon_look_again (self);
  return G_SOURCE_CONTINUE;
}

static void
ags_daemon_dispose (GObject *object)
{
  ags_daemon_set_watchful (AGS_DAEMON (object), FALSE);
  ags_daemon_stop (AGS_DAEMON (object));

  G_OBJECT_CLASS (ags_daemon_parent_class)->dispose (object);
}

static void
ags_daemon_finalize (GObject *object)
{
  AgsDaemon *self = AGS_DAEMON (object);

  g_object_unref (self->host);
  ags_launch_clear (&self->launch);
  g_free (self->name);
  g_free (self->secret);
  g_clear_object (&self->clear_object);

  G_OBJECT_CLASS (ags_daemon_parent_class)->finalize (object);
}

static void
ags_daemon_class_init (AgsDaemonClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->dispose = ags_daemon_dispose;
  object_class->finalize = ags_daemon_finalize;

  signals[READY] = AGS_SIGNAL (klass, "ready", 0);
  signals[FAILED] = AGS_SIGNAL (klass, "failed", 1, G_TYPE_ERROR);
}

static void
ags_daemon_init (AgsDaemon *self)
{
  self->secret = ags_make_secret ();
  self->start_timeout = DEFAULT_START_TIMEOUT_MS;
}

AgsDaemon *
ags_daemon_new (AgsHost *host, const char *const *argv, const char *const *folders,
                const char *secret_variable)
{
  AgsDaemon *self = g_object_new (AGS_TYPE_DAEMON, NULL);

  self->host = g_object_ref (host);
  self->launch = (AgsLaunch){ g_strdupv ((GStrv) argv), g_strdupv ((GStrv) folders) };
  self->name = g_filename_display_basename (argv[0]);
  ags_daemon_set_variable (self, secret_variable, self->secret);
  return self;
}

void
ags_daemon_set_variable (AgsDaemon *self, const char *name, const char *value)
{
  self->launch.variables = g_environ_setenv (self->launch.variables, name, value, TRUE);
}

void
ags_daemon_set_name (AgsDaemon *self, const char *name)
{
  g_return_if_fail (AGS_IS_DAEMON (self));

  ags_set_string (&self->name, name);
}

void
ags_daemon_set_finder (AgsDaemon *self, AgsFindServerFunc find)
{
  self->find = find;
}

gboolean
ags_daemon_is_borrowed (AgsDaemon *self)
{
  return self->borrowed_secret != NULL;
}

void
ags_daemon_look_again (AgsDaemon *self)
{
  if (self->find != NULL && self->address != NULL && self->search == NULL)
    search (self);
}

void
ags_daemon_set_watchful (AgsDaemon *self, gboolean is_watchful)
{
  if (!is_watchful)
    g_clear_handle_id (&self->watch_id, g_source_remove);
  else if (self->find != NULL && self->watch_id == 0)
    self->watch_id = g_timeout_add_seconds (1, watch_cb, self);
}

void
ags_daemon_set_folder_check (AgsDaemon *self, AgsClearFolderFunc clear, gpointer object)
{
  self->clear = clear;
  g_set_object (&self->clear_object, object);
}

void
ags_daemon_set_start_timeout (AgsDaemon *self, guint milliseconds)
{
  g_return_if_fail (AGS_IS_DAEMON (self));

  self->start_timeout = milliseconds;
}

void
ags_daemon_start (AgsDaemon *self)
{
  g_return_if_fail (AGS_IS_DAEMON (self));

  if (self->process != NULL || self->timeout_id != 0 || self->search != NULL
      || ags_daemon_is_borrowed (self))
    return;

  self->n_early_deaths = 0;
  self->timeout_id = g_timeout_add_once (0, launch_cb, self);
}

void
ags_daemon_stop (AgsDaemon *self)
{
  g_return_if_fail (AGS_IS_DAEMON (self));

  g_clear_handle_id (&self->timeout_id, g_source_remove);
  g_cancellable_cancel (self->search);
  g_clear_object (&self->search);
  g_clear_pointer (&self->borrowed_secret, g_free);
  g_clear_pointer (&self->output, ags_tail_free);
  g_clear_object (&self->process);
  g_clear_pointer (&self->address, g_free);
}

const char *
ags_daemon_get_address (AgsDaemon *self)
{
  g_return_val_if_fail (AGS_IS_DAEMON (self), NULL);

  return self->address;
}

const char *
ags_daemon_get_secret (AgsDaemon *self)
{
  g_return_val_if_fail (AGS_IS_DAEMON (self), NULL);

  return self->borrowed_secret ?: self->secret;
}
