/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Where a transcript stood at one moment, so that what it has gained since can be counted. */

#pragma once

#include "model/ags-transcript.h"

G_BEGIN_DECLS

typedef struct
{
  guint n_characters; /* of replies */
  guint n_turns;
  guint n_approvals; /* that wait for an answer; likewise questions */
  guint n_questions;
  guint n_prompts; /* of ours, that had to wait. The outbox knows these, not a bookmark. */
} AgsCatchUp;

typedef struct _AgsBookmark AgsBookmark;

AgsBookmark *ags_bookmark_new (AgsTranscript *transcript);
/* Takes NULL too. */
void ags_bookmark_free (AgsBookmark *self);

/* Adds to @catch_up. Older history that was loaded meanwhile is no news. */
void ags_bookmark_count_news (AgsBookmark *self, AgsCatchUp *catch_up);

G_END_DECLS
