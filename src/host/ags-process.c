/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "host/ags-process.h"

#include "base/ags-fiber.h"
#include "base/ags-property.h"

typedef struct
{
  AgsFuture *exit;
  int status;
} AgsProcessPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (AgsProcess, ags_process, G_TYPE_OBJECT)

static guint exited_signal;

static AgsProcessPrivate *
get_private (AgsProcess *self)
{
  return ags_process_get_instance_private (self);
}

static void
ags_process_finalize (GObject *object)
{
  ags_future_unref (get_private (AGS_PROCESS (object))->exit);

  G_OBJECT_CLASS (ags_process_parent_class)->finalize (object);
}

static void
ags_process_class_init (AgsProcessClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_process_finalize;

  exited_signal = AGS_SIGNAL (klass, "exited", 1, G_TYPE_INT);
}

static void
ags_process_init (AgsProcess *self)
{
  get_private (self)->exit = ags_future_new (NULL, NULL);
}

void
ags_process_set_exited (AgsProcess *process, int status)
{
  g_autoptr (AgsProcess) self = g_object_ref (process);

  get_private (self)->status = status;
  g_signal_emit (self, exited_signal, 0, status);
  ags_future_settle (get_private (self)->exit, NULL, NULL);
}

void
ags_process_end (AgsProcess *self)
{
  AGS_PROCESS_GET_CLASS (self)->end (self);
}

gboolean
ags_process_await_exit (AgsProcess *self, int *status, GError **error)
{
  if (!ags_future_await (get_private (self)->exit, NULL, error))
    return FALSE;

  *status = get_private (self)->status;
  return TRUE;
}

GOutputStream *
ags_process_get_stdin (AgsProcess *self)
{
  return AGS_PROCESS_GET_CLASS (self)->get_stdin (self);
}

GInputStream *
ags_process_get_stdout (AgsProcess *self)
{
  return AGS_PROCESS_GET_CLASS (self)->get_stdout (self);
}

char *
ags_process_dup_last_words (AgsProcess *self)
{
  return AGS_PROCESS_GET_CLASS (self)->dup_last_words (self);
}

int
ags_subprocess_get_status (GSubprocess *process)
{
  return g_subprocess_get_if_exited (process) ? g_subprocess_get_exit_status (process)
                                              : 128 + g_subprocess_get_term_sig (process);
}
