/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "host/ags-daemon.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <sys/random.h>

#include "base/ags-fiber.h"
#include "base/ags-property.h"
#include "base/ags-util.h"
#include "host/ags-forward.h"
#include "host/ags-kept-process.h"
#include "host/ags-server-run.h"
#include "net/ags-error.h"

#define DEFAULT_START_TIMEOUT_MS (60 * 1000)
#define FIRST_RESTART_DELAY_MS 100
#define MAX_EARLY_DEATHS 4
/* A borrowed server may only be restarting, and two should not share its data. */
#define SEARCH_INTERVAL_MS 500
#define N_SEARCHES 10
#define WATCH_INTERVAL_MS 1000
#define LINK_TROUBLE_DELAY_MS 1000

struct _AgsDaemon
{
  GObject parent_instance;

  AgsHost *host;
  AgsLaunch launch;
  char *name;
  char *secret;
  gboolean may_use_home;
  guint start_timeout;
  AgsClearFolderFunc clear;
  GObject *clear_object;
  AgsFindServerFunc find;
  AgsAwaitServerFunc await;
  GCancellable *watch;

  gboolean is_started;
  gboolean has_looked_for_kept;
  gboolean may_have_strays;
  GCancellable *search; /* while it looks for a server to adopt or borrow, or at its folder */
  guint launch_id;
  guint n_early_deaths;

  /* The server is either ours or a borrowed one. */
  AgsServerRun *run;
  char *borrowed_address;
  char *borrowed_secret;
  AgsForward *forward;
  gboolean is_announced;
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

  if (self->run != NULL)
    last_words = ags_server_run_dup_last_words (self->run);
  if (last_words != NULL && *last_words != '\0')
    g_string_append_printf (message, "\n\n%s", last_words);

  g_string_replace (message, ags_daemon_get_secret (self), "…", 0);
  error = g_error_new_literal (G_IO_ERROR, code, message->str);

  ags_daemon_stop (self);
  g_signal_emit (self, signals[FAILED], 0, error);
}

/* The server is known to be alive, on the present link. */
static void
open_way (AgsDaemon *daemon)
{
  g_autoptr (AgsDaemon) self = g_object_ref (daemon);
  g_autoptr (GError) error = NULL;

  if (!ags_forward_open (self->forward, ags_daemon_get_address (self), &error))
    {
      /* Our own trouble is no reason to end its turns. The next start takes it over again. */
      if (self->run != NULL)
        ags_server_run_leave (self->run);
      self->has_looked_for_kept = FALSE;
      fail (self, error->code, "%s", error->message);
      return;
    }

  if (!self->is_announced)
    {
      self->is_announced = TRUE;
      g_signal_emit (self, signals[READY], 0);
    }
  ags_notify_changes (self);
}

static void
close_way (AgsDaemon *self)
{
  ags_forward_close (self->forward);
  ags_notify_changes (self);
}

static void
run_changed (AgsDaemon *self)
{
  (ags_server_run_is_serving (self->run) ? open_way : close_way) (self);
}

static void
end_search (AgsDaemon *self)
{
  g_clear_handle_id (&self->launch_id, g_source_remove);
  g_cancellable_cancel (self->search);
  g_clear_object (&self->search);
}

static void
drop_server (AgsDaemon *self)
{
  if (self->run != NULL)
    g_signal_handlers_disconnect_by_data (self->run, self);
  g_clear_object (&self->run);
  g_clear_pointer (&self->borrowed_address, g_free);
  g_clear_pointer (&self->borrowed_secret, g_free);
  self->is_announced = FALSE;
  close_way (self);
}

static void
exited_cb (AgsDaemon *self, int status)
{
  if (status == AGS_EXIT_CANNOT_RUN)
    {
      fail (self, G_IO_ERROR_NOT_FOUND, _ ("“%s” could not be started."), self->name);
      return;
    }

  if (ags_server_run_had_settled (self->run))
    self->n_early_deaths = 0;
  else if (!ags_server_run_was_struck (self->run))
    self->n_early_deaths++;

  if (self->n_early_deaths < MAX_EARLY_DEATHS)
    {
      end_search (self);
      drop_server (self);
      self->launch_id =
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
timed_out_cb (AgsDaemon *self)
{
  fail (self, G_IO_ERROR_TIMED_OUT, _ ("“%s” took too long to start."), self->name);
}

static void
follow_run (AgsDaemon *self)
{
  AGS_WATCH (self, self->run, "changed", run_changed);
  AGS_WATCH (self, self->run, "timed-out", timed_out_cb);
  AGS_WATCH (self, self->run, "exited", exited_cb);
}

/* For the fiber of a search, after each wait. @self lasts for as long as that is not cancelled.
 * What failed with the link says nothing, and all begins again once there is another. */
static gboolean
is_cut_short (AgsDaemon *self)
{
  return ags_fiber_is_cancelled () || !ags_host_is_reached (self->host);
}

static void
fail_or_retry (AgsDaemon *self, const GError *error)
{
  g_clear_object (&self->search);
  if (ags_error_is_transport (error))
    self->launch_id = g_timeout_add_once (LINK_TROUBLE_DELAY_MS, launch_cb, self);
  else if (error->domain == G_IO_ERROR)
    fail (self, error->code, "%s", error->message);
  else
    {
      ags_daemon_stop (self);
      g_signal_emit (self, signals[FAILED], 0, error);
    }
}

/* Returns whether the search goes on. */
static gboolean
adopt (AgsDaemon *self, AgsHost *host)
{
  g_autofree char *owner = g_strdup (self->launch.owner);
  g_autoptr (GError) error = NULL;
  g_autoptr (GPtrArray) kept = ags_kept_list (host, owner, &error);

  if (is_cut_short (self))
    return FALSE;
  if (kept == NULL)
    {
      fail_or_retry (self, error);
      return FALSE;
    }

  self->has_looked_for_kept = TRUE;
  self->may_have_strays = kept->len > 0;
  self->run = ags_server_run_adopt (host, owner, kept);
  if (self->run != NULL)
    follow_run (self);
  return TRUE;
}

/* Likewise. */
static gboolean
borrow (AgsDaemon *self, AgsHost *host)
{
  g_autofree char *address = NULL, *secret = NULL;
  guint n_left = ags_daemon_is_borrowed (self) ? N_SEARCHES : 1;
  AgsFindServerFunc find = self->find;

  while (!find (host, &address, &secret) && !is_cut_short (self) && --n_left > 0)
    {
      close_way (self);
      if (!ags_fiber_sleep (SEARCH_INTERVAL_MS, NULL))
        return FALSE;
    }
  if (is_cut_short (self))
    return FALSE;

  /* Whichever kind we had gives way. */
  if (address != NULL ? self->run != NULL : ags_daemon_is_borrowed (self))
    drop_server (self);
  if (address == NULL)
    return TRUE;

  g_clear_object (&self->search);
  self->is_announced &= !ags_set_string (&self->borrowed_address, address);
  self->is_announced &= !ags_set_string (&self->borrowed_secret, secret);
  open_way (self);
  return FALSE;
}

static void
spawn (AgsDaemon *self, guint first_folder)
{
  g_auto (GStrv) folders = g_strdupv (self->launch.folders + first_folder);
  AgsLaunch launch = self->launch;
  g_autoptr (GError) error = NULL;

  if (self->may_use_home)
    ags_strv_add (&folders, ags_host_get_home (self->host));
  launch.folders = folders;
  self->run = ags_server_run_start (self->host, &launch, self->secret, self->start_timeout, &error);
  if (self->run == NULL)
    {
      fail_or_retry (self, error);
      return;
    }

  g_clear_object (&self->search);
  self->may_have_strays = launch.owner != NULL;
  follow_run (self);
}

static void
start_own (AgsDaemon *self, AgsHost *host)
{
  g_autofree char *owner = g_strdup (self->launch.owner);
  g_autoptr (GError) error = NULL;
  gboolean has_other_folder = self->may_use_home || self->launch.folders[1] != NULL;

  /* Two must never run at once, and the last may not have ended yet. */
  if (self->may_have_strays)
    ags_kept_end_all (host, owner, &error);
  if (is_cut_short (self))
    return;
  if (error != NULL)
    {
      fail_or_retry (self, error);
      return;
    }

  if (self->clear != NULL)
    self->clear (self->clear_object, self->launch.folders[0], &error);
  if (is_cut_short (self))
    return;

  if (error == NULL || (has_other_folder && !ags_error_is_transport (error)))
    spawn (self, error != NULL);
  else
    fail_or_retry (self, error);
}

static void
find_or_start (gpointer data)
{
  AgsDaemon *self = data;
  g_autoptr (AgsHost) host = g_object_ref (self->host);

  ags_fiber_leave_starter ();
  if (ags_fiber_is_cancelled ())
    return;

  if (self->launch.owner != NULL && !self->has_looked_for_kept && !adopt (self, host))
    return;
  if (self->find != NULL && !borrow (self, host))
    return;

  if (self->run == NULL)
    start_own (self, host);
  else
    g_clear_object (&self->search);
}

static void
search (AgsDaemon *self)
{
  if (self->search != NULL || !ags_host_is_reached (self->host))
    return;

  self->search = g_cancellable_new ();
  ags_fiber_start (self->search, find_or_start, self);
}

static void
launch_cb (gpointer data)
{
  AgsDaemon *self = data;

  self->launch_id = 0;
  search (self);
}

/* @self lasts for as long as the fiber is not cancelled. */
static void
watch (gpointer data)
{
  AgsDaemon *self = data;
  g_autoptr (AgsHost) host = g_object_ref (self->host);

  while (ags_fiber_sleep (WATCH_INTERVAL_MS, NULL))
    {
      if (self->run != NULL && ags_host_get_name (host) != NULL && ags_host_is_reached (host))
        self->await (host);
      if (!ags_fiber_is_cancelled () && self->run != NULL)
        ags_daemon_look_again (self);
    }
}

static void
host_lost (AgsDaemon *self)
{
  end_search (self);
  close_way (self);
}

static void
host_reached (AgsDaemon *self)
{
  if (self->is_started && self->launch_id == 0 && self->run == NULL)
    search (self);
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

  g_object_unref (self->forward);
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

  AGS_DERIVED_PROPERTY (klass, "reachable", G_TYPE_BOOLEAN, ags_daemon_is_reachable);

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
  self->forward = ags_forward_new (host);
  ags_daemon_set_variable (self, secret_variable, self->secret);
  ags_notify_changes (self);
  AGS_WATCH (self, host, "lost", host_lost);
  AGS_WATCH (self, host, "reached", host_reached);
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
ags_daemon_set_owner (AgsDaemon *self, const char *owner)
{
  ags_set_string (&self->launch.owner, owner);
  self->launch.is_log = TRUE;
}

void
ags_daemon_allow_home (AgsDaemon *self)
{
  self->may_use_home = TRUE;
}

void
ags_daemon_set_finder (AgsDaemon *self, AgsFindServerFunc find, AgsAwaitServerFunc await)
{
  self->find = find;
  self->await = await;
}

gboolean
ags_daemon_is_borrowed (AgsDaemon *self)
{
  return self->borrowed_secret != NULL;
}

gboolean
ags_daemon_is_adopted (AgsDaemon *self)
{
  return self->run != NULL && ags_server_run_is_adopted (self->run);
}

void
ags_daemon_look_again (AgsDaemon *self)
{
  if (self->find != NULL && ags_daemon_get_address (self) != NULL)
    search (self);
}

void
ags_daemon_set_watchful (AgsDaemon *self, gboolean is_watchful)
{
  if (!is_watchful)
    {
      g_cancellable_cancel (self->watch);
      g_clear_object (&self->watch);
    }
  else if (self->find != NULL && self->watch == NULL)
    {
      self->watch = g_cancellable_new ();
      ags_fiber_start (self->watch, watch, self);
    }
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

  if (self->is_started)
    return;

  self->is_started = TRUE;
  self->n_early_deaths = 0;
  self->launch_id = g_timeout_add_once (0, launch_cb, self);
}

void
ags_daemon_stop (AgsDaemon *self)
{
  g_return_if_fail (AGS_IS_DAEMON (self));

  self->is_started = FALSE;
  end_search (self);
  drop_server (self);
}

void
ags_daemon_leave (AgsDaemon *self)
{
  if (self->run != NULL)
    ags_server_run_leave (self->run);
  ags_daemon_stop (self);
}

gboolean
ags_daemon_is_reachable (AgsDaemon *self)
{
  return ags_forward_is_open (self->forward);
}

const char *
ags_daemon_get_socket (AgsDaemon *self)
{
  return ags_forward_get_socket (self->forward);
}

const char *
ags_daemon_get_address (AgsDaemon *self)
{
  g_return_val_if_fail (AGS_IS_DAEMON (self), NULL);

  return self->run != NULL ? ags_server_run_get_address (self->run) : self->borrowed_address;
}

const char *
ags_daemon_get_secret (AgsDaemon *self)
{
  g_return_val_if_fail (AGS_IS_DAEMON (self), NULL);

  if (self->run != NULL)
    return ags_server_run_get_secret (self->run);
  return self->borrowed_secret ?: self->secret;
}
