/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "model/ags-records.h"

G_BEGIN_DECLS

typedef enum
{
  /* What just happened. A new execution goes last, and a new part last in its execution. */
  AGS_BATCH_LIVE,
  /* The server's present state. Of the session list: every session. Of a session: its newest
   * executions, oldest first, each followed by all its parts, open requests included. */
  AGS_BATCH_SNAPSHOT,
  /* Whole executions from before the ones already fetched, laid out like a snapshot. */
  AGS_BATCH_PAGE,
} AgsBatchKind;

typedef enum
{
  AGS_CHANGE_PUT_SESSION,
  AGS_CHANGE_REMOVE_SESSION,
  AGS_CHANGE_PUT_EXECUTION,
  AGS_CHANGE_REMOVE_EXECUTION,
  AGS_CHANGE_PUT_PART,
  AGS_CHANGE_APPEND_TEXT,
  AGS_CHANGE_REMOVE_PART,
} AgsChangeKind;

typedef struct
{
  AgsChangeKind kind;
  union
  {
    AgsSessionRecord session;
    AgsExecutionRecord execution;
    AgsPartRecord part;
  };
} AgsChange;

/* Keyed changes, in order, with the cursor after them. Plain data: any thread may build one. */
typedef struct
{
  AgsBatchKind kind;
  GArray *changes;   /* AgsChange */
  char *cursor;      /* opaque; NULL leaves the earlier one */
  char *older;       /* of a snapshot or page: fetches the page before it; NULL at the beginning */
  gboolean has_more; /* of a fetched stretch of a log: more follows its cursor */
  gboolean undoes_all;    /* every execution from before this batch was taken back */
  gboolean changes_setup; /* the session's model, mode or level of asking may have changed */
  /* For a maker that keeps its own copy until ours is safe. Whoever stores the batch sets
   * @is_saved, on the main thread, once the disk has it and all before it. */
  gboolean wants_receipt;
  gboolean is_saved;
} AgsBatch;

#define AGS_TYPE_BATCH (ags_batch_get_type ())

GType ags_batch_get_type (void);

AgsBatch *ags_batch_new (AgsBatchKind kind);
AgsBatch *ags_batch_ref (AgsBatch *self);
void ags_batch_unref (AgsBatch *self);

void ags_batch_set_cursor (AgsBatch *self, const char *cursor);
void ags_batch_set_older (AgsBatch *self, const char *older);

/* These copy their arguments, and take a floating variant. A change that lacks an id is dropped.
 * In any kind of batch, a key may come more than once: the changes add up. */
void ags_batch_put_session (AgsBatch *self, const AgsSessionRecord *record);
void ags_batch_remove_session (AgsBatch *self, const char *id);
void ags_batch_put_execution (AgsBatch *self, const AgsExecutionRecord *record);
void ags_batch_remove_execution (AgsBatch *self, const char *id);
/* Ignored when applied if its execution is not held, or if it is new and has no kind. */
void ags_batch_put_part (AgsBatch *self, const AgsPartRecord *record);
/* Ignored when applied unless the part is held and not done. */
void ags_batch_append_text (AgsBatch *self, const char *execution_id, const char *part_id,
                            const char *text);
void ags_batch_remove_part (AgsBatch *self, const char *execution_id, const char *part_id);

static inline const AgsChange *
ags_batch_get_change (const AgsBatch *self, guint index)
{
  return &g_array_index (self->changes, AgsChange, index);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AgsBatch, ags_batch_unref)

G_END_DECLS
