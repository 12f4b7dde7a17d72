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
  /* Those that no details fold away. NULL as long as there have been no details. */
  GPtrArray *shown_rows;
  GClosure *on_toggled;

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

static void
read_text (AgsProseRows *self)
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
        return;

      g_ptr_array_add (self->rows, ags_row_new (AGS_ROW_GAP, NULL, NULL));
      self->rows_changed = TRUE;
      begin_stretch (self);
    }
}

static void
watch_summary (AgsProseRows *self, AgsBlock *summary)
{
  if (self->on_toggled != NULL
      && g_signal_handler_find (summary, G_SIGNAL_MATCH_CLOSURE, 0, 0, self->on_toggled, NULL, NULL)
             == 0)
    g_signal_connect_closure (summary, "toggled", self->on_toggled, FALSE);
}

/* Returns whether that changed which rows show. */
static gboolean
fold (AgsProseRows *self)
{
  g_autoptr (GPtrArray) old = self->shown_rows;
  GPtrArray *shown = self->shown_rows = g_ptr_array_new_with_free_func (g_object_unref);

  for (guint i = 0; i < self->stretches->len; i++)
    ags_markdown_fold (self->stretches->pdata[i]);

  for (guint i = 0; i < self->rows->len; i++)
    {
      AgsBlock *block = ags_row_get_subject (self->rows->pdata[i]);

      g_ptr_array_add (shown, g_object_ref (self->rows->pdata[i]));
      if (block == NULL || !ags_block_is_summary (block))
        continue;

      watch_summary (self, block);
      if (ags_block_get_folded (block) != NULL)
        i += ags_block_get_folded (block)->len;
    }

  return old == NULL || old->len != shown->len
         || (old->len > 0 && memcmp (old->pdata, shown->pdata, old->len * sizeof (gpointer)) != 0);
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
  /* A view may hold a block for longer. */
  if (self->on_toggled != NULL)
    g_closure_invalidate (self->on_toggled);
  g_clear_pointer (&self->on_toggled, g_closure_unref);
  g_clear_pointer (&self->shown_rows, g_ptr_array_unref);
  g_ptr_array_unref (self->rows);
  g_ptr_array_unref (self->stretches);
  g_free (self);
}

void
ags_prose_rows_watch_folds (AgsProseRows *self, GCallback on_toggled, gpointer user_data)
{
  self->on_toggled = g_closure_ref (g_cclosure_new_swap (on_toggled, user_data, NULL));
  g_closure_sink (self->on_toggled);
}

gboolean
ags_prose_rows_update (AgsProseRows *self)
{
  gboolean may_fold = self->shown_rows != NULL;

  read_text (self);
  for (guint i = 0; i < self->stretches->len; i++)
    may_fold |= ags_markdown_may_fold (self->stretches->pdata[i]);

  return may_fold ? fold (self) : self->rows_changed;
}

gboolean
ags_prose_rows_is_behind (AgsProseRows *self)
{
  return self->n_bytes_read < ags_part_get_text_length (self->part);
}

GPtrArray *
ags_prose_rows_get (AgsProseRows *self)
{
  return self->shown_rows ?: self->rows;
}
