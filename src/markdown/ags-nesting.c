/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "markdown/ags-nesting.h"

#define TASK_BOX_LENGTH 4
#define MARKERS " \t>-+*.)0123456789"

static const char *
get_first_line (AgsNesting *self, cmark_node *node)
{
  return ags_chunk_tree_get_line (self->tree, cmark_node_get_start_line (node));
}

/* The text of @container if it starts with a bracket, and not with an escaped one. */
static const char *
get_bracketed_start (AgsNesting *self, cmark_node *container)
{
  cmark_node *paragraph = cmark_node_first_child (container);
  const char *text = cmark_node_get_literal (cmark_node_first_child (paragraph));
  const char *line = get_first_line (self, container);

  return cmark_node_get_type (paragraph) == CMARK_NODE_PARAGRAPH && text != NULL && *text == '['
                 && line[strspn (line, MARKERS)] == '['
             ? text + 1
             : "";
}

static gsize
read_task_box (const char *text, AgsLevel *level)
{
  if (!ags_is_one_of (text[0], " xX") || text[1] != ']' || !ags_is_one_of (text[2], " \t"))
    return 0;

  level->kind = text[0] == ' ' ? AGS_LEVEL_TASK : AGS_LEVEL_TASK_DONE;

  return TASK_BOX_LENGTH;
}

static gsize
read_alert_marker (const char *text, cmark_node *quote, AgsLevel *level)
{
  cmark_node_type next = cmark_node_get_type (
      cmark_node_next (cmark_node_first_child (cmark_node_first_child (quote))));

  for (AgsAlert alert = AGS_ALERT_NOTE; *text == '!' && alert <= AGS_ALERT_CAUTION; alert++)
    {
      gsize length = strlen (ags_alert_get_keyword (alert));
      const char *end;

      if (g_ascii_strncasecmp (text + 1, ags_alert_get_keyword (alert), length) != 0
          || *(end = text + 1 + length) != ']')
        continue;

      level->alert = alert;
      /* With the space or the line break after it. */
      return strlen ("[!]") + length + strspn (end + 1, " \t")
             + (end[1] == '\0' && (next == CMARK_NODE_SOFTBREAK || next == CMARK_NODE_LINEBREAK));
    }

  return 0;
}

/* Items have the numbers that they were given, but one that is repeated counts on. */
static int
number_item (AgsNesting *self, cmark_node *item, AgsCarriedLevel *carried)
{
  const char *line = get_first_line (self, item);
  gsize column = MIN ((gsize) cmark_node_get_start_column (item) - 1, strcspn (line, "\n"));
  int written = (int) MIN (g_ascii_strtoull (line + column, NULL, 10), G_MAXINT / 2);
  gboolean follows = cmark_node_previous (item) != NULL
                     || (self->chunk->continued_list == self->levels->len + 1
                         && cmark_node_get_start_line (item) == self->tree->first_line);

  carried->number = follows && (written == carried->written || written == carried->written + 1)
                        ? carried->number + 1
                        : written;
  carried->written = written;

  return carried->number;
}

gsize
ags_nesting_enter (AgsNesting *self, cmark_node *container)
{
  AgsCarriedLevel *carried =
      &self->carried->levels[MIN (self->levels->len, AGS_BLOCK_MAX_LEVELS - 1)];
  gboolean is_reopened = cmark_node_get_start_line (container) < self->tree->first_line;
  AgsLevel level = { .kind = AGS_LEVEL_QUOTE, .opens = TRUE };
  const char *text = get_bracketed_start (self, container);
  gsize skip;

  if (cmark_node_get_type (container) == CMARK_NODE_ITEM)
    {
      level.kind = AGS_LEVEL_BULLET;
      if (cmark_node_get_list_type (cmark_node_parent (container)) == CMARK_ORDERED_LIST)
        {
          level.kind = AGS_LEVEL_NUMBER;
          level.number = is_reopened ? carried->number : number_item (self, container, carried);
        }
      skip = read_task_box (text, &level);
    }
  else
    {
      level.alert = is_reopened ? carried->alert : AGS_ALERT_NONE;
      skip = read_alert_marker (text, container, &level);
      carried->alert = level.alert;
    }

  /* Details end with the quote or item that they are in. */
  while (!is_reopened && self->carried->n_details > 0
         && self->carried->details[self->carried->n_details - 1] > self->levels->len)
    self->carried->n_details--;

  g_array_append_val (self->levels, level);

  return skip;
}

void
ags_nesting_leave (AgsNesting *self)
{
  g_array_set_size (self->levels, self->levels->len - 1);
}

static guint
count_details (AgsNesting *self)
{
  guint n_details = self->carried->n_details;

  while (n_details > 0 && self->carried->details[n_details - 1] > self->levels->len)
    n_details--;

  return n_details;
}

/* Past the limit, the innermost level takes the last place. */
static void
add_level (AgsBlockContent *content, AgsLevel level)
{
  content->n_levels = MIN (content->n_levels + 1, AGS_BLOCK_MAX_LEVELS);
  content->levels[content->n_levels - 1] = level;
}

void
ags_nesting_place (AgsNesting *self, int line, AgsBlockContent *content)
{
  AgsCarried *carried = self->carried;
  gboolean after_blank_line = line == self->tree->first_line
                                  ? self->chunk->after_blank_line
                                  : ags_chunk_tree_is_blank_line (self->tree, line - 1);
  guint n_placed = 0;

  content->n_details = carried->n_details = count_details (self);
  for (guint i = 0; i <= self->levels->len; i++)
    {
      for (; n_placed < carried->n_details && carried->details[n_placed] == i; n_placed++)
        add_level (content, (AgsLevel){ .kind = AGS_LEVEL_DETAILS });
      if (i == self->levels->len)
        break;

      add_level (content, g_array_index (self->levels, AgsLevel, i));
      content->tight |=
          g_array_index (self->levels, AgsLevel, i).kind != AGS_LEVEL_QUOTE && !after_blank_line;
    }
  ags_nesting_pass (self);

  if (!ags_nesting_lacks_summary (self))
    return;

  content->is_summary = TRUE;
  content->starts_expanded = carried->starts_expanded;
  carried->details[carried->n_details++] = MIN (self->levels->len, G_MAXUINT8);
  carried->stage =
      carried->stage == AGS_STAGE_IN_SUMMARY ? AGS_STAGE_AFTER_SUMMARY : AGS_STAGE_BODY;
}

void
ags_nesting_pass (AgsNesting *self)
{
  for (guint i = 0; i < self->levels->len; i++)
    {
      AgsLevel *level = &g_array_index (self->levels, AgsLevel, i);

      level->opens = FALSE;

      /* A task’s box shows once. Its other blocks read the same in any chunk. */
      if (level->kind == AGS_LEVEL_TASK || level->kind == AGS_LEVEL_TASK_DONE)
        level->kind = level->number > 0 ? AGS_LEVEL_NUMBER : AGS_LEVEL_BULLET;
    }
}

gboolean
ags_nesting_takes_tag (AgsNesting *self, AgsTag tag)
{
  AgsStage stage = self->carried->stage;
  guint depth = count_details (self) + ags_nesting_lacks_summary (self);

  switch (tag)
    {
    case AGS_TAG_DETAILS:
    case AGS_TAG_OPEN_DETAILS:
      return depth < AGS_BLOCK_MAX_LEVELS;
    case AGS_TAG_SUMMARY:
      return stage == AGS_STAGE_BEFORE_SUMMARY;
    case AGS_TAG_END_SUMMARY:
      return stage == AGS_STAGE_IN_SUMMARY || stage == AGS_STAGE_AFTER_SUMMARY;
    case AGS_TAG_END_DETAILS:
      return depth > 0;
    default:
      return FALSE;
    }
}

void
ags_nesting_apply_tag (AgsNesting *self, AgsTag tag)
{
  AgsCarried *carried = self->carried;

  carried->n_details = count_details (self) - (tag == AGS_TAG_END_DETAILS);
  carried->stage = tag == AGS_TAG_SUMMARY ? AGS_STAGE_IN_SUMMARY : AGS_STAGE_BODY;

  if (tag == AGS_TAG_DETAILS || tag == AGS_TAG_OPEN_DETAILS)
    {
      carried->stage = AGS_STAGE_BEFORE_SUMMARY;
      carried->starts_expanded = tag == AGS_TAG_OPEN_DETAILS;
    }
}

gboolean
ags_nesting_lacks_summary (AgsNesting *self)
{
  return self->carried->stage == AGS_STAGE_BEFORE_SUMMARY
         || self->carried->stage == AGS_STAGE_IN_SUMMARY;
}
