/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "host/ags-ssh-host.h"

#include "host/ags-command.h"
#include "host/ags-kept-process.h"
#include "host/ags-sandbox.h"
#include "host/ags-ssh-destination.h"
#include "host/ags-trunk-command.h"
#include "host/ags-trunk-shell.h"

/* It lasts as long as the app. */
struct _AgsSshHost
{
  AgsHost parent_instance;

  char *destination;
  char *name;
  AgsSshLink *link;
};

G_DEFINE_FINAL_TYPE (AgsSshHost, ags_ssh_host, AGS_TYPE_HOST)

static AgsTrunk *
get_trunk (AgsHost *host, GError **error)
{
  return ags_ssh_link_get_trunk (AGS_SSH_HOST (host)->link, error);
}

static gboolean
reach (AgsHost *host, GError **error)
{
  return ags_ssh_link_reach (AGS_SSH_HOST (host)->link, error);
}

static gboolean
is_reached (AgsHost *host)
{
  return get_trunk (host, NULL) != NULL;
}

static gboolean
check (AgsHost *host, GError **error)
{
  AgsTrunk *trunk = get_trunk (host, error);

  return trunk != NULL && ags_trunk_check (trunk, error);
}

static void
wake (AgsHost *host)
{
  ags_ssh_link_wake (AGS_SSH_HOST (host)->link);
}

static void
forget_refusal (AgsHost *host)
{
  ags_ssh_link_forget_refusal (AGS_SSH_HOST (host)->link);
}

static GIOStream *
open_channel (AgsHost *host, AgsLaneKind kind, guint number, const char *const *words,
              GError **error)
{
  AgsTrunk *trunk = get_trunk (host, error);

  return trunk != NULL ? G_IO_STREAM (ags_trunk_channel_new (trunk, kind, number, words, error))
                       : NULL;
}

static GIOStream *
open_relay (AgsHost *host, const char *const *arguments, gboolean needs_login, GError **error)
{
  return open_channel (host, AGS_LANE_RELAY, needs_login, arguments, error);
}

static GIOStream *
connect_port (AgsHost *host, const char *address, guint16 port, GError **error)
{
  return open_channel (host, AGS_LANE_PORT, port, (const char *[]){ address, NULL }, error);
}

static AgsRemoteShell *
open_shell (AgsHost *host, const char *const *argv, GError **error)
{
  AgsTrunk *trunk = get_trunk (host, error);

  return trunk != NULL ? ags_trunk_shell_new (trunk, argv, error) : NULL;
}

static gboolean
run (AgsHost *host, const char *const *argv, const GString *input, AgsOutcome *outcome,
     GError **error)
{
  AgsTrunk *trunk = get_trunk (host, error);

  return trunk != NULL && ags_trunk_run (trunk, argv, input, outcome, error);
}

static char *
find_program (AgsHost *host, const char *name)
{
  return ags_host_locate_program (host, name, NULL);
}

static AgsProcess *
spawn (AgsHost *host, const AgsLaunch *launch, GError **error)
{
  return get_trunk (host, error) != NULL ? ags_kept_process_start (host, launch) : NULL;
}

static const char *
get_machine (AgsHost *host)
{
  return AGS_SSH_HOST (host)->destination;
}

static const char *
get_name (AgsHost *host)
{
  return AGS_SSH_HOST (host)->name;
}

static const char *
get_home (AgsHost *host)
{
  return ags_ssh_link_get_greeting (AGS_SSH_HOST (host)->link)->home;
}

static const char *
get_data_folder (AgsHost *host)
{
  return ags_ssh_link_get_greeting (AGS_SSH_HOST (host)->link)->data_folder;
}

static void
ags_ssh_host_class_init (AgsSshHostClass *klass)
{
  AgsHostClass *host_class = AGS_HOST_CLASS (klass);

  host_class->find_program = find_program;
  host_class->spawn = spawn;
  host_class->open_relay = open_relay;
  host_class->run = run;
  host_class->reach = reach;
  host_class->is_reached = is_reached;
  host_class->check = check;
  host_class->wake = wake;
  host_class->forget_refusal = forget_refusal;
  host_class->connect = connect_port;
  host_class->open_shell = open_shell;
  host_class->get_machine = get_machine;
  host_class->get_name = get_name;
  host_class->get_home = get_home;
  host_class->get_data_folder = get_data_folder;
}

static void
ags_ssh_host_init (AgsSshHost *self)
{
}

AgsHost *
ags_get_host (const char *machine)
{
  static GHashTable *hosts;
  AgsSshHost *self;

  if (machine == NULL)
    return ags_get_computer ();

  if (hosts == NULL)
    hosts = g_hash_table_new (g_str_hash, g_str_equal);

  self = g_hash_table_lookup (hosts, machine);
  if (self == NULL)
    {
      self = g_object_new (AGS_TYPE_SSH_HOST, NULL);
      self->destination = g_strdup (machine);
      self->name = ags_ssh_destination_get_name (machine);
      self->link = ags_ssh_link_new (AGS_HOST (self), self->destination);
      g_hash_table_insert (hosts, self->destination, self);
    }

  return AGS_HOST (self);
}

AgsSshDialer *
ags_ssh_host_get_dialer (AgsSshHost *self)
{
  return ags_ssh_link_get_dialer (self->link);
}

const char *
ags_ssh_host_get_relay_folder (AgsSshHost *self)
{
  return ags_ssh_link_get_greeting (self->link)->relay_folder;
}

gboolean
ags_ssh_host_sign_in (AgsSshHost *self, AgsSshAskFunc ask, gpointer user_data, GError **error)
{
  return ags_ssh_link_sign_in (self->link, ask, user_data, error);
}

void
ags_ssh_host_disconnect (AgsSshHost *self)
{
  ags_ssh_link_disconnect (self->link);
}

void
ags_ssh_host_set_means (AgsSshHost *self, AgsClock *clock, AgsSshDialFunc dial, gpointer data)
{
  ags_ssh_link_set_means (self->link, clock, dial, data);
}
