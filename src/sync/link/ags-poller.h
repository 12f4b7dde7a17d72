/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Fetches a topic, one fetch at a time: now, or when its owner says that one is due. */

#pragma once

#include "sync/link/ags-supervisor.h"

G_BEGIN_DECLS

typedef struct _AgsPoller AgsPoller;

typedef struct
{
  /* When to fetch, or AGS_NEVER, given the soonest time that the usual interval allows. */
  gint64 (*get_due_time) (gint64 soonest, gpointer user_data);
  /* That time has come. */
  void (*due) (gpointer user_data);
  /* With either a batch or an error. */
  void (*fetched) (AgsBatch *batch, const GError *error, gpointer user_data);
} AgsPollerCallbacks;

AgsPoller *ags_poller_new (AgsSupervisor *supervisor, const AgsPollerCallbacks *callbacks,
                           gpointer user_data);
void ags_poller_free (AgsPoller *self);

/* Asks anew when a fetch is due. */
void ags_poller_plan (AgsPoller *self);
/* In place of any that is under way. */
void ags_poller_fetch (AgsPoller *self, const AgsTopic *topic);
/* Returns whether one was under way. */
gboolean ags_poller_cancel (AgsPoller *self);
gboolean ags_poller_is_fetching (AgsPoller *self);
/* Begins the interval again, as after a fetch. */
void ags_poller_postpone (AgsPoller *self);

G_END_DECLS
