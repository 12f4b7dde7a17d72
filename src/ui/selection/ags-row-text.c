/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/selection/ags-row-text.h"

#include "base/ags-util.h"
#include "model/ags-outgoing.h"
#include "ui/blocks/ags-excerpt.h"

#define TEXT_KEY "ags-row-text"

static void
add_section (GString *text, const char *section)
{
  g_autofree char *clean = NULL;
  const char *rest;

  if (ags_is_empty (section))
    return;

  clean = ags_excerpt (section, G_MAXSIZE, G_MAXSIZE, &rest);
  if (text->len > 0)
    g_string_append_c (text, '\n');
  g_string_append (text, g_strchomp (clean));
}

static void
add_step (GString *text, const AgsPartRecord *record)
{
  add_section (text, ags_is_empty (record->diff) ? record->input : record->diff);
  /* Markdown has rows of its own. */
  if (!ags_tool_gives_markdown (record->tool))
    add_section (text, record->text);
}

static void
add_plan (GString *text, GVariant *steps)
{
  GVariantIter iter;
  const char *step;

  g_variant_iter_init (&iter, steps);
  while (g_variant_iter_next (&iter, "(&su)", &step, NULL))
    add_section (text, step);
}

static char *
compose (AgsRow *row)
{
  gpointer subject = ags_row_get_subject (row);
  GString *text = g_string_new (NULL);

  switch (ags_row_get_kind (row))
    {
    case AGS_ROW_OUTGOING:
      if (!ags_outgoing_get_echoed (subject))
        g_string_append (text, ags_outgoing_get_record (subject)->text);
      break;
    case AGS_ROW_PROMPT:
    case AGS_ROW_REMARK:
      g_string_append (text, ags_part_get_record (subject)->text);
      break;
    case AGS_ROW_STEP:
      if (ags_row_get_expanded (row) && ags_part_get_record (subject)->kind == AGS_PART_TOOL)
        add_step (text, ags_part_get_record (subject));
      break;
    case AGS_ROW_PLAN:
      add_plan (text, ags_part_get_record (subject)->details);
      break;
    default:
      break;
    }

  return g_strchomp (g_string_free (text, FALSE));
}

static void
forget (GObject *row)
{
  g_signal_handlers_disconnect_by_func (row, forget, NULL);
  g_object_set_data (row, TEXT_KEY, NULL);
}

const char *
ags_row_get_text (AgsRow *row)
{
  if (ags_row_get_block (row) != NULL)
    return ags_block_get_text (ags_row_get_block (row));

  if (g_object_get_data (G_OBJECT (row), TEXT_KEY) == NULL)
    {
      g_object_set_data_full (G_OBJECT (row), TEXT_KEY, compose (row), g_free);
      g_signal_connect (row, "changed", G_CALLBACK (forget), NULL);
    }

  return g_object_get_data (G_OBJECT (row), TEXT_KEY);
}

AgsBlock *
ags_row_get_block (AgsRow *row)
{
  return AGS_IS_BLOCK (ags_row_get_subject (row)) ? ags_row_get_subject (row) : NULL;
}
