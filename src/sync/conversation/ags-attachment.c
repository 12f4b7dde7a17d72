/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "sync/conversation/ags-attachment.h"

#include <glib/gi18n.h>

#include "net/ags-error.h"

#define TEXT "text/plain"

#define MARK(bytes) bytes, sizeof (bytes) - 1

typedef struct
{
  const char *meaning;
  const char *bytes;
  gsize length;
  gsize offset;
} Mark;

/* What models can look at. Names mislead, and the system may have no database of types. */
static const Mark formats[] = {
  { "image/png", MARK ("\x89PNG\r\n") },
  { "image/jpeg", MARK ("\xff\xd8\xff") },
  { "image/gif", MARK ("GIF87a") },
  { "image/gif", MARK ("GIF89a") },
  { "image/webp", MARK ("WEBPVP8"), 8 },
  { "application/pdf", MARK ("%PDF-") },
  { NULL },
};

static const Mark encodings[] = {
  { "UTF-8", MARK ("\xef\xbb\xbf") },    { "UTF-32LE", MARK ("\xff\xfe\0\0") },
  { "UTF-32BE", MARK ("\0\0\xfe\xff") }, { "UTF-16LE", MARK ("\xff\xfe") },
  { "UTF-16BE", MARK ("\xfe\xff") },     { NULL },
};

/* The first that @bytes bear, or else the one that ends the table. */
static const Mark *
find_mark (const Mark *mark, GBytes *bytes)
{
  gsize size;
  const char *data = g_bytes_get_data (bytes, &size);

  while (mark->meaning != NULL
         && (size < mark->offset + mark->length
             || memcmp (data + mark->offset, mark->bytes, mark->length) != 0))
    mark++;

  return mark;
}

static gsize
get_limit (const AgsRecipient *server)
{
  return server->max_attachment_size > 0
             ? MIN (server->max_attachment_size, AGS_MAX_ATTACHMENT_SIZE)
             : AGS_MAX_ATTACHMENT_SIZE;
}

static gboolean
check_size (const AgsRecipient *server, const char *name, guint64 size, GError **error)
{
  g_autofree char *limit = NULL;

  if (size <= get_limit (server))
    return TRUE;

  limit = g_format_size_full (get_limit (server), G_FORMAT_SIZE_IEC_UNITS);
  /* Translators: the name of a file, then a size. */
  g_set_error (error, AGS_ERROR, AGS_ERROR_LIMIT, _ ("“%1$s” is larger than the limit of %2$s."),
               name, limit);
  return FALSE;
}

/* Whether they hold a byte that no text has in an encoding of one or two bytes a character. */
static gboolean
is_binary (const char *data, gsize size)
{
  for (gsize i = 0; i < size; i++)
    if ((guchar) data[i] < ' ' && !g_ascii_isspace (data[i]) && data[i] != '\x1a'
        && data[i] != '\x1b')
      return TRUE;

  return FALSE;
}

/* NULL unless they are text. */
static GBytes *
decode (GBytes *bytes, const char **code_page)
{
  const Mark *mark = find_mark (encodings, bytes);
  const char *encoding = mark->meaning;
  gsize size;
  const char *data = g_bytes_get_data (bytes, &size);
  g_autofree char *text = NULL;

  if (encoding == NULL && (size == 0 || g_utf8_validate_len (data, size, NULL)))
    return g_bytes_ref (bytes);
  if (encoding == NULL && is_binary (data, size))
    return NULL;
  if (encoding == NULL)
    /* Translators: the encoding in which Windows saves text in your language, as iconv names it. */
    encoding = *code_page = C_ ("code page", "Windows-1252");

  text = g_convert (data + mark->length, (gssize) (size - mark->length), "UTF-8", encoding, NULL,
                    &size, NULL);
  if (text == NULL || !g_utf8_validate_len (text, size, NULL))
    return NULL;

  return g_bytes_new_take (g_steal_pointer (&text), size);
}

/* Of bytes that cannot be decoded. NULL if they are text all the same. */
static char *
guess_media_type (const char *name, GBytes *bytes)
{
  gsize size;
  const guchar *data = g_bytes_get_data (bytes, &size);
  g_autofree char *type = g_content_type_guess (name, data, size, NULL);

  if (!is_binary ((const char *) data, size) || g_content_type_is_a (type, TEXT))
    return NULL;

  return g_content_type_get_mime_type (type) ?: g_strdup ("application/octet-stream");
}

GVariant *
ags_attachment_new (const AgsRecipient *server, const char *name, GBytes *bytes, GString *remarks,
                    GError **error)
{
  const char *code_page = NULL;
  const char *format = find_mark (formats, bytes)->meaning;
  g_autoptr (GBytes) text = format == NULL ? decode (bytes, &code_page) : NULL;
  g_autofree char *type = text != NULL     ? g_strdup (TEXT)
                          : format != NULL ? g_strdup (format)
                                           : guess_media_type (name, bytes);
  GBytes *content = text != NULL ? text : bytes;

  if (!check_size (server, name, g_bytes_get_size (content), error))
    return NULL;

  if (text != NULL && code_page != NULL)
    {
      /* Translators: the name of a file, then of an encoding. */
      g_string_append_printf (remarks, _ ("“%1$s” was read as %2$s."), name, code_page);
      g_string_append_c (remarks, '\n');
    }

  if (type == NULL
      && memchr (g_bytes_get_data (bytes, NULL), '\0', g_bytes_get_size (bytes)) != NULL)
    g_set_error (error, AGS_ERROR, AGS_ERROR_REFUSED,
                 /* Translators: %s is the name of a file. */
                 _ ("“%s” is text with null bytes. Save it as UTF-8 without them first."), name);
  else if (type == NULL)
    g_set_error (error, AGS_ERROR, AGS_ERROR_REFUSED,
                 /* Translators: %s is the name of a file. */
                 _ ("“%s” is text in an unknown encoding. Save it as UTF-8 first."), name);
  else if (server->accepts_media_type != NULL && !server->accepts_media_type (type))
    g_set_error (error, AGS_ERROR, AGS_ERROR_UNSUPPORTED,
                 /* Translators: the name of a file, of an agent, and a type such as image/png. */
                 _ ("“%1$s” is of a type that %2$s does not take (%3$s)."), name, server->name,
                 type);
  else
    return g_variant_ref_sink (
        g_variant_new ("(ss@ay)", name, type,
                       g_variant_new_from_bytes (G_VARIANT_TYPE_BYTESTRING, content, TRUE)));

  return NULL;
}

GBytes *
ags_attachment_read_bytes (GInputStream *stream, gsize limit, GCancellable *cancellable,
                           GError **error)
{
  /* Only the pages that get filled take memory. */
  g_autofree char *data = g_malloc (limit + 1);
  gsize size;

  if (!g_input_stream_read_all (stream, data, limit + 1, &size, cancellable, error))
    return NULL;

  return g_bytes_new_take (g_realloc (g_steal_pointer (&data), size), size);
}

/* A file can be larger than it claims. */
static GBytes *
read_bytes (GFile *file, gsize limit, GCancellable *cancellable, GError **error)
{
  g_autoptr (GFileInputStream) stream = g_file_read (file, cancellable, error);

  return stream != NULL
             ? ags_attachment_read_bytes (G_INPUT_STREAM (stream), limit, cancellable, error)
             : NULL;
}

GVariant *
ags_attachment_read (const AgsRecipient *server, GFile *file, GString *remarks,
                     GCancellable *cancellable, GError **error)
{
  g_autofree char *basename = g_file_get_basename (file);
  g_autofree char *name = g_filename_display_name (basename != NULL ? basename : "");
  GFileType kind = g_file_query_file_type (file, G_FILE_QUERY_INFO_NONE, cancellable);
  g_autoptr (GError) cause = NULL;
  g_autoptr (GBytes) bytes = NULL;

  if (kind == G_FILE_TYPE_DIRECTORY)
    g_set_error (error, AGS_ERROR, AGS_ERROR_REFUSED,
                 /* Translators: %s is the name of a folder. */
                 _ ("“%s” is a folder. Only files can be attached."), name);
  else if (kind == G_FILE_TYPE_SPECIAL)
    /* Translators: %s is the name of a device, a pipe or the like. */
    g_set_error (error, AGS_ERROR, AGS_ERROR_REFUSED, _ ("“%s” is not an ordinary file."), name);
  else if ((bytes = read_bytes (file, get_limit (server), cancellable, &cause)) == NULL)
    {
      g_autofree char *reason = g_utf8_make_valid (cause->message, -1);

      /* Translators: the name of a file, then the system’s reason. */
      g_set_error (error, cause->domain, cause->code, _ ("“%1$s” cannot be read. %2$s"), name,
                   reason);
    }
  else if (check_size (server, name, g_bytes_get_size (bytes), error))
    return ags_attachment_new (server, name, bytes, remarks, error);

  return NULL;
}
