/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "net/ags-error.h"

#include <gio/gio.h>
#include <glib/gi18n.h>

#include "net/ags-json.h"

typedef struct
{
  gint64 retry_after;
  guint status;
  JsonObject *body;
  char *certificate;
  gboolean is_of_host;
} AgsErrorPrivate;

static void
ags_error_private_init (AgsErrorPrivate *priv)
{
  *priv = (AgsErrorPrivate){ 0 };
}

static void
ags_error_private_copy (const AgsErrorPrivate *source, AgsErrorPrivate *destination)
{
  *destination = *source;
  destination->certificate = g_strdup (source->certificate);
  if (destination->body != NULL)
    json_object_ref (destination->body);
}

static void
ags_error_private_clear (AgsErrorPrivate *priv)
{
  g_clear_pointer (&priv->body, json_object_unref);
  g_free (priv->certificate);
}

G_DEFINE_EXTENDED_ERROR (AgsError, ags_error)

static gboolean
is_ours (const GError *error)
{
  return error != NULL && error->domain == AGS_ERROR;
}

gboolean
ags_error_excuse (GError **error, AgsError code)
{
  if (!g_error_matches (*error, AGS_ERROR, code))
    return FALSE;

  g_clear_error (error);
  return TRUE;
}

gboolean
ags_error_is_transport (const GError *error)
{
  return is_ours (error) && error->code <= AGS_ERROR_FOREIGN;
}

gboolean
ags_error_is_transient (const GError *error)
{
  return is_ours (error) && error->code <= AGS_ERROR_RESYNC;
}

gboolean
ags_error_is_doubtful (const GError *error)
{
  guint status = ags_error_get_status (error);

  if (!is_ours (error))
    return g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);

  switch (error->code)
    {
    case AGS_ERROR_DROPPED:
    case AGS_ERROR_TIMED_OUT:
    case AGS_ERROR_SERVER:
      return TRUE;
    case AGS_ERROR_FOREIGN:
      /* A gateway may give up after passing the request on. A redirect or a refusal does not. */
      return status < 300 || status >= 500;
    case AGS_ERROR_LIMIT:
      /* It was the answer that was too large, not the request. */
      return status >= 200 && status < 300;
    default:
      return FALSE;
    }
}

gint64
ags_error_get_retry_after (const GError *error)
{
  return is_ours (error) ? ags_error_get_private (error)->retry_after : 0;
}

void
ags_error_set_retry_after (GError *error, gint64 milliseconds)
{
  g_return_if_fail (is_ours (error));

  ags_error_get_private (error)->retry_after = milliseconds;
}

guint
ags_error_get_status (const GError *error)
{
  return is_ours (error) ? ags_error_get_private (error)->status : 0;
}

void
ags_error_set_status (GError *error, guint status)
{
  g_return_if_fail (is_ours (error));

  ags_error_get_private (error)->status = status;
}

JsonObject *
ags_error_get_body (const GError *error)
{
  return is_ours (error) ? ags_error_get_private (error)->body : NULL;
}

void
ags_error_set_body (GError *error, JsonObject *body)
{
  g_autoptr (JsonObject) previous = NULL;

  g_return_if_fail (is_ours (error));

  previous = ags_error_get_private (error)->body;
  ags_error_get_private (error)->body = body != NULL ? json_object_ref (body) : NULL;
}

const char *
ags_error_get_certificate (const GError *error)
{
  return is_ours (error) ? ags_error_get_private (error)->certificate : NULL;
}

void
ags_error_set_certificate (GError *error, const char *pem)
{
  g_return_if_fail (is_ours (error));

  g_free (ags_error_get_private (error)->certificate);
  ags_error_get_private (error)->certificate = g_strdup (pem);
}

gboolean
ags_error_is_of_host (const GError *error)
{
  return is_ours (error) && ags_error_get_private (error)->is_of_host;
}

void
ags_error_blame_host (GError *error)
{
  if (is_ours (error))
    ags_error_get_private (error)->is_of_host = TRUE;
}

GError *
ags_error_new_unreadable (void)
{
  return g_error_new_literal (AGS_ERROR, AGS_ERROR_SERVER,
                              _ ("The agent’s answer could not be understood."));
}

GError *
ags_error_new_unawaited (void)
{
  return g_error_new_literal (AGS_ERROR, AGS_ERROR_GONE,
                              _ ("The agent was no longer waiting for this answer."));
}

gboolean
ags_error_has_code (const GError *error, const char *code)
{
  return ags_json_is (ags_error_get_body (error), "code", code);
}

gboolean
ags_error_is_not_ready (const GError *error)
{
  return g_error_matches (error, AGS_ERROR, AGS_ERROR_BUSY) && ags_error_get_status (error) == 0;
}
