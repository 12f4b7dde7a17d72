/* SPDX-License-Identifier: GPL-3.0-or-later */

/* One piece of an execution. Emits "changed" after any change, a delta included. */

#pragma once

#include "model/ags-records.h"

G_BEGIN_DECLS

#define AGS_TYPE_PART (ags_part_get_type ())
G_DECLARE_FINAL_TYPE (AgsPart, ags_part, AGS, PART, GObject)

AgsPart *ags_part_new (const AgsPartRecord *record);

const char *ags_part_get_id (AgsPart *self);
/* Valid until the part changes. Its text is never NULL. */
const AgsPartRecord *ags_part_get_record (AgsPart *self);
gsize ags_part_get_text_length (AgsPart *self);
/* Stays the same while the text and its gaps only grow at the end. */
guint ags_part_get_text_revision (AgsPart *self);
/* The ascending byte offsets at which text was missed. */
const guint32 *ags_part_get_gaps (AgsPart *self, gsize *n_gaps);
void ags_part_set_gaps (AgsPart *self, const guint32 *gaps, gsize n_gaps);

typedef struct
{
  AgsEventKind kind;
  double cost;
  gint64 tokens;
  gint64 number;
} AgsEvent;

/* All zero for a part that is no event. */
AgsEvent ags_part_get_event (AgsPart *self);

gboolean ags_part_is_request (AgsPart *self);
/* Whether it waits for the user. */
gboolean ags_part_is_open_request (AgsPart *self);

/* These return whether the part changed. */
gboolean ags_part_update (AgsPart *self, const AgsPartRecord *update);
gboolean ags_part_append_text (AgsPart *self, const char *text);

/* What follows is never stored. */

/* Of a request: whether our answer is on its way, and why the last one did not take. */
gboolean ags_part_get_answering (AgsPart *self);
const char *ags_part_get_problem (AgsPart *self);
void ags_part_set_answering (AgsPart *self, gboolean answering, const char *problem);
/* Like that, for the answer that a grant gives: until it fails, the request is not the user's. */
void ags_part_set_granted (AgsPart *self);

G_END_DECLS
