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
is_misnamed (const char *media_type, JsonObject *block, const GError *error)
{
  const char *stored = ags_json_string (block, "mimeType");

  if (stored == NULL)
    return ags_error_get_status (error) == 400;

  return g_str_equal (media_type, "text/plain")
         && g_regex_match_simple ("^(image|audio|video|font)/(?!.*\\+xml$)|^application/pdf$",
                                  stored, 0, 0);
}

static JsonObject *
post (AgsBackend *backend, const char *session_id, const char *name, const char *media_type,
      GVariant *content, GError **error)
{
  g_autofree char *path = ags_http_format_path ("/attachments?name=%s", name);
  g_autoptr (GBytes) bytes = g_variant_get_data_as_bytes (content);
  const char *headers[] = { "Content-Type", media_type, NULL };

  return ags_qwen_request_in_session (
      backend, session_id,
      &(AgsHttpRequest){ .method = "POST", .path = path, .bytes = bytes, .headers = headers },
      error);
}

gboolean
ags_qwen_accepts_media_type (const char *media_type)
{
  return find_extension (media_type) != NULL;
}

JsonObject *
ags_qwen_upload (AgsBackend *backend, const char *session_id, GVariant *attachment, GError **error)
{
  g_autoptr (GVariant) content = NULL;
  g_autoptr (JsonObject) block = NULL;
  g_autofree char *safe_name = NULL;
  const char *name, *media_type;

  g_variant_get (attachment, "(&s&s@ay)", &name, &media_type, &content);
  safe_name = make_safe_name (name);
  block = post (backend, session_id, safe_name, media_type, content, error);

  if (is_misnamed (media_type, block, *error))
    {
      g_autofree char *extended = g_strconcat (safe_name, find_extension (media_type), NULL);

      g_clear_error (error);
      g_clear_pointer (&block, json_object_unref);
      block = post (backend, session_id, extended, media_type, content, error);
    }

  if (block == NULL)
    ags_qwen_error_blame_unloading (error);
  else if (ags_json_string (block, "attachmentId") == NULL)
    g_propagate_error (error, ags_error_new_unreadable ());
  else
    return g_steal_pointer (&block);

  return NULL;
}
