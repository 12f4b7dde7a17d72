/* SPDX-License-Identifier: GPL-3.0-or-later */

/* One item of the conversation's list. It emits "changed" at most once a frame, so widgets listen
 * to it rather than to its subject.
 *
 * Before a step is folded away, its row emits "query-attention". A handler returns TRUE if the
 * reader is looking at it, and then it stays. */

#pragma once

#include "model/ags-execution.h"
#include "ui/chat/ags-view-state.h"

G_BEGIN_DECLS

/* Each names its subject, if it has one. */
typedef enum
{
  AGS_ROW_HEAD,     /* what lies above the first turn: older history, or nothing */
  AGS_ROW_PROMPT,   /* AgsPart */
  AGS_ROW_BLOCK,    /* AgsBlock */
  AGS_ROW_ASIDE,    /* AgsBlock, of an expanded step */
  AGS_ROW_GAP,      /* text was missed here */
  AGS_ROW_STEP,     /* AgsPart: a tool call or reasoning */
  AGS_ROW_PLAN,     /* AgsPart */
  AGS_ROW_APPROVAL, /* AgsPart */
  AGS_ROW_QUESTION, /* AgsPart */
  AGS_ROW_REMARK,   /* AgsPart: an error, a retry or a notice */
  AGS_ROW_ENDING,   /* how its execution ended */
  AGS_ROW_ACTIVITY, /* AgsProgress: the agent is at work */
  AGS_ROW_OUTGOING, /* AgsOutgoing */
  AGS_ROW_FILE,     /* AgsPart */
  AGS_ROW_RUN,      /* AgsStepRun. Its steps follow it while it is expanded */
} AgsRowKind;

#define AGS_TYPE_ROW (ags_row_get_type ())
G_DECLARE_FINAL_TYPE (AgsRow, ags_row, AGS, ROW, GObject)

AgsRow *ags_row_new (AgsRowKind kind, AgsExecution *execution, gpointer subject);
AgsRow *ags_row_new_for_part (AgsRowKind kind, AgsExecution *execution, AgsPart *part,
                              AgsViewState *view_state);

/* Calls @update with @view after each change, for as long as @view lives. Returns a reference. */
AgsRow *ags_row_watch (AgsRow *self, GCallback update, gpointer view);

AgsRowKind ags_row_get_kind (AgsRow *self);
AgsExecution *ags_row_get_execution (AgsRow *self);
gpointer ags_row_get_subject (AgsRow *self);
/* NULL unless the subject is a part. */
AgsViewState *ags_row_get_view_state (AgsRow *self);

/* Whether the subject is known to be under way now. */
gboolean ags_row_is_busy (AgsRow *self);
/* What a row with no subject says, or NULL. */
const char *ags_row_get_message (AgsRow *self);
/* Emits "changed". */
void ags_row_update (AgsRow *self, gboolean busy, const char *message);

/* Whether it is the ending of the session’s newest turn. */
gboolean ags_row_is_latest (AgsRow *self);
void ags_row_set_latest (AgsRow *self, gboolean is_latest);

gboolean ags_row_has_attention (AgsRow *self);

/* Kept in the view state, if it has one. */
gboolean ags_row_get_expanded (AgsRow *self);
void ags_row_set_expanded (AgsRow *self, gboolean expanded);

G_END_DECLS
