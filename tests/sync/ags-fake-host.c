/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ags-fake-host.h"

G_DEFINE_FINAL_TYPE (AgsFakeHost, ags_fake_host, AGS_TYPE_HOST)

static gboolean
reach (AgsHost *host, GError **error)
{
  AgsFakeHost *self = AGS_FAKE_HOST (host);
  g_autoptr (AgsFuture) dialing = ags_future_ref (self->dialing);

  self->n_dials++;
  ags_fiber_leave_starter ();
  if (self->outcome == AGS_FAKE_HANGS)
    return ags_future_await (dialing, NULL, error);

  if (self->outcome == AGS_FAKE_WORKS)
    ags_fake_host_bring_up (self);
  else
    g_set_error_literal (error, AGS_ERROR, self->outcome, "The machine says no.");
  return self->is_reached;
}

static gboolean
is_reached (AgsHost *host)
{
  return AGS_FAKE_HOST (host)->is_reached;
}

static gboolean
check (AgsHost *host, GError **error)
{
  AGS_FAKE_HOST (host)->n_checks++;
  return TRUE;
}

static void
wake (AgsHost *host)
{
  AGS_FAKE_HOST (host)->n_wakes++;
}

static void
forget_refusal (AgsHost *host)
{
  AGS_FAKE_HOST (host)->n_pardons++;
}

static void
ags_fake_host_finalize (GObject *object)
{
  ags_future_unref (AGS_FAKE_HOST (object)->dialing);

  G_OBJECT_CLASS (ags_fake_host_parent_class)->finalize (object);
}

static void
ags_fake_host_class_init (AgsFakeHostClass *klass)
{
  AgsHostClass *host_class = AGS_HOST_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ags_fake_host_finalize;
  host_class->reach = reach;
  host_class->is_reached = is_reached;
  host_class->check = check;
  host_class->wake = wake;
  host_class->forget_refusal = forget_refusal;
}

static void
ags_fake_host_init (AgsFakeHost *self)
{
  self->outcome = AGS_FAKE_WORKS;
  self->dialing = ags_future_new (NULL, NULL);
}

AgsFakeHost *
ags_fake_host_new (void)
{
  return g_object_new (ags_fake_host_get_type (), NULL);
}

void
ags_fake_host_bring_up (AgsFakeHost *self)
{
  g_autoptr (AgsFuture) dialing = self->dialing;

  self->dialing = ags_future_new (NULL, NULL);
  self->outcome = AGS_FAKE_WORKS;
  if (!self->is_reached)
    {
      self->is_reached = TRUE;
      g_signal_emit_by_name (self, "reached");
    }
  ags_future_settle (dialing, NULL, NULL);
}

void
ags_fake_host_lose (AgsFakeHost *self, int outcome)
{
  g_autoptr (GError) error = g_error_new_literal (AGS_ERROR, AGS_ERROR_DROPPED, "The link broke.");

  self->outcome = outcome;
  self->is_reached = FALSE;
  g_signal_emit_by_name (self, "lost", error);
}
