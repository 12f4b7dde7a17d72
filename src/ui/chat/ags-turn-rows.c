/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/chat/ags-turn-rows.h"

#include "ui/chat/ags-prose-rows.h"

typedef struct
{
  AgsTurnRows *turn;
  AgsPart *part;
  AgsRow *row;         /* or NULL */
  AgsProseRows *prose; /* or NULL */
} PartRows;

struct _AgsTurnRows
{
  AgsExecution *execution;
  AgsViewState *view_state;
  AgsTurnStaleFunc on_stale;
  gpointer user_data;

  GHashTable *parts;       /* AgsPart → PartRows */
  GHashTable *stale_parts; /* PartRows */
  gboolean order_is_stale;
  gboolean is_current;

  AgsRow *ending;
  GPtrArray *rows;
};

static gboolean
get_row_kind (AgsPart *part, AgsRowKind *kind)
{
  const AgsPartRecord *record = ags_part_get_record (part);

  switch (record->kind)
    {
    case AGS_PART_PROMPT:
      *kind = AGS_ROW_PROMPT;
      return TRUE;
    case AGS_PART_REASONING:
      *kind = AGS_ROW_STEP;
      return record->state == AGS_PART_STATE_ACTIVE || *record->text != '\0';
    case AGS_PART_TOOL:
      *kind = AGS_ROW_STEP;
      return TRUE;
    case AGS_PART_PLAN:
      *kind = AGS_ROW_PLAN;
      return record->details != NULL && g_variant_is_of_type (record->details, AGS_PLAN_TYPE)
             && g_variant_n_children (record->details) > 0;
    case AGS_PART_APPROVAL:
      *kind = AGS_ROW_APPROVAL;
      return ags_part_is_open_request (part);
    case AGS_PART_QUESTION:
      *kind = AGS_ROW_QUESTION;
      return ags_part_is_open_request (part);
    case AGS_PART_FILE:
      *kind = AGS_ROW_FILE;
      return TRUE;
    case AGS_PART_ERROR:
    case AGS_PART_RETRY:
    case AGS_PART_NOTICE:
      *kind = AGS_ROW_REMARK;
      return TRUE;
    default:
      return FALSE;
    }
}

static gboolean
get_block_kind (AgsTurnRows *self, AgsPart *part, AgsRowKind *kind)
{
  const AgsPartRecord *record = ags_part_get_record (part);

  switch (record->kind)
    {
    case AGS_PART_TEXT:
      *kind = AGS_ROW_BLOCK;
      return TRUE;
    case AGS_PART_APPROVAL:
      *kind = AGS_ROW_BLOCK;
      return ags_part_is_open_request (part);
    case AGS_PART_REASONING:
      *kind = AGS_ROW_ASIDE;
      return ags_view_state_is_expanded (self->view_state, part);
    case AGS_PART_TOOL:
      *kind = AGS_ROW_ASIDE;
      return ags_tool_gives_markdown (record->tool)
             && ags_view_state_is_expanded (self->view_state, part);
    default:
      return FALSE;
    }
}

static void
invalidate_part (PartRows *entry)
{
  g_hash_table_add (entry->turn->stale_parts, entry);
  entry->turn->on_stale (entry->turn, entry->turn->user_data);
}

static void
invalidate_order (AgsTurnRows *self)
{
  self->order_is_stale = TRUE;
  self->on_stale (self, self->user_data);
}

static PartRows *
part_rows_new (AgsTurnRows *turn, AgsPart *part)
{
  PartRows *entry = g_new0 (PartRows, 1);

  entry->turn = turn;
  entry->part = g_object_ref (part);
  g_signal_connect_swapped (part, "changed", G_CALLBACK (invalidate_part), entry);
  g_hash_table_add (turn->stale_parts, entry);
  return entry;
}

static void
part_rows_free (PartRows *entry)
{
  g_hash_table_remove (entry->turn->stale_parts, entry);
  g_signal_handlers_disconnect_by_data (entry->part, entry);
  g_clear_pointer (&entry->prose, ags_prose_rows_free);
  g_clear_object (&entry->row);
  g_object_unref (entry->part);
  g_free (entry);
}

static gboolean
update_own_row (PartRows *entry)
{
  gboolean is_active = ags_part_get_record (entry->part)->state == AGS_PART_STATE_ACTIVE;
  AgsRowKind kind;
  gboolean is_wanted = get_row_kind (entry->part, &kind);
  gboolean changed =
      entry->row != NULL ? !is_wanted || ags_row_get_kind (entry->row) != kind : is_wanted;

  if (changed)
    g_clear_object (&entry->row);
  if (changed && is_wanted)
    entry->row =
        ags_row_new_for_part (kind, entry->turn->execution, entry->part, entry->turn->view_state);
  if (entry->row != NULL)
    ags_row_update (entry->row, is_active && entry->turn->is_current, NULL);

  return changed;
}

static gboolean
update_prose (PartRows *entry)
{
  AgsRowKind kind;
  gboolean changed;

  if (!get_block_kind (entry->turn, entry->part, &kind))
    {
      changed = entry->prose != NULL;
      g_clear_pointer (&entry->prose, ags_prose_rows_free);
      return changed;
    }

  if (entry->prose == NULL)
    entry->prose = ags_prose_rows_new (entry->part, kind);

  changed = ags_prose_rows_update (entry->prose);
  if (ags_prose_rows_is_behind (entry->prose))
    invalidate_part (entry);
  return changed;
}

static gboolean
is_removed (gpointer part, gpointer entry, gpointer parts)
{
  return ags_keyed_list_lookup (parts, ags_part_get_id (part)) != part;
}

static void
track_parts (AgsTurnRows *self)
{
  AgsKeyedList *parts = ags_execution_get_parts (self->execution);

  g_hash_table_foreach_remove (self->parts, is_removed, parts);
  for (guint i = 0; i < ags_keyed_list_get_size (parts); i++)
    {
      AgsPart *part = ags_keyed_list_get (parts, i);

      if (!g_hash_table_contains (self->parts, part))
        g_hash_table_insert (self->parts, part, part_rows_new (self, part));
    }
}

static void
add_row (AgsTurnRows *self, AgsRow *row)
{
  if (row != NULL)
    g_ptr_array_add (self->rows, g_object_ref (row));
}

static void
add_prose (AgsTurnRows *self, AgsProseRows *prose)
{
  GPtrArray *rows = prose != NULL ? ags_prose_rows_get (prose) : NULL;

  for (guint i = 0; rows != NULL && i < rows->len; i++)
    add_row (self, rows->pdata[i]);
}

/* A card says all that its tool call would, and that call is not running yet. */
static gboolean
has_card (AgsPart *part, GPtrArray *requests)
{
  const AgsPartRecord *record = ags_part_get_record (part);

  for (guint i = 0; i < requests->len; i++)
    {
      const AgsPartRecord *request = ags_part_get_record (requests->pdata[i]);

      if (g_strcmp0 (request->link, record->id) == 0 && record->state == AGS_PART_STATE_ACTIVE
          && record->tool != AGS_TOOL_AGENT)
        return TRUE;
    }

  return FALSE;
}

static void
list_rows (AgsTurnRows *self)
{
  AgsKeyedList *parts = ags_execution_get_parts (self->execution);
  g_autoptr (GPtrArray) requests = g_ptr_array_new ();

  g_ptr_array_set_size (self->rows, 0);

  for (guint i = 0; i < ags_keyed_list_get_size (parts); i++)
    if (ags_part_is_open_request (ags_keyed_list_get (parts, i)))
      g_ptr_array_add (requests, ags_keyed_list_get (parts, i));

  for (guint i = 0; i < ags_keyed_list_get_size (parts); i++)
    {
      PartRows *entry = g_hash_table_lookup (self->parts, ags_keyed_list_get (parts, i));

      if (ags_part_is_request (entry->part) || has_card (entry->part, requests))
        continue;

      add_row (self, entry->row);
      add_prose (self, entry->prose);
    }

  /* Last, so that work in parallel cannot push them out of sight. */
  for (guint i = 0; i < requests->len; i++)
    {
      PartRows *entry = g_hash_table_lookup (self->parts, requests->pdata[i]);

      add_prose (self, entry->prose);
      add_row (self, entry->row);
    }

  if (!ags_execution_is_live (self->execution))
    {
      ags_row_update (self->ending, FALSE, NULL);
      add_row (self, self->ending);
    }
}

AgsTurnRows *
ags_turn_rows_new (AgsExecution *execution, AgsViewState *view_state, AgsTurnStaleFunc on_stale,
                   gpointer user_data)
{
  AgsTurnRows *self = g_new0 (AgsTurnRows, 1);

  self->execution = g_object_ref (execution);
  self->view_state = view_state;
  self->on_stale = on_stale;
  self->user_data = user_data;
  self->parts = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) part_rows_free);
  self->stale_parts = g_hash_table_new (NULL, NULL);
  self->ending = ags_row_new (AGS_ROW_ENDING, execution, NULL);
  self->rows = g_ptr_array_new_with_free_func (g_object_unref);

  g_signal_connect_swapped (execution, "notify", G_CALLBACK (invalidate_order), self);
  g_signal_connect_swapped (ags_execution_get_parts (execution), "items-changed",
                            G_CALLBACK (invalidate_order), self);
  invalidate_order (self);
  return self;
}

void
ags_turn_rows_free (AgsTurnRows *self)
{
  g_signal_handlers_disconnect_by_data (self->execution, self);
  g_signal_handlers_disconnect_by_data (ags_execution_get_parts (self->execution), self);
  g_hash_table_unref (self->parts);
  g_hash_table_unref (self->stale_parts);
  g_ptr_array_unref (self->rows);
  g_object_unref (self->ending);
  g_object_unref (self->execution);
  g_free (self);
}

AgsExecution *
ags_turn_rows_get_execution (AgsTurnRows *self)
{
  return self->execution;
}

GPtrArray *
ags_turn_rows_get (AgsTurnRows *self)
{
  return self->rows;
}

void
ags_turn_rows_invalidate_part (AgsTurnRows *self, AgsPart *part)
{
  PartRows *entry = g_hash_table_lookup (self->parts, part);

  if (entry != NULL)
    invalidate_part (entry);
}

gboolean
ags_turn_rows_update (AgsTurnRows *self, gboolean is_current)
{
  gboolean changed = self->order_is_stale;
  g_autoptr (GList) stale = NULL;

  self->order_is_stale = FALSE;
  if (changed)
    track_parts (self);

  stale =
      g_hash_table_get_values (self->is_current == is_current ? self->stale_parts : self->parts);
  g_hash_table_remove_all (self->stale_parts);
  self->is_current = is_current;

  for (GList *link = stale; link != NULL; link = link->next)
    {
      changed |= update_own_row (link->data);
      changed |= update_prose (link->data);
      /* It may have learnt which call it stands for. */
      changed |= ags_part_is_open_request (((PartRows *) link->data)->part);
    }

  if (changed)
    list_rows (self);
  return changed;
}
