/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/t3/ags-t3-controls.h"

#include <glib/gi18n.h>

#include "backends/t3/ags-t3-client.h"
#include "backends/t3/ags-t3-send.h"
#include "backends/t3/ags-t3-snapshot.h"
#include "net/ags-error.h"
#include "net/ags-json.h"

/* A prompt that joined the newest turn may count as another. */
#define N_TURNS 2

/* Completed for any but the newest. */
static AgsPhase
get_phase (JsonObject *snapshot, const char *execution_id)
{
  g_autoptr (AgsBatch) batch = ags_batch_new (AGS_BATCH_SNAPSHOT);
  g_autoptr (AgsT3Turns) turns = ags_t3_read_snapshot (snapshot, batch);

  return g_strcmp0 (turns->execution, execution_id) == 0 ? turns->phase : AGS_PHASE_COMPLETED;
}

/* NULL unless it is open. A turn that died leaves its requests unresolved. */
static JsonObject *
find_request (JsonObject *thread, const char *id)
{
  JsonArray *activities = ags_json_array (thread, "activities");
  JsonObject *request = NULL;

  for (guint i = 0; i < ags_json_length (activities); i++)
    {
      JsonObject *activity = ags_json_object_at (activities, i);
      const char *kind = ags_json_string (activity, "kind") ?: "";

      if (!ags_json_is (activity, "payload.requestId", id))
        continue;
      if (g_str_has_suffix (kind, ".resolved"))
        return NULL;
      if (g_str_has_suffix (kind, ".requested"))
        request = activity;
    }

  if (ags_t3_get_session_phase (ags_json_object (thread, "session")) != AGS_PHASE_RUNNING
      || (ags_json_has (request, "turnId")
          && !ags_json_is (thread, "session.activeTurnId", ags_json_string (request, "turnId"))))
    return NULL;

  return request;
}

static JsonObject *
describe_answers (JsonArray *questions, GVariant *answers)
{
  JsonObject *by_question = json_object_new ();

  for (guint i = 0; i < MIN (ags_json_length (questions), g_variant_n_children (answers)); i++)
    {
      JsonObject *question = ags_json_object_at (questions, i);
      const char *id = ags_json_string (question, "id") ?: "";
      g_autofree const char **labels = NULL;
      JsonArray *chosen;

      g_variant_get_child (answers, i, "^a&s", &labels);
      if (!ags_json_boolean (question, "multiSelect"))
        {
          json_object_set_string_member (by_question, id, labels[0] ?: "");
          continue;
        }

      chosen = json_array_new ();
      for (const char **label = labels; *label != NULL; label++)
        json_array_add_string_element (chosen, *label);
      json_object_set_array_member (by_question, id, chosen);
    }

  return by_question;
}

static const char *
get_answer_type (const AgsAnswer *answer, JsonObject *request)
{
  if (ags_json_is (request, "kind", "approval.requested"))
    return "thread.approval.respond";
  if (answer->answers != NULL)
    return "thread.user-input.respond";

  /* A question that holds up its turn can be declined only by stopping that. */
  return ags_json_is (request, "payload.responseMode", "message") ? "thread.user-input.dismiss"
                                                                  : "thread.turn.interrupt";
}

gboolean
ags_t3_stop (AgsBackend *backend, const AgsTopic *topic, const char *execution_id, GError **error)
{
  g_autoptr (JsonObject) snapshot = ags_t3_get_thread (backend, topic->id, N_TURNS, NULL, error);
  g_autoptr (JsonObject) command = NULL;

  if (snapshot == NULL)
    return FALSE;
  if (ags_phase_is_terminal (get_phase (snapshot, execution_id)))
    return TRUE;

  if (!ags_json_is (snapshot, "thread.session.status", "running"))
    {
      g_set_error_literal (error, AGS_ERROR, AGS_ERROR_RESYNC,
                           _ ("The agent has not taken up the message yet."));
      return FALSE;
    }

  command = ags_t3_command_new ("thread.turn.interrupt", NULL, topic->id);
  return ags_t3_dispatch (backend, command, error);
}

gboolean
ags_t3_answer (AgsBackend *backend, const AgsTopic *topic, const AgsAnswer *answer, GError **error)
{
  g_autoptr (JsonObject) snapshot = ags_t3_get_thread (backend, topic->id, N_TURNS, NULL, error);
  JsonObject *request = find_request (ags_json_object (snapshot, "thread"), answer->request_id);
  g_autoptr (JsonObject) command = NULL;

  if (snapshot == NULL)
    return FALSE;

  if (request == NULL)
    {
      g_propagate_error (error, ags_error_new_unawaited ());
      return FALSE;
    }

  command = ags_t3_command_new (get_answer_type (answer, request), NULL, topic->id);
  ags_json_set_string (command, "requestId", answer->request_id);
  ags_json_set_string (command, "decision", answer->choice);
  if (answer->answers != NULL)
    json_object_set_object_member (
        command, "answers",
        describe_answers (ags_json_array (request, "payload.questions"), answer->answers));
  return ags_t3_dispatch (backend, command, error);
}

gboolean
ags_t3_run_stored (AgsBackend *backend, const AgsTopic *topic, const char *execution_id,
                   AgsCommand command, GError **error)
{
  g_autoptr (JsonObject) snapshot = ags_t3_get_thread (backend, topic->id, N_TURNS, NULL, error);
  JsonObject *thread = ags_json_object (snapshot, "thread");
  JsonObject *message = ags_json_find (ags_json_array (thread, "messages"), "id", execution_id);
  g_autofree char *id = NULL;

  if (snapshot == NULL)
    return FALSE;

  if (get_phase (snapshot, execution_id) != AGS_PHASE_PENDING)
    {
      g_set_error_literal (error, AGS_ERROR, AGS_ERROR_REFUSED,
                           _ ("The session has gone on since this message."));
      return FALSE;
    }

  /* Under the first id the server would only repeat its receipt. This one holds until its next
   * start, so that a second click, or another client’s, runs nothing. */
  id = g_strdup_printf ("%s@%" G_GINT64_FORMAT, execution_id,
                        ags_t3_directory_get_start_time (ags_t3_get_directory (backend)));
  return ags_t3_send_again (backend, id, thread, message, error);
}
