/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "model/ags-execution.h"

G_BEGIN_DECLS

/* What a turn’s tool calls show of the files that it may have changed since the last checkpoint. */

typedef enum
{
  AGS_CLAIM_NONE,
  AGS_CLAIM_VAGUE,   /* it may have, and nothing shows it */
  AGS_CLAIM_COMMAND, /* it was running something that can change any file */
  AGS_CLAIM_EDIT,    /* one of its editing tools named the file */
} AgsClaim;

typedef struct _AgsEvidence AgsEvidence;

/* Whether it is a call of a tool that can change files. */
gboolean ags_part_may_write (AgsPart *part);

/* How the times of a turn’s calls are to be read. */
typedef struct
{
  gint64 lead;          /* of their clock over ours, in milliseconds */
  gboolean may_be_late; /* they may be those at which the news came */
} AgsCallClock;

/* Of the calls whose ids are not in @settled. The agent works in @folder, which is @prefix from
 * the top of the checkout. */
AgsEvidence *ags_evidence_new (AgsExecution *execution, GHashTable *settled, const char *folder,
                               const char *prefix, AgsCallClock clock);
void ags_evidence_free (AgsEvidence *self);

/* Call for each changed file first. An edit that explains none may have been to any. */
void ags_evidence_note_change (AgsEvidence *self, const char *path);

/* @changed_at is in milliseconds since the epoch, or 0 if that is not known. */
AgsClaim ags_evidence_judge (AgsEvidence *self, const char *path, gint64 changed_at);

/* For a file that it has AGS_CLAIM_EDIT to: what its tools report, and its claim to the rest. */
GPtrArray *ags_evidence_list_diffs (AgsEvidence *self, const char *path);
AgsClaim ags_evidence_judge_excess (AgsEvidence *self, const char *path, gint64 changed_at);

G_END_DECLS
