/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/v2/ags-opencode2-shell.h"

#include "backends/ags-http-backend.h"
#include "backends/opencode/ags-opencode-http.h"
#include "backends/opencode/v2/ags-opencode2-routes.h"
#include "base/ags-property.h"
#include "net/ags-json.h"
#include "net/ags-web-socket.h"

struct _AgsOpencode2Shell
{
  AgsRemoteShell parent_instance;

  AgsHttp *http;
  char *path;
  AgsWebSocket *socket;
};

G_DEFINE_FINAL_TYPE (AgsOpencode2Shell, ags_opencode2_shell, AGS_TYPE_REMOTE_SHELL)

/* If it fails, so does the socket. */
static void
tell (AgsOpencode2Shell *self, const char *method, JsonObject *body)
{
  ags_http_send_async (self->http,
                       &(AgsHttpRequest){ .method = method, .path = self->path, .body = body },
                       NULL, NULL, NULL);
}

static void
write_text (AgsRemoteShell *self, const char *text)
{
  ags_web_socket_send_text (AGS_OPENCODE2_SHELL (self)->socket, text);
}

static void
resize (AgsRemoteShell *self, guint n_columns, guint n_rows)
{
  g_autoptr (JsonObject) body = json_object_new ();
  JsonObject *size = json_object_new ();

  json_object_set_int_member (size, "cols", n_columns);
  json_object_set_int_member (size, "rows", n_rows);
  json_object_set_object_member (body, "size", size);
  tell (AGS_OPENCODE2_SHELL (self), "PUT", body);
}

static void
text_cb (AgsOpencode2Shell *self, GBytes *text)
{
  g_signal_emit_by_name (self, "output", text);
}

static void
ended_cb (AgsOpencode2Shell *self)
{
  g_signal_emit_by_name (self, "ended");
}

static void
ags_opencode2_shell_finalize (GObject *object)
{
  AgsOpencode2Shell *self = AGS_OPENCODE2_SHELL (object);

  ags_web_socket_close (self->socket);
  tell (self, "DELETE", NULL);
  g_object_unref (self->socket);
  g_object_unref (self->http);
  g_free (self->path);

  G_OBJECT_CLASS (ags_opencode2_shell_parent_class)->finalize (object);
}

static void
ags_opencode2_shell_class_init (AgsOpencode2ShellClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_opencode2_shell_finalize;
  AGS_REMOTE_SHELL_CLASS (klass)->write = write_text;
  AGS_REMOTE_SHELL_CLASS (klass)->resize = resize;
}

static void
ags_opencode2_shell_init (AgsOpencode2Shell *self)
{
}

AgsRemoteShell *
ags_opencode2_run_shell (AgsBackend *backend, const AgsTopic *topic, GError **error)
{
  const char *folder = topic->folder ?: "";
  g_autoptr (JsonObject) body = json_object_new ();
  g_autoptr (JsonObject) made = ags_opencode2_finish_object (
      AGS_OPENCODE_SEND (backend, "POST", body, "/api/pty?%s=%s", AGS_OPENCODE_LOCATION, folder),
      error);
  const char *id = ags_json_string (made, "id") ?: "";
  g_autofree char *path = ags_http_format_path ("/api/pty/%s/connect?cursor=0&%s=%s", id,
                                                AGS_OPENCODE_LOCATION, folder);
  AgsOpencode2Shell *self;

  if (made == NULL)
    return NULL;

  self = g_object_new (AGS_TYPE_OPENCODE2_SHELL, NULL);
  self->http = g_object_ref (ags_backend_get_http (backend));
  self->path = ags_http_format_path ("/api/pty/%s?%s=%s", id, AGS_OPENCODE_LOCATION, folder);
  self->socket = ags_web_socket_new_for_text (self->http, path);
  AGS_WATCH (self, self->socket, "text", text_cb);
  AGS_WATCH (self, self->socket, "ended", ended_cb);
  return AGS_REMOTE_SHELL (self);
}
