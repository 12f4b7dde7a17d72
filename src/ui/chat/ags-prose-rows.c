/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/chat/ags-prose-rows.h"

#include "markdown/ags-markdown.h"

#define MAX_BYTES_PER_UPDATE (64 * 1024)

struct _AgsProseRows
{
  AgsPart *part;
  AgsRowKind block_kind;
  GPtrArray *rows;
  gboolean rows_changed;

  /* Each stretch between gaps is an AgsMarkdown of its own. Only the last one changes. */
  GPtrArray *stretches;
  guint last_stretch_row;

  guint revision;
  gsize n_bytes_read;
};

static void
blocks_changed_cb (GListModel *blocks, guint position, guint n_removed, guint n_added,
                   AgsProseRows *self)
{
  g_ptr_array_remove_range (self->rows, self->last_stretch_row + position, n_removed);
  for (guint i = position; i < position + n_added; i++)
    {
      g_autoptr (AgsBlock) block = g_list_model_get_item (blocks, i);

      g_ptr_array_insert (self->rows, self->last_stretch_row + i,
                          ags_row_new (self->block_kind, NULL, block));
    }

  self->rows_changed = TRUE;
}

static void
begin_stretch (AgsProseRows *self)
{
  AgsMarkdown *stretch = ags_markdown_new ();

  g_signal_connect (stretch, "items-changed", G_CALLBACK (blocks_changed_cb), self);
  g_ptr_array_add (self->stretches, stretch);
  self->last_stretch_row = self->rows->len;
}

static gsize
get_stretch_end (AgsProseRows *self, gboolean *is_gap)
{
  gsize n_gaps;
  const guint32 *gaps = ags_part_get_gaps (self->part, &n_gaps);

  *is_gap = self->stretches->len <= n_gaps;
  return *is_gap ? gaps[self->stretches->len - 1] : ags_part_get_text_length (self->part);
}

/* Keeps the blocks above the first gap that are still right: somebody may be reading them. */
static void
reread_first_stretch (AgsProseRows *self)
{
  AgsMarkdown *first = self->stretches->pdata[0];
  g_autofree char *text = NULL;
  gboolean is_gap;

  g_ptr_array_set_size (self->stretches, 1);
  g_ptr_array_set_size (self->rows, g_list_model_get_n_items (G_LIST_MODEL (first)));
  self->last_stretch_row = 0;
  self->rows_changed = TRUE;

  self->n_bytes_read = get_stretch_end (self, &is_gap);
  text = g_strndup (ags_part_get_record (self->part)->text, self->n_bytes_read);
  ags_markdown_set_text (first, text);
}

AgsProseRows *
ags_prose_rows_new (AgsPart *part, AgsRowKind block_kind)
{
  AgsProseRows *self = g_new0 (AgsProseRows, 1);

  self->part = part;
  self->block_kind = block_kind;
  self->rows = g_ptr_array_new_with_free_func (g_object_unref);
  self->stretches = g_ptr_array_new_with_free_func (g_object_unref);
  self->revision = ags_part_get_text_revision (part);
  begin_stretch (self);
  return self;
}

void
ags_prose_rows_free (AgsProseRows *self)
{
  g_ptr_array_unref (self->rows);
  g_ptr_array_unref (self->stretches);
  g_free (self);
}

gboolean
ags_prose_rows_update (AgsProseRows *self)
{
  const char *text = ags_part_get_record (self->part)->text;
  gsize limit;

  self->rows_changed = FALSE;
  if (self->revision != ags_part_get_text_revision (self->part))
    {
      self->revision = ags_part_get_text_revision (self->part);
      reread_first_stretch (self);
    }

  limit = self->n_bytes_read + MAX_BYTES_PER_UPDATE;
  while (TRUE)
    {
      gboolean is_gap;
      gsize end = get_stretch_end (self, &is_gap);
      gsize length = MIN (end, limit) - self->n_bytes_read;

      if (length > 0)
        ags_markdown_append (self->stretches->pdata[self->stretches->len - 1],
                             text + self->n_bytes_read, length);
      self->n_bytes_read += length;
      if (!is_gap || end > limit)
        return self->rows_changed;

      g_ptr_array_add (self->rows, ags_row_new (AGS_ROW_GAP, NULL, NULL));
      self->rows_changed = TRUE;
      begin_stretch (self);
    }
}

gboolean
ags_prose_rows_is_behind (AgsProseRows *self)
{
  return self->n_bytes_read < ags_part_get_text_length (self->part);
}

GPtrArray *
ags_prose_rows_get (AgsProseRows *self)
{
  return self->rows;
}
