/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "markdown/ags-block-private.h"

G_DEFINE_FINAL_TYPE (AgsBlock, ags_block, G_TYPE_OBJECT)

static guint changed_signal;
static guint toggled_signal;

static gboolean
cells_equal (GPtrArray *a, GPtrArray *b)
{
  if (a == NULL || b == NULL)
    return a == b;
  if (a->len != b->len)
    return FALSE;

  for (guint i = 0; i < a->len; i++)
    if (!g_str_equal (a->pdata[i], b->pdata[i]))
      return FALSE;

  return TRUE;
}

static gboolean
pictures_equal (GStrv a, GStrv b)
{
  return a == NULL || b == NULL ? a == b
                                : g_strv_equal ((const char *const *) a, (const char *const *) b);
}

static void
ags_block_finalize (GObject *object)
{
  AgsBlock *self = AGS_BLOCK (object);

  ags_block_follow (self, NULL);
  if (self->next != NULL)
    ags_block_follow (self->next, NULL);

  g_free (self->content.text);
  g_free (self->content.markup);
  g_free (self->content.language);
  g_strfreev (self->content.pictures);
  g_clear_pointer (&self->folded, g_ptr_array_unref);
  g_clear_pointer (&self->content.cells, g_ptr_array_unref);

  G_OBJECT_CLASS (ags_block_parent_class)->finalize (object);
}

static void
ags_block_class_init (AgsBlockClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_block_finalize;

  changed_signal = g_signal_new ("changed", AGS_TYPE_BLOCK, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                 G_TYPE_NONE, 0);
  toggled_signal = g_signal_new ("toggled", AGS_TYPE_BLOCK, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                 G_TYPE_NONE, 0);
}

static void
ags_block_init (AgsBlock *self)
{
}

gboolean
ags_block_equal (AgsBlock *self, AgsBlock *other)
{
  const AgsBlockContent *a = &self->content;
  const AgsBlockContent *b = &other->content;

  return a->kind == b->kind && a->heading_level == b->heading_level && a->tight == b->tight
         && a->continued == b->continued && a->n_levels == b->n_levels
         && a->n_columns == b->n_columns && a->n_details == b->n_details
         && a->is_summary == b->is_summary && a->starts_expanded == b->starts_expanded
         && pictures_equal (a->pictures, b->pictures)
         && memcmp (a->levels, b->levels, a->n_levels * sizeof (AgsLevel)) == 0
         && memcmp (a->aligns, b->aligns, a->n_columns) == 0 && g_strcmp0 (a->joint, b->joint) == 0
         && g_strcmp0 (a->text, b->text) == 0 && g_strcmp0 (a->markup, b->markup) == 0
         && g_strcmp0 (a->language, b->language) == 0 && cells_equal (a->cells, b->cells);
}

void
ags_block_follow (AgsBlock *self, AgsBlock *above)
{
  if (self->previous != NULL)
    self->previous->next = NULL;
  self->previous = NULL;

  if (above == NULL || self->content.joint == NULL)
    return;

  if (above->next != NULL)
    above->next->previous = NULL;
  above->next = self;
  self->previous = above;
}

void
ags_block_swap_content (AgsBlock *self, AgsBlock *other)
{
  AgsBlockContent content = self->content;

  self->content = other->content;
  other->content = content;
}

void
ags_block_emit_changed (AgsBlock *self)
{
  g_signal_emit (self, changed_signal, 0);
}

const char *
ags_alert_get_keyword (AgsAlert alert)
{
  static const char *const keywords[] = { NULL, "NOTE", "TIP", "IMPORTANT", "WARNING", "CAUTION" };

  return keywords[alert];
}

AgsBlockKind
ags_block_get_kind (AgsBlock *self)
{
  return self->content.kind;
}

const char *
ags_block_get_text (AgsBlock *self)
{
  return self->content.text != NULL ? self->content.text : "";
}

const char *
ags_block_get_markup (AgsBlock *self)
{
  return self->content.markup != NULL ? self->content.markup : "";
}

guint
ags_block_get_heading_level (AgsBlock *self)
{
  return self->content.heading_level;
}

const char *
ags_block_get_language (AgsBlock *self)
{
  return self->content.language != NULL ? self->content.language : "";
}

gboolean
ags_block_is_open (AgsBlock *self)
{
  return self->open;
}

const char *const *
ags_block_get_pictures (AgsBlock *self)
{
  return (const char *const *) self->content.pictures;
}

gboolean
ags_block_is_summary (AgsBlock *self)
{
  return self->content.is_summary;
}

gboolean
ags_block_get_expanded (AgsBlock *self)
{
  return self->content.starts_expanded != self->toggled;
}

void
ags_block_set_expanded (AgsBlock *self, gboolean expanded)
{
  if (!expanded == !ags_block_get_expanded (self))
    return;

  self->toggled = !self->toggled;
  g_signal_emit (self, toggled_signal, 0);
  ags_block_emit_changed (self);
}

GPtrArray *
ags_block_get_folded (AgsBlock *self)
{
  return self->folded;
}

const AgsLevel *
ags_block_get_levels (AgsBlock *self, guint *n_levels)
{
  *n_levels = self->content.n_levels;

  return self->content.levels;
}

gboolean
ags_block_is_tight (AgsBlock *self)
{
  return self->content.tight;
}

guint
ags_block_get_n_rows (AgsBlock *self)
{
  return self->content.n_columns > 0 ? self->content.cells->len / self->content.n_columns : 0;
}

guint
ags_block_get_n_columns (AgsBlock *self)
{
  return self->content.n_columns;
}

AgsAlign
ags_block_get_column_align (AgsBlock *self, guint column)
{
  g_return_val_if_fail (column < self->content.n_columns, AGS_ALIGN_START);

  return self->content.aligns[column];
}

const char *
ags_block_get_cell_markup (AgsBlock *self, guint row, guint column)
{
  g_return_val_if_fail (row < ags_block_get_n_rows (self), "");
  g_return_val_if_fail (column < self->content.n_columns, "");

  return self->content.cells->pdata[row * self->content.n_columns + column];
}

gboolean
ags_block_is_continuation (AgsBlock *self)
{
  return self->content.joint != NULL;
}

gboolean
ags_block_is_continued (AgsBlock *self)
{
  return self->content.continued;
}

const char *
ags_block_get_joint (AgsBlock *self)
{
  return self->content.joint;
}

AgsBlock *
ags_block_get_first_of_run (AgsBlock *self)
{
  while (self->previous != NULL)
    self = self->previous;

  return self;
}

char *
ags_block_dup_whole_text (AgsBlock *self)
{
  GString *text = g_string_new (NULL);

  for (AgsBlock *block = ags_block_get_first_of_run (self); block != NULL; block = block->next)
    {
      if (block->previous != NULL)
        g_string_append (text, block->content.joint);
      g_string_append (text, ags_block_get_text (block));
    }

  return g_string_free (text, FALSE);
}
