/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What is at the relay's end of a lane: a program, or a connection to a port. */

#pragma once

#include <poll.h>

#include "wire/ags-trunk-mux.h"

#define AGS_JOB_N_FDS 3
#define AGS_JOB_NEVER INT64_MAX

typedef struct _AgsJob AgsJob;

typedef struct
{
  int64_t now;            /* milliseconds */
  bool has_child_changed; /* since the last time */
  char **login;           /* its variables, or NULL while they are not known */
  const char *relay_folder;
} AgsJobSetting;

/* From the rest of an OPEN frame. It starts nothing yet, and becomes the lane's user data. */
AgsJob *ags_job_new (AgsLane *lane, AgsWireFrame *frame);
void ags_job_free (AgsJob *self);

/* Fills in up to AGS_JOB_N_FDS, which have to last until it is advanced, and says how many. Lowers
 * *@deadline to when it has to be advanced anyway. */
size_t ags_job_prepare (AgsJob *self, struct pollfd *fds, int64_t *deadline);
/* Does what needs no waiting. Returns false when it is over. */
bool ags_job_advance (AgsJob *self, const AgsJobSetting *setting);

void ags_job_resize (AgsJob *self, uint64_t n_columns, uint64_t n_rows);
/* Ends even what would run on without its lane. */
void ags_job_cancel (AgsJob *self);
