/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Batches and transcripts as one line of words:
 *
 *   @e1/running          an execution; the parts after it are its own
 *   a:text/active=Hello  a part, with its text; "?" in place of "=…" if that is withheld
 *   a+there              a delta
 *   -@e1                 a removal
 *
 * A description shows each gap as "…". */

#pragma once

#include "model/ags-transcript.h"

AgsBatch *ags_test_batch (AgsBatchKind kind, const char *words);
/* Finished executions "e@first" to "e@last", each with one prompt. */
AgsBatch *ags_test_turns (AgsBatchKind kind, guint first, guint last, const char *older);
gboolean ags_test_apply (AgsTranscript *transcript, AgsBatchKind kind, const char *words);

char *ags_test_describe (AgsTranscript *transcript);
void ags_test_assert_turns (AgsTranscript *transcript, guint first, guint last);

#define ags_test_assert_transcript(transcript, words)                                              \
  G_STMT_START                                                                                     \
  {                                                                                                \
    g_autofree char *description = ags_test_describe (transcript);                                 \
    g_assert_cmpstr (description, ==, words);                                                      \
  }                                                                                                \
  G_STMT_END
