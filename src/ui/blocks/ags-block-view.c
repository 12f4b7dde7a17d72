/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include <adwaita.h>
#include <glib/gi18n.h>

#include "ui/blocks/ags-block-view.h"
#include "ui/blocks/ags-blocks-style.h"
#include "ui/blocks/ags-code-view.h"
#include "ui/blocks/ags-picture-view.h"
#include "ui/blocks/ags-prose.h"
#include "ui/blocks/ags-summary-view.h"
#include "ui/blocks/ags-table-view.h"
#include "ui/widgets/ags-widget-util.h"

#define GAP 12
#define TIGHT_GAP 4
#define CARD_GAP 8
#define HEADING_GAP 20
#define QUOTE_INDENT 15
#define DETAILS_INDENT 22
#define MAX_PICTURES 12
#define MARKER_SPACING 7
#define MIN_WIDTH 120

struct _AgsBlockView
{
  GtkWidget parent_instance;

  AgsBlock *block;
  GtkWidget *content;
  AgsBlockKind kind;
  int gap;
  /* Below the content, or NULL. */
  GtkWidget *pictures;
  GStrv picture_paths;

  AgsLevel levels[AGS_BLOCK_MAX_LEVELS];
  /* A quote’s bar, an item’s marker, or NULL. */
  GtkWidget *ornaments[AGS_BLOCK_MAX_LEVELS];
  /* That of an alert which starts here, or NULL. */
  GtkWidget *titles[AGS_BLOCK_MAX_LEVELS];
  guint n_levels;
};

static const struct
{
  const char *title;
  const char *icon;
  const char *css_class;
} alerts[] = {
  [AGS_ALERT_NOTE] = { NC_ ("alert", "Note"), "ags-info-symbolic", "accent" },
  [AGS_ALERT_TIP] = { NC_ ("alert", "Tip"), "dialog-information-symbolic", "success" },
  [AGS_ALERT_IMPORTANT] = { NC_ ("alert", "Important"), "emblem-important-symbolic", "important" },
  [AGS_ALERT_WARNING] = { NC_ ("alert", "Warning"), "dialog-warning-symbolic", "warning" },
  [AGS_ALERT_CAUTION] = { NC_ ("alert", "Caution"), "dialog-error-symbolic", "error" },
};

G_DEFINE_FINAL_TYPE (AgsBlockView, ags_block_view, GTK_TYPE_WIDGET)

static GtkWidget *
create_task_box (gboolean done)
{
  GtkWidget *box = g_object_new (GTK_TYPE_CHECK_BUTTON, "active", done, "can-target", FALSE,
                                 "can-focus", FALSE, NULL);

  gtk_accessible_update_property (GTK_ACCESSIBLE (box), GTK_ACCESSIBLE_PROPERTY_LABEL, _ ("Done"),
                                  GTK_ACCESSIBLE_PROPERTY_READ_ONLY, TRUE, -1);

  return box;
}

static GtkWidget *
create_ornament (const AgsLevel *level, guint list_depth)
{
  static const char *const bullets[] = { "•", "◦" };
  g_autofree char *number = NULL;
  GtkWidget *ornament;

  if (level->kind == AGS_LEVEL_QUOTE)
    ornament =
        g_object_new (ADW_TYPE_BIN, "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL);
  else if (!level->opens)
    return NULL;
  else if (level->kind == AGS_LEVEL_BULLET)
    ornament = gtk_label_new (bullets[list_depth % G_N_ELEMENTS (bullets)]);
  else if (level->kind == AGS_LEVEL_NUMBER)
    {
      number = g_strdup_printf ("%d.", level->number);
      ornament = gtk_label_new (number);
    }
  else
    ornament = create_task_box (level->kind == AGS_LEVEL_TASK_DONE);

  gtk_widget_add_css_class (ornament, level->kind == AGS_LEVEL_QUOTE ? "quote-bar" : "marker");
  if (level->alert != AGS_ALERT_NONE)
    {
      gtk_widget_add_css_class (ornament, "alert");
      gtk_widget_add_css_class (ornament, alerts[level->alert].css_class);
    }

  return ornament;
}

static GtkWidget *
create_title (AgsAlert alert)
{
  GtkWidget *title = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 0);

  gtk_box_append (GTK_BOX (title), ags_decorative_icon_new (alerts[alert].icon));
  gtk_box_append (GTK_BOX (title),
                  gtk_label_new (g_dpgettext2 (NULL, "alert", alerts[alert].title)));
  gtk_widget_add_css_class (title, "alert-title");
  gtk_widget_add_css_class (title, alerts[alert].css_class);

  return title;
}

static void
set_levels (AgsBlockView *self, const AgsLevel *levels, guint n_levels)
{
  guint list_depth = 0;
  gboolean is_quoted = FALSE;

  if (n_levels == self->n_levels
      && (n_levels == 0 || memcmp (levels, self->levels, n_levels * sizeof *levels) == 0))
    return;

  for (guint i = 0; i < self->n_levels; i++)
    {
      g_clear_pointer (&self->ornaments[i], gtk_widget_unparent);
      g_clear_pointer (&self->titles[i], gtk_widget_unparent);
    }

  gtk_widget_queue_resize (GTK_WIDGET (self));
  self->n_levels = n_levels;
  for (guint i = 0; i < n_levels; i++)
    {
      self->levels[i] = levels[i];
      self->ornaments[i] = create_ornament (&levels[i], list_depth);
      if (self->ornaments[i] != NULL)
        gtk_widget_insert_before (self->ornaments[i], GTK_WIDGET (self), self->content);
      if (levels[i].opens && levels[i].alert != AGS_ALERT_NONE)
        gtk_widget_insert_before (self->titles[i] = create_title (levels[i].alert),
                                  GTK_WIDGET (self), self->content);

      list_depth += levels[i].kind != AGS_LEVEL_QUOTE && levels[i].kind != AGS_LEVEL_DETAILS;
      is_quoted |= levels[i].kind == AGS_LEVEL_QUOTE && levels[i].alert == AGS_ALERT_NONE;
    }

  ags_widget_set_css_class (GTK_WIDGET (self), "quoted", is_quoted);
}

/* Those that stay are not loaded again as the text grows. */
static void
set_pictures (AgsBlockView *self, const char *const *paths)
{
  guint n_kept = 0;

  while (paths != NULL && self->picture_paths != NULL && self->picture_paths[n_kept] != NULL
         && g_strcmp0 (paths[n_kept], self->picture_paths[n_kept]) == 0)
    n_kept++;

  if (self->picture_paths != NULL && self->picture_paths[n_kept] != NULL)
    {
      g_clear_pointer (&self->pictures, gtk_widget_unparent);
      n_kept = 0;
    }

  g_strfreev (self->picture_paths);
  self->picture_paths = g_strdupv ((char **) paths);
  if (paths == NULL)
    return;

  if (self->pictures == NULL)
    {
      self->pictures = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);
      gtk_widget_set_parent (self->pictures, GTK_WIDGET (self));
    }

  for (guint i = n_kept; i < MAX_PICTURES && paths[i] != NULL; i++)
    gtk_box_append (GTK_BOX (self->pictures), ags_picture_view_new (self->block, paths[i]));
}

/* What goes with the text runs the same way. */
static void
mirror_ornaments (AgsBlockView *self)
{
  GtkTextDirection direction = gtk_widget_get_direction (self->content);

  for (GtkWidget *child = gtk_widget_get_first_child (GTK_WIDGET (self)); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    if (child != self->content)
      gtk_widget_set_direction (child, direction);

  for (GtkWidget *picture = self->pictures != NULL ? gtk_widget_get_first_child (self->pictures)
                                                   : NULL;
       picture != NULL; picture = gtk_widget_get_next_sibling (picture))
    gtk_widget_set_direction (picture, direction);
}

static GtkWidget *
create_content (AgsBlockKind kind)
{
  switch (kind)
    {
    case AGS_BLOCK_HEADING:
      return ags_prose_new (GTK_ACCESSIBLE_ROLE_HEADING);
    case AGS_BLOCK_CODE:
      return ags_code_view_new ();
    case AGS_BLOCK_TABLE:
      return ags_table_view_new ();
    case AGS_BLOCK_RULE:
      return gtk_separator_new (GTK_ORIENTATION_HORIZONTAL);
    default:
      return ags_prose_new (GTK_ACCESSIBLE_ROLE_GROUP);
    }
}

static void
show_heading_level (GtkWidget *heading, int level)
{
  static const char *const css_classes[] = { "h1", "h2", "h3", "h4", "h5", "h6" };

  for (int i = 0; i < (int) G_N_ELEMENTS (css_classes); i++)
    ags_widget_set_css_class (heading, css_classes[i], i + 1 == level);
  gtk_accessible_update_property (GTK_ACCESSIBLE (heading), GTK_ACCESSIBLE_PROPERTY_LEVEL, level,
                                  -1);
}

static int
choose_gap (AgsBlock *block)
{
  AgsBlockKind kind = ags_block_get_kind (block);

  if (ags_block_is_continuation (block))
    return 0;
  if (ags_block_is_tight (block))
    return kind == AGS_BLOCK_PARAGRAPH ? TIGHT_GAP : CARD_GAP;

  return kind == AGS_BLOCK_HEADING ? HEADING_GAP : GAP;
}

static void
update (AgsBlockView *self)
{
  AgsBlock *block = self->block;
  AgsBlockKind kind = ags_block_get_kind (block);
  gboolean is_summary = ags_block_is_summary (block);
  guint n_levels;
  const AgsLevel *levels = ags_block_get_levels (block, &n_levels);

  if (self->content == NULL || kind != self->kind
      || is_summary != AGS_IS_SUMMARY_VIEW (self->content))
    {
      g_clear_pointer (&self->content, gtk_widget_unparent);
      self->kind = kind;
      self->content = is_summary ? ags_summary_view_new () : create_content (kind);
      gtk_widget_insert_before (self->content, GTK_WIDGET (self), self->pictures);
    }

  if (is_summary)
    ags_summary_view_show (AGS_SUMMARY_VIEW (self->content), block);
  else if (kind == AGS_BLOCK_CODE)
    ags_code_view_show_block (AGS_CODE_VIEW (self->content), block);
  else if (kind == AGS_BLOCK_TABLE)
    ags_table_view_show (AGS_TABLE_VIEW (self->content), block);
  else if (kind != AGS_BLOCK_RULE)
    ags_prose_set_markup (AGS_PROSE (self->content), ags_block_get_markup (block),
                          kind == AGS_BLOCK_HEADING);

  if (kind == AGS_BLOCK_HEADING && !is_summary)
    show_heading_level (self->content, ags_block_get_heading_level (block));

  set_levels (self, levels, n_levels);
  set_pictures (self, ags_block_get_pictures (block));
  mirror_ornaments (self);

  if (self->gap != choose_gap (block))
    gtk_widget_queue_resize (GTK_WIDGET (self));
  self->gap = choose_gap (block);

  /* The title of an alert may be all that there is. */
  gtk_widget_set_visible (self->content, kind != AGS_BLOCK_PARAGRAPH || is_summary
                                             || *ags_block_get_text (block) != '\0' || n_levels == 0
                                             || self->titles[n_levels - 1] == NULL);
}

/* It depends on the level alone, so every block of an item lines up. */
static int
get_indent (AgsBlockView *self, const AgsLevel *level)
{
  PangoFontMetrics *metrics;
  int digit_width;
  int n_digits = 2;

  if (level->kind == AGS_LEVEL_QUOTE)
    return QUOTE_INDENT;
  if (level->kind == AGS_LEVEL_DETAILS)
    return DETAILS_INDENT;

  for (int number = level->number; number >= 100; number /= 10)
    n_digits++;

  metrics =
      pango_context_get_metrics (gtk_widget_get_pango_context (GTK_WIDGET (self)), NULL, NULL);
  digit_width = pango_font_metrics_get_approximate_digit_width (metrics);
  pango_font_metrics_unref (metrics);

  return PANGO_PIXELS (digit_width * n_digits + digit_width / 2) + MARKER_SPACING;
}

static int
get_total_indent (AgsBlockView *self)
{
  int indent = 0;

  for (guint i = 0; i < self->n_levels; i++)
    indent += get_indent (self, &self->levels[i]);

  return indent;
}

/* Absurd nesting is clipped rather than allowed to widen the window. */
static int
get_content_width (AgsBlockView *self, int width)
{
  int minimum;
  int for_pictures = 0;

  gtk_widget_measure (self->content, GTK_ORIENTATION_HORIZONTAL, -1, &minimum, NULL, NULL, NULL);
  if (self->pictures != NULL)
    gtk_widget_measure (self->pictures, GTK_ORIENTATION_HORIZONTAL, -1, &for_pictures, NULL, NULL,
                        NULL);

  return MAX (MAX (minimum, for_pictures), width - get_total_indent (self));
}

/* @child may be NULL. */
static int
measure_height (GtkWidget *child, int width)
{
  int height = 0;

  if (child != NULL)
    gtk_widget_measure (child, GTK_ORIENTATION_VERTICAL, width, &height, NULL, NULL, NULL);

  return height;
}

static GtkSizeRequestMode
ags_block_view_get_request_mode (GtkWidget *widget)
{
  return GTK_SIZE_REQUEST_HEIGHT_FOR_WIDTH;
}

static void
ags_block_view_measure (GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum,
                        int *natural, int *minimum_baseline, int *natural_baseline)
{
  AgsBlockView *self = AGS_BLOCK_VIEW (widget);

  *minimum = *natural = 0;
  if (self->block == NULL)
    return;

  if (orientation == GTK_ORIENTATION_HORIZONTAL)
    {
      gtk_widget_measure (self->content, orientation, -1, NULL, natural, NULL, NULL);
      *natural += get_total_indent (self);
      *minimum = MIN (MIN_WIDTH, *natural);
      return;
    }

  gtk_widget_measure (self->content, orientation,
                      for_size < 0 ? -1 : get_content_width (self, for_size), minimum, NULL, NULL,
                      NULL);
  for (guint i = 0; i < self->n_levels; i++)
    *minimum += measure_height (self->titles[i], -1);
  if (self->pictures != NULL)
    *minimum +=
        measure_height (self->pictures, for_size < 0 ? -1 : get_content_width (self, for_size));
  *natural = *minimum += self->gap;
}

static void
allocate_child (AgsBlockView *self, GtkWidget *child, int width, GtkAllocation allocation)
{
  if (gtk_widget_get_direction (self->content) == GTK_TEXT_DIR_RTL)
    allocation.x = width - allocation.x - allocation.width;

  gtk_widget_size_allocate (child, &allocation, -1);
}

static void
ags_block_view_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  AgsBlockView *self = AGS_BLOCK_VIEW (widget);
  int x = 0;
  int y = self->gap;
  int content_width;
  int pictures_height;

  if (self->block == NULL)
    return;

  for (guint i = 0; i < self->n_levels; i++)
    {
      const AgsLevel *level = &self->levels[i];
      int indent = get_indent (self, level);
      GtkAllocation place = { x, level->opens ? y : 0 };
      GtkRequisition size;

      x += indent;
      if (self->ornaments[i] == NULL)
        continue;

      gtk_widget_get_preferred_size (self->ornaments[i], NULL, &size);
      place.width = size.width;
      place.height = level->kind == AGS_LEVEL_QUOTE ? height - place.y : size.height;
      if (level->kind == AGS_LEVEL_NUMBER)
        place.x += indent - MARKER_SPACING - size.width;
      else if (level->kind != AGS_LEVEL_QUOTE)
        place.x += (indent - size.width) / 2 - 1;
      allocate_child (self, self->ornaments[i], width, place);

      if (self->titles[i] == NULL)
        continue;

      gtk_widget_get_preferred_size (self->titles[i], NULL, &size);
      allocate_child (self, self->titles[i], width,
                      (GtkAllocation){ x, y, size.width, size.height });
      y += size.height;
    }

  content_width = get_content_width (self, width);
  pictures_height = measure_height (self->pictures, content_width);
  height -= pictures_height;
  allocate_child (self, self->content, width, (GtkAllocation){ x, y, content_width, height - y });
  if (self->pictures != NULL)
    allocate_child (self, self->pictures, width,
                    (GtkAllocation){ x, height, content_width, pictures_height });
}

static void
ags_block_view_dispose (GObject *object)
{
  AgsBlockView *self = AGS_BLOCK_VIEW (object);

  ags_block_view_set_block (self, NULL);
  g_clear_pointer (&self->content, gtk_widget_unparent);

  G_OBJECT_CLASS (ags_block_view_parent_class)->dispose (object);
}

static void
ags_block_view_class_init (AgsBlockViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  ags_blocks_ensure_style ();

  G_OBJECT_CLASS (klass)->dispose = ags_block_view_dispose;
  widget_class->get_request_mode = ags_block_view_get_request_mode;
  widget_class->measure = ags_block_view_measure;
  widget_class->size_allocate = ags_block_view_size_allocate;
  gtk_widget_class_set_css_name (widget_class, "blockview");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
}

static void
ags_block_view_init (AgsBlockView *self)
{
  gtk_widget_set_overflow (GTK_WIDGET (self), GTK_OVERFLOW_HIDDEN);
}

GtkWidget *
ags_block_view_new (void)
{
  return g_object_new (AGS_TYPE_BLOCK_VIEW, NULL);
}

void
ags_block_view_set_block (AgsBlockView *self, AgsBlock *block)
{
  g_return_if_fail (AGS_IS_BLOCK_VIEW (self));
  g_return_if_fail (block == NULL || AGS_IS_BLOCK (block));

  if (block == self->block)
    return;

  if (self->block != NULL)
    g_signal_handlers_disconnect_by_data (self->block, self);
  g_set_object (&self->block, block);
  set_pictures (self, NULL);

  if (block != NULL)
    {
      g_signal_connect_swapped (block, "changed", G_CALLBACK (update), self);
      update (self);
    }
  else
    {
      /* The next block is likely of the same kind, so the content is kept. */
      set_levels (self, NULL, 0);
      gtk_widget_set_visible (self->content, FALSE);
    }
}
