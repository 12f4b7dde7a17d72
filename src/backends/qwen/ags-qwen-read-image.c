/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/qwen/ags-qwen-read-image.h"

#include "backends/qwen/ags-qwen-request.h"

#define MAX_SIZE ((gint64) 8 * 1024 * 1024)
/* The most that the daemon gives at once. */
#define WINDOW_SIZE (256 * 1024)

typedef struct
{
  char *folder;
  char *path;
  gint64 time;
  gint64 size;
  GByteArray *bytes;
} Reading;

static void read_window (GTask *task);

static void
reading_free (gpointer data)
{
  Reading *reading = data;

  g_free (reading->folder);
  g_free (reading->path);
  g_clear_pointer (&reading->bytes, g_byte_array_unref);
  g_free (reading);
}

static void
finish (GTask *task, GBytes *bytes)
{
  g_task_return_pointer (task, bytes, (GDestroyNotify) g_bytes_unref);
  g_object_unref (task);
}

static void
window_cb (JsonObject *answer, const GError *error, gpointer task)
{
  Reading *reading = g_task_get_task_data (task);
  gsize length;
  g_autofree guchar *window =
      g_base64_decode (ags_json_string (answer, "contentBase64") ?: "", &length);

  if (ags_qwen_fail_task (task, error))
    return;

  g_byte_array_append (reading->bytes, window, length);
  if (length == 0 || ags_json_int (answer, "sizeBytes", 0) != reading->size)
    finish (task, NULL);
  else if (reading->bytes->len < reading->size)
    read_window (task);
  else
    finish (task, g_byte_array_free_to_bytes (g_steal_pointer (&reading->bytes)));
}

static void
read_window (GTask *task)
{
  Reading *reading = g_task_get_task_data (task);
  g_autofree char *route = ags_http_format_path ("/file/bytes?path=%s&offset=%u&maxBytes=%u",
                                                 reading->path, reading->bytes->len, WINDOW_SIZE);
  g_autofree char *path = ags_qwen_format_workspace_path (reading->folder, route);

  ags_qwen_request_for_task (task, &(AgsHttpRequest){ .path = path }, window_cb);
}

static void
stat_cb (JsonObject *answer, const GError *error, gpointer task)
{
  Reading *reading = g_task_get_task_data (task);

  if (ags_qwen_fail_task (task, error))
    return;

  reading->size = ags_json_int (answer, "sizeBytes", 0);
  if (reading->size > MAX_SIZE || ags_json_int (answer, "modifiedMs", G_MAXINT64) > reading->time)
    finish (task, NULL);
  else
    read_window (task);
}

void
ags_qwen_read_image_async (AgsBackend *backend, const char *folder, const char *path, gint64 time,
                           GCancellable *cancellable, GAsyncReadyCallback callback,
                           gpointer user_data)
{
  GTask *task = g_task_new (backend, cancellable, callback, user_data);
  Reading *reading = g_new (Reading, 1);
  g_autofree char *route = ags_http_format_path ("/stat?path=%s", path);
  g_autofree char *stat_path = ags_qwen_format_workspace_path (folder, route);

  *reading = (Reading){ g_strdup (folder), g_strdup (path), time, 0, g_byte_array_new () };
  g_task_set_source_tag (task, ags_qwen_read_image_async);
  g_task_set_task_data (task, reading, reading_free);
  ags_qwen_request_for_task (task, &(AgsHttpRequest){ .path = stat_path }, stat_cb);
}

GBytes *
ags_qwen_read_image_finish (GAsyncResult *result, GError **error)
{
  return g_task_propagate_pointer (G_TASK (result), error);
}
