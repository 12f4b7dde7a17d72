/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/ags-opencode-service.h"

#include "backends/opencode/ags-opencode-backend.h"
#include "backends/opencode/ags-opencode-http.h"
#include "host/ags-command.h"
#include "host/ags-forward.h"
#include "net/ags-error.h"
#include "net/ags-json.h"

#define PATIENCE_MS 3000
#define HTTP_UNAVAILABLE 503
#define REGISTRATION "\"${XDG_STATE_HOME:-$HOME/.local/state}/opencode/service.json\""

static JsonObject *
read_registration (AgsHost *host)
{
  static const char *const command[] = { "sh", "-c", "cat " REGISTRATION " 2>/dev/null", NULL };
  g_autoptr (GBytes) text = ags_host_run (host, command, NULL);

  if (text == NULL || g_bytes_get_size (text) == 0)
    return NULL;

  return ags_json_parse_object (g_bytes_get_data (text, NULL), g_bytes_get_size (text), NULL);
}

/* The file outlives a service that was killed, and anybody may have its port by now. After a
 * reboot its number may be that of any process of the user's, so the port has to be theirs too. */
static gboolean
is_running (AgsHost *host, gint64 pid, const char *url)
{
  g_autofree char *script = NULL;
  g_autoptr (GBytes) output = NULL;
  int port;

  if (pid <= 0 || !g_uri_split_network (url, G_URI_FLAGS_NONE, NULL, NULL, &port, NULL))
    return FALSE;

  script = g_strdup_printf (
      "exec 2>/dev/null; kill -0 %" G_GINT64_FORMAT " || exit; test -r /proc/net/tcp || exit 0; "
      "grep -Eq \":%04X [0:]+ 0A( +[^ ]+){3} +$(id -u) \" /proc/net/tcp /proc/net/tcp6",
      pid, (guint) port);
  output = ags_host_run (host, (const char *[]){ "sh", "-c", script, NULL }, NULL);
  return output != NULL;
}

static gboolean
answers (AgsHost *host, const char *address, const char *secret, gint64 pid)
{
  g_autoptr (AgsForward) forward = ags_forward_new (host);
  g_autoptr (AgsHttp) http = ags_http_new (address);
  g_autofree char *authorization = ags_opencode_authorize (secret);
  g_autoptr (JsonObject) info = NULL;
  g_autoptr (GError) error = NULL;

  if (!ags_forward_open (forward, address, NULL))
    return FALSE;

  ags_http_set_forward (http, ags_forward_get_socket (forward), ags_host_get_name (host));
  ags_http_set_authorization (http, authorization);
  info = ags_opencode_finish_object (
      ags_http_start (
          http, &(AgsHttpRequest){ .path = AGS_OPENCODE_INFO_PATH, .deadline_ms = PATIENCE_MS }),
      &error);
  if (info != NULL)
    return ags_json_int (info, "pid", 0) == pid;

  /* It is still starting, or too busy for a word. */
  return ags_error_get_status (error) == HTTP_UNAVAILABLE
         || g_error_matches (error, AGS_ERROR, AGS_ERROR_TIMED_OUT);
}

gboolean
ags_opencode_find_service (AgsHost *host, char **address, char **secret)
{
  g_autoptr (JsonObject) service = read_registration (host);
  const char *url = ags_json_string (service, "url"),
             *password = ags_json_string (service, "password");
  gint64 pid = ags_json_int (service, "pid", 0);

  if (url == NULL || password == NULL || !is_running (host, pid, url)
      || !answers (host, url, password, pid))
    return FALSE;

  *address = g_strdup (url);
  *secret = g_strdup (password);
  return TRUE;
}

void
ags_opencode_await_service (AgsHost *host)
{
  /* Not for long: a command outlasts a lost link, and keeps that link’s relay alive. */
  static const char *const command[] = {
    "sh", "-c",
    "exec 2>/dev/null; n=0; while [ $((n += 1)) -le 30 ] && ! kill -0 "
    "\"$(sed -n 's/.*\"pid\": *\\([1-9][0-9]*\\).*/\\1/p' " REGISTRATION ")\"; do sleep 1; done",
    NULL
  };

  g_bytes_unref (ags_host_run (host, command, NULL));
}
