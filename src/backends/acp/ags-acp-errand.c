/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/acp/ags-acp-errand.h"

#include "host/ags-programs.h"

typedef struct
{
  AgsAcpErrandFunc func;
  gpointer subject;
  gpointer data;
  GDestroyNotify free_data;
  AgsFuture *outcome;
  gboolean is_settled;
} Errand;

static void
clear_errand (gpointer data)
{
  Errand *errand = data;

  if (errand->free_data != NULL && errand->data != NULL)
    errand->free_data (errand->data);
  g_object_unref (errand->subject);
  ags_future_unref (errand->outcome);
}

static void
settle (Errand *errand, const GError *error)
{
  if (errand->is_settled)
    return;

  errand->is_settled = TRUE;
  ags_future_settle (errand->outcome, NULL, error != NULL ? g_error_copy (error) : NULL);
}

static void
run (gpointer data)
{
  Errand *errand = data;
  g_autoptr (GError) error = NULL;

  errand->func (errand->subject, errand->data, &error);
  settle (errand, error);
  g_rc_box_release_full (errand, clear_errand);
}

static gboolean
run_until_lost (AgsHost *given, Errand *errand, GError **error)
{
  g_autoptr (AgsHost) host = g_object_ref (given);
  gulong handler = g_signal_connect_swapped (host, "lost", G_CALLBACK (settle), errand);
  gboolean succeeded;

  ags_fiber_start (ags_fiber_get_cancellable (), run, g_rc_box_acquire (errand));
  succeeded = ags_future_await (errand->outcome, NULL, error);
  g_signal_handler_disconnect (host, handler);
  /* Others have yet to hear of the loss. */
  if (!succeeded)
    ags_fiber_sleep (0, NULL);
  return succeeded;
}

gboolean
ags_acp_run_errand (AgsHost *host, AgsAcpErrandFunc func, gpointer subject, gpointer data,
                    GDestroyNotify free_data, GError **error)
{
  Errand *errand = g_rc_box_new (Errand);
  gboolean succeeded;

  *errand = (Errand){ func, g_object_ref (subject), data, free_data, ags_future_new (NULL, NULL) };
  if (host == NULL || ags_host_get_name (host) == NULL)
    succeeded = func (subject, data, error);
  else if (ags_host_is_reached (host))
    succeeded = run_until_lost (host, errand, error);
  else
    succeeded = ags_host_fail_as_unreached (host, error);

  g_rc_box_release_full (errand, clear_errand);
  return succeeded;
}
