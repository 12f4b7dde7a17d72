/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/selection/ags-row-layout.h"

#include <math.h>

#include "markdown/ags-direction.h"
#include "ui/selection/ags-row-text.h"
#include "ui/widgets/ags-shown-text.h"

/* This much of a widget’s text must agree with the row’s, within this far of the last widget’s. */
#define PROBE_CHARS 24
#define MAX_SKIPPED_BYTES (256 * 1024)
/* A line further off loses to any distance along a nearer one. */
#define LINE_WEIGHT 1e5
#define WHOLE_RADIUS 6

/* The stretch of the row’s text that one widget shows. */
typedef struct
{
  GtkWidget *widget;
  char *shown;
  gsize start;
  gsize end;
  graphene_rect_t bounds;
} Run;

struct _AgsRowLayout
{
  const char *text;
  GtkWidget *widget;
  GtkWidget *target;
  graphene_rect_t bounds;
  GArray *runs;
};

typedef struct
{
  gsize offset;
  int position;
  gboolean is_through;
} Walk;

/* Marks that keep code in order in text from the right, and breaks in paragraphs that are too long
 * to lay out. */
static gboolean
may_be_added (gunichar character)
{
  return ags_is_direction_mark (character) || character == '\n';
}

/* Through @shown and the row’s text from @offset together, while they agree, up to either limit. */
static Walk
walk (AgsRowLayout *self, const char *shown, gsize offset, gsize max_offset, int max_position)
{
  Walk at = { offset };

  for (; *shown != '\0' && at.offset < max_offset && at.position < max_position;
       shown = g_utf8_next_char (shown), at.position++)
    {
      gunichar seen = g_utf8_get_char (shown), meant = g_utf8_get_char (self->text + at.offset);

      if (seen == meant || (g_unichar_isspace (seen) && g_unichar_isspace (meant)))
        at.offset = g_utf8_next_char (self->text + at.offset) - self->text;
      else if (!may_be_added (seen))
        return at;
    }

  at.is_through = TRUE;
  return at;
}

/* Likewise, but a line that is shown otherwise than it is, as in a diff, is passed over. */
static Walk
walk_lines (AgsRowLayout *self, const Run *run, gsize max_offset, int max_position)
{
  const char *shown = run->shown;
  Walk at = { run->start };

  while (TRUE)
    {
      Walk line = walk (self, shown, at.offset, max_offset, max_position - at.position);
      const char *shown_end = strchr (g_utf8_offset_to_pointer (shown, line.position), '\n');
      const char *end = strchr (self->text + line.offset, '\n');

      line.position += at.position;
      if (line.is_through || shown_end == NULL || end == NULL)
        return line;

      /* “\ No newline at end of file” is shown on the line before. */
      if (end[1] == '\\')
        end = strchrnul (end + 1, '\n');
      at = (Walk){ end - self->text, at.position + g_utf8_pointer_to_offset (shown, shown_end) };
      shown = shown_end;
      if (*end == '\0' || at.offset >= max_offset || at.position >= max_position)
        return (Walk){ MIN (at.offset, max_offset), MIN (at.position, max_position) };
    }
}

static gboolean
align (AgsRowLayout *self, Run *run, gsize from)
{
  for (const char *at = self->text + from;
       *at != '\0' && at - self->text - from < MAX_SKIPPED_BYTES; at = g_utf8_next_char (at))
    if (walk (self, run->shown, at - self->text, G_MAXSIZE, PROBE_CHARS).is_through)
      {
        run->start = at - self->text;
        run->end = walk_lines (self, run, G_MAXSIZE, G_MAXINT).offset;
        return run->end > run->start;
      }

  return FALSE;
}

static Run *
get_run (AgsRowLayout *self, guint index)
{
  return &g_array_index (self->runs, Run, index);
}

static int
get_position (AgsRowLayout *self, const Run *run, gsize offset)
{
  return walk_lines (self, run, MIN (offset, run->end), G_MAXINT).position;
}

static double
get_distance (double value, double start, double size)
{
  return MAX (0, MAX (start - value, value - start - size));
}

static gsize
pick_in_run (AgsRowLayout *self, const Run *run, graphene_point_t point)
{
  return walk_lines (self, run, run->end, ags_shown_text_pick (run->widget, point, self->target))
      .offset;
}

static void
clear_run (gpointer run)
{
  g_free (((Run *) run)->shown);
}

AgsRowLayout *
ags_row_layout_new (AgsRow *row, GtkWidget *widget, GtkWidget *target)
{
  g_autoptr (GPtrArray) widgets = ags_shown_text_collect (widget);
  AgsRowLayout *self = g_new0 (AgsRowLayout, 1);
  gsize from = 0;

  self->text = ags_row_get_text (row);
  self->widget = widget;
  self->target = target;
  self->runs = g_array_new (FALSE, FALSE, sizeof (Run));
  g_array_set_clear_func (self->runs, clear_run);
  if (!gtk_widget_compute_bounds (gtk_widget_get_first_child (widget) ?: widget, target,
                                  &self->bounds))
    return self;

  for (guint i = 0; i < widgets->len && self->text[from] != '\0'; i++)
    {
      Run run = { widgets->pdata[i], ags_shown_text_dup (widgets->pdata[i]) };

      if (gtk_widget_get_mapped (run.widget) && align (self, &run, from)
          && gtk_widget_compute_bounds (run.widget, target, &run.bounds))
        {
          g_array_append_val (self->runs, run);
          from = run.end;
        }
      else
        clear_run (&run);
    }

  return self;
}

void
ags_row_layout_free (AgsRowLayout *self)
{
  g_array_unref (self->runs);
  g_free (self);
}

gboolean
ags_row_layout_has_widget (AgsRowLayout *self, GtkWidget *widget)
{
  for (guint i = 0; i < self->runs->len; i++)
    if (get_run (self, i)->widget == widget)
      return TRUE;

  return FALSE;
}

GtkWidget *
ags_row_layout_find_widget (AgsRowLayout *self, gsize offset, int *position)
{
  for (guint i = 0; i < self->runs->len; i++)
    if (offset <= get_run (self, i)->end || i + 1 == self->runs->len)
      {
        *position = get_position (self, get_run (self, i), offset);
        return get_run (self, i)->widget;
      }

  return NULL;
}

gsize
ags_row_layout_pick (AgsRowLayout *self, graphene_point_t point)
{
  double least = INFINITY;
  const Run *nearest = NULL;

  for (guint i = 0; i < self->runs->len; i++)
    {
      const graphene_rect_t *bounds = &get_run (self, i)->bounds;
      double distance = LINE_WEIGHT * get_distance (point.y, bounds->origin.y, bounds->size.height)
                        + get_distance (point.x, bounds->origin.x, bounds->size.width);

      if (distance < least)
        {
          least = distance;
          nearest = get_run (self, i);
        }
    }

  if (nearest == NULL)
    return point.y < self->bounds.origin.y + self->bounds.size.height / 2 ? 0 : strlen (self->text);

  /* Above or below all of them, and not only in the padding of a table’s cell. */
  if (point.y < get_run (self, 0)->bounds.origin.y && point.y < nearest->bounds.origin.y)
    return 0;
  if (point.y > nearest->bounds.origin.y + nearest->bounds.size.height
      && nearest->bounds.origin.y >= get_run (self, self->runs->len - 1)->bounds.origin.y)
    return get_run (self, self->runs->len - 1)->end;

  return pick_in_run (self, nearest, point);
}

gboolean
ags_row_layout_pick_beyond (AgsRowLayout *self, graphene_rect_t cursor, gboolean forward,
                            gsize *offset)
{
  double middle = cursor.origin.y + cursor.size.height / 2, least = INFINITY;
  double y = middle + (forward ? cursor.size.height : -cursor.size.height);

  for (guint i = 0; i < self->runs->len; i++)
    {
      const graphene_rect_t *bounds = &get_run (self, i)->bounds;
      gsize candidate =
          pick_in_run (self, get_run (self, i),
                       GRAPHENE_POINT_INIT (cursor.origin.x,
                                            CLAMP (y, bounds->origin.y + 1,
                                                   bounds->origin.y + bounds->size.height - 1)));
      graphene_rect_t box = ags_row_layout_locate (self, candidate);
      double gap = forward ? box.origin.y - middle : middle - box.origin.y - box.size.height;
      double distance = LINE_WEIGHT * floor (gap / MAX (cursor.size.height, 1))
                        + get_distance (cursor.origin.x, bounds->origin.x, bounds->size.width);

      if (gap > 0 && distance < least)
        {
          least = distance;
          *offset = candidate;
        }
    }

  return least != INFINITY;
}

graphene_rect_t
ags_row_layout_locate (AgsRowLayout *self, gsize offset)
{
  graphene_rect_t edge = self->bounds;
  int position;
  GtkWidget *widget = ags_row_layout_find_widget (self, offset, &position);

  if (widget != NULL)
    return ags_shown_text_locate (widget, position, self->target);

  edge.origin.x += offset > 0 ? edge.size.width : 0;
  edge.size.width = 0;
  return edge;
}

gboolean
ags_row_layout_uncover (AgsRowLayout *self, gsize offset)
{
  int position;
  GtkWidget *widget = ags_row_layout_find_widget (self, offset, &position);

  return widget != NULL && ags_shown_text_uncover (widget, position, position, self->widget);
}

void
ags_row_layout_paint (AgsRowLayout *self, gsize start, gsize end, const GdkRGBA *tint,
                      GtkSnapshot *snapshot)
{
  GskRoundedRect shape;

  if (self->runs->len == 0 && start < end && self->text[start] != '\0')
    {
      gtk_snapshot_push_rounded_clip (
          snapshot, gsk_rounded_rect_init_from_rect (&shape, &self->bounds, WHOLE_RADIUS));
      gtk_snapshot_append_color (snapshot, tint, &self->bounds);
      gtk_snapshot_pop (snapshot);
    }

  for (guint i = 0; i < self->runs->len; i++)
    {
      const Run *run = get_run (self, i);
      g_autoptr (GArray) boxes = NULL;

      if (end <= run->start || start >= run->end)
        continue;

      boxes = ags_shown_text_measure (run->widget, get_position (self, run, start),
                                      get_position (self, run, end), self->target);
      for (guint j = 0; j < boxes->len; j++)
        gtk_snapshot_append_color (snapshot, tint, &g_array_index (boxes, graphene_rect_t, j));
    }
}
