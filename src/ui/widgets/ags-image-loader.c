/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/widgets/ags-image-loader.h"

#include <glib/gi18n.h>

/* Most decoders hold the whole image before they scale it, at four bytes a pixel. */
#define MAX_MEGAPIXELS 36
#define PIECE_SIZE 4096

typedef struct
{
  char *base64;
  GBytes *bytes; /* if not that */
  int max_width;
  int max_height;
  gboolean is_too_large;
} Request;

static void
request_free (Request *request)
{
  g_free (request->base64);
  g_clear_pointer (&request->bytes, g_bytes_unref);
  g_free (request);
}

/* By content alone, and never a format such as SVG, which can refer to other files. */
static const char *
find_format (const guchar *data, gsize size)
{
  static const struct
  {
    const char *name;
    gsize offset;
    const char *magic;
  } formats[] = {
    { "png", 0, "\x89PNG" },
    { "jpeg", 0, "\xFF\xD8\xFF" },
    { "gif", 0, "GIF8" },
    { "webp", 8, "WEBP" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++)
    if (size >= formats[i].offset + strlen (formats[i].magic)
        && memcmp (data + formats[i].offset, formats[i].magic, strlen (formats[i].magic)) == 0)
      return formats[i].name;

  return NULL;
}

static void
size_prepared_cb (GdkPixbufLoader *loader, int width, int height, Request *request)
{
  double scale = MIN ((double) request->max_width / width, (double) request->max_height / height);

  /* A size of nothing makes the loader give up. */
  request->is_too_large = (gint64) width * height > MAX_MEGAPIXELS * 1000000;
  if (request->is_too_large)
    gdk_pixbuf_loader_set_size (loader, 0, 0);
  else if (scale < 1)
    gdk_pixbuf_loader_set_size (loader, MAX (width * scale, 1), MAX (height * scale, 1));
}

static GdkPixbuf *
read_pixbuf (GdkPixbufLoader *loader, const guchar *data, gsize size, Request *request)
{
  gboolean is_sound = TRUE;

  g_signal_connect (loader, "size-prepared", G_CALLBACK (size_prepared_cb), request);
  for (gsize done = 0; done < size && is_sound && !request->is_too_large; done += PIECE_SIZE)
    is_sound = gdk_pixbuf_loader_write (loader, data + done, MIN (size - done, PIECE_SIZE), NULL);
  is_sound &= gdk_pixbuf_loader_close (loader, NULL);

  if (!is_sound || request->is_too_large || gdk_pixbuf_loader_get_pixbuf (loader) == NULL)
    return NULL;

  return gdk_pixbuf_apply_embedded_orientation (gdk_pixbuf_loader_get_pixbuf (loader));
}

static GdkTexture *
create_texture (GdkPixbuf *pixbuf)
{
  g_autoptr (GBytes) pixels = gdk_pixbuf_read_pixel_bytes (pixbuf);

  return gdk_memory_texture_new (gdk_pixbuf_get_width (pixbuf), gdk_pixbuf_get_height (pixbuf),
                                 gdk_pixbuf_get_has_alpha (pixbuf) ? GDK_MEMORY_R8G8B8A8
                                                                   : GDK_MEMORY_R8G8B8,
                                 pixels, gdk_pixbuf_get_rowstride (pixbuf));
}

static const guchar *
get_data (Request *request, gsize *size)
{
  if (request->bytes != NULL)
    return g_bytes_get_data (request->bytes, size);

  return strlen (request->base64) > 1 ? g_base64_decode_inplace (request->base64, size) : NULL;
}

static void
decode (GTask *task, Request *request)
{
  gsize size = 0;
  const guchar *data = get_data (request, &size);
  const char *format = data != NULL ? find_format (data, size) : NULL;
  g_autoptr (GdkPixbufLoader) loader =
      format != NULL ? gdk_pixbuf_loader_new_with_type (format, NULL) : NULL;
  g_autoptr (GdkPixbuf) pixbuf = loader != NULL ? read_pixbuf (loader, data, size, request) : NULL;

  if (pixbuf != NULL)
    g_task_return_pointer (task, create_texture (pixbuf), g_object_unref);
  else if (loader == NULL)
    g_task_return_new_error (task, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED, "%s",
                             _ ("Images in this format cannot be shown"));
  else if (request->is_too_large)
    g_task_return_new_error (task, G_IO_ERROR, G_IO_ERROR_MESSAGE_TOO_LARGE,
                             _ ("Images of more than %d megapixels cannot be shown"),
                             MAX_MEGAPIXELS);
  else
    g_task_return_new_error (task, G_IO_ERROR, G_IO_ERROR_INVALID_DATA, "%s",
                             _ ("This image is damaged"));
}

static void
run_task (gpointer data, gpointer user_data)
{
  g_autoptr (GTask) task = data;

  if (!g_task_return_error_if_cancelled (task))
    decode (task, g_task_get_task_data (task));
}

static void
start (Request request, GCancellable *cancellable, GAsyncReadyCallback callback, gpointer user_data)
{
  static GThreadPool *pool;
  GTask *task = g_task_new (NULL, cancellable, callback, user_data);

  g_task_set_source_tag (task, start);
  g_task_set_task_data (task, g_memdup2 (&request, sizeof request), (GDestroyNotify) request_free);

  if (pool == NULL)
    pool = g_thread_pool_new (run_task, NULL, 1, FALSE, NULL);
  g_thread_pool_push (pool, task, NULL);
}

void
ags_load_image_async (const char *base64, int max_width, int max_height, GCancellable *cancellable,
                      GAsyncReadyCallback callback, gpointer user_data)
{
  start ((Request){ g_strdup (base64), NULL, max_width, max_height }, cancellable, callback,
         user_data);
}

void
ags_load_image_bytes_async (GBytes *bytes, int max_width, int max_height, GCancellable *cancellable,
                            GAsyncReadyCallback callback, gpointer user_data)
{
  start ((Request){ NULL, g_bytes_ref (bytes), max_width, max_height }, cancellable, callback,
         user_data);
}

GdkTexture *
ags_load_image_finish (GAsyncResult *result, GError **error)
{
  g_return_val_if_fail (g_task_is_valid (result, NULL), NULL);

  return g_task_propagate_pointer (G_TASK (result), error);
}
