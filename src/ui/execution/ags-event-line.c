/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/execution/ags-event-line.h"

#include "base/ags-util.h"
#include "ui/execution/ags-line-paint.h"
#include "ui/widgets/ags-compat.h"

#define ICON_SIZE 16
#define GAP 8

struct _AgsEventLine
{
  GtkWidget parent_instance;

  const char *icon;
  char *title;
  const char *command; /* within the title */
  char *time;
  gboolean is_problem;
};

G_DEFINE_FINAL_TYPE (AgsEventLine, ags_event_line, GTK_TYPE_WIDGET)

static void
draw_icon (AgsEventLine *self, GtkSnapshot *snapshot, const GdkRGBA *color)
{
  GtkWidget *widget = GTK_WIDGET (self);
  g_autoptr (GtkIconPaintable) icon = gtk_icon_theme_lookup_icon (
      gtk_icon_theme_get_for_display (gtk_widget_get_display (widget)), self->icon, NULL, ICON_SIZE,
      gtk_widget_get_scale_factor (widget), gtk_widget_get_direction (widget), 0);
  int top = (gtk_widget_get_height (widget) - ICON_SIZE) / 2;

  gtk_snapshot_save (snapshot);
  gtk_snapshot_translate (snapshot,
                          &GRAPHENE_POINT_INIT (ags_line_mirror (widget, 0, ICON_SIZE), top));
  gtk_symbolic_paintable_snapshot_symbolic (GTK_SYMBOLIC_PAINTABLE (icon), snapshot, ICON_SIZE,
                                            ICON_SIZE,
                                            (const GdkRGBA[]){ *color, *color, *color, *color }, 4);
  gtk_snapshot_restore (snapshot);
}

static void
ags_event_line_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  AgsEventLine *self = AGS_EVENT_LINE (widget);
  GdkRGBA color = ags_compat_get_color (widget, NULL);
  GdkRGBA faint = { color.red, color.green, color.blue, color.alpha * 0.7F };
  GdkRGBA error = ags_compat_get_color (widget, "error_color");
  double room = gtk_widget_get_width (widget) - ICON_SIZE - GAP;

  if (self->title == NULL)
    return;

  draw_icon (self, snapshot, self->is_problem ? &error : &faint);
  if (self->time != NULL)
    room -=
        ags_line_paint_text (widget, snapshot, self->time, NULL, ICON_SIZE + GAP, room, 1, &faint)
        + GAP;
  ags_line_paint_text (widget, snapshot, self->title, self->command, ICON_SIZE + GAP, room, 0,
                       &color);
}

static void
ags_event_line_finalize (GObject *object)
{
  g_free (AGS_EVENT_LINE (object)->title);
  g_free (AGS_EVENT_LINE (object)->time);

  G_OBJECT_CLASS (ags_event_line_parent_class)->finalize (object);
}

static void
ags_event_line_class_init (AgsEventLineClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ags_event_line_finalize;
  widget_class->snapshot = ags_event_line_snapshot;

  gtk_widget_class_set_css_name (widget_class, "eventline");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_PRESENTATION);
}

static void
ags_event_line_init (AgsEventLine *self)
{
}

gboolean
ags_event_line_set (AgsEventLine *self, const char *icon, const char *title, const char *command,
                    const char *time, gboolean is_problem)
{
  gboolean changed = ags_set_string (&self->title, title);

  changed |= ags_set_string (&self->time, time);
  if (changed || self->icon != icon || self->is_problem != is_problem)
    gtk_widget_queue_draw (GTK_WIDGET (self));

  self->icon = icon;
  self->command = command != NULL ? self->title + (command - title) : NULL;
  self->is_problem = is_problem;
  return changed;
}
