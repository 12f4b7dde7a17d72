/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/v2/ags-opencode2-requests.h"

#include "backends/opencode/ags-opencode-http.h"
#include "backends/opencode/v2/ags-opencode2-cards.h"
#include "backends/opencode/v2/ags-opencode2-forms.h"
#include "backends/opencode/v2/ags-opencode2-memory.h"
#include "backends/opencode/v2/ags-opencode2-message.h"
#include "backends/opencode/v2/ags-opencode2-routes.h"
#include "backends/opencode/v2/ags-opencode2-rules.h"
#include "backends/opencode/v2/ags-opencode2-settings.h"
#include "backends/opencode/v2/ags-opencode2-waking.h"
#include "net/ags-error.h"
#include "net/ags-json.h"

#include <glib/gi18n.h>

/* For the model. With no reason, the server would end the turn as it does when it shuts down, and
 * take it up again at its next start. */
#define SKIPPED                                                                                    \
  "The user does not allow this. Go on without it, and do not try another way to do it."
#define REASONED "The user rejected this, and says: "
#define FORBIDDEN "Permission denied: this agent may not do that."
#define DECLINED "The user declined to answer."

static gboolean
interrupt (AgsBackend *backend, const char *session_id, GError **error)
{
  return ags_opencode2_finish (
      ags_opencode2_tell_session (backend, "POST", session_id, "/interrupt", NULL), error);
}

/* A session stops the sub-agents that it waits for, but not those in the background. Their end
 * would wake it again. */
static gboolean
interrupt_family (AgsBackend *backend, const char *session_id, GError **error)
{
  g_auto (GStrv) busy = interrupt (backend, session_id, error)
                            ? ags_opencode2_list_busy (backend, session_id, error)
                            : NULL;
  gboolean has_sub_agents = FALSE;

  for (GStrv id = busy; id != NULL && *id != NULL; id++)
    if (!g_str_equal (*id, session_id))
      {
        has_sub_agents = TRUE;
        if (!interrupt (backend, *id, error)
            || !ags_opencode2_finish (
                AGS_OPENCODE_SEND (backend, "POST", NULL, "/api/experimental/session/%s/wait", *id),
                error))
          return FALSE;
      }

  return busy != NULL && (!has_sub_agents || interrupt (backend, session_id, error));
}

/* For a turn that no prompt of its id began. @prompts are the newest two. */
static gboolean
is_newest (AgsBackend *backend, const char *session_id, const char *id, JsonArray *prompts,
           GError **error)
{
  g_autoptr (JsonObject) opener =
      ags_opencode2_finish_object (ags_opencode2_get_message (backend, session_id, id), error);
  JsonObject *newest = ags_json_object_at (prompts, 0);

  if (opener == NULL)
    return !ags_error_excuse (error, AGS_ERROR_GONE) && *error == NULL;

  if (ags_opencode2_message_is_herald (opener) && ags_opencode2_message_may_be_expansion (newest))
    newest = ags_json_object_at (prompts, 1);
  return !ags_opencode2_message_is (opener, "user")
         && ags_json_int (newest, "time.created", 0) < ags_json_int (opener, "time.created", 0);
}

gboolean
ags_opencode2_stop (AgsBackend *backend, const AgsTopic *topic, const char *execution_id,
                    GError **error)
{
  g_autoptr (JsonArray) inbox = NULL;
  g_autoptr (AgsFuture) asked_inbox = ags_opencode2_get_inbox (backend, topic->id);
  g_autoptr (JsonArray) prompts = ags_opencode2_finish_array (
      AGS_OPENCODE_GET (backend, "/api/session/%s/message?type=user&limit=2", topic->id), error);

  if (prompts == NULL)
    return FALSE;

  /* The server stops whatever runs in the session. */
  if (!ags_json_is (ags_json_object_at (prompts, 0), "id", execution_id))
    {
      inbox = ags_opencode2_finish_array (g_steal_pointer (&asked_inbox), error);
      if (inbox == NULL
          || (ags_json_find (inbox, "id", execution_id) == NULL
              && !is_newest (backend, topic->id, execution_id, prompts, error)))
        return *error == NULL;
    }

  return interrupt_family (backend, topic->id, error);
}

static AgsFuture *
get_request (AgsBackend *backend, const char *asker, const char *id)
{
  return AGS_OPENCODE_GET (backend, "/api/session/%s/permission/%s", asker, id);
}

/* Never “always”: that would outrank the rules of every session in the project. */
static gboolean
reply (AgsBackend *backend, const char *asker, const char *id, const char *refusal, GError **error)
{
  g_autoptr (JsonObject) body = json_object_new ();

  ags_json_set_string (body, "decision", refusal != NULL ? "reject" : "once");
  ags_json_set_string (body, "message", refusal);
  return ags_opencode2_finish (
      AGS_OPENCODE_SEND (backend, "POST", body, "/api/session/%s/permission/%s/reply", asker, id),
      error);
}

/* The rules that it inherits from us turn its own denials into questions. */
static gboolean
allow_sub_agent (AgsBackend *backend, const AgsTopic *asker, const char *id, GError **error)
{
  g_autoptr (AgsFuture) asked = get_request (backend, asker->id, id);
  g_autoptr (AgsOpencode2Settings) settings =
      ags_opencode2_settings_load (backend, asker, 0, error);
  JsonObject *request = settings != NULL ? ags_opencode2_await_object (asked, error) : NULL;

  if (request == NULL)
    return FALSE;
  if (!ags_opencode2_rules_lift_denial (settings, request))
    return reply (backend, asker->id, id, NULL, error);

  if (reply (backend, asker->id, id, FORBIDDEN, error))
    /* Translators: %s is the name of an agent. */
    g_set_error (error, AGS_ERROR, AGS_ERROR_REFUSED,
                 _ ("The sub-agent “%s” may not do this, by its own rules."),
                 ags_json_string (settings->agent, "id") ?: "");
  return FALSE;
}

static gboolean
reject (AgsBackend *backend, const char *session_id, const char *asker, const char *id,
        GError **error)
{
  if (!ags_opencode2_finish (get_request (backend, asker, id), error))
    return FALSE;

  g_hash_table_add (ags_opencode2_get_memory (backend)->rejected, g_strdup (id));
  return interrupt_family (backend, session_id, error);
}

static gboolean
answer_approval (AgsBackend *backend, const AgsTopic *topic, const AgsAnswer *answer,
                 GError **error)
{
  g_auto (GStrv) words = g_strsplit (answer->choice ?: "", " ", 2);
  const char *id = answer->request_id;
  g_autofree char *reasoned =
      answer->reason != NULL ? g_strconcat (REASONED, answer->reason, NULL) : NULL;

  /* Such a card is left from version 1. */
  if (g_strv_length (words) != 2)
    {
      g_propagate_error (error, ags_error_new_unawaited ());
      return FALSE;
    }

  if (reasoned != NULL || g_str_equal (words[0], AGS_OPENCODE2_SKIP))
    return reply (backend, words[1], id, reasoned ?: SKIPPED, error);
  if (!g_str_equal (words[0], AGS_OPENCODE2_ALLOW))
    return reject (backend, topic->id, words[1], id, error);
  if (!g_str_equal (words[1], topic->id))
    return allow_sub_agent (backend, &(AgsTopic){ words[1], topic->folder }, id, error);

  return reply (backend, topic->id, id, NULL, error);
}

static gboolean
answer_form (AgsBackend *backend, const AgsTopic *topic, const AgsAnswer *answer, GError **error)
{
  g_autofree char *folder = ags_opencode2_find_folder (backend, topic, error);
  g_autoptr (JsonArray) forms = folder != NULL ? ags_opencode2_finish_array (
                                    ags_opencode2_ask_folder (backend, "/api/form", folder), error)
                                               : NULL;
  JsonObject *form = ags_json_find (forms, "id", answer->request_id);
  const char *asker = ags_json_string (form, "sessionID");
  g_autoptr (JsonObject) body = NULL;

  if (forms != NULL && asker == NULL)
    g_propagate_error (error, ags_error_new_unawaited ());
  if (asker == NULL)
    return FALSE;

  if (answer->answers == NULL)
    return ags_opencode2_finish (AGS_OPENCODE_SEND (backend, "DELETE", NULL,
                                                    "/api/session/%s/form/%s?message=%s", asker,
                                                    answer->request_id, DECLINED),
                                 error);

  body = ags_opencode2_form_fill_in (form, answer->answers, error);
  return body != NULL
         && ags_opencode2_finish (AGS_OPENCODE_SEND (backend, "POST", body,
                                                     "/api/session/%s/form/%s/reply", asker,
                                                     answer->request_id),
                                  error);
}

gboolean
ags_opencode2_answer (AgsBackend *backend, const AgsTopic *topic, const AgsAnswer *answer,
                      GError **error)
{
  return (answer->kind == AGS_PART_APPROVAL ? answer_approval : answer_form) (backend, topic,
                                                                              answer, error);
}
