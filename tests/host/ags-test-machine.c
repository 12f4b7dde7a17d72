/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ags-test-machine.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include "base/ags-fiber.h"
#include "host/ags-programs.h"
#include "net/ags-error.h"

typedef struct
{
  void (*func) (gpointer data);
  gpointer data;
  gboolean has_returned;
} Call;

/* Even a stopped one goes with a test that fails. */
static void
end_with_test (gpointer data)
{
  prctl (PR_SET_PDEATHSIG, SIGKILL);
}

/* Only if we stopped it: the signal would hang the leak check of one that is exiting. */
static void
revive (GSubprocess *relay)
{
  if (g_object_steal_data (G_OBJECT (relay), "silenced") != NULL)
    g_subprocess_send_signal (relay, SIGCONT);
}

static GIOStream *
start_relay (AgsTestMachine *self)
{
  g_autoptr (GSubprocessLauncher) launcher = g_subprocess_launcher_new (G_SUBPROCESS_FLAGS_NONE);
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_autofree char *built = ags_find_helper ("agent-shell-relay");
  g_autoptr (GError) error = NULL;
  g_auto (GStrv) argv = NULL;
  int ends[2];

  g_strv_builder_add_many (builder, self->program ?: built, "serve", NULL);
  if (self->options != NULL)
    g_strv_builder_addv (builder, (const char **) self->options);
  argv = g_strv_builder_end (builder);

  g_assert_no_errno (socketpair (AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends));
  g_subprocess_launcher_take_stdin_fd (launcher, ends[1]);
  g_subprocess_launcher_take_stdout_fd (launcher, fcntl (ends[1], F_DUPFD_CLOEXEC, 0));
  g_subprocess_launcher_set_environ (launcher, self->environment);
  g_subprocess_launcher_set_child_setup (launcher, end_with_test, NULL, NULL);
  g_ptr_array_add (self->relays,
                   g_subprocess_launcher_spawnv (launcher, (const char *const *) argv, &error));
  g_assert_no_error (error);

  g_clear_object (&self->socket);
  self->socket = g_socket_new_from_fd (ends[0], NULL);
  return G_IO_STREAM (g_socket_connection_factory_create_connection (self->socket));
}

static GIOStream *
dial (gpointer data, AgsSshAskFunc ask, gpointer user_data, GError **error)
{
  AgsTestMachine *self = data;
  gboolean is_hanging = self->is_hanging, may_go_on;
  g_autofree char *answer = NULL;

  self->n_dials++;
  self->n_dialing++;
  may_go_on = ags_fiber_sleep (is_hanging ? G_MAXINT : 0, error);
  if (may_go_on && self->needs_asking && ask != NULL)
    answer = ask (&(AgsSshQuestion){ AGS_SSH_ASK_SECRET }, user_data);
  self->n_dialing--;

  if (!may_go_on)
    return NULL;

  if (self->error != NULL)
    g_propagate_error (error, g_error_copy (self->error));
  else if (self->needs_asking && ask == NULL)
    g_set_error_literal (error, AGS_ERROR, AGS_ERROR_AUTH, "Sign in.");
  else if (self->needs_asking && answer == NULL)
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_CANCELLED, "No.");
  else
    return start_relay (self);
  return NULL;
}

AgsTestMachine *
ags_test_machine_new (const char *name, AgsClock *clock)
{
  AgsTestMachine *self = g_new0 (AgsTestMachine, 1);
  GStrv environment = g_get_environ ();

  g_assert_no_errno (g_mkdir_with_parents (g_get_home_dir (), 0700));
  environment = g_environ_setenv (environment, "HOME", g_get_home_dir (), TRUE);
  environment = g_environ_setenv (environment, "SHELL", "/bin/sh", TRUE);
  environment = g_environ_unsetenv (environment, "SSH_AUTH_SOCK");
  environment = g_environ_unsetenv (environment, "XDG_CACHE_HOME");
  environment = g_environ_unsetenv (environment, "XDG_CONFIG_HOME");
  self->environment = g_environ_unsetenv (environment, "XDG_DATA_HOME");

  self->relays = g_ptr_array_new_with_free_func (g_object_unref);
  self->host = ags_get_host (name);
  ags_ssh_host_set_means (AGS_SSH_HOST (self->host), clock, dial, self);
  return self;
}

void
ags_test_machine_free (AgsTestMachine *self)
{
  ags_ssh_host_set_means (AGS_SSH_HOST (self->host), NULL, NULL, NULL);
  while (self->n_dialing > 0)
    g_main_context_iteration (NULL, TRUE);

  for (guint i = 0; i < self->relays->len; i++)
    {
      g_subprocess_send_signal (self->relays->pdata[i], SIGTERM);
      revive (self->relays->pdata[i]);
    }
  for (guint i = 0; i < self->relays->len; i++)
    g_subprocess_wait (self->relays->pdata[i], NULL, NULL);

  g_ptr_array_unref (self->relays);
  g_clear_object (&self->socket);
  g_clear_error (&self->error);
  g_strfreev (self->environment);
  g_free (self);
}

void
ags_test_machine_cut (AgsTestMachine *self)
{
  g_assert_true (g_socket_shutdown (self->socket, TRUE, TRUE, NULL));
}

GSubprocess *
ags_test_machine_get_relay (AgsTestMachine *self)
{
  return self->relays->pdata[self->relays->len - 1];
}

void
ags_test_machine_silence (AgsTestMachine *self)
{
  const char *id = g_subprocess_get_identifier (ags_test_machine_get_relay (self));
  pid_t relay = (pid_t) g_ascii_strtoll (id, NULL, 10);

  g_object_set_data (G_OBJECT (ags_test_machine_get_relay (self)), "silenced", self);
  g_assert_no_errno (kill (relay, SIGSTOP));
  g_assert_no_errno (waitid (P_PID, relay, &(siginfo_t){ 0 }, WSTOPPED | WNOWAIT));
}

void
ags_test_machine_revive (AgsTestMachine *self)
{
  revive (ags_test_machine_get_relay (self));
}

static void
run_call (gpointer data)
{
  Call *call = data;

  call->func (call->data);
  call->has_returned = TRUE;
}

void
ags_test_run_fiber (void (*func) (gpointer data), gpointer data)
{
  Call call = { func, data };

  ags_fiber_start (NULL, run_call, &call);
  while (!call.has_returned)
    g_main_context_iteration (NULL, TRUE);
  while (g_main_context_iteration (NULL, FALSE))
    continue;
}
