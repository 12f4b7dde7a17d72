/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Another machine for tests in C: its host dials the real relay, with no ssh between them. That
 * runs here, in the test's home folder, which has to be an isolated one. */

#pragma once

#include "host/ags-ssh-host.h"

typedef struct
{
  AgsHost *host; /* ags_get_host () gives it too. It is not reached yet. */
  guint n_dials;
  guint n_dialing; /* now */

  /* For the test to set, for later dials. */
  GStrv environment;
  const char *const *options; /* of “serve” */
  const char *program;        /* in place of the relay that was built */
  GError *error;              /* they fail with it; the machine frees it */
  gboolean is_hanging;        /* they never end */
  gboolean needs_asking;      /* they fail with AGS_ERROR_AUTH unless they may ask */

  GSocket *socket; /* our end of the latest link */
  GPtrArray *relays;
} AgsTestMachine;

/* @clock may be NULL, for real time. */
AgsTestMachine *ags_test_machine_new (const char *name, AgsClock *clock);
/* Disconnects, and ends each “serve”. Keepers are the test's to end. */
void ags_test_machine_free (AgsTestMachine *self);

/* These are about the latest link. Both ends see it break. */
void ags_test_machine_cut (AgsTestMachine *self);
/* Its “serve”. */
GSubprocess *ags_test_machine_get_relay (AgsTestMachine *self);
/* Nothing comes back over it until it is revived. */
void ags_test_machine_silence (AgsTestMachine *self);
void ags_test_machine_revive (AgsTestMachine *self);

/* Runs @func as a fiber, and the main loop until that returns. */
void ags_test_run_fiber (void (*func) (gpointer data), gpointer data);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AgsTestMachine, ags_test_machine_free)
