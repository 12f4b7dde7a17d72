/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "model/ags-review-notes.h"
#include "ui/review/ags-diff-text.h"
#include "workspace/ags-listed-file.h"

G_BEGIN_DECLS

/* One file’s rows in a list of diffs: a GListModel of AgsDiffItem, which are made on demand.
 *
 * Properties: viewed. */

typedef enum
{
  AGS_DIFF_ITEM_FILE,
  AGS_DIFF_ITEM_REMARK,
  AGS_DIFF_ITEM_HUNK,
  AGS_DIFF_ITEM_LINE,
  AGS_DIFF_ITEM_COMMENT,
} AgsDiffItemKind;

typedef struct
{
  AgsDiffItemKind kind;
  /* Of a line: that of its pair if the section is split. Of a hunk: that of its heading. Of a
   * comment: that of the line before it, or AGS_NO_LINE if that is not shown. */
  guint index;
  AgsComment *comment;
} AgsDiffPlace;

#define AGS_TYPE_DIFF_SECTION (ags_diff_section_get_type ())
G_DECLARE_FINAL_TYPE (AgsDiffSection, ags_diff_section, AGS, DIFF_SECTION, GObject)

#define AGS_TYPE_DIFF_ITEM (ags_diff_item_get_type ())
G_DECLARE_FINAL_TYPE (AgsDiffItem, ags_diff_item, AGS, DIFF_ITEM, GObject)

struct _AgsDiffItem
{
  GObject parent_instance;

  AgsDiffSection *section; /* no reference; NULL once the item has left it */
  AgsDiffPlace place;
};

/* With no @notes, it has nothing but lines. */
AgsDiffSection *ags_diff_section_new (AgsListedFile *file, AgsReviewNotes *notes,
                                      gboolean is_split);
/* Takes in a change of the notes. */
void ags_diff_section_update (AgsDiffSection *self);
/* The other part of a file that is staged in part, or NULL. Each comment is in one of the two. */
void ags_diff_section_set_twin (AgsDiffSection *self, AgsChangedFile *twin);

AgsListedFile *ags_diff_section_get_file (AgsDiffSection *self);
AgsDiffText *ags_diff_section_get_text (AgsDiffSection *self);
gboolean ags_diff_section_is_split (AgsDiffSection *self);
gboolean ags_diff_section_is_viewed (AgsDiffSection *self);
const AgsDiffPlace *ags_diff_section_get_place (AgsDiffSection *self, guint position);
/* The lines of a row that has some. */
AgsLinePair ags_diff_section_get_lines (AgsDiffSection *self, const AgsDiffPlace *place);
/* The first line of a row or a hunk's heading, the one before a comment, or else AGS_NO_LINE. */
guint ags_diff_section_get_line_at (AgsDiffSection *self, const AgsDiffPlace *place);
/* The position of the row that has @line, or else 0. */
guint ags_diff_section_find_line (AgsDiffSection *self, guint line);

G_END_DECLS
