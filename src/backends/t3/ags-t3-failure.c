/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/t3/ags-t3-failure.h"

#include <glib/gi18n.h>
#include <string.h>

#include "net/ags-http-failure.h"
#include "net/ags-json.h"

static const char *
get_words (JsonObject *failure)
{
  return ags_json_string (failure, "cause.message") ?: ags_json_string (failure, "message");
}

static GError *
from_failure (JsonObject *failure, gboolean is_subscription)
{
  const char *message = ags_json_string (failure, "message") ?: "";

  if (ags_json_is (failure, "_tag", "EnvironmentAuthorizationError"))
    return ags_http_failure_quoting (AGS_ERROR_REFUSED, _ ("This pairing does not allow that."),
                                     message);
  if (!is_subscription)
    return ags_http_failure_quoting (AGS_ERROR_REFUSED, _ ("The server refused the request."),
                                     get_words (failure));
  if (!ags_json_is (failure, "_tag", "OrchestrationGetSnapshotError"))
    return ags_t3_failure_of_socket (AGS_ERROR_DROPPED);

  /* One tag serves for a missing thread, and for a subscriber that fell behind. */
  if (g_str_has_suffix (message, "was not found"))
    return ags_t3_failure_of_missing_thread ();
  return ags_http_failure_quoting (AGS_ERROR_RESYNC, _ ("The server ended its events."), message);
}

GError *
ags_t3_failure_from_exit (JsonObject *exit, gboolean is_subscription)
{
  JsonObject *cause = ags_json_object_at (ags_json_array (exit, "cause"), 0);
  GError *error;

  if (ags_json_is (exit, "_tag", "Success") && !is_subscription)
    return NULL;
  if (ags_json_is (cause, "_tag", "Die"))
    return ags_t3_failure_from_defect (cause);
  if (!ags_json_is (cause, "_tag", "Fail"))
    return ags_t3_failure_of_socket (AGS_ERROR_DROPPED);

  error = from_failure (ags_json_object (cause, "error"), is_subscription);
  ags_error_set_body (error, ags_json_object (cause, "error"));
  return error;
}

GError *
ags_t3_failure_from_defect (JsonObject *frame)
{
  return ags_http_failure_quoting (AGS_ERROR_SERVER, _ ("The server could not handle the request."),
                                   ags_json_string (frame, "defect")
                                       ?: ags_json_string (frame, "defect.message"));
}

GError *
ags_t3_failure_of_socket (AgsError code)
{
  return g_error_new_literal (AGS_ERROR, code,
                              code == AGS_ERROR_TIMED_OUT
                                  ? _ ("The connection went silent.")
                                  : _ ("The connection to the server was lost."));
}

GError *
ags_t3_failure_of_missing_thread (void)
{
  return g_error_new_literal (AGS_ERROR, AGS_ERROR_GONE,
                              _ ("The agent no longer has this session."));
}

gboolean
ags_t3_failure_says (const GError *error, const char *words)
{
  const char *said = get_words (ags_error_get_body (error));

  return said != NULL && strstr (said, words) != NULL;
}

gboolean
ags_t3_failure_is_remembered (const GError *error)
{
  return ags_json_is (ags_error_get_body (error), "cause.name",
                      "OrchestrationCommandPreviouslyRejectedError");
}
