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

typedef struct
{
  AgsQwenAttachments *attachments;
  char *session_id;
  GStrv folders; /* to look in; NULL while only the default one has been tried */
  guint n_tried;
  AgsQwenLoad how;
  gboolean was_unloaded;
  JsonObject *answer;
  GCancellable *cancellable;
  AgsQwenReply reply;
  gpointer user_data;
} Load;

static void send_load (Load *load);

static void
release (AgsQwenAttachments *self, Held *held)
{
  /* Even without a client id, this has the daemon unload a session that nobody uses. */
  ags_qwen_attachments_detach (self, held->session_id, held->client_id, NULL, NULL);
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

static void
finish (Load *load, const GError *error)
{
  load->reply (error == NULL ? load->answer : NULL, error, load->user_data);

  g_free (load->session_id);
  g_strfreev (load->folders);
  g_clear_pointer (&load->answer, json_object_unref);
  g_clear_object (&load->cancellable);
  g_free (load);
}

static void
request (Load *load, const char *method, const char *route, JsonObject *body, AgsQwenReply reply)
{
  g_autofree char *session = ags_http_format_path ("/session/%s", load->session_id);
  g_autofree char *path = g_strconcat (session, route, NULL);

  ags_qwen_request (load->attachments->backend,
                    &(AgsHttpRequest){ .method = method, .path = path, .body = body },
                    load->cancellable, reply, load);
}

/* The daemon does not notice what the terminal program adds to a session that it has loaded. A
 * prompt would then branch off before those turns, and they would drop out of the history. */
static gboolean
is_outdated (JsonObject *loaded)
{
  JsonArray *events = ags_json_array (loaded, "compactedReplay");
  JsonObject *last = ags_qwen_find_last_turn_event (loaded);
  guint length = ags_json_length (events);

  if (length == 0 || ags_json_boolean (loaded, "hasActivePrompt")
      || ags_json_boolean (loaded, "hasRunningBackgroundTasks")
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

/* Merely looking at a session leaves alone a mode that somebody may have chosen for it. */
static const char *
get_mode_to_set (Load *load)
{
  if (load->how != AGS_QWEN_LOAD_TO_SEND && ags_json_boolean (load->answer, "attached"))
    return NULL;

  return ags_qwen_attachments_get_due_mode (load->attachments, load->session_id, load->answer);
}

static void
mode_set_cb (JsonObject *answer, const GError *error, gpointer user_data)
{
  Load *load = user_data;
  g_autoptr (GError) passing = NULL;

  if (error == NULL)
    ags_set_string (&touch (load->attachments, load->session_id)->mode_epoch,
                    ags_json_string (load->answer, "eventEpoch"));
  else if (g_error_matches (error, AGS_ERROR, AGS_ERROR_GONE))
    error = passing = ags_qwen_error_new_unloaded ();

  finish (load, error);
}

static void
unloaded_cb (JsonObject *answer, const GError *error, gpointer user_data)
{
  if (error != NULL && !g_error_matches (error, AGS_ERROR, AGS_ERROR_GONE))
    finish (user_data, error);
  else
    send_load (user_data);
}

static void
folders_cb (JsonObject *capabilities, const GError *error, gpointer user_data)
{
  Load *load = user_data;

  if (error != NULL)
    {
      finish (load, error);
      return;
    }

  load->folders = ags_qwen_read_folders (capabilities);
  send_load (load);
}

static void
look_elsewhere (Load *load, const GError *error)
{
  g_autoptr (GError) gone = NULL;
  gboolean is_not_here;

  /* The server does not have the session's folder either. */
  if (ags_error_has_code (error, "workspace_mismatch"))
    error = gone = g_error_new_literal (AGS_ERROR, AGS_ERROR_GONE, error->message);

  is_not_here = g_error_matches (error, AGS_ERROR, AGS_ERROR_GONE)
                || ags_error_has_code (error, "session_workspace_conflict");

  if (is_not_here && load->folders == NULL)
    ags_qwen_request (load->attachments->backend, &(AgsHttpRequest){ .path = "/capabilities" },
                      load->cancellable, folders_cb, load);
  else if (is_not_here && ++load->n_tried < g_strv_length (load->folders))
    send_load (load);
  else
    finish (load, error);
}

static void
loaded_cb (JsonObject *answer, const GError *error, gpointer user_data)
{
  Load *load = user_data;
  g_autoptr (JsonObject) body = json_object_new ();
  g_autoptr (GError) unreadable = NULL;

  if (error != NULL)
    {
      look_elsewhere (load, error);
      return;
    }

  if (ags_is_empty (ags_json_string (answer, "eventEpoch")))
    {
      unreadable = ags_error_new_unreadable ();
      finish (load, unreadable);
      return;
    }

  g_clear_pointer (&load->answer, json_object_unref);
  load->answer = json_object_ref (answer);
  ags_qwen_attachments_hold (load->attachments, load->session_id,
                             ags_json_string (answer, "clientId"));

  if (load->how == AGS_QWEN_LOAD_TO_SEND && !load->was_unloaded && is_outdated (answer))
    {
      load->was_unloaded = TRUE;
      request (load, "DELETE", "", NULL, unloaded_cb);
    }
  else if (get_mode_to_set (load) != NULL)
    {
      ags_json_set_string (body, "mode", get_mode_to_set (load));
      request (load, "POST", "/approval-mode", body, mode_set_cb);
    }
  else
    finish (load, NULL);
}

static void
send_load (Load *load)
{
  g_autoptr (JsonObject) body = json_object_new ();

  if (load->folders != NULL)
    ags_json_set_string (body, "cwd", load->folders[load->n_tried]);
  if (load->how != AGS_QWEN_LOAD_MEMORY)
    ags_json_set_int (body, "historyPageSize", TAIL_RECORDS);

  request (load, "POST", "/load", body, loaded_cb);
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

void
ags_qwen_attachments_load (AgsQwenAttachments *self, const AgsTopic *topic, AgsQwenLoad how,
                           GCancellable *cancellable, AgsQwenReply reply, gpointer user_data)
{
  Load *load = g_new0 (Load, 1);

  load->attachments = self;
  load->session_id = g_strdup (topic->id);
  if (topic->folder != NULL)
    load->folders = g_strdupv ((char *[]){ (char *) topic->folder, NULL });
  load->how = how;
  g_set_object (&load->cancellable, cancellable);
  load->reply = reply;
  load->user_data = user_data;
  send_load (load);
}

void
ags_qwen_attachments_hold (AgsQwenAttachments *self, const char *session_id, const char *client_id)
{
  Held *held = touch (self, session_id);

  if (client_id == NULL)
    return;

  if (held->client_id != NULL)
    ags_qwen_attachments_detach (self, session_id, held->client_id, NULL, NULL);
  ags_set_string (&held->client_id, client_id);
}

char *
ags_qwen_attachments_take (AgsQwenAttachments *self, const char *session_id)
{
  return g_steal_pointer (&touch (self, session_id)->client_id);
}

void
ags_qwen_attachments_detach (AgsQwenAttachments *self, const char *session_id,
                             const char *client_id, AgsQwenReply reply, gpointer user_data)
{
  g_autofree char *path = ags_http_format_path ("/session/%s/detach", session_id);
  const char *headers[] = { AGS_QWEN_CLIENT_HEADER, client_id, NULL };

  ags_qwen_request (self->backend,
                    &(AgsHttpRequest){ .method = "POST", .path = path, .headers = headers }, NULL,
                    reply, user_data);
}

void
ags_qwen_attachments_keep_mode (AgsQwenAttachments *self, const char *session_id, const char *mode)
{
  g_hash_table_replace (self->modes, g_strdup (session_id), g_strdup (mode));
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
