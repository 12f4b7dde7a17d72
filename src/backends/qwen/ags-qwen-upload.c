/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/qwen/ags-qwen-upload.h"

/* Leaves room for an extension and a number, in the daemon’s 255. */
#define MAX_NAME_BYTES 230

static const struct
{
  const char *media_type;
  const char *extension;
} types[] = {
  { "text/plain", ".txt" }, { "image/png", ".png" },   { "image/jpeg", ".jpg" },
  { "image/gif", ".gif" },  { "image/webp", ".webp" }, { "image/bmp", ".bmp" },
};

typedef struct
{
  GTask *task;
  AgsQwenReply reply;
  char *session_id;
  char *name;
  char *media_type;
  GBytes *bytes;
  gboolean is_renamed;
} Upload;

static void post (Upload *upload);

static const char *
find_extension (const char *media_type)
{
  for (gsize i = 0; i < G_N_ELEMENTS (types); i++)
    if (g_str_equal (media_type, types[i].media_type))
      return types[i].extension;

  return NULL;
}

/* The daemon takes only names that Windows would. */
static char *
make_safe_name (const char *name)
{
  g_autofree char *cut = g_strndup (name, MAX_NAME_BYTES);
  g_autofree char *valid = g_strstrip (g_utf8_make_valid (cut, -1));
  g_autoptr (GRegex) forbidden = g_regex_new (
      "[\\x00-\\x1f\\x7f<>:\"|?*/\\\\]|\\.$|^$|^(?=(con|prn|aux|nul|com\\d|lpt\\d)(\\.|$))",
      G_REGEX_CASELESS, 0, NULL);

  return g_regex_replace_literal (forbidden, valid, -1, 0, "_", 0, NULL);
}

/* The daemon goes by the extension. It refuses one that disagrees about an image, and passes text
 * on as bytes if it is named like a film or a font. */
static gboolean
is_misnamed (Upload *upload, JsonObject *block, const GError *error)
{
  const char *stored = ags_json_string (block, "mimeType");

  if (stored == NULL)
    return ags_error_get_status (error) == 400;

  return g_str_equal (upload->media_type, "text/plain")
         && g_regex_match_simple ("^(image|audio|video|font)/(?!.*\\+xml$)|^application/pdf$",
                                  stored, 0, 0);
}

static void
posted_cb (JsonObject *block, const GError *error, gpointer user_data)
{
  Upload *upload = user_data;
  g_autoptr (GError) unreadable = NULL;

  if (!upload->is_renamed && (error != NULL || block != NULL) && is_misnamed (upload, block, error))
    {
      g_autofree char *name = upload->name;

      upload->name = g_strconcat (name, find_extension (upload->media_type), NULL);
      upload->is_renamed = TRUE;
      post (upload);
      return;
    }

  if (error == NULL && ags_json_string (block, "attachmentId") == NULL)
    error = unreadable = ags_error_new_unreadable ();
  upload->reply (error == NULL ? block : NULL, error, upload->task);

  g_free (upload->session_id);
  g_free (upload->name);
  g_free (upload->media_type);
  g_bytes_unref (upload->bytes);
  g_free (upload);
}

static void
post (Upload *upload)
{
  g_autofree char *path =
      ags_http_format_path ("/session/%s/attachments?name=%s", upload->session_id, upload->name);
  const char *headers[] = { "Content-Type", upload->media_type, NULL };

  ags_qwen_request (
      g_task_get_source_object (upload->task),
      &(AgsHttpRequest){
          .method = "POST", .path = path, .bytes = upload->bytes, .headers = headers },
      g_task_get_cancellable (upload->task), posted_cb, upload);
}

gboolean
ags_qwen_accepts_media_type (const char *media_type)
{
  return find_extension (media_type) != NULL;
}

void
ags_qwen_upload (GTask *task, const char *session_id, GVariant *attachment, AgsQwenReply reply)
{
  Upload *upload = g_new (Upload, 1);
  g_autoptr (GVariant) bytes = NULL;
  const char *name, *media_type;

  g_variant_get (attachment, "(&s&s@ay)", &name, &media_type, &bytes);
  *upload = (Upload){ task,
                      reply,
                      g_strdup (session_id),
                      make_safe_name (name),
                      g_strdup (media_type),
                      g_variant_get_data_as_bytes (bytes) };
  post (upload);
}
