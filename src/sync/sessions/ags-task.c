/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "sync/sessions/ags-task.h"

#include <glib/gi18n.h>

#include "backends/ags-folder-trust.h"
#include "backends/ags-protocols.h"
#include "base/ags-fiber.h"
#include "base/ags-util.h"
#include "net/ags-error.h"
#include "sync/ags-engine-private.h"
#include "workspace/ags-locate.h"

/* What a fiber holds of a place while it waits. */
typedef struct
{
  AgsEngine *engine;
  AgsServer *server;
  AgsLocalAgent *agent;
  char *folder;
  gboolean is_trusted;

  AgsHost *host;
  AgsBackend *backend;   /* of that server */
  AgsCheckout *checkout; /* NULL if the server has to make the worktree */
  char *prefix;
  char *key; /* of its project in the store */
} Task;

static void
clear_task (Task *self)
{
  g_clear_object (&self->engine);
  g_clear_object (&self->server);
  g_clear_object (&self->agent);
  g_clear_object (&self->backend);
  g_clear_object (&self->checkout);
  g_free (self->folder);
  g_free (self->prefix);
  g_free (self->key);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Task, clear_task)

static gboolean
locate (Task *self, AgsEngine *engine, const AgsTaskPlace *place, GError **error)
{
  AgsConnection *connection =
      place->server != NULL ? ags_engine_get_connection (engine, place->server) : NULL;
  AgsStore *store = ags_engine_get_store (engine);
  g_autoptr (AgsConnection) held = connection != NULL ? g_object_ref (connection) : NULL;

  *self = (Task){ g_object_ref (engine), .folder = g_strdup (place->folder),
                  .is_trusted = place->is_trusted };
  g_set_object (&self->server, place->server);
  g_set_object (&self->agent, place->agent);

  self->host = self->server != NULL ? ags_server_get_host (self->server)
                                    : ags_local_agent_get_host (self->agent);

  if (!ags_host_reach (self->host, error))
    return FALSE;
  if (self->server == NULL)
    self->checkout = ags_checkout_open (store, self->host, self->folder, &self->prefix, error);
  else if (held == NULL)
    g_set_error_literal (error, AGS_ERROR, AGS_ERROR_GONE,
                         _ ("The agent was removed from the sidebar."));
  else if (!ags_protocol_of (self->server)->any_folder
           || ags_server_get_record (self->server)->origin == AGS_ORIGIN_DEMO)
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED,
                         _ ("This agent works only in its own folders."));
  else if (ags_connection_prepare (held, error))
    {
      self->backend = g_object_ref (ags_connection_get_backend (held));
      self->checkout = ags_server_open_checkout (self->server, self->backend, store, self->folder,
                                                 &self->prefix, error);
      if (ags_backend_can (self->backend, AGS_CAN_MAKE_WORKTREES)
          && g_error_matches (*error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED))
        g_clear_error (error);
    }

  if (*error == NULL)
    self->key = self->checkout != NULL
                    ? g_strdup (ags_checkout_get_project (self->checkout))
                    : g_strconcat (ags_server_get_id (self->server), ":", self->folder, NULL);
  return *error == NULL;
}

static AgsSession *
open_session (Task *self, const char *folder, gboolean is_trusted, GError **error)
{
  return ags_engine_start_in_place (
      self->engine, &(AgsTaskPlace){ self->server, self->agent, folder, is_trusted }, error);
}

/* Whether the user has let this agent start the programs of that folder. */
static gboolean
has_trust (Task *self, const char *folder)
{
  AgsKeyedList *servers = ags_engine_get_servers (self->engine);

  for (guint i = 0; self->agent != NULL && i < ags_keyed_list_get_size (servers); i++)
    if (ags_local_agent_runs (self->agent, ags_keyed_list_get (servers, i))
        && ags_strv_has (ags_server_get_record (ags_keyed_list_get (servers, i))->trusted_folders,
                         folder))
      return TRUE;
  return FALSE;
}

static void
set_place (AgsEngine *engine, AgsSession *session, const char *project)
{
  ags_session_set_place (session, g_variant_new ("(ssuu)", project, "", 0, 0));
  ags_write_commit_place (session, ags_engine_get_store (engine));
}

static AgsSession *
start_here (Task *self, const AgsProject *project, const char *branch, GError **error)
{
  g_autofree char *home =
      g_canonicalize_filename (self->prefix, ags_checkout_get_project (self->checkout));
  g_autofree char *top = ags_worktree_create (self->checkout, project, branch, error);
  g_autofree char *folder = top != NULL ? g_canonicalize_filename (self->prefix, top) : NULL;
  const AgsProtocol *kind = self->server != NULL ? ags_protocol_of (self->server)
                                                 : ags_local_agent_get_protocol (self->agent);
  gboolean is_trusted = self->is_trusted || has_trust (self, home);
  AgsSession *session = NULL;
  AgsConnection *connection;

  if (top == NULL)
    return NULL;

  /* The question comes before the set-up, which may take minutes. */
  if ((is_trusted || ags_folder_inspect_on_host (kind, self->host, folder, error))
      && ags_worktree_set_up (self->checkout, project->setup, top, error))
    session = open_session (self, folder, is_trusted, error);
  if (session == NULL)
    {
      ags_worktree_abandon (self->checkout, top);
      return NULL;
    }

  connection = ags_engine_get_session_connection (self->engine, session);
  if (self->is_trusted && connection != NULL && ags_connection_get_gate (connection) != NULL)
    ags_folder_gate_trust (ags_connection_get_gate (connection), home);
  set_place (self->engine, session, home);
  return session;
}

static AgsSession *
start_on_server (Task *self, GError **error)
{
  g_autofree char *folder = NULL;
  AgsSession *session;

  /* It loads the folder to make one, so the question about trust cannot wait. */
  if (self->is_trusted
      || ags_folder_inspect (ags_protocol_of (self->server), (AgsPeekFunc) ags_backend_peek,
                             self->backend, self->folder, error))
    folder = ags_backend_make_worktree (self->backend, &(AgsTopic){ NULL, self->folder }, error);
  session = folder != NULL ? open_session (self, folder, self->is_trusted, error) : NULL;
  if (session != NULL)
    set_place (self->engine, session, self->folder);
  return session;
}

static AgsSession *
find_user (AgsEngine *engine, AgsSession *except, AgsHost *host, const char *top)
{
  AgsKeyedList *servers = ags_engine_get_servers (engine);
  g_autofree char *inside = g_strconcat (top, "/", NULL);

  for (guint i = 0; i < ags_keyed_list_get_size (servers); i++)
    {
      AgsKeyedList *sessions = ags_server_get_sessions (ags_keyed_list_get (servers, i));

      if (ags_server_get_host (ags_keyed_list_get (servers, i)) != host)
        continue;

      for (guint j = 0; j < ags_keyed_list_get_size (sessions); j++)
        {
          AgsSession *session = ags_keyed_list_get (sessions, j);
          const AgsSessionRecord *record = ags_session_get_record (session);
          gboolean is_at_work = ags_session_get_status (session) == AGS_STATUS_WORKING
                                || ags_session_get_status (session) == AGS_STATUS_NEEDS_YOU;

          if (record->folder != NULL
              && (g_str_equal (record->folder, top) || g_str_has_prefix (record->folder, inside))
              && (is_at_work
                  || (session != except && record->shelf != AGS_SHELF_ARCHIVED
                      && ags_session_get_presence (session) == AGS_SESSION_ON_SERVER)))
            return session;
        }
    }
  return NULL;
}

static gboolean
check_unused (AgsEngine *engine, AgsSession *session, AgsHost *host, const char *top,
              GError **error)
{
  AgsSession *user = find_user (engine, session, host, top);

  /* Translators: %s is the title of a session. */
  return user == NULL
         || ags_git_fail (error, AGS_GIT_ERROR_REFUSED,
                          _ ("The worktree stays, since “%s” still works in it."),
                          ags_session_get_title (user));
}

static AgsHost *
reach_host (AgsEngine *engine, AgsSession *session, GError **error)
{
  AgsServer *server =
      ags_keyed_list_lookup (ags_engine_get_servers (engine), ags_session_get_server_id (session));
  AgsHost *host = server != NULL ? ags_server_get_host (server) : NULL;

  if (host == NULL)
    g_set_error_literal (error, AGS_ERROR, AGS_ERROR_GONE,
                         _ ("The agent was removed from the sidebar."));
  return host != NULL && ags_host_reach (host, error) ? host : NULL;
}

void
ags_task_offer_free (AgsTaskOffer *offer)
{
  g_clear_pointer (&offer->project, ags_project_free);
  g_strfreev (offer->bases);
  g_free (offer);
}

AgsTaskOffer *
ags_engine_offer_task (AgsEngine *engine, const AgsTaskPlace *place, GError **error)
{
  g_autoptr (AgsTaskOffer) offer = g_new0 (AgsTaskOffer, 1);
  g_auto (Task) self = { 0 };

  if (!locate (&self, engine, place, error)
      || (self.checkout != NULL
          && (offer->bases = ags_worktree_list_bases (self.checkout, error)) == NULL))
    return NULL;
  offer->project = ags_project_read (ags_engine_get_store (engine),
                                     ags_host_get_machine (self.host), self.key, error);
  return offer->project != NULL ? g_steal_pointer (&offer) : NULL;
}

AgsSession *
ags_engine_start_in_place (AgsEngine *engine, const AgsTaskPlace *place, GError **error)
{
  if (place->server != NULL)
    return ags_engine_new_session_finish (engine,
                                          AGS_AWAIT (ags_engine_new_session_async, engine,
                                                     place->server, place->folder,
                                                     place->is_trusted),
                                          error);
  return ags_engine_start_finish (engine,
                                  AGS_AWAIT (ags_engine_start_local_async, engine, place->agent,
                                             place->folder, place->is_trusted),
                                  error);
}

AgsSession *
ags_engine_start_task (AgsEngine *engine, const AgsTaskPlace *place, const AgsProject *chosen,
                       const char *branch, GError **error)
{
  g_autoptr (AgsProject) project = NULL;
  g_auto (Task) self = { 0 };

  if (!locate (&self, engine, place, error)
      || (project = ags_project_read (ags_engine_get_store (engine),
                                      ags_host_get_machine (self.host), self.key, error))
             == NULL)
    return NULL;

  if (chosen != NULL)
    {
      AgsWrite *write = ags_write_new ();

      project->uses_worktrees = chosen->uses_worktrees;
      ags_set_string (&project->base, chosen->base);
      ags_set_string (&project->copied, chosen->copied);
      ags_set_string (&project->setup, chosen->setup);
      ags_write_project (write, ags_host_get_machine (self.host), self.key, project);
      ags_write_commit (write, ags_engine_get_store (engine), NULL, NULL, NULL);
      if (!chosen->uses_worktrees)
        return open_session (&self, self.folder, self.is_trusted, error);
    }
  return self.checkout != NULL ? start_here (&self, project, branch, error)
                               : start_on_server (&self, error);
}

gboolean
ags_engine_has_worktree (AgsEngine *engine, AgsSession *session)
{
  AgsConnection *connection = ags_engine_get_session_connection (engine, session);

  return ags_session_get_place (session) != NULL && connection != NULL
         && ags_server_may_be_here (ags_connection_get_server (connection),
                                    ags_connection_get_backend (connection));
}

AgsRemoval *
ags_engine_plan_worktree_removal (AgsEngine *engine, AgsSession *session, GError **error)
{
  g_autofree char *project = g_strdup (ags_session_get_project (session));
  g_autofree char *folder = g_strdup (ags_session_get_record (session)->folder);
  AgsHost *host = reach_host (engine, session, error);
  g_autoptr (AgsRemoval) removal =
      host != NULL
          ? ags_worktree_plan_removal (ags_engine_get_store (engine), host, project, folder, error)
          : NULL;

  return removal != NULL && check_unused (engine, session, host, removal->folder, error)
             ? g_steal_pointer (&removal)
             : NULL;
}

gboolean
ags_engine_remove_worktree (AgsEngine *engine, AgsSession *session, const AgsRemoval *removal,
                            GError **error)
{
  g_autofree char *project = g_strdup (ags_session_get_project (session));
  AgsHost *host = reach_host (engine, session, error);

  if (host == NULL || !check_unused (engine, session, host, removal->folder, error)
      || !ags_worktree_remove (ags_engine_get_store (engine), host, project, removal, error))
    return FALSE;

  set_place (engine, session, project);
  return TRUE;
}
