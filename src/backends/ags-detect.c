/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/ags-detect.h"

#include <glib/gi18n.h>

#include "backends/ags-protocols.h"
#include "base/ags-util.h"
#include "net/ags-address.h"
#include "net/ags-error.h"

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
  /* A kind has recognized its server, but cannot speak to it. */
  if ((error->code == AGS_ERROR_UNSUPPORTED && status == 0) || ags_error_is_not_ready (error))
    return 4;
  if (error->code == AGS_ERROR_AUTH)
    return 3;
  if (status == 403)
    return 2;
  return error->code == AGS_ERROR_DROPPED || (status >= 300 && status < 400) || status == 429
         || status >= 500;
}

static void
set_secret (AgsBackend *backend, char *secret)
{
  AgsEndpoint endpoint = *ags_backend_get_endpoint (backend);

  endpoint.access.secret = secret;
  ags_backend_set_endpoint (backend, &endpoint);
}

/* Only a refusal tells whether the server wants the name too. */
static gboolean
ping_as (AgsBackend *backend, const char *user, GError **error)
{
  g_autofree char *named = NULL;

  if (ags_backend_ping (backend, error))
    return TRUE;
  if (ags_backend_get_protocol (backend)->user_variable == NULL || ags_is_empty (user)
      || !ags_error_excuse (error, AGS_ERROR_AUTH))
    return FALSE;

  named = ags_secret_name_user (ags_backend_get_endpoint (backend)->access.secret, user);
  set_secret (backend, named);
  return ags_backend_ping (backend, error);
}

static gboolean
sign_in (AgsBackend *backend, const char *user, gboolean *is_final, GError **error)
{
  const AgsProtocol *protocol = ags_backend_get_protocol (backend);
  const char *secret = ags_backend_get_endpoint (backend)->access.secret;
  g_autofree char *code = ags_protocol_read_pairing_code (protocol, secret);
  g_autofree char *paired = NULL;

  if (ping_as (backend, user, error))
    return TRUE;

  *is_final = concerns_every_kind (*error);
  if (code == NULL || !ags_error_excuse (error, AGS_ERROR_AUTH))
    return FALSE;

  *is_final = TRUE;
  paired = ags_backend_pair (backend, code, error);
  if (paired != NULL)
    set_secret (backend, paired);
  return paired != NULL;
}

static GError *
give_up (const GError *most_telling, gboolean offered_secret)
{
  if (most_telling == NULL)
    return g_error_new_literal (
        AGS_ERROR, AGS_ERROR_NOT_AN_AGENT,
        _ ("Something answers at this address, but it is not an agent server."));
  if (most_telling->code != AGS_ERROR_AUTH)
    return g_error_copy (most_telling);

  return g_error_new_literal (AGS_ERROR, AGS_ERROR_AUTH,
                              offered_secret
                                  ? _ ("The server did not accept this password or token.")
                                  : _ ("This server needs a password or token."));
}

GUri *
ags_detect_parse_address (const char *text, char **user, char **password, GError **error)
{
  GUri *address = ags_address_parse (text, user, password, error);
  const AgsProtocol *protocol;

  for (guint i = 0; address != NULL && (protocol = ags_protocols_get (i)) != NULL; i++)
    if (protocol->follow_link != NULL)
      {
        g_autoptr (GUri) link = address;

        address = protocol->follow_link (link);
        if (address == NULL)
          g_set_error_literal (error, AGS_ERROR, AGS_ERROR_BAD_ADDRESS,
                               _ ("The server that this link names has no valid address."));
      }

  return address;
}

AgsBackend *
ags_detect (GUri *address, const char *user, const AgsAccess *access, GError **error)
{
  g_autoptr (GError) most_telling = NULL;
  gboolean offered_secret = FALSE;
  const AgsProtocol *protocol;

  for (guint i = 0; (protocol = ags_protocols_get (i)) != NULL; i++)
    for (guint generation = 1;; generation++)
      {
        g_autoptr (AgsBackend) backend = ags_protocols_new_backend (protocol, generation);
        g_auto (AgsLink) link = { 0 };
        g_autoptr (GError) refusal = NULL;
        AgsEndpoint endpoint = { .access = *access };
        gboolean is_final = FALSE;

        if (backend == NULL || protocol->uses_pipes)
          break;

        ags_protocol_read_link (protocol, address, &link);
        endpoint.address = link.base_url;
        if (ags_is_empty (access->secret))
          endpoint.access.secret = link.secret;
        offered_secret |= !ags_is_empty (endpoint.access.secret);
        ags_backend_set_endpoint (backend, &endpoint);

        if (sign_in (backend, ags_is_empty (access->secret) ? NULL : user, &is_final, &refusal))
          return g_steal_pointer (&backend);

        if (is_final)
          {
            g_propagate_error (error, g_steal_pointer (&refusal));
            return NULL;
          }

        if (rank (refusal) > rank (most_telling))
          {
            g_clear_error (&most_telling);
            most_telling = g_steal_pointer (&refusal);
          }
      }

  g_propagate_error (error, give_up (most_telling, offered_secret));
  return NULL;
}
