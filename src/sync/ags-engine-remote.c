/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Adding and editing a server that somebody else started. Both ask it before they change a thing.
 */

#include "config.h"

#include "sync/ags-engine-private.h"

#include <glib/gi18n.h>

#include "backends/ags-detect.h"
#include "backends/ags-protocols.h"
#include "base/ags-util.h"
#include "net/ags-address.h"
#include "net/ags-error.h"
#include "sync/link/ags-timing.h"

#define HTTP_UNAUTHORIZED 401
#define HTTP_FORBIDDEN 403

typedef struct
{
  GUri *address;
  char *user;
  AgsAccess access;
  AgsConnectFlags flags;
  char *session_id;
  gboolean is_patient;

  AgsServer *edited;
  char *name;
} Connecting;

G_DEFINE_QUARK (ags - consent - error, ags_consent_error)

static void
free_connecting (gpointer data)
{
  Connecting *connecting = data;

  g_clear_pointer (&connecting->address, g_uri_unref);
  ags_access_clear (&connecting->access);
  g_free (connecting->session_id);
  g_free (connecting->user);
  g_clear_object (&connecting->edited);
  g_free (connecting->name);
  g_free (connecting);
}

static char *
get_default_name (const char *base_url)
{
  return strstr (base_url, "://") + strlen ("://");
}

static AgsConnection *
find_connection (AgsEngine *self, const AgsProtocol *kind, char *base_url)
{
  return ags_engine_find_connection (self, &(AgsServerRecord){ .kind = (char *) kind->kind,
                                                               .origin = AGS_ORIGIN_REMOTE,
                                                               .address = base_url });
}

static AgsConnection *
find_any_connection (AgsEngine *self, GUri *address)
{
  AgsConnection *connection = NULL;
  const AgsProtocol *kind;

  for (guint i = 0; connection == NULL && (kind = ags_protocols_get (i)) != NULL; i++)
    {
      g_auto (AgsLink) link = { 0 };

      ags_protocol_read_link (kind, address, &link);
      connection = find_connection (self, kind, link.base_url);
    }

  return connection;
}

/* Takes from @link what the user did not give otherwise. */
static void
read_link (Connecting *connecting, const AgsProtocol *kind, AgsLink *link)
{
  ags_protocol_read_link (kind, connecting->address, link);
  if (ags_is_empty (connecting->access.secret))
    ags_set_string (&connecting->access.secret, link->secret);
  ags_set_string (&connecting->session_id, link->session_id);
}

static void
return_server (GTask *task, AgsConnection *connection)
{
  g_task_return_pointer (task, g_object_ref (ags_connection_get_server (connection)),
                         g_object_unref);
}

/* Finishes @task with the server of this kind at its address, which is added if it is new. */
static void
use_server (GTask *task, const AgsProtocol *kind, guint generation)
{
  AgsEngine *self = g_task_get_source_object (task);
  Connecting *connecting = g_task_get_task_data (task);
  AgsAccess *access = &connecting->access;
  gboolean remember = (connecting->flags & AGS_CONNECT_REMEMBER_SECRET) != 0;
  g_autoptr (AgsConnection) added = NULL;
  g_auto (AgsLink) link = { 0 };
  AgsConnection *connection;

  read_link (connecting, kind, &link);
  connection = find_connection (self, kind, link.base_url);
  if (connection == NULL)
    {
      connection = added = ags_engine_new_connection (
          self, &(AgsServerRecord){ .kind = (char *) kind->kind,
                                    .name = get_default_name (link.base_url),
                                    .origin = AGS_ORIGIN_REMOTE,
                                    .address = link.base_url,
                                    .generation = generation });
      ags_engine_adopt (self, added);
    }

  if (access->certificate != NULL)
    ags_connection_trust (connection, access->certificate);
  if (remember && access->headers != NULL)
    ags_credentials_set_headers (ags_connection_get_credentials (connection), access);
  if (remember || !ags_is_empty (access->secret))
    ags_connection_set_secret (connection, access->secret, remember);
  ags_connection_start (connection);

  return_server (task, connection);
}

static gboolean
changes_origin (Connecting *connecting)
{
  g_autoptr (GUri) old =
      ags_address_parse (ags_server_get_record (connecting->edited)->address, NULL, NULL, NULL);

  return old == NULL || !ags_address_has_same_origin (old, connecting->address);
}

static gboolean
has_same_secret (const AgsAccess *access, const AgsAccess *other)
{
  return g_strcmp0 (access->secret, other->secret) == 0
         || (ags_is_empty (access->secret) && ags_is_empty (other->secret));
}

static void
edit_credentials (Connecting *connecting, AgsCredentials *credentials)
{
  gboolean was_saved = ags_server_get_record (connecting->edited)->has_secret;
  gboolean moves = changes_origin (connecting);
  g_auto (AgsAccess) old = { 0 };

  ags_credentials_get (credentials, &old);
  if (moves)
    ags_credentials_disown (credentials);

  if (!has_same_secret (&connecting->access, &old))
    ags_credentials_set_secret (credentials, connecting->access.secret, TRUE);
  else if (moves)
    ags_credentials_set_secret (credentials, old.secret, was_saved);

  if (moves || !ags_access_has_same_headers (&connecting->access, &old))
    ags_credentials_set_headers (credentials, &connecting->access);
}

/* Returns the connection of the server to edit, or else fails @task. */
static AgsConnection *
require_connection (GTask *task)
{
  Connecting *connecting = g_task_get_task_data (task);
  AgsConnection *connection =
      ags_engine_get_connection (g_task_get_source_object (task), connecting->edited);

  if (connection == NULL)
    g_task_return_new_error (task, AGS_ERROR, AGS_ERROR_GONE, "%s",
                             _ ("The agent was removed from the sidebar."));
  return connection;
}

static void
edit_server (GTask *task, const AgsProtocol *kind)
{
  Connecting *connecting = g_task_get_task_data (task);
  AgsConnection *connection = require_connection (task);
  AgsServerRecord record = *ags_server_get_record (connecting->edited);
  g_auto (AgsLink) link = { 0 };
  gboolean is_named;

  if (connection == NULL)
    return;

  if (kind != ags_protocol_of (connecting->edited))
    {
      g_task_return_new_error (
          task, AGS_ERROR, AGS_ERROR_BAD_ADDRESS,
          /* Translators: both are kinds of agent, such as OpenCode. */
          _ ("%1$s answers at this address, not %2$s. Add it as a new server."), kind->name,
          ags_protocol_of (connecting->edited)->name);
      return;
    }

  is_named = !ags_is_empty (connecting->name)
             && !g_str_equal (connecting->name, get_default_name (record.address));
  read_link (connecting, kind, &link);
  edit_credentials (connecting, ags_connection_get_credentials (connection));

  record = *ags_server_get_record (connecting->edited);
  record.name = is_named ? connecting->name : get_default_name (link.base_url);
  record.address = link.base_url;
  record.certificate = connecting->access.certificate;
  ags_connection_update (connection, &record);
  return_server (task, connection);
}

/* A refusal that is not an agent's own is likely to be a gateway's. */
static GError *
explain (const GError *error)
{
  guint status = ags_error_get_status (error);
  GError *refusal;

  if ((status != HTTP_UNAUTHORIZED && status != HTTP_FORBIDDEN) || error->code == AGS_ERROR_AUTH
      || error->code == AGS_ERROR_REFUSED)
    return g_error_copy (error);

  refusal = g_error_new (AGS_ERROR, AGS_ERROR_AUTH,
                         _ ("Something at this address refused the request (HTTP %u). If it is a "
                            "gateway, check the extra headers."),
                         status);
  ags_error_set_status (refusal, status);
  return refusal;
}

static gboolean
is_pairing_code (const AgsProtocol *kind, const char *secret)
{
  g_autofree char *code = ags_protocol_read_pairing_code (kind, secret);

  return code != NULL;
}

static void
run_detection (gpointer data)
{
  g_autoptr (GTask) task = data;
  Connecting *connecting = g_task_get_task_data (task);
  g_autoptr (AgsBackend) backend = NULL;
  g_autoptr (GError) error = NULL;
  const AgsProtocol *kind;
  g_auto (AgsLink) link = { 0 };
  const char *secret;

  while ((backend = ags_detect (connecting->address, connecting->user, &connecting->access, &error))
         == NULL)
    {
      if (!connecting->is_patient || !ags_error_is_transient (error))
        {
          g_task_return_error (task, explain (error));
          return;
        }

      g_clear_error (&error);
      ags_fiber_sleep (AGS_URGENT_KNOCK_INTERVAL, NULL);
    }

  kind = ags_backend_get_protocol (backend);
  secret = ags_backend_get_endpoint (backend)->access.secret;
  read_link (connecting, kind, &link);
  /* A code is used up, so what it gave is kept even if it was for one run. */
  if (is_pairing_code (kind, connecting->access.secret)
      && g_strcmp0 (secret, connecting->access.secret) != 0)
    connecting->flags |= AGS_CONNECT_REMEMBER_SECRET;
  ags_set_string (&connecting->access.secret, secret);

  if (connecting->edited != NULL)
    edit_server (task, kind);
  else
    use_server (task, kind, ags_protocols_get_generation (backend));
}

/* Takes @task. */
static void
detect (GTask *task)
{
  ags_fiber_start (g_task_get_cancellable (task), run_detection, task);
}

static gboolean
check_encryption (Connecting *connecting, GError **error)
{
  gboolean has_credential =
      !ags_is_empty (connecting->access.secret) || ags_access_has_headers (&connecting->access);
  const AgsProtocol *kind;

  for (guint i = 0; (kind = ags_protocols_get (i)) != NULL; i++)
    {
      g_auto (AgsLink) link = { 0 };

      ags_protocol_read_link (kind, connecting->address, &link);
      has_credential |= !ags_is_empty (link.secret);
    }

  if (!has_credential || !ags_address_is_in_the_clear (connecting->address)
      || (connecting->flags & AGS_CONNECT_ALLOW_CLEARTEXT))
    return TRUE;

  g_set_error (error, AGS_CONSENT_ERROR, AGS_CONSENT_ERROR_CLEARTEXT,
               _ ("The connection to %s is not encrypted, so others on the network could read the "
                  "password."),
               g_uri_get_host (connecting->address));
  return FALSE;
}

static gboolean
check_move (Connecting *connecting, const AgsAccess *old, GError **error)
{
  g_autofree char *address = ags_address_to_base_url (connecting->address);

  if (!changes_origin (connecting))
    return TRUE;

  /* It was trusted for the old address. */
  if (g_strcmp0 (connecting->access.certificate, old->certificate) == 0
      && !(connecting->flags & AGS_CONNECT_CERTIFICATE_REVIEWED))
    g_clear_pointer (&connecting->access.certificate, g_free);

  if (!ags_access_shares_credential (&connecting->access, old)
      || (connecting->flags & AGS_CONNECT_ALLOW_NEW_ORIGIN))
    return TRUE;

  g_set_error (error, AGS_CONSENT_ERROR, AGS_CONSENT_ERROR_NEW_ORIGIN,
               /* Translators: the old address of a server, then the new one. */
               _ ("The password or headers that you gave to %1$s will be sent to %2$s."),
               ags_server_get_record (connecting->edited)->address, address);
  return FALSE;
}

static gboolean
check_vacancy (AgsEngine *self, Connecting *connecting, GError **error)
{
  AgsConnection *other = find_any_connection (self, connecting->address);

  if (other == NULL || ags_connection_get_server (other) == connecting->edited)
    return TRUE;

  g_set_error (error, AGS_ERROR, AGS_ERROR_BAD_ADDRESS,
               /* Translators: %s is the name of a server. */
               _ ("“%s” already has this address."),
               ags_server_get_record (ags_connection_get_server (other))->name);
  return FALSE;
}

/* Forgetting a certificate needs no check, which it could only fail. */
static gboolean
needs_check (Connecting *connecting, const AgsAccess *old)
{
  const AgsAccess *access = &connecting->access;
  g_autofree char *address = g_uri_to_string (connecting->address);

  return !g_str_equal (address, ags_server_get_record (connecting->edited)->address)
         || connecting->user != NULL || !has_same_secret (access, old)
         || !ags_access_has_same_headers (access, old)
         || (access->certificate != NULL && g_strcmp0 (access->certificate, old->certificate) != 0);
}

static void
edit_unchecked (GTask *task, AgsConnection *connection)
{
  Connecting *connecting = g_task_get_task_data (task);
  const AgsServerRecord *record = ags_server_get_record (connecting->edited);

  ags_connection_rename (connection, ags_is_empty (connecting->name)
                                         ? get_default_name (record->address)
                                         : connecting->name);
  if (connecting->access.certificate == NULL && record->certificate != NULL)
    ags_connection_trust (connection, NULL);
  return_server (task, connection);
}

/* To sign in again, only the secret has to be given. */
static void
fill_in (AgsAccess *access, AgsConnection *known)
{
  g_auto (AgsAccess) held = { 0 };

  ags_credentials_get (ags_connection_get_credentials (known), &held);
  if (access->headers == NULL)
    access->headers = g_steal_pointer (&held.headers);
  if (access->certificate == NULL)
    access->certificate = g_steal_pointer (&held.certificate);
}

static gboolean
has_pairing_code (Connecting *connecting, AgsConnection *known)
{
  const AgsProtocol *kind = ags_protocol_of (ags_connection_get_server (known));
  g_auto (AgsLink) link = { 0 };

  ags_protocol_read_link (kind, connecting->address, &link);
  return is_pairing_code (kind, link.secret) && ags_is_empty (connecting->access.secret);
}

/* Only the server can tell whether it wants that name. */
static gboolean
names_user (Connecting *connecting)
{
  return !ags_is_empty (connecting->user) && !ags_is_empty (connecting->access.secret);
}

/* NULL, with @task failed, if what was given cannot be used. */
static Connecting *
prepare (GTask *task, const char *address, const AgsAccess *access, AgsConnectFlags flags)
{
  Connecting *connecting = g_new0 (Connecting, 1);
  g_autofree char *password = NULL;
  GError *error = NULL;

  g_task_set_task_data (task, connecting, free_connecting);
  connecting->flags = flags;
  connecting->address = ags_detect_parse_address (address, &connecting->user, &password, &error);
  ags_access_copy (&connecting->access, access);
  if (ags_is_empty (access->secret))
    ags_set_string (&connecting->access.secret, password);

  if (connecting->address != NULL && ags_access_check_headers (&connecting->access, &error))
    return connecting;

  g_task_return_error (task, error);
  return NULL;
}

void
ags_engine_connect_async (AgsEngine *self, const char *address, const AgsAccess *access,
                          AgsConnectFlags flags, GCancellable *cancellable,
                          GAsyncReadyCallback callback, gpointer user_data)
{
  g_autoptr (GTask) task = g_task_new (self, cancellable, callback, user_data);
  gboolean remember = (flags & AGS_CONNECT_REMEMBER_SECRET) != 0;
  Connecting *connecting;
  AgsConnection *known;
  GError *error = NULL;

  g_task_set_source_tag (task, ags_engine_connect_async);
  connecting = prepare (task, address, access, flags);
  if (connecting == NULL)
    return;

  known = find_any_connection (self, connecting->address);
  remember |= known != NULL && has_pairing_code (connecting, known);
  if (known != NULL && remember)
    fill_in (&connecting->access, known);

  if (!check_encryption (connecting, &error))
    g_task_return_error (task, error);
  else if (known != NULL && !remember && !names_user (connecting))
    use_server (task, ags_protocol_of (ags_connection_get_server (known)), 0);
  else
    detect (g_steal_pointer (&task));
}

AgsServer *
ags_engine_find_server (AgsEngine *self, const char *address)
{
  g_autoptr (GUri) uri = ags_detect_parse_address (address, NULL, NULL, NULL);
  AgsConnection *connection = uri != NULL ? find_any_connection (self, uri) : NULL;

  return connection != NULL ? ags_connection_get_server (connection) : NULL;
}

void
ags_engine_edit_async (AgsEngine *self, AgsServer *server, const char *name, const char *address,
                       const AgsAccess *access, AgsConnectFlags flags, GCancellable *cancellable,
                       GAsyncReadyCallback callback, gpointer user_data)
{
  g_autoptr (GTask) task = g_task_new (self, cancellable, callback, user_data);
  g_auto (AgsAccess) old = { 0 };
  Connecting *connecting;
  AgsConnection *connection;
  GError *error = NULL;

  g_task_set_source_tag (task, ags_engine_edit_async);
  connecting = prepare (task, address, access, flags);
  if (connecting == NULL)
    return;

  connecting->edited = g_object_ref (server);
  connecting->name = g_strdup (name);
  connection = require_connection (task);
  if (connection == NULL)
    return;

  ags_credentials_get (ags_connection_get_credentials (connection), &old);
  if (!needs_check (connecting, &old))
    edit_unchecked (task, connection);
  else if (check_vacancy (self, connecting, &error) && check_move (connecting, &old, &error)
           && check_encryption (connecting, &error))
    detect (g_steal_pointer (&task));
  else
    g_task_return_error (task, error);
}

void
ags_engine_await_async (AgsEngine *self, const AgsInvitation *invitation, GCancellable *cancellable,
                        GAsyncReadyCallback callback, gpointer user_data)
{
  GTask *task = g_task_new (self, cancellable, callback, user_data);
  Connecting connecting = {
    .address = ags_address_parse (invitation->address, NULL, NULL, NULL),
    .access.secret = g_strdup (invitation->secret),
    .flags = AGS_CONNECT_REMEMBER_SECRET,
    .is_patient = TRUE,
  };

  g_task_set_source_tag (task, ags_engine_await_async);
  g_task_set_task_data (task, g_memdup2 (&connecting, sizeof connecting), free_connecting);
  detect (task);
}

AgsServer *
ags_engine_connect_finish (AgsEngine *self, GAsyncResult *result, char **session_id, GError **error)
{
  Connecting *connecting;

  g_return_val_if_fail (g_task_is_valid (result, self), NULL);

  connecting = g_task_get_task_data (G_TASK (result));
  if (session_id != NULL)
    *session_id = g_steal_pointer (&connecting->session_id);
  return g_task_propagate_pointer (G_TASK (result), error);
}
