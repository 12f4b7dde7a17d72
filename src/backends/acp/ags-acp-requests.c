/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/acp/ags-acp-requests.h"

#include "backends/acp/ags-acp-forms.h"
#include "backends/acp/ags-acp-tools.h"
#include "net/ags-error.h"
#include "net/ags-json.h"

struct _AgsAcpRequests
{
  AgsAcpPeer *peer;
  AgsAcpTurn *turn;
  GHashTable *open; /* the part's id → the whole message */
};

static gboolean
is_form (JsonObject *request)
{
  return ags_json_is (request, "method", "elicitation/create");
}

static void
close_request (AgsAcpRequests *self, const char *id, JsonObject *result, AgsPartState state,
               AgsBatch *batch)
{
  JsonObject *request = g_hash_table_lookup (self->open, id);

  ags_rpc_answer (ags_acp_peer_get_rpc (self->peer), request, result);
  ags_acp_turn_close_request (self->turn, id, request, state, batch);
  g_hash_table_remove (self->open, id);
}

static gboolean
is_refusal (JsonObject *params, const AgsAnswer *answer)
{
  JsonObject *option = answer->choice != NULL ? ags_json_find (ags_json_array (params, "options"),
                                                               "optionId", answer->choice)
                                              : NULL;

  if (answer->kind == AGS_PART_QUESTION)
    return answer->answers == NULL;
  return g_str_has_prefix (ags_json_string (option, "kind") ?: "", "reject");
}

AgsAcpRequests *
ags_acp_requests_new (AgsAcpPeer *peer, AgsAcpTurn *turn)
{
  AgsAcpRequests self = { peer, turn,
                          g_hash_table_new_full (g_str_hash, g_str_equal, g_free,
                                                 (GDestroyNotify) json_object_unref) };

  return g_memdup2 (&self, sizeof self);
}

void
ags_acp_requests_free (AgsAcpRequests *self)
{
  g_hash_table_unref (self->open);
  g_free (self);
}

guint
ags_acp_requests_count (AgsAcpRequests *self)
{
  return g_hash_table_size (self->open);
}

void
ags_acp_requests_add (AgsAcpRequests *self, JsonObject *request, AgsBatch *batch)
{
  /* Each process counts its own from 0, and an old click must never fit a new request. */
  char *id = g_uuid_string_random ();

  g_hash_table_insert (self->open, id, json_object_ref (request));
  ags_acp_turn_open_request (self->turn, id, request, batch);
}

gboolean
ags_acp_requests_answer (AgsAcpRequests *self, const AgsAnswer *answer, AgsBatch *batch,
                         GError **error)
{
  JsonObject *request = g_hash_table_lookup (self->open, answer->request_id);
  JsonObject *params = ags_json_object (request, "params");
  g_autoptr (JsonObject) result = NULL;

  if (request == NULL)
    {
      g_propagate_error (error, ags_error_new_unawaited ());
      return FALSE;
    }

  result = is_form (request) ? ags_acp_form_answer (params, answer->answers, error)
                             : ags_acp_new_decision (answer);
  if (result != NULL)
    close_request (self, answer->request_id, result,
                   is_refusal (params, answer) ? AGS_PART_STATE_FAILED : AGS_PART_STATE_DONE,
                   batch);
  return result != NULL;
}

void
ags_acp_requests_cancel (AgsAcpRequests *self, JsonNode *id, AgsBatch *batch)
{
  g_autoptr (GList) part_ids = g_hash_table_get_keys (self->open);

  for (GList *l = part_ids; l != NULL; l = l->next)
    {
      JsonObject *request = g_hash_table_lookup (self->open, l->data);
      g_autoptr (JsonObject) result = json_object_new ();

      ags_json_set_string (result, is_form (request) ? "action" : "outcome.outcome",
                           is_form (request) ? "cancel" : "cancelled");
      if (id == NULL || json_node_equal (id, ags_json_node (request, "id")))
        close_request (self, l->data, result, AGS_PART_STATE_CUT, batch);
    }
}
