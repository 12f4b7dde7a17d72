/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/widgets/ags-wrap-box.h"

#include "ui/widgets/ags-widget-util.h"

#define SPACING 8

struct _AgsWrapBox
{
  GtkWidget parent_instance;
};

G_DEFINE_FINAL_TYPE (AgsWrapBox, ags_wrap_box, GTK_TYPE_WIDGET)

static GtkWidget *
skip_hidden (GtkWidget *child)
{
  while (child != NULL && !gtk_widget_should_layout (child))
    child = gtk_widget_get_next_sibling (child);

  return child;
}

static GtkAllocation
measure_child (GtkWidget *child, int width)
{
  GtkAllocation size = { 0 };
  int minimum;

  gtk_widget_measure (child, GTK_ORIENTATION_HORIZONTAL, -1, &minimum, &size.width, NULL, NULL);
  size.width = MAX (minimum, MIN (size.width, width));
  gtk_widget_measure (child, GTK_ORIENTATION_VERTICAL, size.width, NULL, &size.height, NULL, NULL);
  return size;
}

/* Returns the first child of the next line. */
static GtkWidget *
measure_line (GtkWidget *child, int width, int *height)
{
  *height = 0;
  for (int x = 0; child != NULL; child = skip_hidden (gtk_widget_get_next_sibling (child)))
    {
      GtkAllocation size = measure_child (child, width);

      if (x > 0 && x + size.width > width)
        break;
      x += size.width + SPACING;
      *height = MAX (*height, size.height);
    }

  return child;
}

/* Returns the height that the children take at @width. */
static int
arrange (GtkWidget *widget, int width, gboolean allocate)
{
  gboolean is_rtl = gtk_widget_get_direction (widget) == GTK_TEXT_DIR_RTL;
  GtkWidget *child = skip_hidden (gtk_widget_get_first_child (widget));
  int y = 0;

  while (child != NULL)
    {
      int height;
      GtkWidget *next_line = measure_line (child, width, &height);

      for (int x = 0; allocate && child != next_line;
           child = skip_hidden (gtk_widget_get_next_sibling (child)))
        {
          int size = measure_child (child, width).width;

          gtk_widget_size_allocate (
              child, &(GtkAllocation){ is_rtl ? width - x - size : x, y, size, height }, -1);
          x += size + SPACING;
        }

      child = next_line;
      y += height + SPACING;
    }

  return MAX (0, y - SPACING);
}

static void
ags_wrap_box_measure (GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum,
                      int *natural, int *minimum_baseline, int *natural_baseline)
{
  if (orientation == GTK_ORIENTATION_VERTICAL)
    {
      *minimum = *natural = arrange (widget, for_size < 0 ? G_MAXINT16 : for_size, FALSE);
      return;
    }

  *minimum = *natural = 0;
  for (GtkWidget *child = skip_hidden (gtk_widget_get_first_child (widget)); child != NULL;
       child = skip_hidden (gtk_widget_get_next_sibling (child)))
    {
      int child_minimum, child_natural;

      gtk_widget_measure (child, orientation, -1, &child_minimum, &child_natural, NULL, NULL);
      *minimum = MAX (*minimum, child_minimum);
      *natural += (*natural > 0 ? SPACING : 0) + child_natural;
    }
}

static void
ags_wrap_box_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  arrange (widget, width, TRUE);
}

static GtkSizeRequestMode
ags_wrap_box_get_request_mode (GtkWidget *widget)
{
  return GTK_SIZE_REQUEST_HEIGHT_FOR_WIDTH;
}

static void
ags_wrap_box_dispose (GObject *object)
{
  ags_widget_remove_children (GTK_WIDGET (object));

  G_OBJECT_CLASS (ags_wrap_box_parent_class)->dispose (object);
}

static void
ags_wrap_box_class_init (AgsWrapBoxClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ags_wrap_box_dispose;
  widget_class->measure = ags_wrap_box_measure;
  widget_class->size_allocate = ags_wrap_box_size_allocate;
  widget_class->get_request_mode = ags_wrap_box_get_request_mode;

  gtk_widget_class_set_css_name (widget_class, "wrapbox");
}

static void
ags_wrap_box_init (AgsWrapBox *self)
{
}

GtkWidget *
ags_wrap_box_new (void)
{
  return g_object_new (AGS_TYPE_WRAP_BOX, NULL);
}
