/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/qwen/ags-qwen-backend.h"

#include "backends/qwen/ags-qwen-actions.h"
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
  AgsHttpBackend parent_instance;

  AgsQwenAttachments *attachments;
  AgsQwenCatalog *catalog;
  GHashTable *changed_on_disk; /* session ids */
  GHashTable *senders;
  GHashTable *strays;
  GHashTable *commands;
  GHashTable *images;
};

G_DEFINE_FINAL_TYPE (AgsQwenBackend, ags_qwen_backend, AGS_TYPE_HTTP_BACKEND)

static guint changed_on_disk_signal;

static const AgsHttpRequest capabilities_request = { .path = "/capabilities",
                                                     .flags = AGS_HTTP_FRESH_CONNECTION };

static void
changed_on_disk_cb (AgsBackend *backend, const char *session_id)
{
  g_hash_table_add (AGS_QWEN_BACKEND (backend)->changed_on_disk, g_strdup (session_id));
  g_signal_emit (backend, changed_on_disk_signal, 0, session_id);
}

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

static void
pinged_cb (JsonObject *capabilities, const GError *error, gpointer task)
{
  g_autoptr (GError) other = NULL;

  if (is_other_server (capabilities, error))
    {
      other = g_error_new_literal (AGS_ERROR, AGS_ERROR_NOT_AN_AGENT,
                                   _ ("This is not a Qwen Code server."));
      if (g_error_matches (error, AGS_ERROR, AGS_ERROR_AUTH))
        ags_error_set_status (other, ags_error_get_status (error));
      error = other;
    }

  ags_qwen_finish_task (capabilities, error, task);
}

static void
ping (AgsBackend *backend, GTask *task)
{
  ags_qwen_request_for_task (task, &capabilities_request, pinged_cb);
}

static void
fetch (AgsBackend *backend, const AgsTopic *topic, const char *older, GTask *task)
{
  if (topic != NULL)
    ags_qwen_fetch_session (backend, topic, older, task);
  else
    ags_qwen_catalog_fetch (AGS_QWEN_BACKEND (backend)->catalog, task);
}

static void
folders_listed_cb (JsonObject *capabilities, const GError *error, gpointer task)
{
  if (ags_qwen_fail_task (task, error))
    return;

  g_task_return_pointer (task, ags_qwen_read_folders (capabilities), (GDestroyNotify) g_strfreev);
  g_object_unref (task);
}

static void
list_folders (AgsBackend *backend, GTask *task)
{
  ags_qwen_request_for_task (task, &capabilities_request, folders_listed_cb);
}

static void
folder_checked_cb (JsonObject *capabilities, const GError *error, gpointer task)
{
  const char *typed = g_task_get_task_data (task);
  g_autofree char *tidy = g_canonicalize_filename (typed, "/");
  g_auto (GStrv) folders = ags_qwen_read_folders (capabilities);
  const char *folder = g_strv_contains ((const char *const *) folders, typed) ? typed : tidy;

  if (ags_qwen_fail_task (task, error))
    return;

  if (g_strv_contains ((const char *const *) folders, folder))
    g_task_return_pointer (task, g_strdup (folder), g_free);
  else
    g_task_return_new_error (
        task, AGS_ERROR, AGS_ERROR_REFUSED,
        _ ("“%s” is not a trusted workspace of this server. Add it on Qwen Code’s web page."),
        typed);
  g_object_unref (task);
}

static void
check_folder (AgsBackend *backend, const char *folder, GTask *task)
{
  g_task_set_task_data (task, g_strdup (folder), g_free);
  ags_qwen_request_for_task (task, &capabilities_request, folder_checked_cb);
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
  .install_command = "npm install -g @qwen-code/qwen-code",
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
};

static void
ags_qwen_backend_finalize (GObject *object)
{
  AgsQwenBackend *self = AGS_QWEN_BACKEND (object);

  ags_qwen_attachments_free (self->attachments);
  ags_qwen_catalog_free (self->catalog);
  g_hash_table_unref (self->changed_on_disk);
  g_hash_table_unref (self->senders);
  g_hash_table_unref (self->strays);
  g_hash_table_unref (self->commands);
  g_hash_table_unref (self->images);

  G_OBJECT_CLASS (ags_qwen_backend_parent_class)->finalize (object);
}

static void
ags_qwen_backend_class_init (AgsQwenBackendClass *klass)
{
  AgsBackendClass *backend_class = AGS_BACKEND_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ags_qwen_backend_finalize;

  AGS_HTTP_BACKEND_CLASS (klass)->authorize = authorize;
  backend_class->new_session_id = ags_qwen_new_session_id;
  backend_class->tasks.rename = ags_qwen_rename;
  backend_class->tasks.ping = ping;
  backend_class->open_stream = ags_qwen_stream_new;
  backend_class->tasks.fetch = fetch;
  backend_class->tasks.list_folders = list_folders;
  backend_class->tasks.check_folder = check_folder;
  backend_class->tasks.describe = ags_qwen_describe;
  backend_class->tasks.create_session = ags_qwen_create_session;
  backend_class->tasks.send = ags_qwen_send;
  backend_class->tasks.find_prompt = ags_qwen_find_prompt;
  backend_class->tasks.stop = ags_qwen_stop;
  backend_class->tasks.answer = ags_qwen_answer;
  backend_class->tasks.set_asking = ags_qwen_set_asking;
  backend_class->tasks.archive = ags_qwen_archive;
  backend_class->tasks.remove = ags_qwen_remove;
  backend_class->tasks.fork = ags_qwen_fork;
  backend_class->tasks.plan_revert = ags_qwen_plan_revert;
  backend_class->tasks.revert = ags_qwen_revert;
  backend_class->tasks.compact = ags_qwen_compact;
  backend_class->tasks.find_files = ags_qwen_find_files;
  backend_class->tasks.list_changes = ags_qwen_list_changes;
  backend_class->tasks.measure = ags_qwen_measure;

  changed_on_disk_signal =
      g_signal_new ("changed-on-disk", AGS_TYPE_QWEN_BACKEND, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                    NULL, G_TYPE_NONE, 1, G_TYPE_STRING);
  g_signal_new ("reverted", AGS_TYPE_QWEN_BACKEND, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                G_TYPE_NONE, 2, G_TYPE_STRING, G_TYPE_STRV);
}

static void
ags_qwen_backend_init (AgsQwenBackend *self)
{
  ags_backend_set_traits (AGS_BACKEND (self), &traits);
  self->attachments = ags_qwen_attachments_new (AGS_BACKEND (self));
  self->catalog = ags_qwen_catalog_new (changed_on_disk_cb);
  self->changed_on_disk = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  self->senders = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  self->strays = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  self->commands =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_variant_unref);
  self->images = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
}

AgsQwenAttachments *
ags_qwen_backend_get_attachments (AgsQwenBackend *self)
{
  return self->attachments;
}

GHashTable *
ags_qwen_backend_get_senders (AgsQwenBackend *self)
{
  return self->senders;
}

GHashTable *
ags_qwen_backend_get_strays (AgsQwenBackend *self)
{
  return self->strays;
}

GHashTable *
ags_qwen_backend_get_commands (AgsQwenBackend *self)
{
  return self->commands;
}

GHashTable *
ags_qwen_backend_get_images (AgsQwenBackend *self)
{
  return self->images;
}

gboolean
ags_qwen_backend_take_change (AgsQwenBackend *self, const char *session_id)
{
  return g_hash_table_remove (self->changed_on_disk, session_id);
}
