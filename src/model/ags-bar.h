/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Where the time of one model step, tool call or workflow task went. Emits "changed". */

#pragma once

#include "model/ags-part.h"

G_BEGIN_DECLS

/* The end of a span that has not ended. An end of 0 is not known. */
#define AGS_ONGOING G_MAXINT64

typedef enum
{
  AGS_SPAN_WORK,
  AGS_SPAN_FAILED_WORK,
  AGS_SPAN_AGENT,
  AGS_SPAN_BACKOFF,
  AGS_SPAN_WAIT, /* for the user */
} AgsSpanKind;

typedef struct
{
  AgsSpanKind kind;
  gint64 start;
  gint64 end;
} AgsSpan;

typedef enum
{
  AGS_BAR_RUNNING,
  AGS_BAR_WAITING,
  AGS_BAR_RETRYING,
  AGS_BAR_DONE,
  AGS_BAR_FAILED,
  AGS_BAR_SKIPPED,
  AGS_BAR_UNFINISHED,
} AgsBarState;

#define AGS_TYPE_BAR (ags_bar_get_type ())
G_DECLARE_FINAL_TYPE (AgsBar, ags_bar, AGS, BAR, GObject)

/* Only its trace changes it. */
struct _AgsBar
{
  GObject parent_instance;

  char *id;
  AgsPart *part; /* the step or the call; of a task, its first event */
  AgsBarState state;
  GArray *spans; /* AgsSpan, in order; none if the server gives no start */
  guint n_attempts;
  double cost;
  gint64 tokens;
};

AgsBar *ags_bar_new (const char *id, AgsPart *part);
const char *ags_bar_get_id (AgsBar *self);

/* These are 0 if not known, and the end may be AGS_ONGOING. */
gint64 ags_bar_get_start (AgsBar *self);
gint64 ags_bar_get_end (AgsBar *self);
/* The time in spans of that kind, up to @now; -1 if that of one is not known. */
gint64 ags_bar_sum (AgsBar *self, AgsSpanKind kind, gint64 now);

/* Ends the span under way, if any, at @time. */
void ags_bar_close (AgsBar *self, gint64 time);
/* Does that, and opens the next. */
void ags_bar_open (AgsBar *self, AgsSpanKind kind, gint64 time);
/* Marks the work since the last backoff as failed. */
void ags_bar_fail_attempt (AgsBar *self);
/* For one that was thought unfinished. */
void ags_bar_resume (AgsBar *self);
void ags_bar_emit_changed (AgsBar *self);

G_END_DECLS
