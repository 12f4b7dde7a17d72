/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/ags-opencode-backend.h"

#include "backends/opencode/ags-opencode-feed.h"
#include "backends/opencode/ags-opencode-link.h"
#include "net/ags-error.h"

#include <glib/gi18n.h>

G_DEFINE_ABSTRACT_TYPE (AgsOpencodeBackend, ags_opencode_backend, AGS_TYPE_HTTP_BACKEND)

char *
ags_opencode_authorize (const char *secret)
{
  g_autofree char *pair = strstr (secret, AGS_USER_SEPARATOR) != NULL
                              ? g_strdelimit (g_strdup (secret), AGS_USER_SEPARATOR, ':')
                              : g_strconcat (AGS_OPENCODE_USUAL_USER ":", secret, NULL);
  g_autofree char *encoded = g_base64_encode ((const guchar *) pair, strlen (pair));

  return g_strconcat ("Basic ", encoded, NULL);
}

/* Shaped like the server's own ids, by which its other clients sort: 48 bits of time, then chance.
 */
static char *
new_id (const char *prefix, gboolean newest_first)
{
  guint64 time = (guint64) (g_get_real_time () / 1000) << 12;

  return g_strdup_printf ("%s_%012" G_GINT64_MODIFIER "x%08x%06x", prefix,
                          (newest_first ? ~time : time) & G_GUINT64_CONSTANT (0xffffffffffff),
                          g_random_int (), g_random_int () >> 8);
}

static char *
new_session_id (void)
{
  return new_id ("ses", TRUE);
}

static char *
new_prompt_id (void)
{
  return new_id ("msg", FALSE);
}

static void
set_endpoint (AgsBackend *self, const AgsEndpoint *endpoint)
{
  AGS_BACKEND_CLASS (ags_opencode_backend_parent_class)->set_endpoint (self, endpoint);
  ags_opencode_feed_distrust_all (self);
}

static void
wake (AgsBackend *self)
{
  AGS_BACKEND_CLASS (ags_opencode_backend_parent_class)->wake (self);
  ags_opencode_feed_distrust_all (self);
}

gboolean
ags_opencode_deny (guint status, GError **error)
{
  g_clear_error (error);
  g_set_error_literal (error, AGS_ERROR, AGS_ERROR_NOT_AN_AGENT,
                       _ ("The server at this address is not OpenCode."));
  ags_error_set_status (*error, status);
  return FALSE;
}

static void
ags_opencode_backend_class_init (AgsOpencodeBackendClass *klass)
{
  AgsBackendClass *backend_class = AGS_BACKEND_CLASS (klass);

  AGS_HTTP_BACKEND_CLASS (klass)->authorize = ags_opencode_authorize;
  backend_class->set_endpoint = set_endpoint;
  backend_class->wake = wake;
  backend_class->pair = ags_opencode_pair;
  backend_class->new_session_id = new_session_id;
  backend_class->new_prompt_id = new_prompt_id;
}

static void
ags_opencode_backend_init (AgsOpencodeBackend *self)
{
}
