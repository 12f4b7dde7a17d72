/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A host at the end of a link that does as a test says. Nothing runs on it. */

#pragma once

#include "ags-fake-backend.h"

G_DECLARE_FINAL_TYPE (AgsFakeHost, ags_fake_host, AGS, FAKE_HOST, AgsHost)

struct _AgsFakeHost
{
  AgsHost parent_instance;

  int outcome; /* of an attempt to reach it, as for the fake backend */
  gboolean is_reached;
  guint n_dials;
  guint n_wakes;
  guint n_checks;
  guint n_pardons;
  AgsFuture *dialing;
};

AgsFakeHost *ags_fake_host_new (void);
/* As after the user has signed in. */
void ags_fake_host_bring_up (AgsFakeHost *self);
/* Later attempts have that @outcome. */
void ags_fake_host_lose (AgsFakeHost *self, int outcome);
