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
  char *seed;
  GHashTable *used_ids; /* how often each of the agent’s has come */
};

static gboolean
is_form (JsonObject *request)
{
  return ags_json_is (request, "method", "elicitation/create");
}

static AgsPartState
read_state (JsonObject *request, JsonObject *result)
{
  const char *choice = ags_json_string (result, "outcome.optionId");
  JsonObject *option = choice != NULL ? ags_json_find (ags_json_array (request, "params.options"),
                                                       "optionId", choice)
                                      : NULL;

  if (ags_json_is (result, "action", "cancel")
      || ags_json_is (result, "outcome.outcome", "cancelled"))
    return AGS_PART_STATE_CUT;
  if (ags_json_is (result, "action", "decline")
      || g_str_has_prefix (ags_json_string (option, "kind") ?: "", "reject")
      || (option == NULL && g_strcmp0 (choice, AGS_QWEN_OPTION_REJECT) == 0))
    return AGS_PART_STATE_FAILED;
  return AGS_PART_STATE_DONE;
}

static void
close_request (AgsAcpRequests *self, const char *id, JsonObject *result, AgsBatch *batch)
{
  JsonObject *request = g_hash_table_lookup (self->open, id);

  ags_rpc_answer (ags_acp_peer_get_rpc (self->peer), request, result);
  ags_acp_turn_close_request (self->turn, id, request, read_state (request, result), batch);
  g_hash_table_remove (self->open, id);
}

/* Each process counts its own from 0, and an old click must never fit a new request. */
static char *
make_id (AgsAcpRequests *self, JsonObject *request)
{
  g_autofree char *theirs = ags_json_to_string (ags_json_node (request, "id"), FALSE);
  g_autofree char *name =
      g_strjoin (" ", self->seed, ags_acp_turn_get_id (self->turn), theirs, NULL);
  char *id = g_compute_checksum_for_string (G_CHECKSUM_MD5, name, -1);
  guint n_uses = GPOINTER_TO_UINT (g_hash_table_lookup (self->used_ids, id));
  char *whole = g_strdup_printf ("%s-%u", id, n_uses);

  g_hash_table_insert (self->used_ids, id, GUINT_TO_POINTER (n_uses + 1));
  return whole;
}

AgsAcpRequests *
ags_acp_requests_new (AgsAcpPeer *peer, AgsAcpTurn *turn, const char *seed)
{
  AgsAcpRequests self = {
    peer, turn,
    g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) json_object_unref),
    g_strdup (seed), g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL)
  };

  return g_memdup2 (&self, sizeof self);
}

void
ags_acp_requests_free (AgsAcpRequests *self)
{
  g_hash_table_unref (self->open);
  g_free (self->seed);
  g_hash_table_unref (self->used_ids);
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
  char *id = make_id (self, request);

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
    close_request (self, answer->request_id, result, batch);
  return result != NULL;
}

void
ags_acp_requests_note_answer (AgsAcpRequests *self, JsonObject *answer, AgsBatch *batch)
{
  GHashTableIter iter;
  gpointer id, request;

  g_hash_table_iter_init (&iter, self->open);
  while (g_hash_table_iter_next (&iter, &id, &request))
    if (json_node_equal (ags_json_node (request, "id"), ags_json_node (answer, "id")))
      {
        close_request (self, id, ags_json_object (answer, "result"), batch);
        return;
      }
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
        close_request (self, l->data, result, batch);
    }
}
