/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/acp/ags-acp-peer.h"

#include <glib/gi18n.h>

#include "base/ags-property.h"
#include "base/ags-util.h"
#include "net/ags-error.h"
#include "net/ags-json.h"

/* Between the end of its output and its exit, whichever comes first. */
#define LAST_WORDS_MS 1000

/* Each version reads its own members. We offer neither files nor a terminal: agents have both. */
static const char our_greeting[] =
    "{\"protocolVersion\": 2,"
    " \"info\": {\"name\": \"" GETTEXT_PACKAGE "\", \"version\": \"" PACKAGE_VERSION "\"},"
    " \"capabilities\": {\"elicitation\": {\"form\": {}}, \"auth\": {\"terminal\": {}}},"
    " \"clientInfo\": {\"name\": \"" GETTEXT_PACKAGE "\", \"version\": \"" PACKAGE_VERSION "\"},"
    " \"clientCapabilities\": {\"elicitation\": {\"form\": {}}, \"auth\": {\"terminal\": true},"
    "  \"session\": {\"notices\": {}}}}";

struct _AgsAcpPeer
{
  GObject parent_instance;

  char *name;
  AgsHost *host;
  AgsProcess *process;
  gboolean has_owner;
  AgsRpc *rpc;
  AgsAcpLink *link;
  JsonObject *greeting;
  char *first_junk;

  guint n_patient_calls; /* that wait for as long as it takes */
  gint64 past_time;
  gint64 latest_time;

  AgsFuture *exit; /* NULL once nobody need wait for that */
  int status;      /* negative until it has exited */
  gboolean is_mute;
  guint last_words_id;
  guint64 n_bytes_then; /* that had been read when that was started */
  gboolean has_ended;
  char *problem;
};

G_DEFINE_FINAL_TYPE (AgsAcpPeer, ags_acp_peer, G_TYPE_OBJECT)

static guint message_signal;

static GError *
new_ending_error (AgsAcpPeer *self)
{
  g_autoptr (GString) message = g_string_new (self->problem ?: _ ("The agent was ended."));
  g_autofree char *log = self->problem != NULL ? ags_acp_peer_dup_log (self) : NULL;

  if (self->greeting == NULL && self->first_junk != NULL)
    g_string_append_printf (message, " %s", self->first_junk);
  if (!ags_is_empty (log))
    g_string_append_printf (message, "\n\n%s", log);
  return g_error_new_literal (AGS_ERROR, AGS_ERROR_SERVER, message->str);
}

/* Takes @given, with which its calls fail. */
static void
end_with (AgsAcpPeer *peer, GError *given)
{
  g_autoptr (AgsAcpPeer) self = g_object_ref (peer);
  g_autoptr (GError) error = given;

  if (self->has_ended)
    return;

  self->has_ended = TRUE;
  ags_process_end (self->process);
  g_signal_emit_by_name (self, "ended");
  ags_rpc_close (self->rpc, error);
  ags_acp_link_close (self->link);
}

static char *
explain_death (AgsAcpPeer *self)
{
  if (self->status == AGS_EXIT_VANISHED)
    return ags_acp_explain_vanishing (self->host);
  if (self->status == AGS_EXIT_ABANDONED)
    return g_strdup_printf (_ ("%s was ended because Agent Shell was no longer there."),
                            self->name);
  if (self->status > 128 && self->status < 128 + NSIG)
    /* Translators: an agent’s name, then a cause such as “Killed”. */
    return g_strdup_printf (_ ("%1$s crashed (%2$s)."), self->name,
                            g_strsignal (self->status - 128));
  return g_strdup_printf (_ ("%1$s quit (exit status %2$d)."), self->name, self->status);
}

static void
end_as_dead (AgsAcpPeer *self)
{
  g_autofree char *reason = explain_death (self);
  g_autofree char *log = ags_acp_peer_dup_log (self);

  g_clear_handle_id (&self->last_words_id, g_source_remove);
  /* What a spawn on this computer says at once. */
  if (self->status == AGS_EXIT_CANNOT_RUN && self->greeting == NULL && !ags_is_empty (log)
      && ags_host_get_name (self->host) != NULL)
    end_with (self, g_error_new_literal (AGS_ERROR, AGS_ERROR_REFUSED, g_strstrip (log)));
  else
    ags_acp_peer_end (self, reason);
}

static gboolean
last_words_cb (gpointer data)
{
  AgsAcpPeer *self = data;
  guint64 n_bytes_before = self->n_bytes_then;

  /* The relay may hold much more than a pipe does. */
  self->n_bytes_then = ags_rpc_count_bytes (self->rpc);
  if (AGS_IS_KEPT_PROCESS (self->process) && !self->has_ended
      && (self->n_bytes_then != n_bytes_before
          || (self->status < 0 && !ags_acp_link_is_up (self->link))))
    return G_SOURCE_CONTINUE;

  end_as_dead (self);
  return G_SOURCE_REMOVE;
}

static void
stop_awaiting_exit (AgsAcpPeer *self)
{
  g_autoptr (AgsFuture) exit = g_steal_pointer (&self->exit);

  if (exit != NULL)
    ags_future_settle (exit, NULL, NULL);
}

static void
note_dying (AgsAcpPeer *self)
{
  if (self->is_mute && self->status >= 0)
    end_as_dead (self);
  else if (self->last_words_id == 0)
    self->last_words_id = g_timeout_add (LAST_WORDS_MS, last_words_cb, self);
}

static void
exited_cb (AgsAcpPeer *peer, int status)
{
  g_autoptr (AgsAcpPeer) self = g_object_ref (peer);

  self->status = status;
  note_dying (self);
  stop_awaiting_exit (self);
}

static void
closed_cb (AgsAcpPeer *self)
{
  self->is_mute = TRUE;
  note_dying (self);
}

static void
received_cb (AgsAcpPeer *self, JsonObject *message)
{
  gboolean is_for_user = ags_json_is (message, "method", "session/request_permission")
                         || ags_json_is (message, "method", "elicitation/create");

  if (ags_json_string (message, "method") == NULL)
    return;

  if (!ags_json_has (message, "id")
      || (is_for_user && g_signal_has_handler_pending (self, message_signal, 0, FALSE)))
    g_signal_emit (self, message_signal, 0, message);
  else
    ags_rpc_answer (self->rpc, message, NULL);
}

static void
junk_cb (AgsAcpPeer *self, const GError *error)
{
  if (self->first_junk == NULL)
    self->first_junk = g_strdup (error->message);
  g_signal_emit_by_name (self, "junk", error);
}

static void
silent_cb (AgsAcpPeer *self)
{
  g_autofree char *reason =
      g_strdup_printf (_ ("%s stopped answering, and was ended."), self->name);

  ags_acp_peer_end (self, reason);
}

/* Nobody is at work in such a process, and the relay does not keep it for long. */
static void
lost_cb (AgsAcpPeer *peer, const GError *error)
{
  g_autoptr (AgsAcpPeer) self = g_object_ref (peer);

  if (self->n_patient_calls > 0 && !self->has_ended)
    return;

  end_with (self, g_error_copy (error));
  stop_awaiting_exit (self);
}

static void
ags_acp_peer_dispose (GObject *object)
{
  AgsAcpPeer *self = AGS_ACP_PEER (object);

  g_signal_handlers_disconnect_by_data (self->rpc, self);
  g_signal_handlers_disconnect_by_data (self->process, self);
  ags_acp_peer_end (self, NULL);
  g_clear_handle_id (&self->last_words_id, g_source_remove);

  G_OBJECT_CLASS (ags_acp_peer_parent_class)->dispose (object);
}

static void
ags_acp_peer_finalize (GObject *object)
{
  AgsAcpPeer *self = AGS_ACP_PEER (object);

  g_free (self->name);
  g_object_unref (self->host);
  g_object_unref (self->link);
  g_object_unref (self->rpc);
  g_object_unref (self->process);
  g_clear_pointer (&self->greeting, json_object_unref);
  g_free (self->first_junk);
  g_clear_pointer (&self->exit, ags_future_unref);
  g_free (self->problem);

  G_OBJECT_CLASS (ags_acp_peer_parent_class)->finalize (object);
}

static void
ags_acp_peer_class_init (AgsAcpPeerClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = ags_acp_peer_dispose;
  G_OBJECT_CLASS (klass)->finalize = ags_acp_peer_finalize;

  message_signal = AGS_SIGNAL (klass, "message", 1, G_TYPE_POINTER);
  AGS_SIGNAL (klass, "junk", 1, G_TYPE_ERROR);
  AGS_SIGNAL (klass, "ended", 0);
}

static void
ags_acp_peer_init (AgsAcpPeer *self)
{
  self->exit = ags_future_new (NULL, NULL);
  self->status = -1;
}

static gboolean
greet (AgsAcpPeer *self, GError **error)
{
  g_autoptr (JsonObject) params = ags_json_parse_object (our_greeting, -1, NULL);
  gint64 version;

  self->greeting = ags_acp_peer_call (self, "initialize", params, error);
  version = ags_json_int (self->greeting, "protocolVersion", 0);
  if (self->greeting != NULL && version != 1 && version != 2)
    g_set_error (error, AGS_ERROR, AGS_ERROR_UNSUPPORTED,
                 _ ("%s speaks neither version 1 nor version 2 of the Agent Client Protocol."),
                 self->name);

  return version == 1 || version == 2;
}

/* Takes @rpc. */
static AgsAcpPeer *
new_peer (AgsHost *host, AgsProcess *process, AgsRpc *rpc, gboolean has_owner, const char *name)
{
  AgsAcpPeer *self = g_object_new (AGS_TYPE_ACP_PEER, NULL);

  self->name = g_strdup (name);
  self->host = g_object_ref (host);
  self->process = g_object_ref (process);
  self->has_owner = has_owner && AGS_IS_KEPT_PROCESS (process);
  self->rpc = rpc;
  self->link = ags_acp_link_new (host, process, rpc);
  AGS_WATCH (self, process, "exited", exited_cb);
  AGS_WATCH (self, rpc, "received", received_cb);
  AGS_WATCH (self, rpc, "junk", junk_cb);
  AGS_WATCH (self, rpc, "closed", closed_cb);
  AGS_WATCH (self, self->link, "silent", silent_cb);
  if (!self->has_owner)
    AGS_WATCH (self, host, "lost", lost_cb);
  return self;
}

AgsAcpPeer *
ags_acp_peer_start (AgsHost *host, const AgsLaunch *launch, const char *name, GError **error)
{
  g_autoptr (GError) cause = NULL;
  g_autoptr (AgsProcess) process = ags_host_spawn (host, launch, &cause);
  g_autoptr (AgsAcpPeer) self = NULL;

  if (process == NULL)
    {
      g_set_error_literal (error, AGS_ERROR,
                           ags_error_is_transport (cause) ? cause->code : AGS_ERROR_REFUSED,
                           cause->message);
      return NULL;
    }

  self = new_peer (host, process,
                   ags_rpc_new (ags_process_get_stdout (process), ags_process_get_stdin (process)),
                   launch->owner != NULL, name);
  return greet (self, error) ? g_steal_pointer (&self) : NULL;
}

AgsAcpPeer *
ags_acp_peer_adopt (AgsHost *host, AgsKeptProcess *kept, JsonObject *greeting, const char *name)
{
  AgsProcess *process = AGS_PROCESS (kept);
  AgsAcpPeer *self = new_peer (
      host, process,
      ags_rpc_new_for_past (ags_process_get_stdout (process), ags_process_get_stdin (process)),
      TRUE, name);

  self->greeting = json_object_ref (greeting);
  return self;
}

void
ags_acp_peer_end (AgsAcpPeer *self, const char *reason)
{
  if (self->has_ended)
    return;

  self->problem = g_strdup (reason);
  end_with (self, new_ending_error (self));
}

void
ags_acp_peer_await_exit (AgsAcpPeer *self)
{
  ags_acp_peer_end (self, NULL);
  if (self->exit != NULL)
    ags_future_await (self->exit, NULL, NULL);
}

gboolean
ags_acp_peer_has_ended (AgsAcpPeer *self)
{
  return self->has_ended;
}

gboolean
ags_acp_peer_has_vanished (AgsAcpPeer *self)
{
  return self->status == AGS_EXIT_VANISHED || self->status == AGS_EXIT_ABANDONED;
}

const char *
ags_acp_peer_get_problem (AgsAcpPeer *self)
{
  return self->problem;
}

char *
ags_acp_peer_dup_log (AgsAcpPeer *self)
{
  return ags_process_dup_last_words (self->process);
}

JsonObject *
ags_acp_peer_get_greeting (AgsAcpPeer *self)
{
  return self->greeting;
}

gboolean
ags_acp_peer_is_v2 (AgsAcpPeer *self)
{
  return ags_json_int (self->greeting, "protocolVersion", 0) == 2;
}

gboolean
ags_acp_peer_can (AgsAcpPeer *self, const char *ability)
{
  static const char *const v2_basics[] = { "list", "load", "resume", NULL };
  JsonObject *v1 = ags_json_object (self->greeting, "agentCapabilities");

  if (ags_acp_peer_is_v2 (self))
    return g_strv_contains (v2_basics, ability)
           || ags_json_has (ags_json_object (self->greeting, "capabilities.session"), ability);

  if (g_str_equal (ability, "load"))
    return ags_json_boolean (v1, "loadSession");
  if (g_str_has_prefix (ability, "prompt."))
    return ags_json_boolean (ags_json_object (v1, "promptCapabilities"), strchr (ability, '.') + 1);
  return ags_json_has (ags_json_object (v1, "sessionCapabilities"), ability);
}

gint64
ags_acp_peer_get_time (AgsAcpPeer *self)
{
  gint64 now = g_get_real_time () / 1000, time = self->past_time;

  /* Of one that has vanished, its last sign of life is all that is known. */
  if (time == 0 && self->has_owner
      && (ags_rpc_is_reading (self->rpc) || ags_acp_peer_has_vanished (self)))
    time = ags_kept_process_get_read_time (AGS_KEPT_PROCESS (self->process));

  /* Two clocks never quite agree. */
  self->latest_time = MIN (MAX (time ?: now, self->latest_time), now);
  return self->latest_time;
}

void
ags_acp_peer_set_past_time (AgsAcpPeer *self, gint64 time)
{
  self->past_time = time;
}

AgsKeptProcess *
ags_acp_peer_get_kept (AgsAcpPeer *self)
{
  return self->has_owner ? AGS_KEPT_PROCESS (self->process) : NULL;
}

AgsAcpLink *
ags_acp_peer_get_link (AgsAcpPeer *self)
{
  return self->link;
}

AgsRpc *
ags_acp_peer_get_rpc (AgsAcpPeer *self)
{
  return self->rpc;
}

JsonObject *
ags_acp_peer_await (AgsAcpPeer *peer, AgsFuture *answer, guint patience, GError **error)
{
  g_autoptr (AgsAcpPeer) self = g_object_ref (peer);
  GError *failure = NULL;
  gpointer result = NULL;

  if (patience > 0)
    ags_acp_link_add_patience (self->link, patience);
  self->n_patient_calls += patience == 0;
  ags_future_await (answer, &result, &failure);
  self->n_patient_calls -= patience == 0;
  if (patience > 0)
    ags_acp_link_remove_patience (self->link, patience);

  if (failure == NULL)
    return json_object_ref (result);

  if (ags_acp_error_get_code (failure) == AGS_ACP_NEEDS_SIGN_IN)
    failure->code = AGS_ERROR_AUTH;
  g_propagate_error (error, failure);
  return NULL;
}

JsonObject *
ags_acp_peer_call (AgsAcpPeer *self, const char *method, JsonObject *params, GError **error)
{
  g_autoptr (AgsFuture) answer = ags_rpc_start (self->rpc, method, params, FALSE);

  return ags_acp_peer_await (self, answer, AGS_ACP_PATIENCE, error);
}

gboolean
ags_acp_peer_is_signed_out (AgsAcpPeer *self)
{
  gboolean tells = ags_json_has (self->greeting, "capabilities.auth.status")
                   || ags_json_has (self->greeting, "agentCapabilities.auth.status");
  g_autoptr (JsonObject) status =
      tells ? ags_acp_peer_call (self, "auth/status", NULL, NULL) : NULL;

  return ags_json_is (status, "state", "unauthenticated");
}

char *
ags_acp_explain_vanishing (AgsHost *host)
{
  if (ags_host_get_name (host) == NULL)
    return g_strdup (_ ("The agent was cut off: this computer was restarted, or the program that "
                        "kept the agent running was ended."));

  /* Translators: the name of a computer. */
  return g_strdup_printf (_ ("The agent was cut off: %s was restarted, or the program that kept "
                             "the agent running there was ended."),
                          ags_host_get_name (host));
}

JsonObject *
ags_acp_new_params (const char *session_id, const char *folder)
{
  JsonObject *params = json_object_new ();

  ags_json_set_string (params, "sessionId", session_id);
  ags_json_set_string (params, "cwd", folder);
  if (folder != NULL)
    ags_json_ensure_array (params, "mcpServers");
  return params;
}

gint64
ags_acp_error_get_code (const GError *error)
{
  return ags_json_int (ags_error_get_body (error), "code", 0);
}
