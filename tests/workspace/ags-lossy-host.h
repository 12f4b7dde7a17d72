/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "host/ags-host.h"

/* A host with a name that runs its commands here, and loses its link at the one that it is told to.
 * It counts only those of the fiber that made it. */

#define LOSSY_TYPE_HOST (lossy_host_get_type ())
G_DECLARE_FINAL_TYPE (LossyHost, lossy_host, LOSSY, HOST, AgsHost)

typedef enum
{
  LOSS_OF_REQUEST,
  LOSS_OF_ANSWER,
  LOSS_WHILE_RUNNING, /* the command goes on */
  LOSS_OF_INPUT,      /* the command gets half of it */
} Loss;

struct _LossyHost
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

LossyHost *lossy_host_new (const char *home);
/* At the @nth command from now. */
void lossy_host_doom (LossyHost *self, guint nth, Loss loss);
/* Whether that has come. If not, it never does. */
gboolean lossy_host_has_struck (LossyHost *self);
void lossy_host_come_back (LossyHost *self);
