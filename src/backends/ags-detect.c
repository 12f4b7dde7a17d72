/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/ags-detect.h"

#include <glib/gi18n.h>

#include "backends/ags-backends.h"
#include "model/ags-util.h"
#include "net/ags-address.h"
#include "net/ags-error.h"

typedef struct
{
  GUri *address;
  AgsAccess access;
  guint index;
  gboolean offered_secret;
  GError *most_telling;
  char *code; /* for pairing with the kind that is being tried */
  char *paired;
  char *user;
  char *named_secret; /* while the kind is tried again, with that user */
} Detection;

static void try_next_kind (GTask *task);

static void
free_detection (gpointer data)
{
  Detection *detection = data;

  g_uri_unref (detection->address);
  ags_access_clear (&detection->access);
  g_clear_error (&detection->most_telling);
  g_free (detection->code);
  g_free (detection->paired);
  g_free (detection->user);
  g_free (detection->named_secret);
  g_free (detection);
}

/* Whether the error is the same whichever protocol asks. */
static gboolean
concerns_every_kind (const GError *error)
{
  return error->domain != AGS_ERROR || error->code == AGS_ERROR_UNREACHABLE
         || error->code == AGS_ERROR_TIMED_OUT || error->code == AGS_ERROR_TLS;
}

/* How much more an error says than "this is not an agent server". */
static int
rank (const GError *error)
{
  guint status = error != NULL ? ags_error_get_status (error) : 0;

  if (error == NULL)
    return 0;
  /* A kind has recognized its server, in a version that it cannot speak to. */
  if (error->code == AGS_ERROR_UNSUPPORTED && status == 0)
    return 4;
  if (error->code == AGS_ERROR_AUTH)
    return 3;
  if (status == 403)
    return 2;
  return error->code == AGS_ERROR_DROPPED || (status >= 300 && status < 400) || status == 429
         || status >= 500;
}

static void
give_up (GTask *task)
{
  Detection *detection = g_task_get_task_data (task);

  if (detection->most_telling == NULL)
    g_task_return_new_error (
        task, AGS_ERROR, AGS_ERROR_NOT_AN_AGENT, "%s",
        _ ("Something answers at this address, but it is not an agent server."));
  else if (detection->most_telling->code != AGS_ERROR_AUTH)
    g_task_return_error (task, g_steal_pointer (&detection->most_telling));
  else
    g_task_return_new_error (task, AGS_ERROR, AGS_ERROR_AUTH, "%s",
                             detection->offered_secret
                                 ? _ ("The server did not accept this password or token.")
                                 : _ ("This server needs a password or token."));
}

static void
got_secret (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  Detection *detection = g_task_get_task_data (task);
  GError *error = NULL;

  detection->paired = ags_backend_pair_finish (AGS_BACKEND (source), result, &error);
  if (detection->paired != NULL)
    g_task_return_pointer (task, AGS_BACKEND_GET_CLASS (source), NULL);
  else
    g_task_return_error (task, error);
}

static gboolean
wants_user (Detection *detection, AgsBackend *backend, const GError *error)
{
  return AGS_BACKEND_GET_CLASS (backend)->user_variable != NULL && !ags_is_empty (detection->user)
         && !ags_is_empty (detection->access.secret)
         && g_error_matches (error, AGS_ERROR, AGS_ERROR_AUTH);
}

static void
pinged (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  g_autoptr (GError) error = NULL;
  Detection *detection = g_task_get_task_data (task);

  g_autofree char *named_secret = g_steal_pointer (&detection->named_secret);

  if (ags_backend_finish (AGS_BACKEND (source), result, &error))
    {
      detection->paired = g_steal_pointer (&named_secret);
      g_task_return_pointer (task, AGS_BACKEND_GET_CLASS (source), NULL);
    }
  else if (named_secret == NULL && wants_user (detection, AGS_BACKEND (source), error))
    {
      detection->named_secret = ags_secret_name_user (detection->access.secret, detection->user);
      ags_backend_set_secret (AGS_BACKEND (source), detection->named_secret);
      ags_backend_ping_async (AGS_BACKEND (source), g_task_get_cancellable (task), pinged,
                              g_object_ref (task));
    }
  else if (detection->code != NULL && g_error_matches (error, AGS_ERROR, AGS_ERROR_AUTH))
    ags_backend_pair_async (AGS_BACKEND (source), detection->code, g_task_get_cancellable (task),
                            got_secret, g_object_ref (task));
  else if (concerns_every_kind (error))
    g_task_return_error (task, g_steal_pointer (&error));
  else
    {
      if (rank (error) > rank (detection->most_telling))
        {
          g_clear_error (&detection->most_telling);
          detection->most_telling = g_steal_pointer (&error);
        }
      try_next_kind (task);
    }
}

static void
try_next_kind (GTask *task)
{
  Detection *detection = g_task_get_task_data (task);
  const AgsBackendClass *klass = ags_backends_get (detection->index++);
  g_auto (AgsLink) link = { 0 };
  g_autoptr (AgsBackend) backend = NULL;
  const char *secret;

  if (klass == NULL)
    {
      give_up (task);
      return;
    }

  ags_detect_read_link (klass, detection->address, &link);
  secret = ags_is_empty (detection->access.secret) ? link.secret : detection->access.secret;
  detection->offered_secret |= !ags_is_empty (secret);

  g_clear_pointer (&detection->code, g_free);
  if (klass->read_pairing_code != NULL && secret != NULL)
    detection->code = klass->read_pairing_code (secret);

  backend = ags_backend_new (klass, link.base_url);
  ags_backend_set_secret (backend, secret);
  ags_http_set_access (ags_backend_get_http (backend), &detection->access);
  ags_backend_ping_async (backend, g_task_get_cancellable (task), pinged, g_object_ref (task));
}

void
ags_detect_read_link (const AgsBackendClass *klass, GUri *address, AgsLink *link)
{
  if (klass->parse_link (address, link))
    return;

  ags_link_clear (link);
  link->base_url = ags_address_to_base_url (address);
}

GUri *
ags_detect_parse_address (const char *text, char **user, char **password, GError **error)
{
  GUri *address = ags_address_parse (text, user, password, error);
  const AgsBackendClass *klass;

  for (guint i = 0; address != NULL && (klass = ags_backends_get (i)) != NULL; i++)
    if (klass->follow_link != NULL)
      {
        g_autoptr (GUri) link = address;

        address = klass->follow_link (link);
        if (address == NULL)
          g_set_error_literal (error, AGS_ERROR, AGS_ERROR_BAD_ADDRESS,
                               _ ("The server that this link names has no valid address."));
      }

  return address;
}

void
ags_detect_async (GUri *address, const char *user, const AgsAccess *access,
                  GCancellable *cancellable, GAsyncReadyCallback callback, gpointer user_data)
{
  g_autoptr (GTask) task = g_task_new (NULL, cancellable, callback, user_data);
  Detection *detection = g_new0 (Detection, 1);

  detection->address = g_uri_ref (address);
  detection->user = g_strdup (user);
  ags_access_copy (&detection->access, access);
  g_task_set_source_tag (task, ags_detect_async);
  g_task_set_task_data (task, detection, free_detection);
  try_next_kind (task);
}

const AgsBackendClass *
ags_detect_finish (GAsyncResult *result, char **paired, GError **error)
{
  Detection *detection = g_task_get_task_data (G_TASK (result));

  *paired = g_steal_pointer (&detection->paired);
  return g_task_propagate_pointer (G_TASK (result), error);
}
