/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/chat/ags-view-state.h"

#include "base/ags-property.h"

typedef struct
{
  gboolean expanded;
  AgsFold fold;
  GVariant *answers;
} Entry;

struct _AgsViewState
{
  GObject parent_instance;

  GHashTable *entries; /* AgsPart, held weakly → Entry */
  AgsTimeFunc get_time;
  gpointer clock;
};

G_DEFINE_FINAL_TYPE (AgsViewState, ags_view_state, G_TYPE_OBJECT)

static guint toggled_signal;

static void
free_entry (gpointer data)
{
  g_clear_pointer (&((Entry *) data)->answers, g_variant_unref);
  g_free (data);
}

static void
part_gone (gpointer entries, GObject *part)
{
  g_hash_table_remove (entries, part);
}

static void
stop_watching (gpointer part, gpointer entry, gpointer entries)
{
  g_object_weak_unref (part, part_gone, entries);
}

static Entry *
ensure_entry (AgsViewState *self, AgsPart *part)
{
  if (!g_hash_table_contains (self->entries, part))
    {
      g_hash_table_insert (self->entries, part, g_new0 (Entry, 1));
      g_object_weak_ref (G_OBJECT (part), part_gone, self->entries);
    }

  return g_hash_table_lookup (self->entries, part);
}

static void
ags_view_state_finalize (GObject *object)
{
  AgsViewState *self = AGS_VIEW_STATE (object);

  g_hash_table_foreach (self->entries, stop_watching, self->entries);
  g_hash_table_unref (self->entries);

  G_OBJECT_CLASS (ags_view_state_parent_class)->finalize (object);
}

static void
ags_view_state_class_init (AgsViewStateClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_view_state_finalize;

  toggled_signal = AGS_SIGNAL (klass, "toggled", 1, AGS_TYPE_PART);
}

static void
ags_view_state_init (AgsViewState *self)
{
  self->entries = g_hash_table_new_full (NULL, NULL, NULL, free_entry);
}

AgsViewState *
ags_view_state_new (void)
{
  return g_object_new (AGS_TYPE_VIEW_STATE, NULL);
}

gboolean
ags_view_state_is_expanded (AgsViewState *self, AgsPart *part)
{
  Entry *entry = g_hash_table_lookup (self->entries, part);

  return entry != NULL && entry->expanded;
}

void
ags_view_state_set_expanded (AgsViewState *self, AgsPart *part, gboolean expanded)
{
  if (ags_view_state_is_expanded (self, part) == expanded)
    return;

  ensure_entry (self, part)->expanded = expanded;
  g_signal_emit (self, toggled_signal, 0, part);
}

AgsFold
ags_view_state_get_fold (AgsViewState *self, AgsPart *step)
{
  Entry *entry = g_hash_table_lookup (self->entries, step);

  return entry != NULL ? entry->fold : AGS_FOLD_AWAY;
}

void
ags_view_state_set_fold (AgsViewState *self, AgsPart *step, AgsFold fold)
{
  if (ags_view_state_get_fold (self, step) != fold)
    ensure_entry (self, step)->fold = fold;
}

void
ags_view_state_set_clock (AgsViewState *self, AgsTimeFunc get_time, gpointer clock)
{
  self->get_time = get_time;
  self->clock = clock;
}

gint64
ags_view_state_to_local_time (AgsViewState *self, gint64 time)
{
  return time != 0 && self->get_time != NULL
             ? time - self->get_time (self->clock) + g_get_real_time () / 1000
             : time;
}

GVariant *
ags_view_state_get_answers (AgsViewState *self, AgsPart *question)
{
  return ensure_entry (self, question)->answers;
}

void
ags_view_state_set_answers (AgsViewState *self, AgsPart *question, GVariant *answers)
{
  Entry *entry = ensure_entry (self, question);

  g_clear_pointer (&entry->answers, g_variant_unref);
  entry->answers = g_variant_ref_sink (answers);
}
