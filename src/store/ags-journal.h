/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "store/ags-write.h"

G_BEGIN_DECLS

/* What the turns in a checkout did to its files, and what the user has chosen for a project. Git
 * holds the contents; this says whose they are. */

typedef struct
{
  char *name; /* ours, and that of its refs */
  /* These are NULL once its session has been deleted. */
  char *server_id;
  char *session_id;
  char *title;
  char *execution_id; /* NULL until the agent has shown one */
  char *checkout;
  char *repository;
  /* At its last checkpoint. */
  char *tree;
  char *head;
  gint64 marked_at;
  gboolean is_open;
  gboolean is_late; /* it began without a checkpoint */
  AgsTally tally;
  char *machine; /* that of its checkout; NULL for this computer */
} AgsTurnRecord;

/* That a turn made a change. These numbers are stored. */
typedef enum
{
  AGS_CERTAINTY_DOUBTFUL, /* it may as well be somebody else’s */
  AGS_CERTAINTY_PRESUMED, /* it was made while the turn ran a command */
  AGS_CERTAINTY_SHOWN,
} AgsCertainty;

/* Between two checkpoints. A version is as for AgsFileEdit. */
typedef struct
{
  gint64 key;
  const AgsTurnRecord *turn;
  char *path;
  char *before;
  char *after;
  AgsCertainty certainty;
  gboolean is_reverted;
} AgsChangeRecord;

/* Oldest first. */
typedef struct
{
  GPtrArray *turns;
  GPtrArray *changes;
} AgsJournal;

/* Its strings are never NULL. */
typedef struct
{
  gboolean uses_worktrees;
  char *base;
  char *copied; /* patterns, as in a shell */
  char *setup;
  char *trusted_filters;
} AgsProject;

void ags_turn_record_free (AgsTurnRecord *turn);
gboolean ags_turn_record_is_of (const AgsTurnRecord *turn, AgsSession *session);
void ags_journal_free (AgsJournal *journal);
void ags_project_free (AgsProject *project);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (AgsJournal, ags_journal_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (AgsProject, ags_project_free)

/* For fibers. The same path on another @machine is another checkout, and another project. */
AgsJournal *ags_journal_read (AgsStore *store, const char *machine, const char *checkout,
                              gboolean with_changes, GError **error);
/* The turns of all checkouts, by repository; or only those whose sessions have been deleted. */
AgsJournal *ags_journal_read_all (AgsStore *store, gboolean only_orphans, GError **error);
AgsProject *ags_project_read (AgsStore *store, const char *machine, const char *folder,
                              GError **error);

/* A turn keeps the session that it was first written with. */
void ags_write_turn (AgsWrite *write, const AgsTurnRecord *turn);
void ags_write_turn_removal (AgsWrite *write, const AgsTurnRecord *turn);
void ags_write_change (AgsWrite *write, const AgsChangeRecord *change);
void ags_write_reverted (AgsWrite *write, gint64 change, gboolean is_reverted);
void ags_write_project (AgsWrite *write, const char *machine, const char *folder,
                        const AgsProject *project);

G_END_DECLS
