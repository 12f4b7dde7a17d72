/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "workspace/ags-locate.h"

#include <glib/gi18n.h>

#include "base/ags-fiber.h"
#include "base/ags-util.h"
#include "host/ags-sandbox.h"
#include "host/ags-ssh-host.h"
#include "net/ags-address.h"
#include "net/ags-error.h"

#define PROOFS_KEY "ags-proofs"

typedef struct
{
  const AgsGit *git;
  const char *path;
} Proof;

static gboolean
remove_proof (gpointer data, GError **error)
{
  return ags_git_do (((Proof *) data)->git, NULL, error, "rm -f \"$1\"", ((Proof *) data)->path,
                     NULL);
}

/* Sets @error only if the server could not be asked. */
static gboolean
prove (AgsBackend *backend, const AgsGit *git, GError **error)
{
  g_autofree char *name = g_uuid_string_random (), *token = g_uuid_string_random ();
  g_autoptr (GString) content = g_string_new (token);
  g_autofree char *path =
      ags_git_ask (git, content, error,
                   "mkdir -p \"$own\"; cat >\"$own/$1.txt\"; echo \"$own/$1.txt\"", name, NULL);
  g_autoptr (GError) failure = NULL;
  g_autofree char *read = path != NULL ? ags_backend_peek (backend, path, &failure) : NULL;

  if (path != NULL)
    ags_fiber_run_to_end (remove_proof, &(Proof){ git, path }, NULL);
  if (failure != NULL
      && (failure->domain != AGS_ERROR || ags_error_is_transient (failure)
          || failure->code == AGS_ERROR_AUTH))
    g_propagate_error (error, g_steal_pointer (&failure));
  return read != NULL && g_str_equal (g_strstrip (read), token);
}

/* An address and a Git directory → whether it is here. */
static GHashTable *
get_proofs (AgsBackend *backend)
{
  if (g_object_get_data (G_OBJECT (backend), PROOFS_KEY) == NULL)
    g_object_set_data_full (G_OBJECT (backend), PROOFS_KEY,
                            g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL),
                            (GDestroyNotify) g_hash_table_unref);
  return g_object_get_data (G_OBJECT (backend), PROOFS_KEY);
}

static AgsCheckout *
fail_as_elsewhere (GError **error)
{
  g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED,
                       _ ("The session’s folder is not a Git repository on this computer."));
  return NULL;
}

AgsHost *
ags_server_get_host (AgsServer *server)
{
  return ags_get_host (ags_server_get_record (server)->machine);
}

gboolean
ags_server_is_ours (AgsServer *server)
{
  return ags_server_get_record (server)->origin != AGS_ORIGIN_REMOTE
         && ags_get_sandbox () != AGS_SANDBOX_CLOSED;
}

gboolean
ags_server_may_be_here (AgsServer *server, AgsBackend *backend)
{
  const AgsServerRecord *record = ags_server_get_record (server);
  g_autoptr (GUri) address = NULL;

  if (record->origin != AGS_ORIGIN_REMOTE)
    return ags_server_is_ours (server);

  address = record->address != NULL ? ags_address_parse (record->address, NULL, NULL, NULL) : NULL;
  return address != NULL && ags_address_is_loopback (address) && ags_backend_reads_files (backend)
         && ags_get_sandbox () != AGS_SANDBOX_CLOSED;
}

AgsCheckout *
ags_server_open_checkout (AgsServer *server, AgsBackend *given, AgsStore *store, const char *folder,
                          char **prefix, GError **error)
{
  g_autoptr (AgsBackend) backend = g_object_ref (given);
  g_autoptr (AgsCheckout) checkout = NULL;
  g_autoptr (GError) failure = NULL;
  g_autofree char *key = NULL, *way = NULL;

  if (!g_path_is_absolute (folder ?: "") || !ags_server_may_be_here (server, backend))
    return fail_as_elsewhere (error);
  if (ags_server_is_ours (server))
    return ags_checkout_open (store, ags_server_get_host (server), folder, prefix, error);

  checkout = ags_checkout_open (store, ags_get_computer (), folder, &way, NULL);
  if (checkout == NULL)
    return fail_as_elsewhere (error);

  key = g_strjoin (" ", ags_server_get_record (server)->address,
                   ags_checkout_get_repository (checkout), NULL);
  if (!g_hash_table_contains (get_proofs (backend), key))
    {
      gboolean is_here = prove (backend, ags_checkout_get_git (checkout), &failure);

      if (failure != NULL)
        {
          g_propagate_error (error, g_steal_pointer (&failure));
          return NULL;
        }
      g_hash_table_insert (get_proofs (backend), g_strdup (key), GINT_TO_POINTER (is_here));
    }
  if (!g_hash_table_lookup (get_proofs (backend), key))
    return fail_as_elsewhere (error);

  if (prefix != NULL)
    *prefix = g_steal_pointer (&way);
  return g_steal_pointer (&checkout);
}
