/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/drawings/ags-texture-cache.h"

/* So that looking for one stays quick. */
#define MAX_ENTRIES 1000

typedef struct
{
  guint id;
  AgsDrawingCanvas canvas;
  GdkTexture *texture;
} Entry;

/* The last to be used is first. */
static GQueue entries;
static gsize n_bytes;

static gsize
count_bytes (const AgsDrawingCanvas *canvas)
{
  return (gsize) canvas->columns * canvas->rows * 4;
}

GdkTexture *
ags_texture_cache_find (guint id, const AgsDrawingCanvas *canvas)
{
  for (GList *link = entries.head; link != NULL; link = link->next)
    {
      Entry *entry = link->data;

      if (entry->id == id && ags_drawing_canvas_equal (&entry->canvas, canvas))
        {
          g_queue_unlink (&entries, link);
          g_queue_push_head_link (&entries, link);
          return entry->texture;
        }
    }

  return NULL;
}

void
ags_texture_cache_add (guint id, const AgsDrawingCanvas *canvas, GdkTexture *texture)
{
  Entry entry = { id, *canvas, g_object_ref (texture) };

  g_queue_push_head (&entries, g_memdup2 (&entry, sizeof entry));
  n_bytes += count_bytes (canvas);

  while (n_bytes > AGS_TEXTURE_CACHE_BYTES || entries.length > MAX_ENTRIES)
    {
      g_autofree Entry *oldest = g_queue_pop_tail (&entries);

      n_bytes -= count_bytes (&oldest->canvas);
      g_object_unref (oldest->texture);
    }
}
