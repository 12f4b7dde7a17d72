/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/review/ags-diff-section.h"

#include <gio/gio.h>

#include "base/ags-property.h"
#include "ui/review/ags-file-words.h"

typedef struct
{
  AgsDiffPlace place;
  AgsDiffItem *item; /* NULL until it is asked for */
} Row;

struct _AgsDiffSection
{
  GObject parent_instance;

  AgsListedFile *file;
  AgsChangedFile *twin;
  AgsReviewNotes *notes;
  AgsDiffText *text;
  gboolean is_split;

  gboolean is_viewed;
  GPtrArray *comments;
  GArray *rows;
};

static void list_model_init (GListModelInterface *iface);

G_DEFINE_FINAL_TYPE (AgsDiffItem, ags_diff_item, G_TYPE_OBJECT)
G_DEFINE_FINAL_TYPE_WITH_CODE (AgsDiffSection, ags_diff_section, G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (G_TYPE_LIST_MODEL, list_model_init))

static void
ags_diff_item_class_init (AgsDiffItemClass *klass)
{
}

static void
ags_diff_item_init (AgsDiffItem *self)
{
}

static void
clear_row (gpointer data)
{
  Row *row = data;

  if (row->item != NULL)
    row->item->section = NULL;
  g_clear_object (&row->item);
}

/* The line that reads as it did, and is nearest to where it was. */
static guint
find_anchor (AgsChangedFile *diff, const AgsComment *comment)
{
  guint anchor = AGS_NO_LINE, distance = G_MAXUINT;

  for (guint i = 0; i < diff->lines->len; i++)
    {
      const AgsDiffLine *line = ags_changed_file_get_line (diff, i);
      guint number = comment->is_old ? line->old_number : line->new_number;
      guint away = MAX (number, comment->number) - MIN (number, comment->number);

      if (line->kind != AGS_LINE_HUNK && (line->kind == AGS_LINE_REMOVED) == comment->is_old
          && away < distance && g_str_equal (line->text, comment->line))
        {
          anchor = i;
          distance = away;
        }
    }
  return anchor;
}

static int
rate_anchor (AgsChangedFile *diff, const AgsComment *comment)
{
  guint anchor = find_anchor (diff, comment);

  if (anchor == AGS_NO_LINE)
    return 0;
  return ags_changed_file_get_line (diff, anchor)->kind == AGS_LINE_CONTEXT ? 1 : 2;
}

static gboolean
holds (AgsDiffSection *self, const AgsComment *comment)
{
  int lead;

  if (!g_str_equal (comment->path, self->file->diff->path))
    return FALSE;
  if (self->twin == NULL)
    return TRUE;

  lead = rate_anchor (self->file->diff, comment) - rate_anchor (self->twin, comment);
  return lead > 0 || (lead == 0 && self->file->stage != AGS_STAGE_STAGED);
}

static void
add_row (GArray *rows, AgsDiffItemKind kind, guint index, AgsComment *comment)
{
  g_array_append_vals (rows, &(Row){ { kind, index, comment } }, 1);
}

static void
add_comments (AgsDiffSection *self, GArray *rows, const guint *anchors, guint index)
{
  for (guint i = 0; i < self->comments->len; i++)
    if (anchors[i] == index)
      add_row (rows, AGS_DIFF_ITEM_COMMENT, index, self->comments->pdata[i]);
}

static GArray *
make_rows (AgsDiffSection *self)
{
  AgsChangedFile *diff = self->file->diff;
  g_autofree guint *anchors = g_new (guint, self->comments->len + 1);
  g_autofree char *remark = self->notes != NULL ? ags_file_dup_remark (self->file) : NULL;
  GArray *rows = g_array_new (FALSE, FALSE, sizeof (Row));

  if (self->notes != NULL)
    add_row (rows, AGS_DIFF_ITEM_FILE, 0, NULL);
  if (self->is_viewed)
    return rows;

  for (guint i = 0; i < self->comments->len; i++)
    anchors[i] = find_anchor (diff, self->comments->pdata[i]);
  if (remark != NULL)
    add_row (rows, AGS_DIFF_ITEM_REMARK, 0, NULL);
  add_comments (self, rows, anchors, AGS_NO_LINE);

  for (guint i = 0; i < (self->is_split ? diff->pairs : diff->lines)->len; i++)
    {
      AgsLinePair pair =
          ags_diff_section_get_lines (self, &(AgsDiffPlace){ AGS_DIFF_ITEM_LINE, i });

      if (pair.old_line != AGS_NO_LINE
          && ags_changed_file_get_line (diff, pair.old_line)->kind == AGS_LINE_HUNK)
        add_row (rows, AGS_DIFF_ITEM_HUNK, pair.old_line, NULL);
      else
        add_row (rows, AGS_DIFF_ITEM_LINE, i, NULL);
      if (pair.old_line != AGS_NO_LINE && pair.old_line != pair.new_line)
        add_comments (self, rows, anchors, pair.old_line);
      if (pair.new_line != AGS_NO_LINE)
        add_comments (self, rows, anchors, pair.new_line);
    }
  return rows;
}

static gboolean
is_same_row (GArray *rows, guint position, GArray *others, guint other_position)
{
  const AgsDiffPlace *place = &g_array_index (rows, Row, position).place,
                     *other = &g_array_index (others, Row, other_position).place;

  return place->kind == other->kind && place->index == other->index
         && place->comment == other->comment;
}

/* Only the span that differs, so that the rows around it keep the focus and the selection. */
static void
replace_rows (AgsDiffSection *self, GArray *rows)
{
  guint start = 0, old_end = self->rows->len, new_end = rows->len;

  while (start < MIN (old_end, new_end) && is_same_row (self->rows, start, rows, start))
    start++;
  while (start < MIN (old_end, new_end) && is_same_row (self->rows, old_end - 1, rows, new_end - 1))
    old_end--, new_end--;

  g_array_remove_range (self->rows, start, old_end - start);
  if (new_end > start)
    g_array_insert_vals (self->rows, start, &g_array_index (rows, Row, start), new_end - start);
  if (old_end > start || new_end > start)
    g_list_model_items_changed (G_LIST_MODEL (self), start, old_end - start, new_end - start);
}

static GType
get_item_type (GListModel *model)
{
  return AGS_TYPE_DIFF_ITEM;
}

static guint
get_n_items (GListModel *model)
{
  return AGS_DIFF_SECTION (model)->rows->len;
}

static gpointer
get_item (GListModel *model, guint position)
{
  AgsDiffSection *self = AGS_DIFF_SECTION (model);
  Row *row = position < self->rows->len ? &g_array_index (self->rows, Row, position) : NULL;

  if (row != NULL && row->item == NULL)
    {
      row->item = g_object_new (AGS_TYPE_DIFF_ITEM, NULL);
      row->item->section = self;
      row->item->place = row->place;
    }
  return row != NULL ? g_object_ref (row->item) : NULL;
}

static void
list_model_init (GListModelInterface *iface)
{
  iface->get_item_type = get_item_type;
  iface->get_n_items = get_n_items;
  iface->get_item = get_item;
}

static void
ags_diff_section_finalize (GObject *object)
{
  AgsDiffSection *self = AGS_DIFF_SECTION (object);

  g_array_unref (self->rows);
  g_clear_pointer (&self->comments, g_ptr_array_unref);
  g_clear_object (&self->text);
  g_clear_object (&self->twin);
  g_clear_object (&self->notes);
  g_object_unref (self->file);

  G_OBJECT_CLASS (ags_diff_section_parent_class)->finalize (object);
}

static void
ags_diff_section_class_init (AgsDiffSectionClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_diff_section_finalize;

  AGS_PROPERTY (klass, "viewed", G_TYPE_BOOLEAN, ags_diff_section_is_viewed);
}

static void
ags_diff_section_init (AgsDiffSection *self)
{
  self->rows = g_array_new (FALSE, FALSE, sizeof (Row));
  g_array_set_clear_func (self->rows, clear_row);
}

AgsDiffSection *
ags_diff_section_new (AgsListedFile *file, AgsReviewNotes *notes, gboolean is_split)
{
  AgsDiffSection *self = g_object_new (AGS_TYPE_DIFF_SECTION, NULL);

  self->file = g_object_ref (file);
  g_set_object (&self->notes, notes);
  /* Half the width would stay empty. */
  self->is_split = is_split && !ags_changed_file_is_one_sided (file->diff);
  ags_diff_section_update (self);
  return self;
}

void
ags_diff_section_update (AgsDiffSection *self)
{
  GPtrArray *all = self->notes != NULL ? ags_review_notes_get_comments (self->notes) : NULL;
  gboolean was_viewed = self->is_viewed;
  g_autoptr (GPtrArray) old = self->comments;
  g_autoptr (GArray) rows = NULL;

  self->is_viewed =
      self->notes != NULL
      && ags_review_notes_is_viewed (self->notes, self->file->diff->path, self->file->viewed_mark);
  self->comments = g_ptr_array_new_with_free_func ((GDestroyNotify) ags_comment_unref);
  for (guint i = 0; all != NULL && i < all->len; i++)
    if (holds (self, all->pdata[i]))
      g_ptr_array_add (self->comments, ags_comment_ref (all->pdata[i]));

  if (old != NULL && was_viewed == self->is_viewed && old->len == self->comments->len
      && (old->len == 0
          || memcmp (old->pdata, self->comments->pdata, old->len * sizeof (gpointer)) == 0))
    return;

  rows = make_rows (self);
  replace_rows (self, rows);
  if (was_viewed != self->is_viewed)
    g_object_notify (G_OBJECT (self), "viewed");
}

void
ags_diff_section_set_twin (AgsDiffSection *self, AgsChangedFile *twin)
{
  if (g_set_object (&self->twin, twin))
    ags_diff_section_update (self);
}

AgsListedFile *
ags_diff_section_get_file (AgsDiffSection *self)
{
  return self->file;
}

AgsDiffText *
ags_diff_section_get_text (AgsDiffSection *self)
{
  if (self->text == NULL)
    self->text = ags_diff_text_new (self->file->diff);
  return self->text;
}

gboolean
ags_diff_section_is_split (AgsDiffSection *self)
{
  return self->is_split;
}

gboolean
ags_diff_section_is_viewed (AgsDiffSection *self)
{
  return self->is_viewed;
}

const AgsDiffPlace *
ags_diff_section_get_place (AgsDiffSection *self, guint position)
{
  return &g_array_index (self->rows, Row, position).place;
}

AgsLinePair
ags_diff_section_get_lines (AgsDiffSection *self, const AgsDiffPlace *place)
{
  return self->is_split ? g_array_index (self->file->diff->pairs, AgsLinePair, place->index)
                        : (AgsLinePair){ place->index, place->index };
}

guint
ags_diff_section_get_line_at (AgsDiffSection *self, const AgsDiffPlace *place)
{
  AgsLinePair pair;

  if (place->kind == AGS_DIFF_ITEM_HUNK || place->kind == AGS_DIFF_ITEM_COMMENT)
    return place->index;
  if (place->kind != AGS_DIFF_ITEM_LINE)
    return AGS_NO_LINE;

  pair = ags_diff_section_get_lines (self, place);
  return pair.old_line != AGS_NO_LINE ? pair.old_line : pair.new_line;
}

guint
ags_diff_section_find_line (AgsDiffSection *self, guint line)
{
  for (guint i = 0; line != AGS_NO_LINE && i < self->rows->len; i++)
    {
      const AgsDiffPlace *place = ags_diff_section_get_place (self, i);

      if (ags_diff_section_get_line_at (self, place) == line
          || (place->kind == AGS_DIFF_ITEM_LINE
              && ags_diff_section_get_lines (self, place).new_line == line))
        return i;
    }

  return 0;
}
