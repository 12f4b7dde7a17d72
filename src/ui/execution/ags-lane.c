/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/execution/ags-lane.h"

#include <math.h>

#include "base/ags-property.h"
#include "ui/execution/ags-line-paint.h"
#include "ui/execution/ags-span-paint.h"
#include "ui/execution/ags-trace-text.h"
#include "ui/widgets/ags-compat.h"
#include "ui/widgets/ags-figures.h"

#define GAP 8
#define NAME_SHARE 0.34
#define MAX_NAME_WIDTH 260
#define MAX_INTERVALS 12
#define MIN_SPAN_WIDTH 2
/* In heights of the lane, which follow the font. */
#define LENGTH_WIDTH 2.7
#define MIN_TICK_SPACING 1.7

struct _AgsLane
{
  GtkWidget parent_instance;

  AgsTimeScale *scale;
  AgsBar *bar;
};

G_DEFINE_FINAL_TYPE (AgsLane, ags_lane, GTK_TYPE_WIDGET)

/* From the start of the line, whichever side that is. */
typedef struct
{
  double x;
  double width;
  gint64 step;
  guint n_intervals;
} Track;

static Track
lay_out (AgsLane *self)
{
  int width = gtk_widget_get_width (GTK_WIDGET (self));
  int height = MAX (gtk_widget_get_height (GTK_WIDGET (self)), 1);
  gint64 length = MAX (self->scale->now - self->scale->start, 1);
  Track track = { .x = round (MIN (width * NAME_SHARE, MAX_NAME_WIDTH)) + GAP };

  track.width = MAX (width - track.x - GAP - MIN (height * LENGTH_WIDTH, width * NAME_SHARE), 1);
  track.step = ags_choose_tick_step (
      length, CLAMP (track.width / (height * MIN_TICK_SPACING), 1, MAX_INTERVALS));
  track.n_intervals = (length + track.step - 1) / track.step;
  return track;
}

static double
locate (const Track *track, gint64 offset)
{
  return track->x
         + track->width * CLAMP (offset / (double) (track->step * track->n_intervals), 0, 1);
}

static void
draw_ticks (AgsLane *self, GtkSnapshot *snapshot, const Track *track, GdkRGBA color)
{
  double spacing = track->width / track->n_intervals;

  color.alpha *= self->bar != NULL ? 0.1F : 0.7F;
  for (guint i = 0; i <= track->n_intervals; i++)
    {
      double x = round (locate (track, i * track->step));
      g_autofree char *label = self->bar == NULL ? ags_format_tick (i * track->step) : NULL;

      if (label != NULL)
        ags_line_paint_text (GTK_WIDGET (self), snapshot, label, NULL, x - spacing / 2, spacing,
                             0.5, &color);
      else
        gtk_snapshot_append_color (snapshot, &color,
                                   &GRAPHENE_RECT_INIT (ags_line_mirror (GTK_WIDGET (self), x, 1),
                                                        0, 1,
                                                        gtk_widget_get_height (GTK_WIDGET (self))));
    }
}

static void
draw_spans (AgsLane *self, GtkSnapshot *snapshot, const Track *track)
{
  GtkWidget *widget = GTK_WIDGET (self);
  const AgsPartRecord *record = ags_part_get_record (self->bar->part);
  int height = gtk_widget_get_height (widget);
  double width = track->width + MIN_SPAN_WIDTH;
  cairo_t *cr = gtk_snapshot_append_cairo (
      snapshot,
      &GRAPHENE_RECT_INIT (ags_line_mirror (GTK_WIDGET (self), track->x, width), 0, width, height));
  double painted_until = 0;

  for (guint i = 0; i < self->bar->spans->len; i++)
    {
      const AgsSpan *span = &g_array_index (self->bar->spans, AgsSpan, i);
      gboolean is_agent = span->kind == AGS_SPAN_WORK && record->kind == AGS_PART_TOOL
                          && record->tool == AGS_TOOL_AGENT;
      double from = round (locate (track, span->start - self->scale->start));
      double until = round (
          locate (track, CLAMP (span->end, span->start, self->scale->now) - self->scale->start));
      double length = MAX (until - from, MIN_SPAN_WIDTH);

      /* A task may have far more spans than pixels. */
      if (from + length > painted_until)
        ags_span_paint (
            widget, cr, is_agent ? AGS_SPAN_AGENT : span->kind, record->kind == AGS_PART_STEP,
            ags_line_mirror (GTK_WIDGET (self), from, length), length, round (height / 2.0));
      painted_until = MAX (painted_until, from + length);
    }

  cairo_destroy (cr);
}

static void
ags_lane_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  AgsLane *self = AGS_LANE (widget);
  GdkRGBA color = ags_compat_get_color (widget, NULL);
  Track track = lay_out (self);
  double length_x = track.x + track.width + GAP;
  g_autofree char *title = NULL;
  g_autofree char *length = NULL;

  if (self->scale->start > 0)
    draw_ticks (self, snapshot, &track, color);
  if (self->bar == NULL)
    return;

  title = ags_bar_dup_title (self->bar);
  length = ags_bar_dup_length (self->bar, self->scale->now);
  ags_line_paint_text (GTK_WIDGET (self), snapshot, title,
                       ags_event_find_command (self->bar->part, title), 0, track.x - GAP, 0,
                       &color);
  draw_spans (self, snapshot, &track);
  ags_line_paint_text (GTK_WIDGET (self), snapshot, length, NULL, length_x,
                       gtk_widget_get_width (widget) - length_x, 1, &color);
}

static gboolean
ags_lane_query_tooltip (GtkWidget *widget, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  AgsLane *self = AGS_LANE (widget);
  g_autofree char *title = NULL;
  g_autofree char *description = NULL;
  g_autofree char *lead = NULL;
  g_autofree char *markup = NULL;
  const char *command;

  if (self->bar == NULL)
    return FALSE;

  title = ags_bar_dup_title (self->bar);
  description = ags_bar_dup_description (self->bar, self->scale->start, self->scale->now);
  command = ags_event_find_command (self->bar->part, title) ?: "";
  lead = g_strndup (title, strlen (title) - strlen (command));
  markup = g_markup_printf_escaped ("%s<tt>%s</tt>\n%s", lead, command, description);
  gtk_tooltip_set_markup (tooltip, markup);
  return TRUE;
}

static void
describe (AgsLane *self)
{
  g_autofree char *title = ags_bar_dup_title (self->bar);
  g_autofree char *description = ags_bar_dup_description (self->bar, self->scale->start, 0);

  gtk_accessible_update_property (GTK_ACCESSIBLE (gtk_widget_get_parent (GTK_WIDGET (self))),
                                  GTK_ACCESSIBLE_PROPERTY_LABEL, title,
                                  GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, description, -1);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
start_changed_cb (AgsLane *self)
{
  if (self->bar != NULL)
    describe (self);
}

static void
ags_lane_dispose (GObject *object)
{
  ags_lane_set_bar (AGS_LANE (object), NULL);

  G_OBJECT_CLASS (ags_lane_parent_class)->dispose (object);
}

static void
ags_lane_finalize (GObject *object)
{
  g_object_unref (AGS_LANE (object)->scale);

  G_OBJECT_CLASS (ags_lane_parent_class)->finalize (object);
}

static void
ags_lane_class_init (AgsLaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ags_lane_dispose;
  G_OBJECT_CLASS (klass)->finalize = ags_lane_finalize;
  widget_class->snapshot = ags_lane_snapshot;
  widget_class->query_tooltip = ags_lane_query_tooltip;

  gtk_widget_class_set_css_name (widget_class, "lane");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_PRESENTATION);
}

static void
ags_lane_init (AgsLane *self)
{
  gtk_widget_set_has_tooltip (GTK_WIDGET (self), TRUE);
}

GtkWidget *
ags_lane_new (AgsTimeScale *scale)
{
  AgsLane *self = g_object_new (AGS_TYPE_LANE, NULL);

  self->scale = g_object_ref (scale);
  AGS_WATCH (self, scale, "notify", gtk_widget_queue_draw);
  AGS_WATCH (self, scale, "notify::start", start_changed_cb);
  return GTK_WIDGET (self);
}

void
ags_lane_set_bar (AgsLane *self, AgsBar *bar)
{
  if (self->bar != NULL)
    g_signal_handlers_disconnect_by_data (self->bar, self);
  g_set_object (&self->bar, bar);
  if (bar == NULL)
    return;

  g_signal_connect_swapped (bar, "changed", G_CALLBACK (describe), self);
  describe (self);
}
