/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <json-glib/json-glib.h>

G_BEGIN_DECLS

#define AGS_ERROR (ags_error_quark ())

/* Every failure above the socket is one of these, or G_IO_ERROR_CANCELLED. The message is a
 * translated sentence for the user, and holds no credential. */
typedef enum
{
  /* The server itself did not answer. */
  AGS_ERROR_UNREACHABLE, /* no name, route or listener: the request never left */
  AGS_ERROR_DROPPED,     /* the connection broke: the request may have arrived */
  AGS_ERROR_TIMED_OUT,   /* likewise */
  AGS_ERROR_FOREIGN,     /* something else answered: a gateway, a sign-in page, a redirect */

  /* The server answered, and may do better later. */
  AGS_ERROR_BUSY,   /* 408, 429, its own 503: it did not act */
  AGS_ERROR_SERVER, /* other 5xx, or an answer that cannot be read */
  AGS_ERROR_RESYNC, /* a stream must be opened again; an expected, passing state */

  /* Asking again cannot help. */
  AGS_ERROR_AUTH,
  AGS_ERROR_TLS,
  AGS_ERROR_GONE,    /* the server no longer has what was named */
  AGS_ERROR_REFUSED, /* any other 4xx */
  AGS_ERROR_UNSUPPORTED,
  AGS_ERROR_LIMIT,
  AGS_ERROR_NOT_AN_AGENT,
  AGS_ERROR_BAD_ADDRESS,

  /* Nothing was done, because the user has to agree first. The message is what to. */
  AGS_ERROR_UNASKED,
} AgsError;

GQuark ags_error_quark (void);

/* For an answer that is not shaped as its protocol says. */
GError *ags_error_new_unreadable (void);
/* For an answer to a request that is no longer open. */
GError *ags_error_new_unawaited (void);

/* If the error is an AgsError with @code, clears it and returns TRUE. */
gboolean ags_error_excuse (GError **error, AgsError code);

/* The first group above. */
gboolean ags_error_is_transport (const GError *error);
/* The first two groups. */
gboolean ags_error_is_transient (const GError *error);
/* Whether a request that failed so may still have been carried out. */
gboolean ags_error_is_doubtful (const GError *error);
/* A backend knows its server, and says that it cannot serve yet. */
gboolean ags_error_is_not_ready (const GError *error);

/* The wait that the server asked for, in milliseconds, or 0. */
gint64 ags_error_get_retry_after (const GError *error);
void ags_error_set_retry_after (GError *error, gint64 milliseconds);

/* The HTTP status behind the error, or 0. */
guint ags_error_get_status (const GError *error);
void ags_error_set_status (GError *error, guint status);

/* The JSON object that came with that status, or NULL. Unlike the message, it is not for logs. */
JsonObject *ags_error_get_body (const GError *error);
void ags_error_set_body (GError *error, JsonObject *body);
/* Whether that is its "code". */
gboolean ags_error_has_code (const GError *error, const char *code);

/* The certificate that was refused, as PEM, if the user may choose to trust it; or NULL. */
const char *ags_error_get_certificate (const GError *error);
void ags_error_set_certificate (GError *error, const char *pem);

/* Whether it is about the link to a machine, and says nothing of the agents there. */
gboolean ags_error_is_of_host (const GError *error);
void ags_error_blame_host (GError *error);

G_END_DECLS
