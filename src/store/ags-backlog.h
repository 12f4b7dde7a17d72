/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Runs the store's jobs on its database, and keeps the writes that fail. For one thread. */

#pragma once

#include "store/ags-store.h"

G_BEGIN_DECLS

typedef struct
{
  AgsStoreJob run;
  gpointer data;
  GDestroyNotify free_data;
  GDestroyNotify free_result;
  AgsJobFlags flags;
  GTask *task; /* only passed along */

  gpointer result;
  GError *error;
} AgsJob;

/* What has happened since the last one, and how things stand. */
typedef struct
{
  GQueue finished; /* AgsJob */
  char *repair;
  char *problem;
  gboolean is_behind;
  gboolean has_chores; /* ags_backlog_catch_up () has something to do */
  gboolean has_set_aside;
} AgsBacklogReport;

typedef struct _AgsBacklog AgsBacklog;

AgsBacklog *ags_backlog_new (const char *directory);
void ags_backlog_free (AgsBacklog *self);

/* Takes @job, until a report gives it back. */
void ags_backlog_add (AgsBacklog *self, AgsJob *job);
/* Takes @secrets, in place of the earlier ones. */
void ags_backlog_set_secrets (AgsBacklog *self, GStrv secrets);
/* Tries again to open the file, to write what is owed, and to erase what was deleted. */
void ags_backlog_catch_up (AgsBacklog *self);
/* Fails the writes that are still owed. */
void ags_backlog_give_up (AgsBacklog *self);
/* Indexes a little, and returns whether there may be more. */
gboolean ags_backlog_use_spare_time (AgsBacklog *self);

void ags_backlog_report (AgsBacklog *self, AgsBacklogReport *report);

G_END_DECLS
