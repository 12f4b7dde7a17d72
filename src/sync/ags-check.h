/* SPDX-License-Identifier: GPL-3.0-or-later */

/* One walk along the path to a server, which ends at the first step that fails.
 *
 * Properties: outcome, remedy, and progress: the step that runs, or AGS_CHECK_N_STEPS once it has
 * ended. The findings change with that. */

#pragma once

#include "backends/ags-backend.h"
#include "base/ags-clock.h"

G_BEGIN_DECLS

typedef enum
{
  AGS_CHECK_NAME,
  AGS_CHECK_CONNECTION,
  AGS_CHECK_ENCRYPTION, /* or a machine's host key */
  AGS_CHECK_SIGN_IN,    /* to the machine, if there is one */
  AGS_CHECK_RELAY,
  AGS_CHECK_PROTOCOL,
  AGS_CHECK_EVENTS,
  AGS_CHECK_N_STEPS
} AgsCheckStep;

typedef enum
{
  AGS_VERDICT_NOT_REACHED,
  AGS_VERDICT_RUNNING,
  AGS_VERDICT_PASSED,
  AGS_VERDICT_SKIPPED,  /* it does not apply */
  AGS_VERDICT_UNTESTED, /* it applies, but there was no way to tell */
  AGS_VERDICT_FAILED,
} AgsVerdict;

typedef struct
{
  const char *title; /* NULL if the way to this server has no such step */
  AgsVerdict verdict;
  char *detail;       /* may be NULL, and may quote the server */
  char *plain_detail; /* the same with none of the server's words */
} AgsFinding;

#define AGS_TYPE_CHECK (ags_check_get_type ())
G_DECLARE_FINAL_TYPE (AgsCheck, ags_check, AGS, CHECK, GObject)

/* Starts at once. Events are tried on the list of sessions or, if that has none, on @session, which
 * may be NULL. @is_local is whether the agent is ours to start. */
AgsCheck *ags_check_new (AgsBackend *backend, AgsClock *clock, const AgsTopic *session,
                         gboolean is_local);
/* Does nothing once it has ended. */
void ags_check_cancel (AgsCheck *self);

gboolean ags_check_is_running (AgsCheck *self);
/* Milliseconds since the epoch. */
gint64 ags_check_get_date (AgsCheck *self);
const AgsFinding *ags_check_get_finding (AgsCheck *self, AgsCheckStep step);
/* The outcome in a few words; NULL while it runs. */
const char *ags_check_get_outcome (AgsCheck *self);

G_END_DECLS
