/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/acp/ags-acp-agent.h"

#include <glib/gi18n.h>

#include "backends/acp/ags-acp-prompt.h"
#include "base/ags-property.h"
#include "base/ags-util.h"
#include "host/ags-programs.h"
#include "net/ags-error.h"
#include "net/ags-json.h"

#define LOBBY_IDLE_SECONDS 60
#define MAX_LIST_PAGES 200

struct _AgsAcpAgent
{
  GObject parent_instance;

  const AgsProtocol *protocol;
  const AgsAcpProfile *profile;
  gboolean is_identified;
  AgsTraits traits;
  gboolean is_past_sign_in;

  AgsHost *host;
  char *owner;
  char *command;
  AgsFolderGate *gate;
  GCancellable *cancellable;

  AgsAcpPeer *lobby;
  AgsFuture *lobby_lock;
  guint n_guests;
  guint idle_id;

  GHashTable *listed;
  gboolean is_worth_listing;
  gboolean is_refreshing;
};

G_DEFINE_FINAL_TYPE (AgsAcpAgent, ags_acp_agent, G_TYPE_OBJECT)

static void
free_record (gpointer record)
{
  ags_session_record_clear (record);
  g_free (record);
}

static GHashTable *
new_list (void)
{
  return g_hash_table_new_full (g_str_hash, g_str_equal, NULL, free_record);
}

static void
add_record (GHashTable *list, const AgsSessionRecord *record)
{
  AgsSessionRecord *copy = g_new0 (AgsSessionRecord, 1);

  ags_session_record_update (copy, record);
  g_hash_table_replace (list, (char *) copy->id, copy);
}

static void
set_profile (AgsAcpAgent *self, const AgsAcpProfile *profile)
{
  self->profile = profile;
  self->traits = (AgsTraits){
    .capabilities = AGS_CAN_STREAM_SESSION_LIST | AGS_CAN_ARCHIVE | AGS_CAN_ATTACH | AGS_CAN_MEASURE
                    | profile->usual_capabilities,
    .strict_asking = profile->strict_level,
    .plan_only = profile->plan_level,
    .accepts_media_type = ags_acp_accepts_text_and_images,
    .keeps_no_history = TRUE,
    .compact_command = profile->compact_command,
    .heeds_compact_instructions = profile->heeds_compact_instructions,
  };
}

static void
learn (AgsAcpAgent *self, AgsAcpPeer *peer)
{
  JsonObject *greeting = ags_acp_peer_get_greeting (peer);
  const AgsAcpProfile *named = ags_acp_profile_find (
      ags_json_string (greeting, "info.name") ?: ags_json_string (greeting, "agentInfo.name"));
  gboolean lists = ags_acp_peer_can (peer, "list");

  set_profile (self, self->is_identified || named == NULL ? self->profile : named);
  self->is_identified = TRUE;
  self->is_worth_listing = lists;

  self->traits.capabilities &= ~(AGS_CAN_FORK | AGS_CAN_DELETE);
  /* Version 1 forks only at a session's end. */
  if (ags_acp_peer_is_v2 (peer) && ags_acp_peer_can (peer, "fork"))
    self->traits.capabilities |= AGS_CAN_FORK;
  /* What an agent does not list is ours alone to name and to delete. */
  if (!lists || ags_acp_peer_can (peer, "delete"))
    self->traits.capabilities |= AGS_CAN_DELETE;
  self->traits.cannot_rename = lists && !ags_acp_peer_can (peer, "title");
  if (!ags_acp_peer_can (peer, "prompt.image"))
    self->traits.accepts_media_type = ags_acp_accepts_text;
  g_signal_emit_by_name (self, "learned");
}

static void
end_lobby (gpointer data)
{
  AgsAcpAgent *self = data;

  g_clear_handle_id (&self->idle_id, g_source_remove);
  if (self->lobby != NULL)
    ags_acp_peer_end (self->lobby, NULL);
  g_clear_object (&self->lobby);
}

/* A reference, to be given to leave_lobby(). */
static AgsAcpPeer *
enter_lobby (AgsAcpAgent *self, GError **error)
{
  AgsAcpPeer *lobby;

  if (!ags_fiber_lock (&self->lobby_lock, error))
    return NULL;

  if (self->lobby == NULL || ags_acp_peer_has_ended (self->lobby))
    {
      end_lobby (self);
      self->lobby = ags_acp_agent_start (self, NULL, NULL, error);
    }

  lobby = self->lobby != NULL ? g_object_ref (self->lobby) : NULL;
  self->n_guests += lobby != NULL;
  g_clear_handle_id (&self->idle_id, g_source_remove);
  ags_fiber_unlock (&self->lobby_lock);
  return lobby;
}

static void
leave_lobby (AgsAcpAgent *self, AgsAcpPeer *lobby, const GError *error)
{
  /* The next one reads the credentials again. */
  if (g_error_matches (error, AGS_ERROR, AGS_ERROR_AUTH))
    ags_acp_peer_end (lobby, NULL);
  if (--self->n_guests == 0 && self->lobby != NULL)
    self->idle_id = g_timeout_add_once (LOBBY_IDLE_SECONDS * 1000, end_lobby, self);
  g_object_unref (lobby);
}

static void
set_unsupported (GError **error)
{
  g_set_error_literal (error, AGS_ERROR, AGS_ERROR_UNSUPPORTED, _ ("This agent cannot do that."));
}

static gboolean
has_host (AgsAcpAgent *self, GError **error)
{
  if (self->host == NULL)
    g_set_error_literal (error, AGS_ERROR, AGS_ERROR_REFUSED, _ ("The agent is not running."));
  return self->host != NULL;
}

static void
refresh (gpointer data)
{
  g_autoptr (AgsAcpAgent) self = g_object_ref (data);
  g_autoptr (GError) error = NULL;

  self->is_refreshing = TRUE;
  ags_fiber_leave_starter ();
  ags_acp_agent_list (self, &error);
  self->is_refreshing = FALSE;
}

typedef struct
{
  const char *session_id;
  AgsAcpReplay *replay;
} Reading;

static void
read_cb (Reading *reading, JsonObject *message)
{
  if (ags_json_is (message, "params.sessionId", reading->session_id)
      && ags_json_object (message, "params.update") != NULL && !ags_json_has (message, "id"))
    ags_acp_replay_read (reading->replay, ags_json_object (message, "params.update"));
}

static void
ags_acp_agent_finalize (GObject *object)
{
  AgsAcpAgent *self = AGS_ACP_AGENT (object);

  end_lobby (self);
  g_clear_object (&self->host);
  g_free (self->owner);
  g_free (self->command);
  g_clear_object (&self->gate);
  g_object_unref (self->cancellable);
  g_hash_table_unref (self->listed);

  G_OBJECT_CLASS (ags_acp_agent_parent_class)->finalize (object);
}

static void
ags_acp_agent_class_init (AgsAcpAgentClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_acp_agent_finalize;

  AGS_SIGNAL (klass, "learned", 0);
  AGS_SIGNAL (klass, "listed", 0);
}

static void
ags_acp_agent_init (AgsAcpAgent *self)
{
  self->cancellable = g_cancellable_new ();
  self->listed = new_list ();
}

AgsAcpAgent *
ags_acp_agent_new (const AgsProtocol *protocol)
{
  AgsAcpAgent *self = g_object_new (AGS_TYPE_ACP_AGENT, NULL);

  self->protocol = protocol;
  set_profile (self, ags_acp_profile_of (protocol));
  self->is_identified = self->profile->agent_name != NULL;
  return self;
}

gboolean
ags_acp_agent_set_endpoint (AgsAcpAgent *self, const AgsEndpoint *endpoint)
{
  gboolean is_another = endpoint->host != NULL && ags_set_string (&self->command, endpoint->address)
                        && self->protocol->local_command == NULL;

  if (g_set_object (&self->host, endpoint->host) && endpoint->host == NULL)
    {
      g_cancellable_cancel (self->cancellable);
      end_lobby (self);
    }

  if (is_another)
    {
      end_lobby (self);
      set_profile (self, ags_acp_profile_of (self->protocol));
      self->is_identified = FALSE;
    }

  if (endpoint->gate != NULL)
    g_set_object (&self->gate, endpoint->gate);
  else if (self->gate == NULL && endpoint->host != NULL)
    self->gate = ags_folder_gate_new_for_host (endpoint->host, self->protocol, NULL);
  ags_set_string (&self->owner, endpoint->host != NULL ? endpoint->owner : NULL);
  return is_another;
}

AgsHost *
ags_acp_agent_get_host (AgsAcpAgent *self)
{
  return self->host;
}

gboolean
ags_acp_agent_is_in_reach (AgsAcpAgent *self, GError **error)
{
  return self->host == NULL || ags_host_is_reached (self->host)
         || ags_host_fail_as_unreached (self->host, error);
}

const char *
ags_acp_agent_get_owner (AgsAcpAgent *self)
{
  return self->owner;
}

const AgsAcpProfile *
ags_acp_agent_get_profile (AgsAcpAgent *self)
{
  return self->profile;
}

const AgsTraits *
ags_acp_agent_get_traits (AgsAcpAgent *self)
{
  return &self->traits;
}

GStrv
ags_acp_agent_dup_command (AgsAcpAgent *self, GStrv *variables, GError **error)
{
  g_autoptr (GError) cause = NULL;
  GStrv command;

  if (!has_host (self, error))
    return NULL;
  if (self->protocol->local_command != NULL)
    return g_strdupv ((GStrv) self->protocol->local_command);

  command = ags_host_parse_command (self->host, self->command ?: "", variables, &cause);
  if (command == NULL)
    g_set_error_literal (error, AGS_ERROR,
                         ags_error_is_transport (cause) ? cause->code : AGS_ERROR_REFUSED,
                         cause->message);
  return command;
}

gboolean
ags_acp_agent_is_trusted (AgsAcpAgent *self, const char *folder)
{
  return self->gate != NULL && ags_folder_gate_is_trusted (self->gate, folder);
}

GHashTable *
ags_acp_agent_get_listed (AgsAcpAgent *self)
{
  return self->listed;
}

void
ags_acp_agent_add_listed (AgsAcpAgent *self, const AgsSessionRecord *record)
{
  add_record (self->listed, record);
}

void
ags_acp_agent_refresh (AgsAcpAgent *self)
{
  if (self->is_worth_listing && !self->is_refreshing)
    ags_fiber_start (self->cancellable, refresh, self);
}

void
ags_acp_agent_note_use (AgsAcpAgent *self)
{
  self->is_worth_listing = !self->profile->lists_nothing;
  ags_acp_agent_refresh (self);
}

gboolean
ags_acp_agent_identify (AgsAcpAgent *self, GError **error)
{
  AgsAcpPeer *lobby = self->is_identified ? NULL : enter_lobby (self, error);

  if (lobby != NULL)
    leave_lobby (self, lobby, NULL);
  return self->is_identified;
}

gboolean
ags_acp_agent_clear_folder (AgsAcpAgent *self, const char *folder, const AgsAcpLevel *level,
                            const char *consent, GError **error)
{
  g_autofree char *question = NULL;

  if (!has_host (self, error) || !ags_folder_gate_pass (self->gate, folder, consent, error))
    return FALSE;
  if (level == NULL || !level->needs_trust)
    return TRUE;

  question = g_strdup_printf (
      _ ("This level needs your trust in “%s”. The agent will obey that folder’s own settings, "
         "and start any program that they name."),
      folder);
  return ags_folder_gate_ask (self->gate, folder, question, consent, error);
}

static void
lost_cb (GError **loss, const GError *error)
{
  if (*loss == NULL)
    *loss = g_error_copy (error);
}

static gboolean
restrain (AgsAcpAgent *self, AgsLaunch *launch, const char *rules, GError **error)
{
  g_autoptr (AgsHost) host = g_object_ref (self->host);
  g_autoptr (GError) cause = NULL, loss = NULL;
  gulong handler = g_signal_connect_swapped (host, "lost", G_CALLBACK (lost_cb), &loss);
  gboolean is_restrained = ags_acp_agent_is_in_reach (self, &loss)
                           && self->profile->restrain (host, launch, rules, &cause);

  g_signal_handler_disconnect (host, handler);
  if (g_cancellable_set_error_if_cancelled (ags_fiber_get_cancellable (), error))
    return FALSE;

  /* A question that got no answer may have been taken for a no. */
  if (loss != NULL)
    g_propagate_error (error, g_steal_pointer (&loss));
  else if (!is_restrained)
    g_set_error (error, AGS_ERROR, AGS_ERROR_REFUSED,
                 _ ("The agent could not be made to ask first. %s"),
                 cause != NULL ? cause->message : "");
  return *error == NULL;
}

static const char *
get_name (AgsAcpAgent *self)
{
  return self->protocol->local_command != NULL ? self->protocol->name : _ ("The agent");
}

/* Rather than a launcher. */
static gboolean
is_the_agent_itself (AgsAcpAgent *self, const char *program)
{
  g_autofree char *name = g_path_get_basename (program);

  return self->protocol->local_command != NULL || g_strcmp0 (name, self->profile->program) == 0;
}

static AgsAcpPeer *
start (AgsAcpAgent *self, const char *folder, const char *rules, const char *owner, GError **error)
{
  g_auto (AgsLaunch) launch = { .takes_input = TRUE, .owner = g_strdup (owner) };
  gboolean is_trusted = ags_acp_agent_is_trusted (self, folder);
  AgsAcpPeer *peer;

  launch.argv = ags_acp_agent_dup_command (self, &launch.variables, error);
  if (launch.argv == NULL)
    return NULL;

  if (self->profile->trust_variable != NULL && is_trusted)
    ags_strv_add (&launch.variables, self->profile->trust_variable);
  /* No project's settings lie in the root. A launcher such as npx prefers the programs of the
   * folder that it starts in, and the agent is told its folder anyway. */
  ags_strv_add (
      &launch.folders,
      folder != NULL && (is_trusted || is_the_agent_itself (self, launch.argv[0])) ? folder : "/");

  if (folder != NULL && self->profile->restrain != NULL
      && !(restrain (self, &launch, rules, error) && has_host (self, error)))
    return NULL;

  peer = ags_acp_peer_start (self->host, &launch, get_name (self), error);
  if (peer != NULL)
    learn (self, peer);
  return peer;
}

AgsAcpPeer *
ags_acp_agent_start (AgsAcpAgent *self, const char *folder, const char *rules, GError **error)
{
  return start (self, folder, rules, NULL, error);
}

AgsAcpPeer *
ags_acp_agent_start_kept (AgsAcpAgent *self, const char *folder, const char *rules, GError **error)
{
  return start (self, folder, rules, self->owner, error);
}

AgsAcpPeer *
ags_acp_agent_adopt (AgsAcpAgent *self, const AgsKept *kept, JsonObject *greeting)
{
  g_autoptr (AgsKeptProcess) process =
      ags_kept_process_adopt (self->host, self->owner, kept->name, kept->memo_from);
  AgsAcpPeer *peer = ags_acp_peer_adopt (self->host, process, greeting, get_name (self));

  learn (self, peer);
  return peer;
}

gboolean
ags_acp_agent_check_sign_in (AgsAcpAgent *self, AgsAcpPeer *peer, GError **error)
{
  gboolean is_signed_out = !self->is_past_sign_in && ags_acp_peer_is_signed_out (peer);

  self->is_past_sign_in |= !ags_fiber_is_cancelled ();
  if (is_signed_out)
    g_set_error_literal (error, AGS_ERROR, AGS_ERROR_AUTH, _ ("The agent needs signing in"));
  return !is_signed_out;
}

JsonObject *
ags_acp_agent_call (AgsAcpAgent *self, const char *ability, const char *method, JsonObject *params,
                    GError **error)
{
  AgsAcpPeer *lobby = self->profile->lists_nothing ? NULL : enter_lobby (self, error);
  JsonObject *answer = NULL;

  if (lobby != NULL && ags_acp_peer_can (lobby, ability))
    answer = ags_acp_peer_call (lobby, method, params, error);
  else if (*error == NULL)
    set_unsupported (error);

  if (lobby != NULL)
    leave_lobby (self, lobby, *error);
  return answer;
}

gboolean
ags_acp_agent_list (AgsAcpAgent *self, GError **error)
{
  g_autoptr (GHashTable) listed = new_list ();
  g_autoptr (JsonObject) params = json_object_new ();

  for (guint n_pages = 0; n_pages < MAX_LIST_PAGES; n_pages++)
    {
      g_autoptr (JsonObject) page =
          ags_acp_agent_call (self, "list", "session/list", params, error);
      JsonArray *sessions = ags_json_array (page, "sessions");
      const char *next = ags_json_string (page, "nextCursor");

      if (page == NULL)
        return ags_error_excuse (error, AGS_ERROR_UNSUPPORTED);

      for (guint i = 0; i < ags_json_length (sessions); i++)
        {
          JsonObject *info = ags_json_object_at (sessions, i);
          AgsSessionRecord record = { ags_json_string (info, "sessionId"),
                                      ags_json_string (info, "title"),
                                      ags_json_string (info, "cwd"),
                                      .updated_at = ags_json_date (info, "updatedAt") };

          if (record.id != NULL && record.folder != NULL && g_path_is_absolute (record.folder))
            add_record (listed, &record);
        }

      if (next == NULL || ags_json_is (params, "cursor", next))
        break;
      ags_json_set_string (params, "cursor", next);
    }

  g_hash_table_unref (self->listed);
  self->listed = g_steal_pointer (&listed);
  g_signal_emit_by_name (self, "listed");
  return TRUE;
}

AgsAcpReplay *
ags_acp_agent_read (AgsAcpAgent *self, const AgsTopic *session, const AgsAcpLedger *ledger,
                    GError **error)
{
  AgsAcpPeer *lobby = self->profile->lists_nothing ? NULL : enter_lobby (self, error);
  g_autoptr (JsonObject) params = ags_acp_new_params (session->id, session->folder);
  g_autoptr (JsonObject) answer = NULL;
  g_autoptr (AgsAcpReplay) replay = NULL;
  Reading reading = { session->id };
  gulong handler;

  if (lobby != NULL
      && ags_json_boolean (ags_acp_peer_get_greeting (lobby), "_meta.sessionRead.supported"))
    {
      reading.replay = replay =
          ags_acp_replay_new (self->profile, ledger, ags_acp_peer_is_v2 (lobby), session->folder);
      ags_json_set_string (params, "replayFrom.type", "start");
      handler = g_signal_connect_swapped (lobby, "message", G_CALLBACK (read_cb), &reading);
      answer = ags_acp_peer_call (lobby, "_session/read", params, error);
      g_signal_handler_disconnect (lobby, handler);
      /* The rest of this replay would be taken for the start of the next. */
      if (ags_fiber_is_cancelled ())
        ags_acp_peer_end (lobby, NULL);
    }
  else if (*error == NULL)
    set_unsupported (error);

  if (lobby != NULL)
    leave_lobby (self, lobby, *error);
  return answer != NULL ? g_steal_pointer (&replay) : NULL;
}
