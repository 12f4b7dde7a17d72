/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/search/ags-matches.h"

#include "base/ags-util.h"
#include "diff/ags-diff.h"
#include "markdown/ags-block.h"
#include "model/ags-outgoing.h"

#define SLICE_US 6000

/* What a row says, in the order in which it shows it. */
typedef struct
{
  const char *body[2];
  const char *title; /* counts only if the body has no match, since it repeats that */
  GVariant *plan;
  GPtrArray *folded; /* the blocks that a summary hides */
  gboolean is_diff;  /* the first body */
} Content;

typedef struct
{
  gsize length; /* of the content, when it was counted */
  guint count;
  gboolean is_in_title;
} Tally;

struct _AgsMatches
{
  AgsRowModel *rows;
  AgsNeedle *needle;
  GHashTable *tallies; /* AgsRow → Tally */
  GPtrArray *found;    /* AgsRow, in order */
  guint count;

  AgsRow *current;
  guint index; /* in that row */
};

static Content
get_content (AgsRow *row)
{
  gpointer subject = ags_row_get_subject (row);
  const AgsPartRecord *record;

  /* An aside is counted with its step, whether or not that is unfolded. */
  if (AGS_IS_BLOCK (subject) && ags_row_get_kind (row) != AGS_ROW_ASIDE)
    return (Content){ { ags_block_get_text (subject) }, .folded = ags_block_get_folded (subject) };
  if (AGS_IS_OUTGOING (subject) && !ags_outgoing_get_echoed (subject))
    return (Content){ { ags_outgoing_get_record (subject)->text } };
  if (!AGS_IS_PART (subject))
    return (Content){ { NULL } };

  record = ags_part_get_record (subject);
  switch (record->kind)
    {
    case AGS_PART_TOOL:
    case AGS_PART_APPROVAL:
      return (Content){ { ags_is_empty (record->diff) ? record->input : record->diff,
                          record->kind == AGS_PART_TOOL ? record->text : NULL },
                        record->title,
                        .is_diff = !ags_is_empty (record->diff) };
    case AGS_PART_PLAN:
      return (Content){ .plan = record->details };
    default:
      return (Content){ { record->text }, record->title };
    }
}

static gsize
measure (const char *text)
{
  return text != NULL ? strlen (text) : 0;
}

static guint
count_blocks (AgsMatches *self, GPtrArray *blocks)
{
  guint count = 0;

  for (guint i = 0; blocks != NULL && i < blocks->len; i++)
    count += ags_needle_count (self->needle, ags_block_get_text (blocks->pdata[i]));
  return count;
}

/* They are not shown. */
static guint
count_in_headers (AgsMatches *self, const char *diff)
{
  g_autoptr (GArray) files = ags_diff_parse (diff);
  guint count = 0;

  for (guint i = 0; i < files->len; i++)
    {
      const AgsDiffFile *file = &g_array_index (files, AgsDiffFile, i);
      g_autofree char *header = g_strndup (diff + file->start, file->hunks_start - file->start);

      count += ags_needle_count (self->needle, header);
    }

  return count;
}

static const Tally *
count_row (AgsMatches *self, AgsRow *row, gboolean *has_read)
{
  Content content = get_content (row);
  Tally *tally = g_hash_table_lookup (self->tallies, row);
  gsize length = measure (content.body[0]) + measure (content.body[1]) + measure (content.title);

  for (guint i = 0; content.folded != NULL && i < content.folded->len; i++)
    length += measure (ags_block_get_text (content.folded->pdata[i]));

  *has_read = tally == NULL || tally->length != length;
  if (!*has_read && content.plan == NULL)
    return tally;

  if (tally == NULL)
    g_hash_table_insert (self->tallies, g_object_ref (row), tally = g_new (Tally, 1));

  *tally = (Tally){ length, ags_needle_count (self->needle, content.body[0])
                                + ags_needle_count (self->needle, content.body[1]) };
  if (content.is_diff && tally->count > 0)
    tally->count -= count_in_headers (self, content.body[0]);
  tally->count += count_blocks (self, content.folded);
  for (gsize i = 0; content.plan != NULL && i < g_variant_n_children (content.plan); i++)
    {
      const char *step;

      g_variant_get_child (content.plan, i, "(&su)", &step, NULL);
      tally->count += ags_needle_count (self->needle, step);
    }

  tally->is_in_title = tally->count == 0;
  if (tally->is_in_title)
    tally->count = ags_needle_count (self->needle, content.title);
  return tally;
}

static guint
get_count (AgsMatches *self, AgsRow *row)
{
  const Tally *tally = g_hash_table_lookup (self->tallies, row);

  return tally != NULL ? tally->count : 0;
}

/* Follows a match that was counted in a step into the rows that the step unfolds into. */
static AgsRow *
find_in_asides (AgsMatches *self, guint *index)
{
  const AgsPartRecord *record = ags_part_get_record (ags_row_get_subject (self->current));
  guint n_own = ags_needle_count (self->needle, record->input);
  AgsRow *found = self->current, *row;
  guint position, left;

  if (*index < n_own || !ags_row_model_find (self->rows, self->current, &position))
    return found;

  left = *index - n_own;
  while ((row = ags_row_model_get (self->rows, ++position)) != NULL
         && (ags_row_get_kind (row) == AGS_ROW_ASIDE || ags_row_get_kind (row) == AGS_ROW_GAP))
    {
      AgsBlock *block = ags_row_get_subject (row);
      guint count = block ? ags_needle_count (self->needle, ags_block_get_text (block)) : 0;

      /* Its details then follow, in rows of their own. */
      if (block != NULL && left >= count && !ags_block_get_expanded (block)
          && count_blocks (self, ags_block_get_folded (block)) > 0)
        {
          ags_block_set_expanded (block, TRUE);
          ags_row_model_flush (self->rows);
        }
      if (count == 0)
        continue;

      found = row;
      *index = MIN (left, count - 1);
      if (left < count)
        break;
      left -= count;
    }

  return found;
}

/* Follows a match that was counted with a summary into the details, however deep. */
static void
unfold_details (AgsMatches *self)
{
  Content content;

  while (self->current != NULL && (content = get_content (self->current)).folded != NULL
         && self->index >= ags_needle_count (self->needle, content.body[0]))
    {
      g_autoptr (AgsBlock) summary = g_object_ref (ags_row_get_subject (self->current));
      guint index = ags_matches_get_number (self) - 1;

      if (ags_block_get_expanded (summary))
        return;

      ags_block_set_expanded (summary, TRUE);
      ags_row_model_flush (self->rows);
      while (!ags_matches_update (self))
        ;

      for (guint i = 0; i < self->found->len; i++)
        {
          self->current = self->found->pdata[i];
          self->index = MIN (index, get_count (self, self->current) - 1);
          if (self->index == index)
            break;
          index -= self->index + 1;
        }
    }
}

AgsMatches *
ags_matches_new (AgsRowModel *rows, AgsNeedle *needle)
{
  AgsMatches *self = g_new0 (AgsMatches, 1);

  self->rows = g_object_ref (rows);
  self->needle = needle;
  self->tallies = g_hash_table_new_full (NULL, NULL, g_object_unref, g_free);
  self->found = g_ptr_array_new ();
  return self;
}

void
ags_matches_free (AgsMatches *self)
{
  g_ptr_array_unref (self->found);
  g_hash_table_unref (self->tallies);
  ags_needle_free (self->needle);
  g_object_unref (self->rows);
  g_free (self);
}

const AgsNeedle *
ags_matches_get_needle (AgsMatches *self)
{
  return self->needle;
}

gboolean
ags_matches_update (AgsMatches *self)
{
  g_autoptr (GPtrArray) rows = ags_row_model_list_unfolded (self->rows, NULL);
  g_autoptr (GPtrArray) found = g_ptr_array_new ();
  gint64 deadline = 0;
  guint count = 0;

  for (guint i = 0; i < rows->len; i++)
    {
      AgsRow *row = rows->pdata[i];
      gboolean has_read;
      const Tally *tally = count_row (self, row, &has_read);

      count += tally->count;
      if (tally->count > 0)
        g_ptr_array_add (found, row);

      if (has_read && deadline == 0)
        deadline = g_get_monotonic_time () + SLICE_US;
      else if (has_read && g_get_monotonic_time () > deadline)
        return FALSE;
    }

  g_ptr_array_unref (self->found);
  self->found = g_steal_pointer (&found);
  self->count = count;

  if (g_ptr_array_find (self->found, self->current, NULL))
    self->index = MIN (self->index, get_count (self, self->current) - 1);
  else
    self->current = NULL;
  return TRUE;
}

guint
ags_matches_get_count (AgsMatches *self)
{
  return self->count;
}

gboolean
ags_matches_has_row (AgsMatches *self, AgsRow *row)
{
  return ags_row_get_kind (row) == AGS_ROW_ASIDE || get_count (self, row) > 0;
}

guint
ags_matches_get_number (AgsMatches *self)
{
  guint number = self->index + 1;

  if (self->current == NULL)
    return 0;

  for (guint i = 0; self->found->pdata[i] != self->current; i++)
    number += get_count (self, self->found->pdata[i]);
  return number;
}

void
ags_matches_step (AgsMatches *self, gboolean forward)
{
  guint n_found = self->found->len;
  guint position = 0;

  if (n_found == 0)
    return;

  if (!g_ptr_array_find (self->found, self->current, &position))
    forward = FALSE;
  else if (forward ? self->index + 1 < get_count (self, self->current) : self->index > 0)
    {
      self->index += forward ? 1 : -1;
      return;
    }

  self->current = self->found->pdata[(position + (forward ? 1 : n_found - 1)) % n_found];
  self->index = forward ? 0 : MAX (get_count (self, self->current), 1) - 1;
}

gboolean
ags_matches_go_to (AgsMatches *self, AgsExecution *execution, const char *part_id)
{
  AgsKeyedList *parts = ags_execution_get_parts (execution);
  g_autoptr (GPtrArray) rows = ags_row_model_list_unfolded (self->rows, execution);
  AgsPart *wanted = ags_keyed_list_lookup (parts, part_id);
  gboolean is_reply = wanted != NULL && ags_part_get_record (wanted)->kind == AGS_PART_TEXT;
  gboolean is_found = FALSE;
  guint n_before = 0;

  /* A block does not know its part, so count past the matches in the replies before it. */
  for (guint i = 0; is_reply && ags_keyed_list_get (parts, i) != wanted; i++)
    {
      const AgsPartRecord *record = ags_part_get_record (ags_keyed_list_get (parts, i));

      if (record->kind == AGS_PART_TEXT)
        n_before += ags_needle_count (self->needle, record->text);
    }

  for (guint i = 0; i < rows->len; i++)
    {
      AgsRow *row = rows->pdata[i];
      guint count = get_count (self, row);

      if (count == 0 || !g_ptr_array_find (self->found, row, NULL))
        continue;

      is_found = TRUE;
      self->current = row;
      self->index = 0;
      if (ags_row_get_subject (row) == wanted)
        break;
      if (!is_reply || ags_row_get_kind (row) != AGS_ROW_BLOCK)
        continue;

      self->index = MIN (n_before, count - 1);
      if (n_before < count)
        break;
      n_before -= count;
    }

  return is_found;
}

AgsRow *
ags_matches_unfold (AgsMatches *self, guint *index)
{
  const Tally *tally;
  AgsRowKind kind;

  unfold_details (self);
  tally = g_hash_table_lookup (self->tallies, self->current);
  *index = self->index;
  if (tally != NULL)
    ags_row_model_uncover (self->rows, self->current);
  if (tally == NULL || tally->is_in_title)
    return self->current;

  kind = ags_row_get_kind (self->current);
  if (kind == AGS_ROW_STEP || kind == AGS_ROW_PROMPT || kind == AGS_ROW_OUTGOING)
    {
      ags_row_set_expanded (self->current, TRUE);
      ags_row_model_flush (self->rows);
    }

  return kind == AGS_ROW_STEP ? find_in_asides (self, index) : self->current;
}
