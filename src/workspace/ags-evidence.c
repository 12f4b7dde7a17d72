/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "workspace/ags-evidence.h"

#include "base/ags-util.h"
#include "diff/ags-diff.h"

/* A tool may start before its agent says so, and what it started may write a little after. */
#define SLACK_MS 1000

typedef struct
{
  gint64 from;
  gint64 until;
} Span;

typedef struct
{
  char *diff;
  Span span;
  gboolean is_done;
  gboolean explains_a_change;
} Edit;

struct _AgsEvidence
{
  GPtrArray *edits;
  GHashTable *named;  /* path → the Edits that name it */
  GArray *commands;   /* the Span of each */
  int has_stray_edit; /* negative until it is worked out */
  AgsCallClock clock;
};

static void
free_edit (gpointer data)
{
  g_free (((Edit *) data)->diff);
  g_free (data);
}

static Span
get_span (AgsEvidence *self, const AgsPartRecord *call)
{
  return (Span){ call->started_at - self->clock.lead - SLACK_MS,
                 call->ended_at > 0 ? call->ended_at - self->clock.lead + SLACK_MS : G_MAXINT64 };
}

static gboolean
may_hold (const Span *span, gint64 time)
{
  return time == 0 || (time >= span->from && time <= span->until);
}

/* A file only tells when it was last written, so an earlier command may have written it too. */
static AgsClaim
judge_commands (AgsEvidence *self, gint64 changed_at)
{
  AgsClaim claim = AGS_CLAIM_NONE;

  for (guint i = 0; i < self->commands->len; i++)
    if (may_hold (&g_array_index (self->commands, Span, i), changed_at))
      return AGS_CLAIM_COMMAND;
    else if (self->clock.may_be_late || g_array_index (self->commands, Span, i).from <= changed_at)
      claim = AGS_CLAIM_VAGUE;
  return claim;
}

static gboolean
awaits_answer (AgsKeyedList *parts, const AgsPartRecord *call)
{
  /* The requests of a sub-agent come while it is at work. */
  for (guint i = ags_keyed_list_get_size (parts);
       i > 0 && call->tool != AGS_TOOL_AGENT && call->state == AGS_PART_STATE_ACTIVE; i--)
    {
      AgsPart *part = ags_keyed_list_get (parts, i - 1);

      if (ags_part_is_open_request (part)
          && g_strcmp0 (ags_part_get_record (part)->link, call->id) == 0)
        return TRUE;
    }
  return FALSE;
}

static void
add_name (AgsEvidence *self, Edit *edit, const char *path)
{
  g_autofree char *whole = g_canonicalize_filename (path, "/");
  GPtrArray *edits = g_hash_table_lookup (self->named, whole + 1);

  if (edits == NULL)
    g_hash_table_insert (self->named, g_strdup (whole + 1), edits = g_ptr_array_new ());
  g_ptr_array_add (edits, edit);
}

/* Agents name a file in full, from their folder, or from the top of its repository. */
static void
add_names (AgsEvidence *self, Edit *edit, const char *name, const char *folder, const char *prefix)
{
  g_autofree char *base = g_canonicalize_filename (folder, "/");
  g_autofree char *whole = g_canonicalize_filename (name, base);
  g_autofree char *rooted = g_canonicalize_filename (name, "/");
  g_autofree char *top = g_strconcat (base, "/", NULL);

  top[strlen (top) - (g_str_has_suffix (top, prefix) ? strlen (prefix) : 0)] = '\0';
  if (g_str_has_prefix (rooted, top))
    add_name (self, edit, rooted + strlen (top));
  else if (g_str_has_prefix (whole, top))
    add_name (self, edit, whole + strlen (top));
  if (*prefix != '\0' && g_str_has_prefix (name, prefix))
    add_name (self, edit, name);
}

static void
add_edit (AgsEvidence *self, const AgsPartRecord *call, const char *folder, const char *prefix)
{
  g_autoptr (GArray) files = ags_diff_parse (call->diff ?: "");
  Edit *edit = g_new0 (Edit, 1);

  edit->diff = g_strdup (call->diff ?: "");
  edit->span = get_span (self, call);
  edit->is_done = call->state != AGS_PART_STATE_FAILED;
  g_ptr_array_add (self->edits, edit);
  if (!ags_is_empty (call->title))
    add_names (self, edit, call->title, folder, prefix);
  for (guint i = 0; i < files->len; i++)
    if (g_array_index (files, AgsDiffFile, i).name != NULL)
      add_names (self, edit, g_array_index (files, AgsDiffFile, i).name, folder, prefix);
}

static gboolean
has_stray_edit (AgsEvidence *self)
{
  for (guint i = 0; self->has_stray_edit < 0 && i < self->edits->len; i++)
    if (((Edit *) self->edits->pdata[i])->is_done
        && !((Edit *) self->edits->pdata[i])->explains_a_change)
      self->has_stray_edit = TRUE;
  self->has_stray_edit = self->has_stray_edit > 0;
  return self->has_stray_edit;
}

gboolean
ags_part_may_write (AgsPart *part)
{
  const AgsPartRecord *call = ags_part_get_record (part);

  return call->kind == AGS_PART_TOOL && call->state != AGS_PART_STATE_REJECTED
         && call->tool != AGS_TOOL_READ && call->tool != AGS_TOOL_SEARCH
         && call->tool != AGS_TOOL_FETCH && call->tool != AGS_TOOL_QUESTION;
}

AgsEvidence *
ags_evidence_new (AgsExecution *execution, GHashTable *settled, const char *folder,
                  const char *prefix, AgsCallClock clock)
{
  AgsKeyedList *parts = ags_execution_get_parts (execution);
  AgsEvidence *self = g_new (AgsEvidence, 1);

  *self = (AgsEvidence){ g_ptr_array_new_with_free_func (free_edit),
                         g_hash_table_new_full (g_str_hash, g_str_equal, g_free,
                                                (GDestroyNotify) g_ptr_array_unref),
                         g_array_new (FALSE, FALSE, sizeof (Span)), -1, clock };
  for (guint i = 0; i < ags_keyed_list_get_size (parts); i++)
    {
      const AgsPartRecord *call = ags_part_get_record (ags_keyed_list_get (parts, i));

      if (!ags_part_may_write (ags_keyed_list_get (parts, i))
          || g_hash_table_contains (settled, call->id) || awaits_answer (parts, call))
        continue;

      if (call->tool == AGS_TOOL_EDIT)
        add_edit (self, call, folder, prefix);
      else
        g_array_append_vals (self->commands, (Span[]){ get_span (self, call) }, 1);
    }
  return self;
}

void
ags_evidence_free (AgsEvidence *self)
{
  g_hash_table_unref (self->named);
  g_ptr_array_unref (self->edits);
  g_array_unref (self->commands);
  g_free (self);
}

void
ags_evidence_note_change (AgsEvidence *self, const char *path)
{
  GPtrArray *edits = g_hash_table_lookup (self->named, path);

  for (guint i = 0; edits != NULL && i < edits->len; i++)
    ((Edit *) edits->pdata[i])->explains_a_change = TRUE;
}

AgsClaim
ags_evidence_judge (AgsEvidence *self, const char *path, gint64 changed_at)
{
  GPtrArray *edits = g_hash_table_lookup (self->named, path);

  for (guint i = 0; edits != NULL && i < edits->len; i++)
    if (((Edit *) edits->pdata[i])->is_done)
      return AGS_CLAIM_EDIT;
  return MAX (judge_commands (self, changed_at),
              edits != NULL || has_stray_edit (self) ? AGS_CLAIM_VAGUE : AGS_CLAIM_NONE);
}

AgsClaim
ags_evidence_judge_excess (AgsEvidence *self, const char *path, gint64 changed_at)
{
  GPtrArray *edits = g_hash_table_lookup (self->named, path);
  AgsClaim claim = judge_commands (self, changed_at);

  /* Its own edit then hides when the file was written before. */
  for (guint i = 0; claim == AGS_CLAIM_VAGUE && i < edits->len; i++)
    if (may_hold (&((Edit *) edits->pdata[i])->span, changed_at))
      claim = AGS_CLAIM_COMMAND;
  return MAX (claim, AGS_CLAIM_VAGUE);
}

GPtrArray *
ags_evidence_list_diffs (AgsEvidence *self, const char *path)
{
  GPtrArray *edits = g_hash_table_lookup (self->named, path);
  GPtrArray *diffs = g_ptr_array_new ();

  for (guint i = 0; i < edits->len; i++)
    if (((Edit *) edits->pdata[i])->is_done)
      g_ptr_array_add (diffs, ((Edit *) edits->pdata[i])->diff);
  return diffs;
}
