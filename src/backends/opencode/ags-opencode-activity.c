/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/ags-opencode-activity.h"

#include "net/ags-json.h"

/* Ends the climb if sessions claim to be each other's parents. */
#define MAX_DEPTH 64

struct _AgsOpencodeActivity
{
  GHashTable *statuses; /* of busy sessions */
  GHashTable *parents;
  GPtrArray *requests;
  GPtrArray *calls; /* each with its key, sessionID and arguments */
};

static void
clear_activity (gpointer data)
{
  AgsOpencodeActivity *self = data;

  g_hash_table_unref (self->statuses);
  g_hash_table_unref (self->parents);
  g_ptr_array_unref (self->requests);
  g_ptr_array_unref (self->calls);
}

static void
remove_those (GPtrArray *objects, const char *member, const char *value)
{
  for (guint i = objects->len; i > 0; i--)
    if (ags_json_is (objects->pdata[i - 1], member, value))
      g_ptr_array_remove_index (objects, i - 1);
}

static char *
make_call_key (const char *message_id, const char *call_id)
{
  return g_strconcat (message_id ?: "", " ", call_id, NULL);
}

AgsOpencodeActivity *
ags_opencode_activity_new (void)
{
  AgsOpencodeActivity *self = g_rc_box_new0 (AgsOpencodeActivity);

  self->statuses =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) json_object_unref);
  self->parents = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  self->requests = g_ptr_array_new_with_free_func ((GDestroyNotify) json_object_unref);
  self->calls = g_ptr_array_new_with_free_func ((GDestroyNotify) json_object_unref);
  return self;
}

AgsOpencodeActivity *
ags_opencode_activity_ref (AgsOpencodeActivity *self)
{
  return g_rc_box_acquire (self);
}

void
ags_opencode_activity_unref (AgsOpencodeActivity *self)
{
  g_rc_box_release_full (self, clear_activity);
}

void
ags_opencode_activity_set_status (AgsOpencodeActivity *self, const char *session_id,
                                  JsonObject *status)
{
  if (session_id == NULL)
    return;

  if (status != NULL)
    {
      g_hash_table_insert (self->statuses, g_strdup (session_id), json_object_ref (status));
      return;
    }

  /* No event closes the requests of a turn that is stopped. */
  g_hash_table_remove (self->statuses, session_id);
  remove_those (self->requests, "sessionID", session_id);
  remove_those (self->calls, "sessionID", session_id);
}

void
ags_opencode_activity_set_parent (AgsOpencodeActivity *self, const char *session_id,
                                  const char *parent_id)
{
  if (session_id != NULL && parent_id != NULL)
    g_hash_table_insert (self->parents, g_strdup (session_id), g_strdup (parent_id));
}

void
ags_opencode_activity_add_request (AgsOpencodeActivity *self, JsonObject *request)
{
  const char *id = ags_json_string (request, "id");

  if (id == NULL)
    return;

  remove_those (self->requests, "id", id);
  g_ptr_array_add (self->requests, json_object_ref (request));
}

void
ags_opencode_activity_remove_request (AgsOpencodeActivity *self, const char *id)
{
  remove_those (self->requests, "id", id);
}

void
ags_opencode_activity_set_arguments (AgsOpencodeActivity *self, const char *session_id,
                                     const char *message_id, const char *call_id,
                                     JsonObject *arguments)
{
  g_autofree char *key = make_call_key (message_id, call_id);
  JsonObject *call;

  remove_those (self->calls, "key", key);
  if (arguments == NULL || call_id == NULL)
    return;

  call = json_object_new ();
  ags_json_set_string (call, "key", key);
  ags_json_set_string (call, "sessionID", session_id);
  json_object_set_object_member (call, "arguments", json_object_ref (arguments));
  g_ptr_array_add (self->calls, call);
}

JsonObject *
ags_opencode_activity_get_arguments (AgsOpencodeActivity *self, const char *message_id,
                                     const char *call_id)
{
  g_autofree char *key = make_call_key (message_id, call_id);

  for (guint i = 0; i < self->calls->len; i++)
    if (ags_json_is (self->calls->pdata[i], "key", key))
      return ags_json_object (self->calls->pdata[i], "arguments");

  return NULL;
}

JsonObject *
ags_opencode_activity_get_status (AgsOpencodeActivity *self, const char *session_id)
{
  return session_id != NULL ? g_hash_table_lookup (self->statuses, session_id) : NULL;
}

const char *
ags_opencode_activity_get_root (AgsOpencodeActivity *self, const char *session_id)
{
  for (guint depth = 0; depth < MAX_DEPTH && g_hash_table_contains (self->parents, session_id);
       depth++)
    session_id = g_hash_table_lookup (self->parents, session_id);

  return session_id;
}

gboolean
ags_opencode_activity_is_within (AgsOpencodeActivity *self, const char *session_id,
                                 const char *ancestor_id)
{
  for (guint depth = 0; depth < MAX_DEPTH && session_id != NULL; depth++)
    {
      if (g_strcmp0 (session_id, ancestor_id) == 0)
        return TRUE;
      session_id = g_hash_table_lookup (self->parents, session_id);
    }

  return FALSE;
}

GPtrArray *
ags_opencode_activity_list_requests (AgsOpencodeActivity *self, const char *session_id)
{
  GPtrArray *requests = g_ptr_array_new ();

  for (guint i = 0; i < self->requests->len; i++)
    if (ags_opencode_activity_is_within (
            self, ags_json_string (self->requests->pdata[i], "sessionID"), session_id))
      g_ptr_array_add (requests, self->requests->pdata[i]);

  return requests;
}

GStrv
ags_opencode_activity_list_busy (AgsOpencodeActivity *self, const char *session_id)
{
  g_autoptr (GStrvBuilder) ids = g_strv_builder_new ();
  GHashTableIter iter;
  gpointer id;

  g_hash_table_iter_init (&iter, self->statuses);
  while (g_hash_table_iter_next (&iter, &id, NULL))
    if (session_id == NULL || ags_opencode_activity_is_within (self, id, session_id))
      g_strv_builder_add (ids, id);

  return g_strv_builder_end (ids);
}

AgsStatus
ags_opencode_activity_summarize (AgsOpencodeActivity *self, const char *session_id)
{
  g_auto (GStrv) busy = ags_opencode_activity_list_busy (self, session_id);
  g_autoptr (GPtrArray) requests = NULL;

  if (*busy == NULL)
    return AGS_STATUS_IDLE;

  requests = ags_opencode_activity_list_requests (self, session_id);
  return requests->len > 0 ? AGS_STATUS_NEEDS_YOU : AGS_STATUS_WORKING;
}

gboolean
ags_opencode_request_has_id (gconstpointer request, gconstpointer id)
{
  return ags_json_is ((JsonObject *) request, "id", id);
}

gboolean
ags_opencode_activity_has_same_requests (AgsOpencodeActivity *self, AgsOpencodeActivity *other,
                                         const char *session_id)
{
  g_autoptr (GPtrArray) ours = ags_opencode_activity_list_requests (self, session_id);
  g_autoptr (GPtrArray) theirs = ags_opencode_activity_list_requests (other, session_id);

  for (guint i = 0; i < theirs->len; i++)
    if (!g_ptr_array_find_with_equal_func (ours, ags_json_string (theirs->pdata[i], "id"),
                                           ags_opencode_request_has_id, NULL))
      return FALSE;

  return ours->len == theirs->len;
}
