/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "sync/ags-local-agent.h"

#include <glib/gi18n.h>

#include "base/ags-fiber.h"
#include "base/ags-property.h"
#include "base/ags-util.h"
#include "host/ags-command.h"
#include "host/ags-installer.h"
#include "host/ags-programs.h"
#include "host/ags-ssh-host.h"
#include "net/ags-error.h"

struct _AgsLocalAgent
{
  GObject parent_instance;

  char *machine;
  const AgsProtocol *protocol;
  char *name;
  char *command;
  AgsAgentState state;
  char *detail;
  GCancellable *work; /* a check or an installation; @self lasts until it is cancelled */
};

G_DEFINE_FINAL_TYPE (AgsLocalAgent, ags_local_agent, G_TYPE_OBJECT)

static void
set_state (AgsLocalAgent *self, AgsAgentState state, const char *detail)
{
  AGS_NOTIFY_ON_RETURN (self);

  self->state = state;
  ags_set_string (&self->detail, detail);
}

static AgsBackend *
new_backend (AgsLocalAgent *self)
{
  AgsBackend *backend = ags_protocols_new_backend (self->protocol, 1);

  ags_backend_set_endpoint (
      backend, &(AgsEndpoint){ .address = self->command, .host = ags_local_agent_get_host (self) });
  return backend;
}

/* @error is a transport error if nobody knows. */
static gboolean
is_installed (AgsLocalAgent *self, GError **error)
{
  AgsHost *host = ags_local_agent_get_host (self);
  g_auto (GStrv) variables = NULL, words = NULL;
  g_autofree char *path = NULL;

  if (!ags_host_reach (host, error) || ags_fiber_is_cancelled ())
    return FALSE;

  words = self->command != NULL ? ags_host_parse_command (host, self->command, &variables, error)
                                : g_strdupv ((GStrv) self->protocol->local_command);
  path = words != NULL ? ags_host_locate_program (host, words[0], error) : NULL;
  return path != NULL;
}

static void
check (gpointer data)
{
  AgsLocalAgent *self = data;
  g_autoptr (GError) failure = NULL;
  gboolean is_there = is_installed (self, &failure);
  g_autoptr (AgsSignIn) sign_in = NULL;
  g_autoptr (GError) error = NULL;

  if (ags_fiber_is_cancelled ())
    return;

  if (!ags_host_is_reached (ags_local_agent_get_host (self)))
    set_state (self, AGS_AGENT_OUT_OF_REACH, NULL);
  else if (!is_there && ags_error_is_transport (failure))
    set_state (self, AGS_AGENT_BROKEN, failure->message);
  else if (!is_there)
    set_state (self, AGS_AGENT_MISSING, self->state == AGS_AGENT_MISSING ? self->detail : NULL);
  /* A server says it in the composer. The user's own command is not run for a mere look. */
  else if (!self->protocol->uses_pipes
           || (self->command != NULL && self->state != AGS_AGENT_SIGNED_OUT))
    set_state (self, AGS_AGENT_READY, NULL);
  else if (self->state != AGS_AGENT_READY)
    {
      set_state (self, AGS_AGENT_CHECKING, NULL);
      sign_in = ags_local_agent_describe_sign_in (self, &error);
    }

  if (!ags_fiber_is_cancelled ())
    g_clear_object (&self->work);
}

static void
progressed (guint n_packages, gpointer self)
{
  g_autofree char *detail = g_strdup_printf (
      ngettext ("%'u package fetched", "%'u packages fetched", n_packages), n_packages);

  if (!ags_fiber_is_cancelled ())
    set_state (self, AGS_AGENT_INSTALLING, detail);
}

static void
install (gpointer data)
{
  AgsLocalAgent *self = data;
  const AgsProtocol *protocol = self->protocol;
  g_autoptr (GError) error = NULL;

  set_state (self, AGS_AGENT_INSTALLING, NULL);
  ags_install (ags_local_agent_get_host (self),
               &(AgsInstallation){ protocol->package, protocol->local_command[0],
                                   protocol->node_version, progressed, self },
               &error);
  if (ags_fiber_is_cancelled ())
    return;

  if (error != NULL)
    set_state (self, AGS_AGENT_MISSING, error->message);
  check (self);
}

static void
stop_work (AgsLocalAgent *self)
{
  g_cancellable_cancel (self->work);
  g_clear_object (&self->work);
}

static void
start_work (AgsLocalAgent *self, void (*work) (gpointer self))
{
  stop_work (self);
  self->work = g_cancellable_new ();
  ags_fiber_start (self->work, work, self);
}

static void
ags_local_agent_finalize (GObject *object)
{
  AgsLocalAgent *self = AGS_LOCAL_AGENT (object);

  stop_work (self);
  g_free (self->machine);
  g_free (self->name);
  g_free (self->command);
  g_free (self->detail);

  G_OBJECT_CLASS (ags_local_agent_parent_class)->finalize (object);
}

static void
ags_local_agent_class_init (AgsLocalAgentClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_local_agent_finalize;

  AGS_FIELD_PROPERTY (klass, "name", G_TYPE_STRING, AgsLocalAgent, name);
  AGS_FIELD_PROPERTY (klass, "state", G_TYPE_UINT, AgsLocalAgent, state);
  AGS_FIELD_PROPERTY (klass, "detail", G_TYPE_STRING, AgsLocalAgent, detail);
}

static void
ags_local_agent_init (AgsLocalAgent *self)
{
}

AgsLocalAgent *
ags_local_agent_new (const char *machine, const AgsProtocol *protocol, const char *name,
                     const char *command)
{
  AgsLocalAgent *self = g_object_new (AGS_TYPE_LOCAL_AGENT, NULL);

  self->machine = g_strdup (machine);
  self->protocol = protocol;
  self->name = g_strdup (name);
  self->command = g_strdup (command);
  return self;
}

const char *
ags_local_agent_get_machine (AgsLocalAgent *self)
{
  return self->machine;
}

AgsHost *
ags_local_agent_get_host (AgsLocalAgent *self)
{
  return ags_get_host (self->machine);
}

const AgsProtocol *
ags_local_agent_get_protocol (AgsLocalAgent *self)
{
  return self->protocol;
}

const char *
ags_local_agent_get_name (AgsLocalAgent *self)
{
  return self->name;
}

AgsAgentState
ags_local_agent_get_state (AgsLocalAgent *self)
{
  return self->state;
}

const char *
ags_local_agent_get_detail (AgsLocalAgent *self)
{
  return self->detail;
}

AgsServerRecord
ags_local_agent_describe (AgsLocalAgent *self, const char *folder)
{
  return (AgsServerRecord){ .kind = (char *) self->protocol->kind,
                            .name = self->name,
                            .origin = AGS_ORIGIN_LOCAL,
                            .address = self->command,
                            .folder = (char *) folder,
                            .machine = self->machine };
}

gboolean
ags_local_agent_runs (AgsLocalAgent *self, AgsServer *server)
{
  const AgsServerRecord *record = ags_server_get_record (server);

  return record->origin == AGS_ORIGIN_LOCAL && g_str_equal (record->kind, self->protocol->kind)
         && g_strcmp0 (record->machine, self->machine) == 0
         && g_strcmp0 (record->address, self->command) == 0;
}

void
ags_local_agent_check (AgsLocalAgent *self)
{
  if (self->work == NULL)
    start_work (self, check);
}

void
ags_local_agent_install (AgsLocalAgent *self)
{
  if (self->state == AGS_AGENT_MISSING && self->protocol->package != NULL)
    start_work (self, install);
}

void
ags_local_agent_cancel (AgsLocalAgent *self)
{
  if (self->state != AGS_AGENT_INSTALLING)
    return;

  stop_work (self);
  set_state (self, AGS_AGENT_MISSING, NULL);
}

AgsSignIn *
ags_local_agent_describe_sign_in (AgsLocalAgent *self, GError **error)
{
  g_autoptr (AgsBackend) backend = new_backend (self);
  AgsSignIn *sign_in = ags_backend_describe_sign_in (backend, error);

  if (ags_fiber_is_cancelled ())
    return sign_in;

  if (sign_in == NULL)
    set_state (self, AGS_AGENT_BROKEN, (*error)->message);
  else
    set_state (self, sign_in->is_needed ? AGS_AGENT_SIGNED_OUT : AGS_AGENT_READY, NULL);
  return sign_in;
}

gboolean
ags_local_agent_sign_in (AgsLocalAgent *self, const char *method, GError **error)
{
  g_autoptr (AgsBackend) backend = new_backend (self);

  if (!ags_backend_sign_in (backend, method, error)
      || g_cancellable_set_error_if_cancelled (ags_fiber_get_cancellable (), error))
    return FALSE;

  set_state (self, AGS_AGENT_READY, NULL);
  return TRUE;
}
