/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "store/ags-unsaved.h"

static void
free_parts (gpointer parts)
{
  if (parts != NULL)
    g_hash_table_unref (parts);
}

/* NULL if all are unsaved. */
static GHashTable *
ensure_parts (AgsUnsaved *self, AgsExecution *execution)
{
  gpointer parts;

  if (!g_hash_table_lookup_extended (self->changed, execution, NULL, &parts))
    {
      parts = g_hash_table_new (NULL, NULL);
      g_hash_table_insert (self->changed, g_object_ref (execution), parts);
    }

  return parts;
}

static void
execution_changed (AgsObserver *observer, AgsExecution *execution)
{
  ensure_parts ((AgsUnsaved *) observer, execution);
}

static void
part_changed (AgsObserver *observer, AgsExecution *execution, AgsPart *part)
{
  AgsUnsaved *self = (AgsUnsaved *) observer;
  GHashTable *parts = part != NULL ? ensure_parts (self, execution) : NULL;

  if (parts != NULL)
    g_hash_table_add (parts, part);
  else if (part == NULL)
    g_hash_table_insert (self->changed, g_object_ref (execution), NULL);
}

static void
execution_removed (AgsObserver *observer, AgsExecution *execution, const char *id)
{
  AgsUnsaved *self = (AgsUnsaved *) observer;

  g_ptr_array_add (self->removed, g_strdup (id));
  g_hash_table_remove (self->changed, execution);
}

static void
range_dropped (AgsObserver *observer, gint64 from, gint64 until)
{
  AgsUnsaved *self = (AgsUnsaved *) observer;

  self->stale_from = from;
  self->stale_until = until;
}

AgsUnsaved *
ags_unsaved_new (AgsTranscript *transcript)
{
  AgsUnsaved *self = g_new0 (AgsUnsaved, 1);

  self->observer =
      (AgsObserver){ execution_changed, part_changed, execution_removed, range_dropped };
  self->transcript = g_object_ref (transcript);
  self->removed = g_ptr_array_new_with_free_func (g_free);
  self->changed = g_hash_table_new_full (NULL, NULL, g_object_unref, free_parts);
  ags_transcript_set_observer (transcript, &self->observer);
  return self;
}

void
ags_unsaved_free (AgsUnsaved *self)
{
  ags_transcript_set_observer (self->transcript, NULL);
  g_object_unref (self->transcript);
  g_ptr_array_unref (self->removed);
  g_hash_table_unref (self->changed);
  g_free (self);
}

void
ags_unsaved_add_all (AgsUnsaved *self)
{
  AgsKeyedList *executions = ags_transcript_get_executions (self->transcript);

  for (guint i = 0; i < ags_keyed_list_get_size (executions); i++)
    part_changed (&self->observer, ags_keyed_list_get (executions, i), NULL);
}

void
ags_unsaved_clear (AgsUnsaved *self)
{
  self->stale_from = self->stale_until = 0;
  g_ptr_array_set_size (self->removed, 0);
  g_hash_table_remove_all (self->changed);
}
