/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ags-lossy-host.h"

#include "base/ags-fiber.h"
#include "host/ags-command.h"
#include "host/ags-native-host.h"
#include "host/ags-programs.h"
#include "net/ags-error.h"

G_DEFINE_FINAL_TYPE (LossyHost, lossy_host, AGS_TYPE_HOST)

typedef struct
{
  LossyHost *machine;
  const char *const *argv;
  const GString *input;
  gboolean is_halved;
} Command;

static gboolean
run_here (LossyHost *self, const char *const *argv, const GString *input, AgsOutcome *outcome,
          GError **error)
{
  gboolean has_run;

  self->n_running++;
  has_run = ags_command_run (ags_native_host_get (), argv, input, outcome, error);
  self->n_running--;
  return has_run;
}

static void
run_unheard (gpointer data)
{
  const Command *command = data;
  g_auto (GStrv) argv = g_strdupv ((GStrv) command->argv);
  g_autoptr (GString) input = g_string_new (NULL);
  g_auto (AgsOutcome) outcome = { 0 };

  if (command->input != NULL)
    g_string_append_len (input, command->input->str,
                         (gssize) command->input->len >> command->is_halved);
  run_here (command->machine, (const char *const *) argv, input, &outcome, NULL);
}

static void
come_back_cb (gpointer data)
{
  g_autoptr (LossyHost) self = data;

  lossy_host_come_back (self);
}

static gboolean
run (AgsHost *host, const char *const *argv, const GString *input, AgsOutcome *outcome,
     GError **error)
{
  LossyHost *self = LOSSY_HOST (host);
  Command command = { self, argv, input, self->loss == LOSS_OF_INPUT };

  if (self->is_down)
    return ags_host_fail_as_unreached (host, error);
  if (ags_fiber_get_cancellable () != self->owner || ++self->n_commands != self->doomed)
    return run_here (self, argv, input, outcome, error);

  if (self->loss == LOSS_WHILE_RUNNING)
    ags_fiber_start (NULL, run_unheard, &command);
  else if (self->loss != LOSS_OF_REQUEST)
    run_unheard (&command);

  self->is_down = self->stays_down;
  if (!self->stays_down)
    g_idle_add_once (come_back_cb, g_object_ref (self));
  g_set_error_literal (error, AGS_ERROR, AGS_ERROR_DROPPED, "Lost");
  return FALSE;
}

static gboolean
reach (AgsHost *host, GError **error)
{
  LOSSY_HOST (host)->n_dials++;
  return ags_host_fail_as_unreached (host, error);
}

static gboolean
is_reached (AgsHost *host)
{
  return !LOSSY_HOST (host)->is_down;
}

static const char *
get_name (AgsHost *host)
{
  return "far";
}

static const char *
get_machine (AgsHost *host)
{
  return "ssh://me@far:22";
}

static const char *
get_home (AgsHost *host)
{
  return LOSSY_HOST (host)->home;
}

static const char *
get_data_folder (AgsHost *host)
{
  return LOSSY_HOST (host)->data_folder;
}

static void
lossy_host_finalize (GObject *object)
{
  g_free (LOSSY_HOST (object)->home);
  g_free (LOSSY_HOST (object)->data_folder);

  G_OBJECT_CLASS (lossy_host_parent_class)->finalize (object);
}

static void
lossy_host_class_init (LossyHostClass *klass)
{
  AgsHostClass *host_class = AGS_HOST_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = lossy_host_finalize;
  host_class->run = run;
  host_class->reach = reach;
  host_class->is_reached = is_reached;
  host_class->get_name = get_name;
  host_class->get_machine = get_machine;
  host_class->get_home = get_home;
  host_class->get_data_folder = get_data_folder;
}

static void
lossy_host_init (LossyHost *self)
{
}

LossyHost *
lossy_host_new (const char *home)
{
  LossyHost *self = g_object_new (LOSSY_TYPE_HOST, NULL);

  self->home = g_strdup (home);
  self->data_folder = g_build_filename (home, "far 'data'", NULL);
  self->owner = ags_fiber_get_cancellable ();
  return self;
}

void
lossy_host_doom (LossyHost *self, guint nth, Loss loss)
{
  self->doomed = self->n_commands + nth;
  self->loss = loss;
}

gboolean
lossy_host_has_struck (LossyHost *self)
{
  gboolean has_struck = self->n_commands >= self->doomed;

  self->doomed = 0;
  return has_struck;
}

void
lossy_host_come_back (LossyHost *self)
{
  self->is_down = FALSE;
  g_signal_emit_by_name (self, "reached");
}
