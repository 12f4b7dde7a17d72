/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/chat/ags-step-run.h"

#include <glib/gi18n.h>

#include "base/ags-util.h"
#include "diff/ags-diff.h"

/* In the order in which they are told. */
static const AgsTool tools[] = { AGS_TOOL_READ, AGS_TOOL_SEARCH,  AGS_TOOL_FETCH,
                                 AGS_TOOL_EDIT, AGS_TOOL_COMMAND, AGS_TOOL_OTHER };

/* The totals up to and including a step. */
typedef struct
{
  guint n_calls;
  guint n_done[G_N_ELEMENTS (tools)];
  guint n_added;
  guint n_removed;
  const char *new_file; /* the key that this step added to the files, or NULL */
} Totals;

struct _AgsStepRun
{
  GObject parent_instance;

  GPtrArray *steps;
  GArray *totals;    /* one before the first step, and one for each */
  GHashTable *files; /* so that a file which is read, or edited, again counts once */
};

G_DEFINE_FINAL_TYPE (AgsStepRun, ags_step_run, G_TYPE_OBJECT)

static const Totals *
get_totals (AgsStepRun *self)
{
  return &g_array_index (self->totals, Totals, self->steps->len);
}

static void
count_call (AgsStepRun *self, const AgsPartRecord *call, Totals *totals)
{
  guint n_added = 0, n_removed = 0;
  gsize index = 0;

  totals->n_calls++;
  if (call->state != AGS_PART_STATE_DONE)
    return;

  if (call->diff != NULL)
    ags_diff_count (call->diff, &n_added, &n_removed);
  totals->n_added += n_added;
  totals->n_removed += n_removed;

  if ((call->tool == AGS_TOOL_READ || call->tool == AGS_TOOL_EDIT) && !ags_is_empty (call->title))
    {
      g_autofree char *file = g_strdup_printf ("%u %s", call->tool, call->title);

      if (g_hash_table_contains (self->files, file))
        return;
      totals->new_file = file;
      g_hash_table_add (self->files, g_steal_pointer (&file));
    }

  while (tools[index] != call->tool && tools[index] != AGS_TOOL_OTHER)
    index++;
  totals->n_done[index]++;
}

static char *
describe_calls (AgsTool tool, guint n)
{
  switch (tool)
    {
    case AGS_TOOL_READ:
      /* Translators: one of a list, of which the first letter is made a capital. */
      return g_strdup_printf (ngettext ("read %'u file", "read %'u files", n), n);
    case AGS_TOOL_EDIT:
      return g_strdup_printf (ngettext ("edited %'u file", "edited %'u files", n), n);
    case AGS_TOOL_COMMAND:
      return g_strdup_printf (ngettext ("ran %'u command", "ran %'u commands", n), n);
    case AGS_TOOL_SEARCH:
      return g_strdup_printf (ngettext ("made %'u search", "made %'u searches", n), n);
    case AGS_TOOL_FETCH:
      return g_strdup_printf (ngettext ("fetched %'u page", "fetched %'u pages", n), n);
    default:
      return g_strdup_printf (ngettext ("used %'u tool", "used %'u tools", n), n);
    }
}

static void
set_fold (AgsRow *step, gboolean is_open)
{
  ags_view_state_set_fold (ags_row_get_view_state (step), ags_row_get_subject (step),
                           is_open ? AGS_FOLD_OPEN : AGS_FOLD_AWAY);
}

static void
ags_step_run_finalize (GObject *object)
{
  AgsStepRun *self = AGS_STEP_RUN (object);

  g_ptr_array_unref (self->steps);
  g_array_unref (self->totals);
  g_hash_table_unref (self->files);

  G_OBJECT_CLASS (ags_step_run_parent_class)->finalize (object);
}

static void
ags_step_run_class_init (AgsStepRunClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_step_run_finalize;
}

static void
ags_step_run_init (AgsStepRun *self)
{
  self->steps = g_ptr_array_new_with_free_func (g_object_unref);
  self->totals = g_array_set_size (g_array_new (FALSE, TRUE, sizeof (Totals)), 1);
  self->files = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
}

AgsStepRun *
ags_step_run_new (void)
{
  return g_object_new (AGS_TYPE_STEP_RUN, NULL);
}

void
ags_step_run_push (AgsStepRun *self, AgsRow *step)
{
  const AgsPartRecord *record = ags_part_get_record (ags_row_get_subject (step));
  Totals totals = *get_totals (self);

  totals.new_file = NULL;
  if (record->kind == AGS_PART_TOOL)
    count_call (self, record, &totals);
  if (ags_step_run_is_open (self))
    set_fold (step, TRUE);

  g_array_append_val (self->totals, totals);
  g_ptr_array_add (self->steps, g_object_ref (step));
}

void
ags_step_run_pop (AgsStepRun *self)
{
  g_return_if_fail (self->steps->len > 0);

  if (get_totals (self)->new_file != NULL)
    g_hash_table_remove (self->files, get_totals (self)->new_file);
  g_array_set_size (self->totals, self->steps->len);
  g_ptr_array_remove_index (self->steps, self->steps->len - 1);
}

GPtrArray *
ags_step_run_get_steps (AgsStepRun *self)
{
  return self->steps;
}

guint
ags_step_run_count_calls (AgsStepRun *self)
{
  return get_totals (self)->n_calls;
}

char *
ags_step_run_describe (AgsStepRun *self)
{
  const Totals *totals = get_totals (self);
  g_autoptr (GString) list = g_string_new (NULL);
  char capital[7] = { 0 };

  for (gsize i = 0; i < G_N_ELEMENTS (tools); i++)
    if (totals->n_done[i] > 0)
      {
        g_autofree char *calls = describe_calls (tools[i], totals->n_done[i]);

        if (list->len > 0)
          /* Translators: as in “Read 6 files, ran 2 commands”. */
          g_string_append (list, C_ ("between steps", ", "));
        g_string_append (list, calls);
      }

  if (list->len == 0)
    return g_strdup_printf (ngettext ("%'u step under way", "%'u steps under way", totals->n_calls),
                            totals->n_calls);

  g_unichar_to_utf8 (g_unichar_totitle (g_utf8_get_char (list->str)), capital);
  return g_strconcat (capital, g_utf8_next_char (list->str), NULL);
}

void
ags_step_run_count_lines (AgsStepRun *self, guint *added, guint *removed)
{
  *added = get_totals (self)->n_added;
  *removed = get_totals (self)->n_removed;
}

gboolean
ags_step_run_is_open (AgsStepRun *self)
{
  AgsRow *first = self->steps->len > 0 ? self->steps->pdata[0] : NULL;

  return first != NULL
         && ags_view_state_get_fold (ags_row_get_view_state (first), ags_row_get_subject (first))
                == AGS_FOLD_OPEN;
}

void
ags_step_run_set_open (AgsStepRun *self, gboolean is_open)
{
  if (self->steps->len == 0 || ags_step_run_is_open (self) == is_open)
    return;

  for (guint i = 0; i < self->steps->len; i++)
    {
      set_fold (self->steps->pdata[i], is_open);
      if (!is_open)
        ags_row_set_expanded (self->steps->pdata[i], FALSE);
    }

  g_signal_emit_by_name (ags_row_get_view_state (self->steps->pdata[0]), "toggled",
                         ags_row_get_subject (self->steps->pdata[0]));
}
