/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "sync/ags-machine.h"

#include <glib/gi18n.h>

#include "base/ags-property.h"
#include "base/ags-util.h"
#include "host/ags-command.h"
#include "net/ags-error.h"

#define MAX_FOLDERS "5000"

struct _AgsMachine
{
  GObject parent_instance;

  char *destination;
  AgsHost *host; /* lasts as long as the app */
  char *home;
  guint n_attempts;
  guint n_asking; /* of those */
  GError *failure;
};

G_DEFINE_FINAL_TYPE (AgsMachine, ags_machine, G_TYPE_OBJECT)

static void
reached_cb (AgsMachine *self)
{
  ags_set_string (&self->home, ags_host_get_home (self->host));
  g_clear_error (&self->failure);
  ags_notify_changes (self);
}

static void
lost_cb (AgsMachine *self, const GError *error)
{
  g_clear_error (&self->failure);
  if (error != NULL && !g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    self->failure = g_error_copy (error);
  ags_notify_changes (self);
}

static void
ags_machine_finalize (GObject *object)
{
  AgsMachine *self = AGS_MACHINE (object);

  g_free (self->destination);
  g_free (self->home);
  g_clear_error (&self->failure);

  G_OBJECT_CLASS (ags_machine_parent_class)->finalize (object);
}

static void
ags_machine_class_init (AgsMachineClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_machine_finalize;

  AGS_PROPERTY (klass, "destination", G_TYPE_STRING, ags_machine_get_destination);
  AGS_PROPERTY (klass, "name", G_TYPE_STRING, ags_machine_get_name);
  AGS_PROPERTY (klass, "host", AGS_TYPE_HOST, ags_machine_get_host);
  AGS_DERIVED_PROPERTY (klass, "home", G_TYPE_STRING, ags_machine_get_home);
  AGS_DERIVED_PROPERTY (klass, "state", G_TYPE_UINT, ags_machine_get_state);
  AGS_DERIVED_PROPERTY (klass, "problem", G_TYPE_STRING, ags_machine_get_problem);
}

static void
ags_machine_init (AgsMachine *self)
{
}

AgsMachine *
ags_machine_new (const char *destination, const char *home)
{
  AgsMachine *self = g_object_new (AGS_TYPE_MACHINE, NULL);

  self->destination = g_strdup (destination);
  self->host = ags_get_host (destination);
  self->home = g_strdup (ags_host_get_home (self->host) ?: home);
  AGS_WATCH (self, self->host, "reached", reached_cb);
  AGS_WATCH (self, self->host, "lost", lost_cb);
  ags_notify_changes (self);
  return self;
}

const char *
ags_machine_get_destination (AgsMachine *self)
{
  return self->destination;
}

const char *
ags_machine_get_name (AgsMachine *self)
{
  return ags_host_get_name (self->host);
}

AgsHost *
ags_machine_get_host (AgsMachine *self)
{
  return self->host;
}

const char *
ags_machine_get_home (AgsMachine *self)
{
  return self->home;
}

AgsMachineState
ags_machine_get_state (AgsMachine *self)
{
  if (ags_host_is_reached (self->host))
    return AGS_MACHINE_ONLINE;
  if (self->n_attempts > 0)
    return AGS_MACHINE_CONNECTING;
  if (self->failure == NULL)
    return AGS_MACHINE_IDLE;

  return g_error_matches (self->failure, AGS_ERROR, AGS_ERROR_AUTH) ? AGS_MACHINE_SIGNED_OUT
                                                                    : AGS_MACHINE_FAILED;
}

const char *
ags_machine_get_problem (AgsMachine *self)
{
  AgsMachineState state = ags_machine_get_state (self);

  return state == AGS_MACHINE_SIGNED_OUT || state == AGS_MACHINE_FAILED ? self->failure->message
                                                                        : NULL;
}

gboolean
ags_machine_is_signing_in (AgsMachine *self)
{
  return self->n_asking > 0;
}

gboolean
ags_machine_reach (AgsMachine *machine, AgsSshAskFunc ask, gpointer user_data, GError **error)
{
  g_autoptr (AgsMachine) self = g_object_ref (machine);
  g_autoptr (GError) failure = NULL;

  if (ags_host_is_reached (self->host))
    return TRUE;

  self->n_attempts++;
  self->n_asking += ask != NULL;
  ags_notify_changes (self);
  if (ask != NULL)
    ags_ssh_host_sign_in (AGS_SSH_HOST (self->host), ask, user_data, &failure);
  else
    ags_host_reach (self->host, &failure);
  self->n_attempts--;
  self->n_asking -= ask != NULL;

  /* To give up changes nothing. */
  if (g_error_matches (failure, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    ags_notify_changes (self);
  else
    lost_cb (self, failure);

  if (failure == NULL)
    return TRUE;
  g_propagate_error (error, g_steal_pointer (&failure));
  return FALSE;
}

void
ags_machine_let_go (AgsMachine *self)
{
  AgsSshDialer *dialer = ags_ssh_host_get_dialer (AGS_SSH_HOST (self->host));

  ags_ssh_dialer_set_may_copy (dialer, FALSE);
  ags_ssh_dialer_forget_secrets (dialer);
  ags_ssh_host_disconnect (AGS_SSH_HOST (self->host));
}

GStrv
ags_machine_list_folders (AgsMachine *self, const char *folder, GError **error)
{
  static const char script[] = "cd -- \"$1\" && [ -r . ] || exit; n=0\n"
                               "for name in */ .[!.]*/ ..?*/; do\n"
                               "  [ -d \"$name\" ] && printf %s \"$name\" || continue\n"
                               "  [ $((n += 1)) -lt " MAX_FOLDERS " ] || break\n"
                               "done; exit 0";
  const char *argv[] = { "sh", "-c", script, "sh", folder, NULL };
  g_autoptr (GStrvBuilder) names = g_strv_builder_new ();
  g_auto (AgsOutcome) outcome = { 0 };
  AgsHost *host = self->host;

  if (!ags_machine_reach (self, NULL, NULL, error)
      || !ags_command_run (host, argv, NULL, &outcome, error))
    return NULL;
  if (outcome.status != 0)
    {
      g_set_error_literal (error, AGS_ERROR, AGS_ERROR_GONE,
                           _ ("There is no such folder, or it cannot be read."));
      return NULL;
    }

  /* Each ends with a slash, the one sign that no name has. */
  for (char *name = outcome.output->str, *end; (end = strchr (name, '/')) != NULL; name = end + 1)
    {
      *end = '\0';
      if (g_utf8_validate (name, -1, NULL))
        g_strv_builder_add (names, name);
    }
  return g_strv_builder_end (names);
}

const char *
ags_server_get_machine_name (AgsServer *server)
{
  return ags_host_get_name (ags_get_host (ags_server_get_record (server)->machine));
}

char *
ags_server_dup_full_name (AgsServer *server)
{
  const char *name = ags_server_get_record (server)->name;
  const char *machine = ags_server_get_machine_name (server);

  /* Translators: an agent, and then the machine that it runs on. */
  return machine != NULL ? g_strdup_printf (_ ("%1$s on %2$s"), name, machine) : g_strdup (name);
}

char *
ags_expand_folder (const char *typed, const char *home, const char *base)
{
  if (g_str_equal (typed, "~") || g_str_has_prefix (typed, "~/"))
    return g_build_filename (home, typed + 1, NULL);

  return g_path_is_absolute (typed) ? g_strdup (typed) : g_build_filename (base, typed, NULL);
}
