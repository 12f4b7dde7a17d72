/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "sync/search/ags-searcher.h"

#include <glib/gi18n.h>

#include "base/ags-property.h"
#include "base/ags-util.h"
#include "sync/ags-engine-private.h"
#include "sync/conversation/ags-whole-history.h"

struct _AgsSearcher
{
  GObject parent_instance;

  AgsEngine *engine;
  GCancellable *cancellable;
  GPtrArray *partial;

  GCancellable *download; /* while there is one */
  guint n_left_out;       /* by it: they stay at the start of @partial */
  char *problem;
};

G_DEFINE_FINAL_TYPE (AgsSearcher, ags_searcher, G_TYPE_OBJECT)

static void download_next (AgsSearcher *self);

static AgsServer *
find_server (AgsSearcher *self, const char *id)
{
  return ags_keyed_list_lookup (ags_engine_get_servers (self->engine), id);
}

static guint
count_partial (AgsSearcher *self)
{
  return self->partial->len;
}

static void
partial_listed (GObject *source, GAsyncResult *result, gpointer user_data)
{
  AgsSearcher *self = user_data;
  g_autoptr (GPtrArray) keys = ags_store_run_finish (AGS_STORE (source), result, NULL);

  if (keys == NULL)
    return;

  for (guint i = 0; i < keys->len; i++)
    {
      const AgsSessionKey *key = keys->pdata[i];
      AgsServer *server = find_server (self, key->server_id);
      AgsSession *session =
          server ? ags_keyed_list_lookup (ags_server_get_sessions (server), key->session_id) : NULL;

      if (session != NULL)
        g_ptr_array_add (self->partial, g_object_ref (session));
    }

  ags_notify_changes (self);
}

/* One that was opened a moment ago, say. A download takes sessions off the list itself. */
static void
became_whole (AgsSearcher *self, AgsSession *session)
{
  if (self->download == NULL && g_ptr_array_remove (self->partial, session))
    ags_notify_changes (self);
}

static void
searched (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  GError *error = NULL;
  GPtrArray *hits = ags_store_run_finish (AGS_STORE (source), result, &error);

  if (hits != NULL)
    g_task_return_pointer (task, hits, (GDestroyNotify) g_ptr_array_unref);
  else
    g_task_return_error (task, error);
}

static void
downloaded (GObject *source, GAsyncResult *result, gpointer user_data)
{
  AgsConversation *conversation = AGS_CONVERSATION (source);
  AgsSearcher *self = user_data;
  g_autoptr (GError) error = NULL;

  if (ags_whole_history_load_finish (conversation, result, &error))
    {
      ags_history_save (ags_conversation_get_history (conversation));
      ags_search_note_current (ags_conversation_get_store (conversation),
                               ags_conversation_get_session (conversation));
      g_ptr_array_remove_index (self->partial, self->n_left_out);
    }
  else if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;
  else
    {
      ags_set_string (&self->problem, error->message);
      self->n_left_out++;
    }

  download_next (self);
}

/* NULL if its server is not online. An agent of ours is not started for this. */
static AgsConversation *
follow (AgsSearcher *self, AgsSession *session)
{
  AgsServer *server = find_server (self, ags_session_get_server_id (session));

  if (server == NULL
      || ags_keyed_list_lookup (ags_server_get_sessions (server), ags_session_get_id (session))
             != session)
    return NULL;
  if (ags_server_get_state (server) == AGS_SERVER_ONLINE)
    return ags_connection_follow (ags_engine_get_connection (self->engine, server), session);

  g_free (self->problem);
  /* Translators: %s is the name of a server. */
  self->problem =
      g_strdup_printf (_ ("“%s” is not connected."), ags_server_get_record (server)->name);
  return NULL;
}

static void
download_next (AgsSearcher *self)
{
  AgsConversation *conversation = NULL;

  while (self->n_left_out < self->partial->len
         && (conversation = follow (self, self->partial->pdata[self->n_left_out])) == NULL)
    self->n_left_out++;

  if (conversation != NULL)
    ags_whole_history_store_async (conversation, self->download, downloaded, self);
  else
    g_clear_object (&self->download);

  ags_notify_changes (self);
}

static void
ags_searcher_dispose (GObject *object)
{
  AgsSearcher *self = AGS_SEARCHER (object);

  g_cancellable_cancel (self->cancellable);
  g_cancellable_cancel (self->download);
  g_clear_object (&self->cancellable);
  g_clear_object (&self->download);
  g_clear_object (&self->engine);
  g_clear_pointer (&self->partial, g_ptr_array_unref);
  g_clear_pointer (&self->problem, g_free);

  G_OBJECT_CLASS (ags_searcher_parent_class)->dispose (object);
}

static void
ags_searcher_class_init (AgsSearcherClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = ags_searcher_dispose;

  AGS_DERIVED_PROPERTY (klass, "n-partial", G_TYPE_UINT, count_partial);
  AGS_DERIVED_PROPERTY (klass, "downloading", G_TYPE_BOOLEAN, ags_searcher_is_downloading);
  AGS_DERIVED_PROPERTY (klass, "problem", G_TYPE_STRING, ags_searcher_get_problem);
}

static void
ags_searcher_init (AgsSearcher *self)
{
  self->cancellable = g_cancellable_new ();
  self->partial = g_ptr_array_new_with_free_func (g_object_unref);
}

AgsSearcher *
ags_searcher_new (AgsEngine *engine)
{
  AgsSearcher *self = g_object_new (AGS_TYPE_SEARCHER, NULL);

  self->engine = g_object_ref (engine);
  AGS_WATCH (self, ags_engine_get_store (engine), "whole", became_whole);
  ags_search_list_partial_async (ags_engine_get_store (engine), self->cancellable, partial_listed,
                                 self);
  return self;
}

void
ags_searcher_search_async (AgsSearcher *self, const char *query, guint limit,
                           GCancellable *cancellable, GAsyncReadyCallback callback,
                           gpointer user_data)
{
  GTask *task = g_task_new (self, cancellable, callback, user_data);

  g_task_set_source_tag (task, ags_searcher_search_async);
  ags_search_async (ags_engine_get_store (self->engine), query, limit, cancellable, searched, task);
}

GPtrArray *
ags_searcher_search_finish (AgsSearcher *self, GAsyncResult *result, GError **error)
{
  g_return_val_if_fail (g_task_is_valid (result, self), NULL);

  return g_task_propagate_pointer (G_TASK (result), error);
}

GPtrArray *
ags_searcher_get_partial (AgsSearcher *self)
{
  return self->partial;
}

void
ags_searcher_download (AgsSearcher *self)
{
  if (self->download != NULL)
    return;

  self->download = g_cancellable_new ();
  self->n_left_out = 0;
  g_clear_pointer (&self->problem, g_free);
  download_next (self);
}

void
ags_searcher_stop (AgsSearcher *self)
{
  g_cancellable_cancel (self->download);
  g_clear_object (&self->download);
  ags_notify_changes (self);
}

gboolean
ags_searcher_is_downloading (AgsSearcher *self)
{
  return self->download != NULL;
}

const char *
ags_searcher_get_problem (AgsSearcher *self)
{
  return self->problem;
}
