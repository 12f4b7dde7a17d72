/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/acp/ags-acp-opening.h"

#include <glib/gi18n.h>

#include "net/ags-error.h"
#include "net/ags-json.h"

typedef struct
{
  AgsAcpOpening *opening;
  const char *session_id;
  AgsAcpReplay *replay;
} Listening;

static void
message_cb (Listening *listening, JsonObject *message)
{
  JsonObject *update = ags_json_object (message, "params.update");

  /* No turn is open that could show it. */
  if (ags_json_has (message, "id"))
    ags_rpc_answer (ags_acp_peer_get_rpc (listening->opening->peer), message, NULL);
  else if (update == NULL
           || (listening->session_id != NULL
               && !ags_json_is (message, "params.sessionId", listening->session_id)))
    return;
  else if (!ags_acp_settings_read (listening->opening->settings, update)
           && listening->replay != NULL)
    ags_acp_replay_read (listening->replay, update);
}

static const char *
choose_method (AgsAcpPeer *peer)
{
  if (!ags_acp_peer_is_v2 (peer) && ags_acp_peer_can (peer, "load"))
    return "session/load";
  return ags_acp_peer_can (peer, "resume") ? "session/resume" : NULL;
}

/* Agents do not agree on how to say that they have no such session. */
static void
explain_refusal (GError **error)
{
  g_autoptr (GError) refusal = NULL;

  if (!g_error_matches (*error, AGS_ERROR, AGS_ERROR_REFUSED))
    return;

  refusal = g_steal_pointer (error);
  /* Another process has it open: the user's terminal, or one of ours that is ending. */
  if (ags_acp_error_get_code (refusal) == AGS_ACP_INVALID_REQUEST)
    g_set_error_literal (error, AGS_ERROR, AGS_ERROR_BUSY, refusal->message);
  else
    g_set_error (error, AGS_ERROR, AGS_ERROR_GONE, "%.*s", (int) strcspn (refusal->message, "\n"),
                 refusal->message);
}

char *
ags_acp_opening_open (AgsAcpOpening *self, const AgsTopic *session, AgsAcpReplay *replay,
                      GError **error)
{
  const char *method = session->id != NULL ? choose_method (self->peer) : "session/new";
  g_autoptr (JsonObject) params = ags_acp_new_params (session->id, session->folder);
  Listening listening = { self, session->id, replay };
  g_autoptr (JsonObject) answer = NULL;
  const char *id;
  gulong handler;

  if (method == NULL)
    {
      g_set_error_literal (error, AGS_ERROR, AGS_ERROR_GONE, _ ("The agent keeps no sessions."));
      return NULL;
    }

  if (self->rules != NULL && self->profile->restrain == NULL)
    json_object_set_object_member (params, "_meta", ags_json_parse_object (self->rules, -1, NULL));
  if (session->id != NULL && ags_acp_peer_is_v2 (self->peer))
    ags_json_set_string (params, "replayFrom.type", "start");

  handler = g_signal_connect_swapped (self->peer, "message", G_CALLBACK (message_cb), &listening);
  answer = ags_acp_peer_call (self->peer, method, params, error);
  g_signal_handler_disconnect (self->peer, handler);

  if (answer == NULL)
    {
      if (session->id != NULL)
        explain_refusal (error);
      return NULL;
    }

  ags_acp_settings_read (self->settings, answer);
  id = session->id ?: ags_json_string (answer, "sessionId");
  if (id == NULL)
    g_propagate_error (error, ags_error_new_unreadable ());
  return g_strdup (id);
}

static const char *
get_mode (AgsAcpOpening *self, const char *value)
{
  const AgsAcpLevel *level = ags_acp_profile_get_level (self->profile, value);

  return level != NULL ? level->mode ?: value : value;
}

static const char *
choose_value (AgsAcpOpening *self, GVariant *options)
{
  return self->profile->levels != NULL ? ags_acp_choose_level (self->profile, options)
                                       : ags_get_chosen (options, AGS_OPTION_MODE);
}

gboolean
ags_acp_opening_set_level (AgsAcpOpening *self, const char *session_id, const char *value,
                           GError **error)
{
  return ags_acp_settings_set (self->settings, self->peer, session_id, AGS_OPTION_MODE,
                               get_mode (self, value), error);
}

/* One that is not offered may be gone, as an effort is with some models. */
static gboolean
apply_option (AgsAcpOpening *self, const char *session_id, const char *key, const char *value,
              GError **error)
{
  const char *present = ags_acp_settings_get (self->settings, key);

  return value == NULL || present == NULL || g_str_equal (present, value)
         || (g_str_has_prefix (key, AGS_OPTION_EXTRA)
             && !ags_acp_settings_offers (self->settings, key, value))
         || ags_acp_settings_set (self->settings, self->peer, session_id, key, value, error);
}

gboolean
ags_acp_opening_apply (AgsAcpOpening *self, const char *session_id, GVariant *options,
                       GError **error)
{
  /* The rest depend on the model. */
  if (!apply_option (self, session_id, AGS_OPTION_MODEL, ags_get_chosen (options, AGS_OPTION_MODEL),
                     error))
    return FALSE;

  for (gsize i = 0; options != NULL && i < g_variant_n_children (options); i++)
    {
      const char *key, *value;

      g_variant_get_child (options, i, "{&s&s}", &key, &value);
      if (g_str_has_prefix (key, AGS_OPTION_EXTRA)
          && !apply_option (self, session_id, key, value, error))
        return FALSE;
    }

  return TRUE;
}

gboolean
ags_acp_opening_apply_level (AgsAcpOpening *self, const char *session_id, GVariant *options,
                             GError **error)
{
  const char *level = choose_value (self, options);

  return level == NULL || ags_acp_opening_set_level (self, session_id, level, error);
}

gboolean
ags_acp_opening_is_at_level (AgsAcpOpening *self, GVariant *options)
{
  const char *level = choose_value (self, options);

  return level == NULL
         || g_strcmp0 (ags_acp_settings_get (self->settings, AGS_OPTION_MODE),
                       get_mode (self, level))
                == 0;
}

void
ags_acp_opening_clear (AgsAcpOpening *self)
{
  if (self->peer != NULL)
    ags_acp_peer_end (self->peer, NULL);
  g_clear_object (&self->peer);
  g_clear_pointer (&self->settings, ags_acp_settings_free);
}

const char *
ags_acp_choose_level (const AgsAcpProfile *profile, GVariant *options)
{
  return ags_get_chosen (options, AGS_OPTION_ASKING) ?: profile->strict_level;
}
