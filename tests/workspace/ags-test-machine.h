/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "host/ags-host.h"

/* A host with a name that runs its commands here, and loses its link at the one that it is told to.
 * It counts only those of the fiber that made it. */

#define TEST_TYPE_MACHINE (test_machine_get_type ())
G_DECLARE_FINAL_TYPE (TestMachine, test_machine, TEST, MACHINE, AgsHost)

typedef enum
{
  LOSS_OF_REQUEST,
  LOSS_OF_ANSWER,
  LOSS_WHILE_RUNNING, /* the command goes on */
  LOSS_OF_INPUT,      /* the command gets half of it */
} Loss;

struct _TestMachine
{
  AgsHost parent_instance;

  char *home;
  char *data_folder;
  GCancellable *owner;
  guint n_commands;
  guint n_running; /* of any fiber */

  guint doomed; /* the number of the command, from 1 on */
  Loss loss;
  gboolean stays_down; /* rather than come back in a moment */
  gboolean is_down;
  guint n_dials;
};

TestMachine *test_machine_new (const char *home);
/* At the @nth command from now. */
void test_machine_doom (TestMachine *self, guint nth, Loss loss);
/* Whether that has come. If not, it never does. */
gboolean test_machine_has_struck (TestMachine *self);
void test_machine_come_back (TestMachine *self);
