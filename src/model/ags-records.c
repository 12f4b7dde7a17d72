/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "model/ags-records.h"

#include "base/ags-util.h"
#include "model/ags-conceal.h"

static gboolean
update_string (const char **member, const char *value)
{
  return value != NULL && ags_set_string ((char **) member, value);
}

static gboolean
update_variant (GVariant **member, GVariant *value)
{
  g_autoptr (GVariant) held = value != NULL ? g_variant_ref_sink (value) : NULL;

  if (held == NULL || (*member != NULL && g_variant_equal (*member, held)))
    return FALSE;

  g_clear_pointer (member, g_variant_unref);
  *member = g_steal_pointer (&held);
  return TRUE;
}

#define UPDATE_STRING(member) changed |= update_string (&record->member, update->member)
#define UPDATE_NUMBER(member)                                                                      \
  if (update->member != 0 && update->member != record->member)                                     \
    {                                                                                              \
      record->member = update->member;                                                             \
      changed = TRUE;                                                                              \
    }

gboolean
ags_phase_is_terminal (AgsPhase phase)
{
  return phase == AGS_PHASE_COMPLETED || phase == AGS_PHASE_FAILED || phase == AGS_PHASE_CANCELLED
         || phase == AGS_PHASE_INTERRUPTED || phase == AGS_PHASE_NOT_RUN
         || phase == AGS_PHASE_CUT_OFF || phase == AGS_PHASE_ENDED;
}

gboolean
ags_session_record_update (AgsSessionRecord *record, const AgsSessionRecord *update)
{
  gboolean changed = FALSE;

  UPDATE_STRING (id);
  UPDATE_STRING (title);
  UPDATE_STRING (folder);
  UPDATE_STRING (model);
  /* A list may know of less activity than the session itself has shown. */
  changed |= update->updated_at > record->updated_at;
  record->updated_at = MAX (record->updated_at, update->updated_at);
  UPDATE_NUMBER (status);
  UPDATE_NUMBER (is_workflow);
  UPDATE_NUMBER (shelf);
  return changed;
}

gboolean
ags_execution_record_update (AgsExecutionRecord *record, const AgsExecutionRecord *update)
{
  gboolean changed = FALSE;

  UPDATE_STRING (id);
  UPDATE_STRING (prompt_id);
  UPDATE_STRING (model);
  UPDATE_NUMBER (started_at);
  if (!update->phase_is_assumed || !ags_phase_is_terminal (record->phase)
      || record->phase == AGS_PHASE_NOT_RUN)
    {
      UPDATE_NUMBER (phase);
      UPDATE_NUMBER (ended_at);
      record->phase_is_assumed = update->phase_is_assumed;
    }
  record->is_copy = update->is_copy;
  record->only_adds = update->only_adds;
  UPDATE_NUMBER (input_tokens);
  UPDATE_NUMBER (output_tokens);
  UPDATE_NUMBER (tokens);
  UPDATE_NUMBER (cost);
  return changed;
}

gboolean
ags_part_record_update (AgsPartRecord *record, const AgsPartRecord *update)
{
  gboolean changed = update_variant (&record->details, update->details);

  UPDATE_STRING (id);
  UPDATE_STRING (execution_id);
  UPDATE_STRING (name);
  UPDATE_STRING (title);
  UPDATE_STRING (input);
  UPDATE_STRING (text);
  UPDATE_STRING (diff);
  UPDATE_STRING (link);
  UPDATE_STRING (folder);
  UPDATE_NUMBER (kind);
  UPDATE_NUMBER (state);
  UPDATE_NUMBER (tool);
  UPDATE_NUMBER (started_at);
  UPDATE_NUMBER (ended_at);
  UPDATE_NUMBER (text_withheld);
  return changed;
}

void
ags_part_record_conceal (AgsPartRecord *record, const char *const *secrets)
{
  g_autoptr (GVariant) details = record->details;

  ags_conceal_text (record->title, secrets);
  ags_conceal_text (record->input, secrets);
  ags_conceal_text (record->text, secrets);
  ags_conceal_text (record->diff, secrets);
  record->details = details != NULL ? ags_conceal_variant (details, secrets) : NULL;
}

void
ags_session_record_clear (AgsSessionRecord *record)
{
  g_free ((char *) record->id);
  g_free ((char *) record->title);
  g_free ((char *) record->folder);
  g_free ((char *) record->model);
  *record = (AgsSessionRecord){ 0 };
}

void
ags_execution_record_clear (AgsExecutionRecord *record)
{
  g_free ((char *) record->id);
  g_free ((char *) record->prompt_id);
  g_free ((char *) record->model);
  *record = (AgsExecutionRecord){ 0 };
}

void
ags_part_record_clear (AgsPartRecord *record)
{
  g_free ((char *) record->id);
  g_free ((char *) record->execution_id);
  g_free ((char *) record->name);
  g_free ((char *) record->title);
  g_free ((char *) record->input);
  g_free ((char *) record->text);
  g_free ((char *) record->diff);
  g_free ((char *) record->link);
  g_free ((char *) record->folder);
  g_clear_pointer (&record->details, g_variant_unref);
  *record = (AgsPartRecord){ 0 };
}

const char *
ags_get_chosen (GVariant *chosen, const char *key)
{
  const char *value = NULL;

  if (chosen != NULL)
    g_variant_lookup (chosen, key, "&s", &value);

  return value;
}

gboolean
ags_set_chosen (GVariant **chosen, const char *key, const char *value)
{
  g_autoptr (GVariant) before = NULL;
  GVariantBuilder builder;

  if (g_strcmp0 (ags_get_chosen (*chosen, key), value) == 0)
    return FALSE;

  before = *chosen;
  g_variant_builder_init (&builder, AGS_CHOSEN_TYPE);
  for (gsize i = 0; before != NULL && i < g_variant_n_children (before); i++)
    {
      const char *other_key, *other_value;

      g_variant_get_child (before, i, "{&s&s}", &other_key, &other_value);
      if (!g_str_equal (other_key, key))
        g_variant_builder_add (&builder, "{ss}", other_key, other_value);
    }
  if (value != NULL)
    g_variant_builder_add (&builder, "{ss}", key, value);

  *chosen = g_variant_ref_sink (g_variant_builder_end (&builder));
  return TRUE;
}

GVariant *
ags_new_usual_choices (const char *allow_id, const char *reject_id, gboolean can_grant)
{
  GVariantBuilder choices;

  g_variant_builder_init (&choices, AGS_CHOICES_TYPE);
  g_variant_builder_add (&choices, "(sssu)", allow_id, "", "", AGS_CHOICE_ALLOW_ONCE);
  if (can_grant)
    g_variant_builder_add (&choices, "(sssu)", allow_id, "", "", AGS_CHOICE_ALLOW_ALWAYS);
  g_variant_builder_add (&choices, "(sssu)", reject_id, "", "", AGS_CHOICE_REJECT);
  return g_variant_builder_end (&choices);
}

const char *
ags_find_choice (GVariant *choices, AgsChoiceKind kind)
{
  if (choices == NULL || !g_variant_is_of_type (choices, AGS_CHOICES_TYPE))
    return NULL;

  for (gsize i = 0; i < g_variant_n_children (choices); i++)
    {
      const char *id;
      guint32 its_kind;

      g_variant_get_child (choices, i, "(&s&s&su)", &id, NULL, NULL, &its_kind);
      if (its_kind == kind)
        return id;
    }

  return NULL;
}

int
ags_get_exit_code (const AgsPartRecord *part)
{
  if (part->details == NULL || !g_variant_is_of_type (part->details, AGS_EXIT_CODE_TYPE))
    return 0;

  return (int) CLAMP (g_variant_get_int64 (part->details), G_MININT, G_MAXINT);
}
