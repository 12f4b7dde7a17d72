/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "sync/conversation/ags-workplace.h"

#include <glib/gi18n.h>

#include "base/ags-fiber.h"
#include "base/ags-property.h"
#include "base/ags-util.h"
#include "host/ags-programs.h"
#include "workspace/ags-files.h"
#include "workspace/ags-locate.h"

/* The window is drawn first, and a session that is only passed through starts nothing. */
#define REFRESH_DELAY_MS 250

struct _AgsWorkplace
{
  GObject parent_instance;

  AgsServer *server;
  AgsSession *session;
  AgsSupervisor *supervisor;
  AgsStore *store;

  AgsFuture *lock;
  guint refresh_source;
  AgsCheckout *checkout;
  char *prefix;
  GError *problem;
};

G_DEFINE_FINAL_TYPE (AgsWorkplace, ags_workplace, G_TYPE_OBJECT)

static AgsBackend *
get_backend (AgsWorkplace *self)
{
  return ags_supervisor_get_backend (self->supervisor);
}

static const char *
get_folder (AgsWorkplace *self)
{
  return ags_session_get_record (self->session)->folder;
}

static void
summed_up (AgsWorkplace *self)
{
  const AgsSnapshot *snapshot = ags_checkout_get_snapshot (self->checkout);
  AgsTally tally = ags_checkout_get_tally (self->checkout);

  if (snapshot != NULL && ags_checkout_is_worktree (self->checkout))
    {
      g_autofree char *project =
          g_canonicalize_filename (self->prefix, ags_checkout_get_project (self->checkout));
      g_autofree char *branch = g_utf8_make_valid (snapshot->branch ?: "", -1);

      if (ags_session_set_place (
              self->session, g_variant_new ("(ssuu)", project, branch, tally.added, tally.removed)))
        ags_write_commit_place (self->session, self->store);
    }
  g_signal_emit_by_name (self, "changed");
}

static void
checkout_changed (AgsWorkplace *self)
{
  /* There is nothing to sum up. */
  if (ags_checkout_get_problem (self->checkout) != NULL)
    g_signal_emit_by_name (self, "changed");
}

static void
refresh (gpointer data)
{
  g_autoptr (AgsWorkplace) self = g_object_ref (data);

  if (ags_workplace_locate (self) != NULL)
    ags_checkout_refresh (self->checkout);
}

static void
refresh_cb (gpointer data)
{
  AGS_WORKPLACE (data)->refresh_source = 0;
  ags_fiber_start (NULL, refresh, data);
}

static void
reached_cb (AgsWorkplace *self)
{
  if (ags_error_is_of_link (self->problem))
    ags_workplace_refresh (self);
  g_signal_emit_by_name (self, "reached");
}

static GBytes *
read_from_server (AgsWorkplace *self, const char *path, GError **error)
{
  char *text = NULL;

  if (!ags_backend_reads_files (get_backend (self)))
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED,
                         _ ("This agent does not show its files."));
  else if ((text = ags_backend_peek (get_backend (self), path, error)) != NULL && *text == '\0')
    {
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND, _ ("There is no text in “%s”."), path);
      g_clear_pointer (&text, g_free);
    }
  return text != NULL ? g_bytes_new_take (text, strlen (text)) : NULL;
}

static void
ags_workplace_finalize (GObject *object)
{
  AgsWorkplace *self = AGS_WORKPLACE (object);

  g_clear_handle_id (&self->refresh_source, g_source_remove);
  g_object_unref (self->server);
  g_object_unref (self->session);
  g_object_unref (self->supervisor);
  g_object_unref (self->store);
  g_clear_object (&self->checkout);
  g_free (self->prefix);
  g_clear_error (&self->problem);

  G_OBJECT_CLASS (ags_workplace_parent_class)->finalize (object);
}

static void
ags_workplace_class_init (AgsWorkplaceClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_workplace_finalize;

  AGS_SIGNAL (klass, "changed", 0);
  AGS_SIGNAL (klass, "reached", 0);
}

static void
ags_workplace_init (AgsWorkplace *self)
{
}

AgsWorkplace *
ags_workplace_new (AgsServer *server, AgsSession *session, AgsSupervisor *supervisor,
                   AgsStore *store)
{
  AgsWorkplace *self = g_object_new (AGS_TYPE_WORKPLACE, NULL);

  self->server = g_object_ref (server);
  self->session = g_object_ref (session);
  self->supervisor = g_object_ref (supervisor);
  self->store = g_object_ref (store);
  if (ags_server_get_record (server)->machine != NULL)
    AGS_WATCH (self, ags_server_get_host (server), "reached", reached_cb);
  return self;
}

AgsCheckout *
ags_workplace_get_checkout (AgsWorkplace *self)
{
  return self->checkout;
}

const char *
ags_workplace_get_prefix (AgsWorkplace *self)
{
  return self->prefix;
}

const GError *
ags_workplace_get_problem (AgsWorkplace *self)
{
  return ags_server_is_ours (self->server) ? self->problem : NULL;
}

AgsHost *
ags_workplace_get_host (AgsWorkplace *self)
{
  return self->checkout != NULL || ags_server_is_ours (self->server)
             ? ags_server_get_host (self->server)
             : NULL;
}

gboolean
ags_workplace_may_be_here (AgsWorkplace *self)
{
  return self->checkout != NULL
         || (ags_session_takes_prompts (self->session)
             && ags_server_may_be_here (self->server, get_backend (self)));
}

gboolean
ags_workplace_has_host_time (AgsWorkplace *self)
{
  return !ags_backend_get_protocol (get_backend (self))->uses_pipes;
}

void
ags_workplace_refresh (AgsWorkplace *self)
{
  if (self->refresh_source == 0 && ags_workplace_may_be_here (self))
    self->refresh_source = g_timeout_add_once (REFRESH_DELAY_MS, refresh_cb, self);
}

AgsCheckout *
ags_workplace_locate (AgsWorkplace *self)
{
  g_autoptr (GError) problem = NULL;

  if (self->checkout != NULL || !ags_workplace_may_be_here (self)
      || (!ags_server_is_ours (self->server) && !ags_supervisor_is_connected (self->supervisor))
      || !ags_fiber_lock (&self->lock, NULL))
    return self->checkout;

  if (self->checkout == NULL)
    {
      self->checkout = ags_server_open_checkout (self->server, get_backend (self), self->store,
                                                 get_folder (self), &self->prefix, &problem);
      if (self->checkout != NULL)
        {
          AGS_WATCH (self, self->checkout, "summed-up", summed_up);
          AGS_WATCH (self, self->checkout, "changed", checkout_changed);
        }
      if (!g_error_matches (problem, G_IO_ERROR, G_IO_ERROR_CANCELLED))
        {
          g_clear_error (&self->problem);
          self->problem = g_steal_pointer (&problem);
        }
      g_signal_emit_by_name (self, "changed");
    }
  ags_fiber_unlock (&self->lock);
  return self->checkout;
}

GBytes *
ags_workplace_read_file (AgsWorkplace *self, const char *path, char **whole, GError **error)
{
  AgsCheckout *checkout = ags_workplace_locate (self);
  g_autofree char *folder = g_canonicalize_filename (get_folder (self) ?: "/", "/");
  gboolean has_top = checkout != NULL && *self->prefix != '\0' && !g_path_is_absolute (path);
  g_autoptr (GError) failure = NULL;
  GBytes *bytes;

  *whole = g_canonicalize_filename (path, folder);
  if (ags_workplace_get_host (self) == NULL)
    return read_from_server (self, *whole, error);

  if (g_str_has_prefix (path, "~/"))
    {
      g_autofree char *at_home =
          ags_host_build_home_path (ags_workplace_get_host (self), path + 1, error);

      if (at_home == NULL)
        return NULL;
      ags_set_string (whole, at_home);
    }
  bytes = ags_files_read (ags_workplace_get_host (self), *whole, &failure);
  if (failure != NULL && (!has_top || ags_error_is_of_link (failure)))
    g_propagate_error (error, g_steal_pointer (&failure));
  if (failure == NULL)
    return bytes;

  g_free (*whole);
  *whole = g_canonicalize_filename (path, ags_checkout_get_git (checkout)->folder);
  return ags_files_read (ags_workplace_get_host (self), *whole, error);
}

GBytes *
ags_workplace_read_own_file (AgsWorkplace *self, const char *path, GError **error)
{
  ags_workplace_locate (self);
  if (ags_workplace_get_host (self) != NULL && g_path_is_absolute (get_folder (self) ?: ""))
    return ags_files_read_inside (ags_workplace_get_host (self), get_folder (self), path, error);

  g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED,
                       _ ("This agent does not show its files."));
  return NULL;
}

char *
ags_workplace_list_checkout (AgsWorkplace *self, gboolean is_branch, GError **error)
{
  return ags_backend_list_checkout (get_backend (self), &(AgsTopic){ NULL, get_folder (self) },
                                    is_branch, error);
}

AgsRemoteShell *
ags_workplace_run_shell (AgsWorkplace *self, GError **error)
{
  return ags_backend_run_shell (get_backend (self), &(AgsTopic){ NULL, get_folder (self) }, error);
}
