/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "model/ags-bar.h"

#include "base/ags-property.h"

G_DEFINE_FINAL_TYPE (AgsBar, ags_bar, G_TYPE_OBJECT)

static guint changed_signal;

static AgsSpan *
get_span (AgsBar *self, guint index)
{
  return &g_array_index (self->spans, AgsSpan, index);
}

static AgsSpan *
get_last_span (AgsBar *self)
{
  return self->spans->len > 0 ? get_span (self, self->spans->len - 1) : NULL;
}

static void
ags_bar_finalize (GObject *object)
{
  AgsBar *self = AGS_BAR (object);

  g_free (self->id);
  g_object_unref (self->part);
  g_array_unref (self->spans);

  G_OBJECT_CLASS (ags_bar_parent_class)->finalize (object);
}

static void
ags_bar_class_init (AgsBarClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_bar_finalize;

  changed_signal = AGS_SIGNAL (klass, "changed", 0);
}

static void
ags_bar_init (AgsBar *self)
{
  self->spans = g_array_new (FALSE, FALSE, sizeof (AgsSpan));
}

AgsBar *
ags_bar_new (const char *id, AgsPart *part)
{
  AgsBar *self = g_object_new (AGS_TYPE_BAR, NULL);

  self->id = g_strdup (id);
  self->part = g_object_ref (part);
  return self;
}

const char *
ags_bar_get_id (AgsBar *self)
{
  return self->id;
}

gint64
ags_bar_get_start (AgsBar *self)
{
  return self->spans->len > 0 ? get_span (self, 0)->start : 0;
}

gint64
ags_bar_get_end (AgsBar *self)
{
  return self->spans->len > 0 ? get_last_span (self)->end : 0;
}

gint64
ags_bar_sum (AgsBar *self, AgsSpanKind kind, gint64 now)
{
  gint64 sum = 0;

  for (guint i = 0; i < self->spans->len; i++)
    {
      const AgsSpan *span = get_span (self, i);

      if (span->kind == kind && span->end == 0)
        return -1;
      if (span->kind == kind)
        sum += MAX (0, (span->end == AGS_ONGOING ? now : span->end) - span->start);
    }

  return sum;
}

void
ags_bar_close (AgsBar *self, gint64 time)
{
  AgsSpan *last = get_last_span (self);

  if (last != NULL && last->end == AGS_ONGOING)
    last->end = time > 0 ? MAX (time, last->start) : 0;
}

void
ags_bar_open (AgsBar *self, AgsSpanKind kind, gint64 time)
{
  AgsSpan *last = get_last_span (self);

  if (last != NULL && last->end == AGS_ONGOING && last->kind == kind)
    return;

  ags_bar_close (self, time);
  if (time > 0)
    g_array_append_vals (self->spans,
                         &(AgsSpan){ kind, MAX (time, ags_bar_get_end (self)), AGS_ONGOING }, 1);
}

void
ags_bar_resume (AgsBar *self)
{
  AgsSpan *last = get_last_span (self);

  self->state = AGS_BAR_RUNNING;
  if (last != NULL && last->end == 0)
    last->end = AGS_ONGOING;
}

void
ags_bar_fail_attempt (AgsBar *self)
{
  for (guint i = self->spans->len; i > 0 && get_span (self, i - 1)->kind != AGS_SPAN_BACKOFF; i--)
    if (get_span (self, i - 1)->kind != AGS_SPAN_WAIT)
      get_span (self, i - 1)->kind = AGS_SPAN_FAILED_WORK;
}

void
ags_bar_emit_changed (AgsBar *self)
{
  g_signal_emit (self, changed_signal, 0);
}
