/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/v2/ags-opencode2-cards.h"

#include "backends/opencode/ags-opencode-fields.h"
#include "backends/opencode/v2/ags-opencode2-activity.h"
#include "backends/opencode/v2/ags-opencode2-forms.h"
#include "backends/opencode/v2/ags-opencode2-step.h"
#include "net/ags-json.h"

#include <glib/gi18n.h>

typedef struct
{
  char *execution_id;
  char *call_id; /* NULL for a sub-agent's */
} Card;

struct _AgsOpencode2Cards
{
  AgsOpencodeActivity *activity;
  const char *session_id;
  GHashTable *rejected;
  GHashTable *shown; /* Card, by the id of its request */
};

static void
free_card (gpointer data)
{
  Card *card = data;

  g_free (card->execution_id);
  g_free (card->call_id);
  g_free (card);
}

static void
close_card (AgsOpencode2Cards *self, const char *id, AgsPartState state, gint64 time,
            AgsBatch *batch)
{
  const Card *card = g_hash_table_lookup (self->shown, id);

  if (card == NULL)
    return;

  if (state == AGS_PART_STATE_CUT && g_hash_table_contains (self->rejected, id))
    {
      state = AGS_PART_STATE_FAILED;
      ags_batch_put_part (batch, &(AgsPartRecord){ .id = card->call_id,
                                                   .execution_id = card->execution_id,
                                                   .state = AGS_PART_STATE_REJECTED });
    }

  ags_batch_put_part (
      batch, &(AgsPartRecord){
                 .id = id, .execution_id = card->execution_id, .state = state, .ended_at = time });
  g_hash_table_remove (self->shown, id);
}

static gboolean
is_about (AgsOpencode2Cards *self, JsonObject *request, JsonObject *item)
{
  const char *asker = ags_json_string (request, "sessionID");
  const char *sub_agent = ags_json_string (item, "state.metadata.sessionID");

  if (g_strcmp0 (asker, self->session_id) == 0)
    return ags_json_is (item, "id",
                        ags_json_string (request, "source.id")
                            ?: ags_json_string (request, "metadata.tool.id"));

  /* History does not name a sub-agent that still runs. */
  return ags_json_is (item, "name", "subagent")
         && (sub_agent != NULL ? ags_opencode_activity_is_within (self->activity, asker, sub_agent)
                               : ags_opencode2_item_is_open (item));
}

static char *
find_call (AgsOpencode2Cards *self, JsonObject *request, JsonObject *step)
{
  for (guint i = 0; i < ags_opencode2_step_get_size (step); i++)
    if (is_about (self, request, ags_opencode2_step_get_item (step, i)))
      return ags_opencode2_step_dup_item_id (step, i);

  return NULL;
}

static GVariant *
list_choices (JsonObject *request, gboolean can_grant)
{
  const char *asker = ags_json_string (request, "sessionID");
  g_autofree char *allow = g_strconcat (AGS_OPENCODE2_ALLOW " ", asker, NULL);
  g_autofree char *reject = g_strconcat (AGS_OPENCODE2_REJECT " ", asker, NULL);
  g_autofree char *skip = g_strconcat (AGS_OPENCODE2_SKIP " ", asker, NULL);
  GVariantBuilder choices;

  g_variant_builder_init (&choices, AGS_CHOICES_TYPE);
  g_variant_builder_add (&choices, "(sssu)", allow, "", "", AGS_CHOICE_ALLOW_ONCE);
  if (can_grant)
    g_variant_builder_add (&choices, "(sssu)", allow, "", "", AGS_CHOICE_ALLOW_ALWAYS);
  g_variant_builder_add (&choices, "(sssu)", reject, "", "", AGS_CHOICE_REJECT);
  /* Translators: a button. The agent may not take this step, and goes on without it. */
  g_variant_builder_add (&choices, "(sssu)", skip, C_ ("approval", "Skip"), "", AGS_CHOICE_REJECT);
  return g_variant_builder_end (&choices);
}

static void
put_approval (AgsOpencode2Cards *self, const AgsOpencodePlace *place, JsonObject *request,
              AgsPartRecord record)
{
  JsonObject *arguments = ags_opencode2_activity_get_arguments (self->activity, request);
  JsonObject *metadata = ags_json_object (request, "metadata");
  /* A script or a schedule asks for one thing that it does, which only the request describes. */
  gboolean is_indirect = ags_json_has (arguments, "code") || ags_json_has (metadata, "schedule");
  g_autofree char *described = is_indirect ? ags_json_object_to_string (metadata, TRUE) : NULL;

  record.name = ags_json_string (request, "action");
  record.input = described ?: ags_json_string (arguments, "command");
  record.details =
      list_choices (request, arguments != NULL && !ags_json_has (metadata, "schedule")
                                 && !(is_indirect && ags_json_is (request, "action", "webfetch")));
  ags_opencode_put_approval (place, record, ags_json_array (request, "resources"), metadata,
                             arguments);
}

AgsOpencode2Cards *
ags_opencode2_cards_new (AgsOpencodeActivity *activity, const char *session_id,
                         GHashTable *rejected)
{
  AgsOpencode2Cards cards = { activity, session_id, rejected,
                              g_hash_table_new_full (g_str_hash, g_str_equal, g_free, free_card) };

  return g_memdup2 (&cards, sizeof cards);
}

void
ags_opencode2_cards_free (AgsOpencode2Cards *self)
{
  g_hash_table_unref (self->shown);
  g_free (self);
}

void
ags_opencode2_cards_apply (AgsOpencode2Cards *self, JsonObject *event, AgsBatch *batch)
{
  const char *id = ags_json_string (event, "data.requestID") ?: ags_json_string (event, "data.id");
  gboolean is_refusal =
      ags_json_is (event, "type", "form.cancelled") || ags_json_is (event, "data.reply", "reject");

  if (id != NULL
      && (is_refusal || ags_json_is (event, "type", "form.replied")
          || ags_json_is (event, "type", "permission.replied")))
    close_card (self, id, is_refusal ? AGS_PART_STATE_FAILED : AGS_PART_STATE_DONE,
                ags_json_int (event, "created", 0), batch);
}

void
ags_opencode2_cards_show (AgsOpencode2Cards *self, const AgsOpencodePlace *place, JsonObject *step,
                          gint64 since)
{
  g_autoptr (GPtrArray) open =
      ags_opencode_activity_list_requests (self->activity, self->session_id);
  g_autoptr (GList) shown = g_hash_table_get_keys (self->shown);

  /* A sub-agent in the background may outlast the turn in which it asked. */
  for (GList *id = shown; id != NULL; id = id->next)
    if (!g_ptr_array_find_with_equal_func (open, id->data, ags_opencode_request_has_id, NULL)
        || g_strcmp0 (((Card *) g_hash_table_lookup (self->shown, id->data))->execution_id,
                      place->execution_id)
               != 0)
      close_card (self, id->data, AGS_PART_STATE_CUT, 0, place->batch);

  for (guint i = 0; place->execution_id != NULL && i < open->len; i++)
    {
      JsonObject *request = open->pdata[i];
      g_autofree char *link = NULL;
      AgsPartRecord record = { ags_json_string (request, "id"), place->execution_id };
      Card card;

      if (g_hash_table_contains (self->shown, record.id))
        continue;

      record.link = link = find_call (self, request, step);
      card =
          (Card){ g_strdup (place->execution_id),
                  ags_json_is (request, "sessionID", self->session_id) ? g_strdup (link) : NULL };
      g_hash_table_insert (self->shown, g_strdup (record.id), g_memdup2 (&card, sizeof card));
      record.started_at = ags_opencode_date (record.id, since);
      if (!ags_json_has (request, "fields"))
        {
          put_approval (self, place, request, record);
          continue;
        }

      record.kind = AGS_PART_QUESTION;
      record.state = AGS_PART_STATE_ACTIVE;
      record.details = ags_opencode2_form_read (request);
      ags_batch_put_part (place->batch, &record);
    }
}
