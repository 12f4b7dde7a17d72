/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/qwen/ags-qwen-images.h"

#include "backends/acp/ags-acp-tools.h"
#include "backends/qwen/ags-qwen-client.h"
#include "backends/qwen/ags-qwen-event.h"

/* A part’s id is one of these, its place, a slash, and the daemon’s name or the path of the file.
 */
#define UPLOAD_PREFIX "upload-"
#define READ_PREFIX "read-"
#define READ_OUTPUT "Read image file: "
/* Of base64: what one batch may bring, and what is kept for the next snapshot. */
#define MAX_BATCH_SIZE ((gsize) 48 * 1024 * 1024)
#define MAX_CACHE_SIZE ((gsize) 12 * 1024 * 1024)
#define MAX_READ_SIZE ((gint64) 8 * 1024 * 1024)
/* The most of a file that the daemon gives at once. */
#define WINDOW_SIZE (256 * 1024)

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

/* The daemon does not pass on an image that a tool read, so it is taken from the workspace. NULL
 * and no error if it is too large, or has changed since @time on the server’s clock. */
static GBytes *
read_file (AgsBackend *backend, const char *folder, const char *name, gint64 time, GError **error)
{
  g_autofree char *stat_path = ags_http_format_path ("/stat?path=%s", name);
  g_autoptr (JsonObject) stat = ags_qwen_request_in_workspace (
      backend, folder, &(AgsHttpRequest){ .path = stat_path }, error);
  gint64 size = ags_json_int (stat, "sizeBytes", 0);
  g_autoptr (GByteArray) bytes = g_byte_array_new ();

  if (stat == NULL || size > MAX_READ_SIZE || ags_json_int (stat, "modifiedMs", G_MAXINT64) > time)
    return NULL;

  do
    {
      g_autofree char *path = ags_http_format_path ("/file/bytes?path=%s&offset=%u&maxBytes=%u",
                                                    name, bytes->len, WINDOW_SIZE);
      g_autoptr (JsonObject) answer =
          ags_qwen_request_in_workspace (backend, folder, &(AgsHttpRequest){ .path = path }, error);
      gsize length;
      g_autofree guchar *window =
          g_base64_decode (ags_json_string (answer, "contentBase64") ?: "", &length);

      if (length == 0 || ags_json_int (answer, "sizeBytes", 0) != size)
        return NULL;

      g_byte_array_append (bytes, window, length);
    }
  while (bytes->len < size);

  return g_byte_array_free_to_bytes (g_steal_pointer (&bytes));
}

static GBytes *
read_upload (AgsBackend *backend, const char *session_id, const char *name, GError **error)
{
  g_autofree char *path = ags_http_format_path ("/session/%s/attachments/%s", session_id, name);
  g_autoptr (AgsFuture) future =
      ags_http_start (ags_backend_get_http (backend),
                      &(AgsHttpRequest){ .path = path, .flags = AGS_HTTP_RAW_ANSWER });
  AgsHttpResponse *response = ags_http_await (future, error);
  GBytes *bytes = response != NULL ? ags_http_response_get_bytes (response) : NULL;

  return bytes != NULL ? g_bytes_ref (bytes) : NULL;
}

/* In base64, which belongs to the cache and so lasts only until the next wait. It may be NULL
 * without an error. */
static const char *
fetch_image (AgsBackend *backend, const AgsTopic *topic, const AgsPartRecord *part, GError **error)
{
  GHashTable *cache = ags_qwen_get_images (backend);
  g_autofree char *key = g_strjoin (" ", topic->id, part->execution_id, part->id, NULL);
  const char *name = strchr (part->id, '/') + 1;
  char *base64 = g_hash_table_lookup (cache, key);
  g_autoptr (GBytes) bytes = NULL;

  if (base64 != NULL)
    return base64;

  bytes = g_str_has_prefix (part->id, READ_PREFIX)
              ? read_file (backend, topic->folder, name, part->started_at, error)
              : read_upload (backend, topic->id, name, error);
  if (bytes == NULL)
    return NULL;

  base64 = g_base64_encode (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes));
  if (measure_cache (cache) + strlen (base64) > MAX_CACHE_SIZE)
    g_hash_table_remove_all (cache);
  g_hash_table_replace (cache, g_steal_pointer (&key), base64);
  return base64;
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
  part.title = title = ags_acp_make_title (given ?: upload ?: ags_json_string (block, "name") ?: uri);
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
  part.title = title = ags_acp_make_title (path);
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
ags_qwen_fetch_images (AgsBackend *backend, const AgsTopic *topic, AgsBatch *batch,
                       AgsBatch *target)
{
  gsize size = 0;

  /* The newest first. */
  for (guint i = batch->changes->len; i-- > 0 && size < MAX_BATCH_SIZE;)
    {
      const AgsChange *change = ags_batch_get_change (batch, i);
      g_autoptr (GError) error = NULL;
      const char *base64 =
          lacks_image (change) ? fetch_image (backend, topic, &change->part, &error) : NULL;

      /* The others would fare no better. */
      if (error != NULL && ags_error_get_status (error) == 0)
        return;
      if (base64 == NULL)
        continue;

      size += strlen (base64);
      ags_batch_put_part (target, &(AgsPartRecord){ .id = change->part.id,
                                                    .execution_id = change->part.execution_id,
                                                    .input = base64 });
    }
}
