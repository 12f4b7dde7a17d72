/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "diff/ags-edits.h"

#include "base/ags-util.h"
#include "diff/ags-diff.h"

gboolean
ags_part_is_edit (AgsPart *part, const char **path)
{
  const AgsPartRecord *record = ags_part_get_record (part);

  *path = record->tool == AGS_TOOL_EDIT && !ags_is_empty (record->title) ? record->title : NULL;
  return record->kind == AGS_PART_TOOL && record->state == AGS_PART_STATE_DONE
         && !ags_is_empty (record->diff);
}

static void
add_counted (AgsTally *tally, const AgsPartRecord *record)
{
  guint n_files, added, removed;

  if (record->kind != AGS_PART_CHANGES || record->details == NULL
      || !g_variant_is_of_type (record->details, AGS_CHANGES_TYPE))
    return;

  g_variant_get (record->details, "(uuu)", &n_files, &added, &removed);
  tally->n_files += n_files;
  tally->added += added;
  tally->removed += removed;
}

AgsTally
ags_tally_edits (AgsExecution *execution)
{
  AgsKeyedList *parts = ags_execution_get_parts (execution);
  g_autoptr (GHashTable) paths = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  AgsTally tally = { 0 };

  for (guint i = 0; i < ags_keyed_list_get_size (parts); i++)
    {
      AgsPart *part = ags_keyed_list_get (parts, i);
      g_autoptr (GArray) files = NULL;
      const char *path;

      add_counted (&tally, ags_part_get_record (part));
      if (!ags_part_is_edit (part, &path))
        continue;

      files = ags_diff_parse (ags_part_get_record (part)->diff);
      for (guint j = 0; j < files->len; j++)
        {
          const AgsDiffFile *file = &g_array_index (files, AgsDiffFile, j);

          g_hash_table_add (paths, g_strdup ((files->len == 1 ? path : NULL) ?: file->name ?: ""));
          tally.added += file->added;
          tally.removed += file->removed;
        }
    }

  tally.n_files += g_hash_table_size (paths);
  return tally;
}
