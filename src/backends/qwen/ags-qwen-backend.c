/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/qwen/ags-qwen-backend.h"

#include "backends/qwen/ags-qwen-actions.h"
#include "backends/qwen/ags-qwen-arrival.h"
#include "backends/qwen/ags-qwen-branching.h"
#include "backends/qwen/ags-qwen-catalog.h"
#include "backends/qwen/ags-qwen-changes.h"
#include "backends/qwen/ags-qwen-fetch.h"
#include "backends/qwen/ags-qwen-files.h"
#include "backends/qwen/ags-qwen-send.h"
#include "backends/qwen/ags-qwen-setup.h"
#include "backends/qwen/ags-qwen-shelf.h"
#include "backends/qwen/ags-qwen-stream.h"
#include "backends/qwen/ags-qwen-upload.h"
#include "net/ags-address.h"

#include <glib/gi18n.h>

#define HEARTBEAT_MS 15000

struct _AgsQwenBackend
{
  AgsQwenClient parent_instance;

  AgsQwenCatalog *catalog;
};

G_DEFINE_FINAL_TYPE (AgsQwenBackend, ags_qwen_backend, AGS_TYPE_QWEN_CLIENT)

static const AgsHttpRequest capabilities_request = { .path = "/capabilities",
                                                     .flags = AGS_HTTP_FRESH_CONNECTION };

/* The daemon reads headers as Latin-1, so a token with other letters can never match. */
static char *
authorize (const char *secret)
{
  g_autofree char *latin1 = g_convert (secret, -1, "ISO-8859-1", "UTF-8", NULL, NULL, NULL);

  return g_strconcat ("Bearer ", latin1 != NULL ? latin1 : secret, NULL);
}

/* The web page is at /, or /session/ID, with #token=TOKEN. */
static gboolean
parse_link (GUri *address, AgsLink *link)
{
  g_autofree char *url = ags_address_to_base_url (address);
  const char *fragment = g_uri_get_fragment (address);
  const char *session = g_strrstr (g_uri_get_path (address), "/session/");
  g_autoptr (GHashTable) parameters = NULL;

  if (fragment != NULL)
    parameters = g_uri_parse_params (fragment, -1, "&", G_URI_PARAMS_NONE, NULL);
  if (parameters != NULL)
    link->secret = g_strdup (g_hash_table_lookup (parameters, "token"));

  if (session != NULL && g_uuid_string_is_valid (session + strlen ("/session/")))
    {
      link->session_id = g_strdup (session + strlen ("/session/"));
      url[strlen (url) - strlen (session)] = '\0';
    }

  if (link->secret == NULL && link->session_id == NULL)
    return FALSE;

  link->base_url = g_steal_pointer (&url);
  return TRUE;
}

static gboolean
is_other_server (JsonObject *capabilities, const GError *error)
{
  JsonObject *body = ags_error_get_body (error);

  if (error == NULL)
    return ags_json_array (capabilities, "features") == NULL
           || ags_json_string (capabilities, "protocolVersions.current") == NULL;

  if (ags_error_get_status (error) == 0 || ags_error_is_transient (error))
    return FALSE;

  if (g_error_matches (error, AGS_ERROR, AGS_ERROR_AUTH))
    return !ags_json_is (body, "error", "Unauthorized") || json_object_get_size (body) != 1;

  return !ags_qwen_error_is_wrong_host (error);
}

static gboolean
ping (AgsBackend *backend, GError **error)
{
  g_autoptr (JsonObject) capabilities = ags_qwen_request (backend, &capabilities_request, error);
  g_autoptr (GError) cause = NULL;

  if (!is_other_server (capabilities, *error))
    return capabilities != NULL;

  cause = g_steal_pointer (error);
  g_set_error_literal (error, AGS_ERROR, AGS_ERROR_NOT_AN_AGENT,
                       _ ("This is not a Qwen Code server."));
  if (g_error_matches (cause, AGS_ERROR, AGS_ERROR_AUTH))
    ags_error_set_status (*error, ags_error_get_status (cause));
  return FALSE;
}

static AgsBatch *
fetch (AgsBackend *backend, const AgsTopic *topic, const char *older, GError **error)
{
  if (topic != NULL)
    return ags_qwen_fetch_session (backend, topic, older, error);

  return ags_qwen_catalog_fetch (AGS_QWEN_BACKEND (backend)->catalog, error);
}

static GStrv
list_folders (AgsBackend *backend, GError **error)
{
  g_autoptr (JsonObject) capabilities = ags_qwen_request (backend, &capabilities_request, error);

  return capabilities != NULL ? ags_qwen_read_folders (capabilities) : NULL;
}

static char *
check_folder (AgsBackend *backend, const char *typed, GError **error)
{
  g_auto (GStrv) folders = list_folders (backend, error);
  g_autofree char *tidy = g_canonicalize_filename (typed, "/");

  if (folders == NULL)
    return NULL;
  if (g_strv_contains ((const char *const *) folders, typed))
    return g_strdup (typed);
  if (g_strv_contains ((const char *const *) folders, tidy))
    return g_steal_pointer (&tidy);

  g_set_error (error, AGS_ERROR, AGS_ERROR_REFUSED,
               _ ("“%s” is not a trusted workspace. Add it on Qwen Code’s web page."), typed);
  return NULL;
}

static const char *const command[] = { "qwen",   "serve", "--hostname", "127.0.0.1",
                                       "--port", "0",     NULL };

const AgsProtocol ags_qwen_protocol = {
  .kind = "qwen",
  .name = "Qwen Code",
  .unreported_waits =
      N_ ("No news for a while. Qwen Code does not say when it waits to try its model again, or "
          "when a sub-agent’s own sub-agent waits for approval."),
  .hooks = AGS_HOOKS_OF_QWEN,
  .local_command = command,
  .usual_port = 4170,
  .secret_variable = "QWEN_SERVER_TOKEN",
  .package = "@qwen-code/qwen-code@0.24.4",
  .node_version = 22,
  .sign_in_command = "qwen",
  .parse_link = parse_link,
};

static const AgsTraits traits = {
  .capabilities = AGS_CAN_ARCHIVE | AGS_CAN_DELETE | AGS_CAN_FORK | AGS_CAN_REVERT | AGS_CAN_COMPACT
                  | AGS_CAN_STEER | AGS_CAN_ATTACH | AGS_CAN_FIND_FILES | AGS_CAN_LIST_CHANGES
                  | AGS_CAN_MEASURE | AGS_CAN_CHANGE_ASKING,
  .heartbeat = HEARTBEAT_MS,
  .strict_asking = AGS_QWEN_ASKING_MODE,
  .plan_only = "plan",
  .max_attachment_size = AGS_QWEN_MAX_UPLOAD_SIZE,
  .accepts_media_type = ags_qwen_accepts_media_type,
  .compact_command = "/compress",
  .heeds_compact_instructions = TRUE,
};

static void
ags_qwen_backend_finalize (GObject *object)
{
  ags_qwen_catalog_free (AGS_QWEN_BACKEND (object)->catalog);

  G_OBJECT_CLASS (ags_qwen_backend_parent_class)->finalize (object);
}

static void
ags_qwen_backend_class_init (AgsQwenBackendClass *klass)
{
  AgsBackendClass *backend_class = AGS_BACKEND_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ags_qwen_backend_finalize;

  AGS_HTTP_BACKEND_CLASS (klass)->authorize = authorize;
  backend_class->new_session_id = ags_qwen_new_session_id;
  backend_class->rename = ags_qwen_rename;
  backend_class->ping = ping;
  backend_class->open_stream = ags_qwen_stream_new;
  backend_class->fetch = fetch;
  backend_class->list_folders = list_folders;
  backend_class->check_folder = check_folder;
  backend_class->describe = ags_qwen_describe;
  backend_class->create_session = ags_qwen_create_session;
  backend_class->send = ags_qwen_send;
  backend_class->find_prompt = ags_qwen_find_prompt;
  backend_class->stop = ags_qwen_stop;
  backend_class->answer = ags_qwen_answer;
  backend_class->set_asking = ags_qwen_set_asking;
  backend_class->archive = ags_qwen_archive;
  backend_class->remove = ags_qwen_remove;
  backend_class->fork = ags_qwen_fork;
  backend_class->plan_revert = ags_qwen_plan_revert;
  backend_class->revert = ags_qwen_revert;
  backend_class->compact = ags_qwen_compact;
  backend_class->peek = ags_qwen_peek;
  backend_class->find_files = ags_qwen_find_files;
  backend_class->list_changes = ags_qwen_list_changes;
  backend_class->measure = ags_qwen_measure;
}

static void
ags_qwen_backend_init (AgsQwenBackend *self)
{
  ags_backend_set_traits (AGS_BACKEND (self), &traits);
  self->catalog = ags_qwen_catalog_new (AGS_BACKEND (self));
}
