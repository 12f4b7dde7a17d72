/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "base/ags-fiber.h"
#include "net/ags-access.h"
#include "net/ags-http-response.h"

#include <gio/gio.h>

G_BEGIN_DECLS

#define AGS_HTTP_DEADLINE_MS 15000
#define AGS_HTTP_MAX_RESPONSE_MIB 128

typedef enum
{
  /* A kept connection may have died silently. All but GET get a fresh one anyway. */
  AGS_HTTP_FRESH_CONNECTION = 1 << 0,
  AGS_HTTP_NO_CREDENTIAL = 1 << 1, /* a gateway still gets its headers */
  AGS_HTTP_RAW_ANSWER = 1 << 2,    /* a successful answer of any type is kept as bytes */
} AgsHttpFlags;

/* Only @path is required, and nothing has to outlive the call that takes it:
 *
 *   &(AgsHttpRequest){ .method = "POST", .path = path, .body = body }
 */
typedef struct
{
  const char *method; /* GET by default */
  const char *path;   /* from the base URL on: starts with a slash, is encoded, may have a query */
  JsonObject *body;
  GBytes *bytes; /* instead of @body, with a Content-Type among @headers */
  /* Name, value, name, value…, then NULL. A header whose value is NULL is left out. */
  const char *const *headers;
  AgsHttpFlags flags;
  guint deadline_ms; /* the longest time without progress; AGS_HTTP_DEADLINE_MS by default */
} AgsHttpRequest;

/* JSON over HTTP to one server. It follows no redirect and repeats no POST that may have run. */
#define AGS_TYPE_HTTP (ags_http_get_type ())
G_DECLARE_FINAL_TYPE (AgsHttp, ags_http, AGS, HTTP, GObject)

/* Call first in main(): it may change the environment. */
void ags_http_set_up (void);

/* @base_url may have a path prefix. While it is NULL or invalid, requests fail. */
AgsHttp *ags_http_new (const char *base_url);
const char *ags_http_get_base_url (AgsHttp *self);
/* Setters apply to later requests. */
void ags_http_set_base_url (AgsHttp *self, const char *base_url);
/* Has all connections made to the Unix socket at that path, which leads to the server on @machine,
 * and never to the base URL's own host. A NULL @socket undoes that. */
void ags_http_set_forward (AgsHttp *self, const char *socket, const char *machine);
/* The whole value of the Authorization header, or NULL. */
void ags_http_set_authorization (AgsHttp *self, const char *authorization);
/* Takes on the headers, which have been checked, and the certificate; not the secret. */
void ags_http_set_access (AgsHttp *self, const AgsAccess *access);
const char *ags_http_get_certificate (AgsHttp *self);
/* Each credential that requests carry, in each form that it takes, to keep them out of other text.
 */
GStrv ags_http_dup_secrets (AgsHttp *self);

/* What to add to our clock to get the server's, in milliseconds. 0 if they seem to agree. */
gint64 ags_http_get_clock_offset (AgsHttp *self);

/* Makes later requests connect afresh, after a suspend for instance. Those under way carry on. */
void ags_http_forget_connections (AgsHttp *self);

/* Always completes. Anything but a 2xx answer with JSON or no body is an AgsError, which carries
 * the status, Retry-After and JSON body; or it is G_IO_ERROR_CANCELLED. */
void ags_http_send_async (AgsHttp *self, const AgsHttpRequest *request, GCancellable *cancellable,
                          GAsyncReadyCallback callback, gpointer user_data);
AgsHttpResponse *ags_http_send_finish (AgsHttp *self, GAsyncResult *result, GError **error);

/* For fibers. The future's value is the response, and what is awaited belongs to it. */
AgsFuture *ags_http_start (AgsHttp *self, const AgsHttpRequest *request);
AgsHttpResponse *ags_http_await (AgsFuture *future, GError **error);
/* For an answer that is unreadable unless it has this shape. */
JsonObject *ags_http_await_object (AgsFuture *future, GError **error);
JsonArray *ags_http_await_array (AgsFuture *future, GError **error);

/* Formats a request's path, percent-encoding each argument. Knows %s and %u only. */
char *ags_http_format_path (const char *format, ...) G_GNUC_PRINTF (1, 2);

G_END_DECLS
