/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "net/ags-connect.h"

#include <glib/gi18n.h>

#include "net/ags-error.h"
#include "net/ags-http-failure.h"
#include "net/ags-json.h"

static const struct
{
  const char *name;
  AgsError code;
} codes[] = {
  { "aborted", AGS_ERROR_BUSY },
  { "already_exists", AGS_ERROR_REFUSED },
  { "failed_precondition", AGS_ERROR_REFUSED },
  { "invalid_argument", AGS_ERROR_REFUSED },
  { "not_found", AGS_ERROR_GONE },
  { "out_of_range", AGS_ERROR_REFUSED },
  { "permission_denied", AGS_ERROR_REFUSED },
  { "resource_exhausted", AGS_ERROR_BUSY },
  { "unauthenticated", AGS_ERROR_AUTH },
  { "unimplemented", AGS_ERROR_UNSUPPORTED },
};

/* The rest, "unavailable" included, leave open whether the server acted. */
static AgsError
classify (JsonObject *failure)
{
  const char *message = ags_json_string (failure, "message");

  /* A message over the size limit will be as large the next time. */
  if (ags_json_is (failure, "code", "resource_exhausted") && message != NULL
      && strstr (message, "MaxBytes") != NULL)
    return AGS_ERROR_LIMIT;

  for (gsize i = 0; i < G_N_ELEMENTS (codes); i++)
    if (ags_json_is (failure, "code", codes[i].name))
      return codes[i].code;

  return AGS_ERROR_SERVER;
}

static const char *
describe (AgsError code)
{
  switch (code)
    {
    case AGS_ERROR_AUTH:
      return _ ("The server did not accept the password or token.");
    case AGS_ERROR_BUSY:
      return _ ("The server is busy.");
    case AGS_ERROR_GONE:
      return _ ("The agent could not find what was asked for.");
    case AGS_ERROR_LIMIT:
      return _ ("This is larger than the server’s limit on one message.");
    case AGS_ERROR_REFUSED:
      return _ ("The server refused the request.");
    case AGS_ERROR_UNSUPPORTED:
      return _ ("The agent does not support this.");
    default:
      return _ ("The server ran into a problem.");
    }
}

AgsFuture *
ags_connect_start (AgsHttp *http, const char *method, JsonObject *request)
{
  g_autofree char *path = g_strconcat ("/", method, NULL);

  return ags_http_start (http,
                         &(AgsHttpRequest){ .method = "POST", .path = path, .body = request });
}

JsonObject *
ags_connect_await (AgsFuture *future, GError **error)
{
  g_autoptr (GError) cause = NULL;
  JsonObject *answer = ags_http_await_object (future, &cause);
  JsonObject *failure = ags_error_get_body (cause);
  GError *classified;

  if (answer != NULL)
    return answer;

  if (ags_json_string (failure, "code") == NULL || cause->code == AGS_ERROR_AUTH)
    {
      g_propagate_error (error, g_steal_pointer (&cause));
      return NULL;
    }

  classified = ags_connect_error_new (failure);
  ags_error_set_status (classified, ags_error_get_status (cause));
  ags_error_set_retry_after (classified, ags_error_get_retry_after (cause));
  g_propagate_error (error, classified);
  return NULL;
}

GError *
ags_connect_error_new (JsonObject *failure)
{
  AgsError code = classify (failure);
  GError *error = ags_http_failure_quoting (
      code, describe (code), code != AGS_ERROR_AUTH ? ags_json_string (failure, "message") : NULL);

  ags_error_set_body (error, failure);
  return error;
}
