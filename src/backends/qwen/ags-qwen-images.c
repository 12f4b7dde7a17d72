/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/qwen/ags-qwen-images.h"

#include "backends/qwen/ags-qwen-backend.h"
#include "backends/qwen/ags-qwen-event.h"
#include "backends/qwen/ags-qwen-read-image.h"

/* A part’s id is one of these, its place, a slash, and the daemon’s name or the path of the file.
 */
#define UPLOAD_PREFIX "upload-"
#define READ_PREFIX "read-"
#define READ_OUTPUT "Read image file: "
/* Of base64: what one batch may bring, and what is kept for the next snapshot. */
#define MAX_BATCH_SIZE ((gsize) 48 * 1024 * 1024)
#define MAX_CACHE_SIZE ((gsize) 12 * 1024 * 1024)

typedef struct
{
  AgsTopic topic;
  AgsBatch *batch;
  AgsBatch *target;
  guint index; /* of the change in hand, going back from the newest */
  char *key;   /* of its image, in the cache */
  gsize size;
} Download;

static void fetch_next (GTask *task);

static void
download_free (gpointer data)
{
  Download *download = data;

  ags_topic_clear (&download->topic);
  ags_batch_unref (download->batch);
  ags_batch_unref (download->target);
  g_free (download->key);
  g_free (download);
}

static const char *
find_given_name (JsonObject *annotation, const char *upload)
{
  JsonArray *files = ags_json_array (annotation, "files");

  return ags_json_string (ags_json_find (files, "attachmentId", upload), "name");
}

static gboolean
lacks_image (const AgsChange *change)
{
  return change->kind == AGS_CHANGE_PUT_PART && change->part.kind == AGS_PART_FILE
         && change->part.input == NULL
         && (g_str_has_prefix (change->part.id, UPLOAD_PREFIX)
             || g_str_has_prefix (change->part.id, READ_PREFIX))
         && g_str_has_prefix (change->part.name, "image/");
}

static void
put_image (Download *download, const char *base64)
{
  const AgsPartRecord *part = &ags_batch_get_change (download->batch, download->index)->part;

  download->size += strlen (base64);
  ags_batch_put_part (
      download->target,
      &(AgsPartRecord){ .id = part->id, .execution_id = part->execution_id, .input = base64 });
}

static gsize
measure_cache (GHashTable *cache)
{
  GHashTableIter iter;
  gpointer base64;
  gsize size = 0;

  g_hash_table_iter_init (&iter, cache);
  while (g_hash_table_iter_next (&iter, NULL, &base64))
    size += strlen (base64);

  return size;
}

static void
take_bytes (GTask *task, GBytes *bytes, const GError *error)
{
  Download *download = g_task_get_task_data (task);
  GHashTable *cache = ags_qwen_backend_get_images (g_task_get_source_object (task));

  if (bytes != NULL)
    {
      char *base64 = g_base64_encode (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes));

      put_image (download, base64);
      if (measure_cache (cache) + strlen (base64) > MAX_CACHE_SIZE)
        g_hash_table_remove_all (cache);
      g_hash_table_replace (cache, g_steal_pointer (&download->key), base64);
    }
  /* The others would fare no better. */
  else if (error != NULL && ags_error_get_status (error) == 0)
    download->index = 0;

  fetch_next (task);
}

static void
fetched_cb (GObject *http, GAsyncResult *result, gpointer task)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (AgsHttpResponse) response = ags_http_send_finish (AGS_HTTP (http), result, &error);

  take_bytes (task, response != NULL ? ags_http_response_get_bytes (response) : NULL, error);
}

static void
read_cb (GObject *backend, GAsyncResult *result, gpointer task)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GBytes) bytes = ags_qwen_read_image_finish (result, &error);

  take_bytes (task, bytes, error);
}

static void
fetch_image (GTask *task, const AgsPartRecord *part)
{
  Download *download = g_task_get_task_data (task);
  AgsBackend *backend = g_task_get_source_object (task);
  const char *name = strchr (part->id, '/') + 1;
  g_autofree char *path =
      ags_http_format_path ("/session/%s/attachments/%s", download->topic.id, name);

  if (g_str_has_prefix (part->id, READ_PREFIX))
    ags_qwen_read_image_async (backend, download->topic.folder, name, part->started_at,
                               g_task_get_cancellable (task), read_cb, task);
  else
    ags_http_send_async (ags_backend_get_http (backend),
                         &(AgsHttpRequest){ .path = path, .flags = AGS_HTTP_RAW_ANSWER },
                         g_task_get_cancellable (task), fetched_cb, task);
}

static void
fetch_next (GTask *task)
{
  Download *download = g_task_get_task_data (task);
  GHashTable *cache = ags_qwen_backend_get_images (g_task_get_source_object (task));

  while (download->index > 0 && download->size < MAX_BATCH_SIZE)
    {
      const AgsChange *change = ags_batch_get_change (download->batch, --download->index);

      if (!lacks_image (change))
        continue;

      g_free (download->key);
      download->key =
          g_strjoin (" ", download->topic.id, change->part.execution_id, change->part.id, NULL);
      if (!g_hash_table_contains (cache, download->key))
        {
          fetch_image (task, &change->part);
          return;
        }
      put_image (download, g_hash_table_lookup (cache, download->key));
    }

  g_task_return_pointer (task, ags_batch_ref (download->target), (GDestroyNotify) ags_batch_unref);
  g_object_unref (task);
}

void
ags_qwen_put_file (AgsBatch *batch, AgsPartRecord part, guint place, JsonObject *block,
                   JsonObject *annotation)
{
  const char *upload = ags_json_string (block, "attachmentId");
  const char *given = find_given_name (annotation, upload);
  const char *uri = ags_json_string (block, "uri") ?: ags_json_string (block, "resource.uri");
  const char *type =
      ags_json_string (block, "mimeType") ?: ags_json_string (block, "resource.mimeType");
  g_autofree char *title = NULL;
  g_autofree char *key = NULL;
  g_autofree char *id = NULL;

  if (uri != NULL && g_str_has_prefix (uri, "data:"))
    uri = NULL;
  /* What we upload besides images is text, whatever the daemon makes of its extension. */
  if (given != NULL && !ags_json_is (block, "type", "image"))
    type = "text/plain";

  part.kind = AGS_PART_FILE;
  part.state = AGS_PART_STATE_DONE;
  part.name = type != NULL ? type : "application/octet-stream";
  part.title = title = ags_qwen_make_title (given ?: upload ?: ags_json_string (block, "name") ?: uri);
  part.input = ags_json_is (block, "type", "image") ? ags_json_string (block, "data") : NULL;

  if (upload == NULL)
    key = g_compute_checksum_for_string (G_CHECKSUM_MD5, part.input ?: uri ?: part.name, -1);
  part.id = id = upload != NULL ? g_strdup_printf (UPLOAD_PREFIX "%u/%s", place, upload)
                                : g_strdup_printf ("file-%u/%s", place, key);
  ags_batch_put_part (batch, &part);
}

void
ags_qwen_put_read_image (AgsBatch *batch, AgsPartRecord part, JsonObject *call)
{
  const char *output = ags_json_string (call, "rawOutput");
  g_autofree char *place = NULL;
  g_autofree char *id = NULL;
  g_autofree char *title = NULL;
  g_autofree char *content_type = NULL;
  g_autofree char *media_type = NULL;
  const char *path;

  if (!ags_json_is (call, "_meta.toolName", "read_file") || output == NULL
      || !g_str_has_prefix (output, READ_OUTPUT))
    return;

  path = output + strlen (READ_OUTPUT);
  place = g_strdelimit (g_strdup (ags_json_string (call, "toolCallId") ?: ""), "/", '-');
  content_type = g_content_type_guess (path, NULL, 0, NULL);
  media_type = g_content_type_get_mime_type (content_type);

  part.id = id = g_strconcat (READ_PREFIX, place, "/", path, NULL);
  part.kind = AGS_PART_FILE;
  part.state = AGS_PART_STATE_DONE;
  part.name = media_type != NULL ? media_type : "application/octet-stream";
  part.title = title = ags_qwen_make_title (path);
  ags_batch_put_part (batch, &part);
}

gboolean
ags_qwen_lacks_images (AgsBatch *batch)
{
  for (guint i = 0; i < batch->changes->len; i++)
    if (lacks_image (ags_batch_get_change (batch, i)))
      return TRUE;

  return FALSE;
}

void
ags_qwen_fetch_images_async (AgsBackend *backend, const AgsTopic *topic, AgsBatch *batch,
                             AgsBatch *target, GCancellable *cancellable,
                             GAsyncReadyCallback callback, gpointer user_data)
{
  GTask *task = g_task_new (backend, cancellable, callback, user_data);
  Download *download = g_new (Download, 1);

  *download = (Download){ ags_topic_copy (topic), ags_batch_ref (batch), ags_batch_ref (target),
                          batch->changes->len };
  g_task_set_source_tag (task, ags_qwen_fetch_images_async);
  g_task_set_check_cancellable (task, FALSE);
  g_task_set_task_data (task, download, download_free);
  fetch_next (task);
}

AgsBatch *
ags_qwen_fetch_images_finish (GAsyncResult *result)
{
  return g_task_propagate_pointer (G_TASK (result), NULL);
}
