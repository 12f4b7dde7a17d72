/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What the steps of a task that acts on a whole session hand to each other. */

#pragma once

#include "backends/opencode/ags-opencode-round.h"
#include "backends/opencode/ags-opencode-settings.h"

G_BEGIN_DECLS

typedef struct
{
  char *session_id;
  char *folder;
  char *execution_id; /* where a fork cuts the session */
  AgsOpencodeSettings *settings;
  AgsOpencodeStep with_settings;

} AgsOpencodeJob;

/* Becomes the data of @task. @execution_id may be NULL. */
void ags_opencode_job_add (GTask *task, const AgsTopic *topic, const char *execution_id);
/* Takes @task. Goes on to @next, with no answers, unless that fails the task. */
void ags_opencode_job_load_settings (GTask *task, AgsOpencodeStep next);

G_END_DECLS
