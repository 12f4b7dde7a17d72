/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/acp/ags-acp-backend.h"

#include <glib/gi18n.h>

#include "backends/acp/ags-acp-errand.h"
#include "backends/acp/ags-acp-list-stream.h"
#include "backends/acp/ags-acp-login.h"
#include "backends/acp/ags-acp-session-stream.h"
#include "base/ags-property.h"
#include "host/ags-command.h"
#include "net/ags-error.h"
#include "net/ags-json.h"

struct _AgsAcpBackend
{
  AgsBackend parent_instance;

  AgsAcpAgent *agent;
  AgsAcpRoster *roster;
};

G_DEFINE_FINAL_TYPE (AgsAcpBackend, ags_acp_backend, AGS_TYPE_BACKEND)

static AgsAcpAgent *
get_agent (AgsBackend *backend)
{
  return AGS_ACP_BACKEND (backend)->agent;
}

static AgsAcpRoster *
get_roster (AgsBackend *backend)
{
  return AGS_ACP_BACKEND (backend)->roster;
}

#define RUN_ERRAND(backend, func, session, data, free_data, error)                                 \
  ags_acp_run_errand (ags_backend_get_endpoint (backend)->host, (AgsAcpErrandFunc) (func),         \
                      session, data, (GDestroyNotify) (free_data), error)
#define AWAIT(backend, func, session, error) RUN_ERRAND (backend, func, session, NULL, NULL, error)

/* A reference, once it has any process that an earlier run of the app left. What follows may emit
 * changes, and so must not be within the caller's own. */
static AgsAcpSession *
take_up (AgsBackend *backend, const AgsTopic *topic, GError **error)
{
  g_autoptr (AgsAcpSession) session = NULL;

  ags_fiber_leave_starter ();
  if (topic->id != NULL && !ags_acp_roster_recall (get_roster (backend), error))
    return NULL;

  session = ags_acp_roster_ensure (get_roster (backend), topic);
  if (ags_acp_session_is_adopting (session)
      && !AWAIT (backend, ags_acp_session_await_adoption, session, error))
    return NULL;
  return g_steal_pointer (&session);
}

/* For a call that has sent no prompt. Returns FALSE. */
static gboolean
lift_doubt (GError **error)
{
  if (ags_error_is_transport (*error))
    (*error)->code = AGS_ERROR_UNREACHABLE;
  return FALSE;
}

static gboolean
make_ready (AgsBackend *backend, AgsAcpSession *session, GVariant *options, GError **error)
{
  return (session != NULL
          && RUN_ERRAND (backend, ags_acp_session_prepare, session,
                         options != NULL ? g_variant_ref (options) : NULL, g_variant_unref, error))
         || lift_doubt (error);
}

static void
learned_cb (AgsBackend *backend)
{
  ags_backend_set_traits (backend, ags_acp_agent_get_traits (get_agent (backend)));
}

static void
set_endpoint (AgsBackend *backend, const AgsEndpoint *endpoint)
{
  AgsAcpBackend *self = AGS_ACP_BACKEND (backend);

  if (self->agent == NULL)
    {
      self->agent = ags_acp_agent_new (ags_backend_get_protocol (backend));
      self->roster = ags_acp_roster_new (self->agent);
      AGS_WATCH (self, self->agent, "learned", learned_cb);
      learned_cb (backend);
    }

  if (ags_acp_agent_set_endpoint (self->agent, endpoint))
    ags_acp_roster_start_afresh (self->roster, TRUE);
  if (endpoint->host == NULL)
    ags_acp_roster_close (self->roster, FALSE);
}

static void
leave (AgsBackend *backend)
{
  if (get_roster (backend) != NULL)
    ags_acp_roster_close (get_roster (backend), TRUE);
}

static gboolean
ping (AgsBackend *backend, GError **error)
{
  return TRUE;
}

static AgsStream *
open_stream (AgsBackend *backend, const AgsTopic *topic, const char *cursor)
{
  return topic != NULL ? ags_acp_session_stream_new (get_roster (backend), topic, cursor)
                       : ags_acp_list_stream_new (get_roster (backend));
}

static const AgsSessionRecord *
find_listed (AgsBackend *backend, const char *id)
{
  return g_hash_table_lookup (ags_acp_agent_get_listed (get_agent (backend)), id);
}

/* A session's turns go only to its stream, in order with all the others. */
static AgsBatch *
fetch (AgsBackend *backend, const AgsTopic *topic, const char *older, GError **error)
{
  g_autoptr (AgsAcpSession) session = NULL;
  AgsBatch *batch;

  if (!ags_acp_agent_is_in_reach (get_agent (backend), error)
      || !ags_acp_roster_recall (get_roster (backend), error))
    return NULL;

  if (topic != NULL)
    g_set_object (&session, ags_acp_roster_lookup (get_roster (backend), topic->id));
  /* Its caller takes this to be all that there is, so the stream must have had its share. */
  if (session != NULL
      && (!AWAIT (backend, ags_acp_session_await_flush, session, error)
          || (ags_acp_session_is_unseen (session)
              && !AWAIT (backend, ags_acp_session_catch_up, session, error))))
    return NULL;

  if (session == NULL && (topic == NULL || find_listed (backend, topic->id) == NULL)
      && !ags_acp_agent_list (get_agent (backend), error))
    return NULL;

  if (topic == NULL)
    return ags_acp_roster_make_snapshot (get_roster (backend));

  if (session == NULL && find_listed (backend, topic->id) == NULL)
    {
      g_set_error_literal (error, AGS_ERROR, AGS_ERROR_GONE,
                           _ ("The agent lists no such session."));
      return NULL;
    }

  batch = ags_batch_new (AGS_BATCH_LIVE);
  if (find_listed (backend, topic->id) != NULL)
    ags_batch_put_session (batch, find_listed (backend, topic->id));
  return batch;
}

/* Those of its sessions are the caller's to know. They come with the list, which must not keep
 * the user waiting. */
static GStrv
list_folders (AgsBackend *backend, GError **error)
{
  ags_acp_agent_note_use (get_agent (backend));
  return g_new0 (char *, 1);
}

static char *
check_folder (AgsBackend *backend, const char *typed, GError **error)
{
  return ags_host_locate_folder (ags_backend_get_endpoint (backend)->host, typed, error);
}

static AgsSetup *
describe (AgsBackend *backend, const AgsTopic *topic, GError **error)
{
  g_autoptr (AgsAcpSession) session = take_up (backend, topic, error);

  return session != NULL ? ags_acp_session_describe (session) : NULL;
}

static gboolean
prepare (AgsBackend *backend, const AgsTopic *topic, GVariant *options, GError **error)
{
  g_autoptr (AgsAcpSession) session = topic != NULL ? take_up (backend, topic, error) : NULL;

  if (topic != NULL)
    return make_ready (backend, session, options, error);

  ags_acp_roster_start_afresh (get_roster (backend), FALSE);
  return ags_acp_agent_list (get_agent (backend), error);
}

static AgsSignIn *
describe_sign_in (AgsBackend *backend, GError **error)
{
  return ags_acp_describe_sign_in (get_agent (backend), ags_backend_get_endpoint (backend)->host,
                                   error);
}

static gboolean
sign_in (AgsBackend *backend, const char *method, GError **error)
{
  return ags_acp_sign_in (get_agent (backend), method, error);
}

static char *
create_session (AgsBackend *backend, const AgsTopic *topic, GError **error)
{
  AgsAcpSession *known;

  if (!ags_acp_roster_recall (get_roster (backend), error))
    return NULL;

  known = ags_acp_roster_lookup (get_roster (backend), topic->id);
  if (known != NULL && !ags_acp_session_is_unseen (known)
      && ags_acp_session_get_loss (known) == NULL)
    return g_strdup (topic->id);

  /* Another new session in this folder may take the spare first. */
  for (;;)
    {
      g_autoptr (AgsAcpSession) spare =
          take_up (backend, &(AgsTopic){ NULL, topic->folder }, error);

      if (!ags_acp_session_is_ready (spare) && !make_ready (backend, spare, NULL, error))
        return NULL;
      if (ags_acp_roster_claim (get_roster (backend), spare))
        return g_strdup (ags_acp_session_get_topic (spare)->id);
    }
}

static char *
send_prompt (AgsBackend *backend, const AgsTopic *topic, const AgsPromptRecord *record,
             GError **error)
{
  g_autoptr (AgsAcpSession) session = take_up (backend, topic, error);
  g_autoptr (AgsAcpPrompt) prompt = ags_acp_prompt_new (record);

  if (session != NULL
      && RUN_ERRAND (backend, ags_acp_session_send, session, ags_acp_prompt_ref (prompt),
                     ags_acp_prompt_unref, error))
    return g_strdup (prompt->receipt);

  prompt->is_abandoned = TRUE;
  if (!prompt->has_left)
    lift_doubt (error);
  else if (ags_error_is_transport (*error))
    (*error)->code = AGS_ERROR_DROPPED;
  return NULL;
}

static gboolean
find_prompt (AgsBackend *backend, const AgsTopic *topic, const AgsPromptRecord *prompt,
             AgsArrival *arrival, GError **error)
{
  g_autoptr (AgsAcpSession) session = take_up (backend, topic, error);
  g_autoptr (GError) failure = NULL;
  g_autoptr (AgsBatch) batch = NULL;

  if (session == NULL || !AWAIT (backend, ags_acp_session_await_rest, session, error))
    return FALSE;

  *arrival = ags_acp_receipts_find (ags_acp_session_get_receipts (session), prompt->id);
  if (*arrival != AGS_ARRIVAL_UNKNOWN)
    return TRUE;

  if (!AWAIT (backend, ags_acp_session_catch_up, session, &failure)
      && ags_error_is_transient (failure))
    {
      g_propagate_error (error, g_steal_pointer (&failure));
      return FALSE;
    }

  /* An agent asks its model before it stores the prompt, so its absence proves nothing. */
  batch = ags_acp_receipts_find_in_replay (ags_acp_session_get_receipts (session), prompt);
  if (batch != NULL)
    {
      *arrival = AGS_ARRIVAL_YES;
      ags_acp_feed_post (ags_acp_session_get_feed (session), batch);
    }
  return TRUE;
}

/* As take_up (), once all that its process has said is here. Only that shows which turn it is in,
 * and what it still waits for. */
static AgsAcpSession *
take_up_current (AgsBackend *backend, const AgsTopic *topic, GError **error)
{
  g_autoptr (AgsAcpSession) session = take_up (backend, topic, error);

  return session != NULL && AWAIT (backend, ags_acp_session_await_link, session, error)
             ? g_steal_pointer (&session)
             : NULL;
}

/* That of the turn that is open, for something that the user does; or NULL. */
static AgsAcpRun *
address_run (AgsAcpSession *session)
{
  AgsAcpWorker *worker = ags_acp_session_get_busy_worker (session);

  if (worker == NULL)
    return NULL;

  ags_acp_worker_hold_feed (worker);
  return ags_acp_worker_get_run (worker);
}

static gboolean
stop (AgsBackend *backend, const AgsTopic *topic, const char *execution_id, GError **error)
{
  g_autoptr (AgsAcpSession) session = take_up_current (backend, topic, error);
  AgsAcpRun *run = session != NULL ? address_run (session) : NULL;

  if (run != NULL && g_strcmp0 (ags_acp_run_get_turn (run), execution_id) == 0)
    ags_acp_run_stop (run);
  return session != NULL && AWAIT (backend, ags_acp_session_await_flush, session, error);
}

static gboolean
answer (AgsBackend *backend, const AgsTopic *topic, const AgsAnswer *given, GError **error)
{
  g_autoptr (AgsAcpSession) session = take_up_current (backend, topic, error);
  AgsAcpRun *run = session != NULL ? address_run (session) : NULL;
  g_autoptr (GError) refusal = NULL;

  if (run == NULL)
    refusal = ags_error_new_unawaited ();
  else
    ags_acp_run_answer (run, given, &refusal);

  /* An earlier answer may be on its way, and is then what the request is closed with. */
  if (session != NULL && AWAIT (backend, ags_acp_session_await_flush, session, error)
      && refusal != NULL)
    g_propagate_error (error, g_steal_pointer (&refusal));
  return *error == NULL;
}

static gboolean
set_asking (AgsBackend *backend, const AgsTopic *topic, const char *value, GError **error)
{
  g_autoptr (AgsAcpSession) session = take_up (backend, topic, error);

  return session != NULL
         && RUN_ERRAND (backend, ags_acp_session_set_asking, session, g_strdup (value), g_free,
                        error);
}

static gboolean
rename_session (AgsBackend *backend, const AgsTopic *topic, const char *title, GError **error)
{
  g_autoptr (JsonObject) params = ags_acp_new_params (topic->id, NULL);
  g_autoptr (JsonObject) result = NULL;

  ags_json_set_string (params, "title", title);
  result = ags_acp_agent_call (get_agent (backend), "title", "session/set_title", params, error);
  if (result != NULL && find_listed (backend, topic->id) != NULL)
    ags_session_record_update ((AgsSessionRecord *) find_listed (backend, topic->id),
                               &(AgsSessionRecord){ .title = title });
  return result != NULL
         || (!ags_backend_get_traits (backend)->cannot_rename
             && ags_error_excuse (error, AGS_ERROR_UNSUPPORTED));
}

/* Its list says nothing of that, so what our store says stands. */
static gboolean
archive (AgsBackend *backend, const AgsTopic *topic, gboolean archived, GError **error)
{
  return TRUE;
}

static gboolean
remove_session (AgsBackend *backend, const AgsTopic *topic, GError **error)
{
  g_autoptr (AgsAcpSession) session = take_up (backend, topic, error);
  g_autoptr (JsonObject) params = ags_acp_new_params (topic->id, NULL);
  g_autoptr (JsonObject) result = NULL;

  if (session == NULL || !AWAIT (backend, ags_acp_session_put_down, session, error))
    return FALSE;

  result = ags_acp_agent_call (get_agent (backend), "delete", "session/delete", params, error);
  if (ags_acp_error_get_code (*error) == AGS_ACP_NOT_FOUND)
    g_clear_error (error);
  if (*error != NULL && !ags_error_excuse (error, AGS_ERROR_UNSUPPORTED))
    return FALSE;

  ags_acp_roster_remove (get_roster (backend), topic->id);
  return TRUE;
}

/* The process that forks has the fork open, so it is one that ends at once. */
static char *
fork_session (AgsBackend *backend, const AgsTopic *topic, const char *execution_id, GError **error)
{
  AgsAcpAgent *agent = get_agent (backend);
  g_autoptr (AgsAcpLedger) nothing = ags_acp_ledger_new (NULL);
  g_autoptr (AgsAcpReplay) replay = ags_acp_agent_read (agent, topic, nothing, error);
  g_autoptr (JsonObject) params = ags_acp_new_params (topic->id, topic->folder);
  g_autoptr (AgsAcpPeer) peer = NULL;
  g_autoptr (JsonObject) result = NULL;
  AgsSessionRecord fork = { .folder = topic->folder, .updated_at = g_get_real_time () / 1000 };

  if (replay == NULL)
    return NULL;

  if (ags_acp_replay_get_fork_point (replay, execution_id) == NULL)
    {
      g_set_error_literal (error, AGS_ERROR, AGS_ERROR_REFUSED,
                           _ ("The agent has nothing from before this message to fork."));
      return NULL;
    }

  ags_json_set_string (params, "cursorId", ags_acp_replay_get_fork_point (replay, execution_id));
  if (!ags_acp_agent_clear_folder (agent, topic->folder, NULL, NULL, error)
      || (peer = ags_acp_agent_start (agent, topic->folder, NULL, error)) == NULL
      || (result = ags_acp_peer_call (peer, "session/fork", params, error)) == NULL)
    return NULL;

  ags_acp_peer_await_exit (peer);
  fork.id = ags_json_string (result, "sessionId");
  if (fork.id == NULL)
    g_propagate_error (error, ags_error_new_unreadable ());
  else
    ags_acp_agent_add_listed (agent, &fork);
  return g_strdup (fork.id);
}

static gboolean
measure (AgsBackend *backend, const AgsTopic *topic, AgsUsage *usage, GError **error)
{
  g_autoptr (AgsAcpSession) session = take_up (backend, topic, error);

  if (session != NULL)
    *usage = ags_acp_session_get_ledger (session)->usage;
  return session != NULL;
}

static void
ags_acp_backend_dispose (GObject *object)
{
  AgsAcpBackend *self = AGS_ACP_BACKEND (object);

  if (self->agent != NULL)
    set_endpoint (AGS_BACKEND (self), &(AgsEndpoint){ 0 });
  g_clear_object (&self->roster);
  g_clear_object (&self->agent);

  G_OBJECT_CLASS (ags_acp_backend_parent_class)->dispose (object);
}

static void
ags_acp_backend_class_init (AgsAcpBackendClass *klass)
{
  AgsBackendClass *backend_class = AGS_BACKEND_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ags_acp_backend_dispose;
  backend_class->set_endpoint = set_endpoint;
  backend_class->leave = leave;
  backend_class->open_stream = open_stream;
  backend_class->ping = ping;
  backend_class->fetch = fetch;
  backend_class->list_folders = list_folders;
  backend_class->check_folder = check_folder;
  backend_class->describe = describe;
  backend_class->prepare = prepare;
  backend_class->describe_sign_in = describe_sign_in;
  backend_class->sign_in = sign_in;
  backend_class->create_session = create_session;
  backend_class->send = send_prompt;
  backend_class->find_prompt = find_prompt;
  backend_class->stop = stop;
  backend_class->answer = answer;
  backend_class->set_asking = set_asking;
  backend_class->rename = rename_session;
  backend_class->archive = archive;
  backend_class->remove = remove_session;
  backend_class->fork = fork_session;
  backend_class->measure = measure;
}

static void
ags_acp_backend_init (AgsAcpBackend *self)
{
}
