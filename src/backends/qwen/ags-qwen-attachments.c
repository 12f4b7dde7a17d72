/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/qwen/ags-qwen-attachments.h"

#include "backends/qwen/ags-qwen-event.h"
#include "base/ags-util.h"

#define MAX_HELD 4
/* Always the same: the daemon refuses two loads at once that differ. */
#define TAIL_RECORDS 150
#define SESSION_MARK "a6e275e1"

typedef struct
{
  char *session_id;
  char *client_id;
  char *mode_epoch; /* in which we have set the approval mode */
} Held;

struct _AgsQwenAttachments
{
  AgsBackend *backend;
  GQueue held;       /* the most recently used first */
  GHashTable *modes; /* session id → the approval mode that we last left it in */
};

/* Nobody waits for this, and no cancelling stops it. */
static void
let_go (AgsQwenAttachments *self, const Held *held)
{
  g_autofree char *path = ags_http_format_path ("/session/%s/detach", held->session_id);
  const char *headers[] = { AGS_QWEN_CLIENT_HEADER, held->client_id, NULL };

  ags_http_send_async (ags_backend_get_http (self->backend),
                       &(AgsHttpRequest){ .method = "POST", .path = path, .headers = headers },
                       NULL, NULL, NULL);
}

static void
release (AgsQwenAttachments *self, Held *held)
{
  /* Even without a client id, this has the daemon unload a session that nobody uses. */
  let_go (self, held);
  g_free (held->session_id);
  g_free (held->client_id);
  g_free (held->mode_epoch);
  g_free (held);
}

/* Makes the session the most recently used. */
static Held *
touch (AgsQwenAttachments *self, const char *session_id)
{
  Held *held = NULL;

  for (GList *link = self->held.head; link != NULL && held == NULL; link = link->next)
    if (g_str_equal (((Held *) link->data)->session_id, session_id))
      held = link->data;

  if (held == NULL)
    {
      held = g_new0 (Held, 1);
      held->session_id = g_strdup (session_id);
    }

  g_queue_remove (&self->held, held);
  g_queue_push_head (&self->held, held);
  if (self->held.length > MAX_HELD)
    release (self, g_queue_pop_tail (&self->held));

  return held;
}

/* The daemon does not notice what the terminal program adds to a session that it has loaded. A
 * prompt would then branch off before those turns, and they would drop out of the history. */
static gboolean
is_outdated (JsonObject *loaded)
{
  JsonArray *events = ags_json_array (loaded, "compactedReplay");
  JsonObject *last = ags_qwen_find_last_turn_event (loaded);
  guint length = ags_json_length (events);

  if (length == 0 || ags_qwen_is_busy (loaded)
      || ags_qwen_event_get_time (ags_json_object_at (events, length - 1))
             <= ags_json_date (loaded, "createdAt"))
    return FALSE;

  return last != NULL
         && g_strcmp0 (ags_qwen_event_get_turn (last), ags_qwen_event_get_record (last)) == 0;
}

static JsonObject *
find_last_annotation (JsonObject *loaded)
{
  static const char *const lists[] = { "liveJournal", "compactedReplay" };

  for (gsize i = 0; i < G_N_ELEMENTS (lists); i++)
    {
      JsonArray *events = ags_json_array (loaded, lists[i]);

      for (guint j = ags_json_length (events); j-- > 0;)
        {
          JsonObject *annotation = ags_qwen_event_get_annotation (ags_json_object_at (events, j));

          if (ags_json_has (annotation, "approvalMode"))
            return annotation;
        }
    }

  return NULL;
}

static gboolean
post_mode (AgsQwenAttachments *self, const char *session_id, const char *mode, GError **error)
{
  g_autoptr (JsonObject) body = json_object_new ();

  ags_json_set_string (body, "mode", mode);
  return ags_qwen_succeeded (ags_qwen_request_in_session (
      self->backend, session_id,
      &(AgsHttpRequest){ .method = "POST", .path = "/approval-mode", .body = body }, error));
}

static gboolean
restore_mode (AgsQwenAttachments *self, const char *session_id, JsonObject *loaded, GError **error)
{
  const char *mode = ags_qwen_attachments_get_due_mode (self, session_id, loaded);

  if (mode == NULL)
    return TRUE;

  if (!post_mode (self, session_id, mode, error))
    {
      ags_qwen_error_blame_unloading (error);
      return FALSE;
    }

  ags_set_string (&touch (self, session_id)->mode_epoch, ags_json_string (loaded, "eventEpoch"));
  return TRUE;
}

/* Without a folder, the daemon looks in its default one. */
static JsonObject *
load_in_folder (AgsQwenAttachments *self, const AgsTopic *topic, AgsQwenLoad how, GError **error)
{
  g_autoptr (JsonObject) body = json_object_new ();
  g_autoptr (JsonObject) loaded = NULL;

  ags_json_set_string (body, "cwd", topic->folder);
  if (how != AGS_QWEN_LOAD_MEMORY)
    ags_json_set_int (body, "historyPageSize", TAIL_RECORDS);
  loaded = ags_qwen_request_in_session (
      self->backend, topic->id,
      &(AgsHttpRequest){ .method = "POST", .path = "/load", .body = body }, error);

  /* The server does not have the session's folder either. */
  if (ags_error_has_code (*error, "workspace_mismatch"))
    {
      g_autoptr (GError) mismatch = g_steal_pointer (error);

      g_set_error_literal (error, AGS_ERROR, AGS_ERROR_GONE, mismatch->message);
    }
  if (loaded == NULL)
    return NULL;

  if (ags_is_empty (ags_json_string (loaded, "eventEpoch")))
    {
      g_propagate_error (error, ags_error_new_unreadable ());
      return NULL;
    }

  ags_qwen_attachments_hold (self, topic->id, ags_json_string (loaded, "clientId"));
  return g_steal_pointer (&loaded);
}

static gboolean
is_not_here (const GError *error)
{
  return g_error_matches (error, AGS_ERROR, AGS_ERROR_GONE)
         || ags_error_has_code (error, "session_workspace_conflict");
}

static JsonObject *
load_anywhere (AgsQwenAttachments *self, const AgsTopic *topic, AgsQwenLoad how, GError **error)
{
  JsonObject *loaded = load_in_folder (self, topic, how, error);
  g_autoptr (JsonObject) capabilities = NULL;
  g_auto (GStrv) folders = NULL;
  guint i = 0;

  if (topic->folder != NULL || !is_not_here (*error))
    return loaded;

  g_clear_error (error);
  capabilities =
      ags_qwen_request (self->backend, &(AgsHttpRequest){ .path = "/capabilities" }, error);
  if (capabilities == NULL)
    return NULL;

  folders = ags_qwen_read_folders (capabilities);
  do
    {
      g_clear_error (error);
      loaded = load_in_folder (self, &(AgsTopic){ topic->id, folders[i] }, how, error);
    }
  while (is_not_here (*error) && ++i < g_strv_length (folders));

  return loaded;
}

AgsQwenAttachments *
ags_qwen_attachments_new (AgsBackend *backend)
{
  AgsQwenAttachments *self = g_new0 (AgsQwenAttachments, 1);

  self->backend = backend;
  self->modes = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  return self;
}

void
ags_qwen_attachments_free (AgsQwenAttachments *self)
{
  while (!g_queue_is_empty (&self->held))
    release (self, g_queue_pop_tail (&self->held));
  g_hash_table_unref (self->modes);
  g_free (self);
}

JsonObject *
ags_qwen_attachments_load (AgsQwenAttachments *self, const AgsTopic *topic, AgsQwenLoad how,
                           GError **error)
{
  g_autoptr (JsonObject) loaded = load_anywhere (self, topic, how, error);

  if (loaded != NULL && how == AGS_QWEN_LOAD_TO_SEND && is_outdated (loaded))
    {
      g_clear_pointer (&loaded, json_object_unref);
      if (ags_qwen_unload (self->backend, topic->id, error))
        loaded = load_anywhere (self, topic, how, error);
    }
  if (loaded == NULL)
    return NULL;

  /* Merely looking at a session leaves alone a mode that somebody may have chosen for it. */
  if ((how == AGS_QWEN_LOAD_TO_SEND || !ags_json_boolean (loaded, "attached"))
      && !restore_mode (self, topic->id, loaded, error))
    return NULL;

  return g_steal_pointer (&loaded);
}

void
ags_qwen_attachments_hold (AgsQwenAttachments *self, const char *session_id, const char *client_id)
{
  Held *held = touch (self, session_id);

  if (client_id == NULL)
    return;

  if (held->client_id != NULL)
    let_go (self, held);
  ags_set_string (&held->client_id, client_id);
}

char *
ags_qwen_attachments_take (AgsQwenAttachments *self, const char *session_id)
{
  return g_steal_pointer (&touch (self, session_id)->client_id);
}

gboolean
ags_qwen_attachments_detach (AgsQwenAttachments *self, const char *session_id,
                             const char *client_id, GError **error)
{
  const char *headers[] = { AGS_QWEN_CLIENT_HEADER, client_id, NULL };
  const AgsHttpRequest request = { .method = "POST", .path = "/detach", .headers = headers };

  if (ags_qwen_succeeded (ags_qwen_request_in_session (self->backend, session_id, &request, error)))
    return TRUE;

  if (ags_error_has_code (*error, "invalid_client_id"))
    g_clear_error (error);
  ags_qwen_error_blame_unloading (error);
  return *error == NULL;
}

void
ags_qwen_attachments_keep_mode (AgsQwenAttachments *self, const char *session_id, const char *mode)
{
  g_hash_table_replace (self->modes, g_strdup (session_id), g_strdup (mode));
}

gboolean
ags_qwen_attachments_set_mode (AgsQwenAttachments *self, const char *session_id, const char *mode,
                               GError **error)
{
  if (!post_mode (self, session_id, mode, error))
    return FALSE;

  ags_qwen_attachments_keep_mode (self, session_id, mode);
  return TRUE;
}

const char *
ags_qwen_attachments_get_mode (AgsQwenAttachments *self, const char *session_id, JsonObject *loaded)
{
  const char *kept = g_hash_table_lookup (self->modes, session_id);
  JsonObject *annotation = find_last_annotation (loaded);

  if (kept != NULL)
    return kept;
  if (ags_json_is (annotation, "sessionId", session_id))
    return ags_json_string (annotation, "approvalMode");

  /* Another session’s annotation came with a fork, which starts out asking. */
  return annotation != NULL || g_str_has_suffix (session_id, SESSION_MARK) ? AGS_QWEN_ASKING_MODE
                                                                           : NULL;
}

const char *
ags_qwen_attachments_get_due_mode (AgsQwenAttachments *self, const char *session_id,
                                   JsonObject *loaded)
{
  const char *epoch = ags_json_string (loaded, "eventEpoch");

  if (g_strcmp0 (touch (self, session_id)->mode_epoch, epoch) == 0
      || ags_json_is (find_last_annotation (loaded), "eventEpoch", epoch))
    return NULL;

  return ags_qwen_attachments_get_mode (self, session_id, loaded);
}

char *
ags_qwen_new_session_id (void)
{
  g_autofree char *id = g_uuid_string_random ();

  id[strlen (id) - strlen (SESSION_MARK)] = '\0';
  return g_strconcat (id, SESSION_MARK, NULL);
}
