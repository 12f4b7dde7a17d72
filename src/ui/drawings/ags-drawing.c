/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include <glib/gi18n.h>

#include "ui/drawings/ags-drawing.h"

#include "base/ags-property.h"
#include "ui/drawings/ags-renderer.h"
#include "ui/drawings/ags-texture-cache.h"

#define MAX_UNUSED_BYTES (2 << 20)
#define BYTES_PER_DRAWING 400

struct _AgsDrawing
{
  GObject parent_instance;

  guint id;
  AgsDrawingKind kind;
  /* A line for its kind and font, and then its source. */
  char *key;
  const char *source;
  char *font_family;

  AgsDrawingSize size;
  char *problem;
  gboolean prefers_source;

  GCancellable *measuring;
  guint n_users;
  GList unused_link;
};

G_DEFINE_FINAL_TYPE (AgsDrawing, ags_drawing, G_TYPE_OBJECT)

static GHashTable *drawings;
/* The last to be released is first. */
static GQueue unused;
static gsize n_unused_bytes;

static char *
describe (AgsDrawingStatus status, const char *detail)
{
  if (status == AGS_DRAWING_TOO_LARGE)
    return g_strdup (_ ("Too large to draw"));
  if (status == AGS_DRAWING_TOO_SLOW)
    return g_strdup (_ ("Took too long to draw"));
  if (status == AGS_DRAWING_FAILED || *detail == '\0')
    return g_strdup (_ ("Could not be drawn"));
  if (status == AGS_DRAWING_UNSUPPORTED)
    /* Translators: %s is Mermaid’s name for a kind of diagram, such as “gantt”. */
    return g_strdup_printf (_ ("Diagrams of the kind “%s” are not drawn"), detail);

  /* Translators: %s is the line that is at fault, or a message in English. */
  return g_strdup_printf (_ ("Could not be drawn: %s"), detail);
}

static void
fail (AgsDrawing *self, const GError *error)
{
  if (error->domain == AGS_RENDERER_ERROR && self->problem == NULL)
    self->problem = describe (error->code, error->message);
}

static void measure (AgsDrawing *self);

static void
measured_cb (GObject *object, GAsyncResult *result, gpointer data)
{
  AgsDrawing *self = AGS_DRAWING (object);
  g_autoptr (GError) error = NULL;
  AGS_NOTIFY_ON_RETURN (self);

  g_clear_object (&self->measuring);
  if (!ags_renderer_draw_finish (result, &self->size, NULL, &error))
    fail (self, error);

  /* It may have been given up, and then wanted again. */
  if (self->n_users > 0)
    measure (self);
}

static void
measure (AgsDrawing *self)
{
  if (self->measuring != NULL || self->problem != NULL || self->size.width > 0)
    return;

  self->measuring = g_cancellable_new ();
  ags_renderer_draw_async (self, self->kind, self->source, self->font_family,
                           &(AgsDrawingCanvas){ 0 }, self->measuring, measured_cb, NULL);
}

static void
painted_cb (GObject *object, GAsyncResult *result, gpointer data)
{
  AgsDrawing *self = AGS_DRAWING (object);
  g_autoptr (GTask) task = data;
  g_autoptr (GError) error = NULL;
  GdkTexture *texture = NULL;
  AGS_NOTIFY_ON_RETURN (self);

  if (ags_renderer_draw_finish (result, NULL, &texture, &error))
    ags_texture_cache_add (self->id, g_task_get_task_data (task), texture);
  else
    fail (self, error);

  g_task_return_pointer (task, texture, g_object_unref);
}

static char *
dup_font_family (void)
{
  g_autofree char *name = NULL;
  g_autoptr (PangoFontDescription) font = NULL;

  g_object_get (gtk_settings_get_default (), "gtk-font-name", &name, NULL);
  font = pango_font_description_from_string (name != NULL ? name : "");
  return g_strdup (pango_font_description_get_family (font) ?: "sans-serif");
}

static gsize
count_bytes (AgsDrawing *self)
{
  return BYTES_PER_DRAWING + strlen (self->key);
}

static void
stop_counting_as_unused (AgsDrawing *self)
{
  g_queue_unlink (&unused, &self->unused_link);
  n_unused_bytes -= count_bytes (self);
}

static void
ags_drawing_finalize (GObject *object)
{
  AgsDrawing *self = AGS_DRAWING (object);

  g_free (self->key);
  g_free (self->font_family);
  g_free (self->problem);

  G_OBJECT_CLASS (ags_drawing_parent_class)->finalize (object);
}

static void
ags_drawing_class_init (AgsDrawingClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_drawing_finalize;

  AGS_PROPERTY (klass, "is-shown", G_TYPE_BOOLEAN, ags_drawing_is_shown);
  AGS_PROPERTY (klass, "problem", G_TYPE_STRING, ags_drawing_get_problem);
}

static void
ags_drawing_init (AgsDrawing *self)
{
  static guint last_id;

  self->id = ++last_id;
  self->unused_link.data = self;
}

AgsDrawing *
ags_drawing_acquire (AgsDrawingKind kind, const char *source)
{
  g_autofree char *font_family = NULL;
  g_autofree char *key = NULL;
  gboolean is_too_large;
  AgsDrawing *self;

  if (!ags_renderer_is_installed ())
    return NULL;
  if (drawings == NULL)
    drawings = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, g_object_unref);

  /* All that are too large are one drawing, with no source. */
  is_too_large = strnlen (source, AGS_DRAWING_MAX_SOURCE + 1) > AGS_DRAWING_MAX_SOURCE;
  source = is_too_large ? "" : source;
  font_family = dup_font_family ();
  key = g_strdup_printf ("%d %d %s\n%s", kind, is_too_large, font_family, source);

  self = g_hash_table_lookup (drawings, key);
  if (self == NULL)
    {
      self = g_object_new (AGS_TYPE_DRAWING, NULL);
      self->kind = kind;
      self->source = key + strlen (key) - strlen (source);
      self->key = g_steal_pointer (&key);
      self->font_family = g_steal_pointer (&font_family);
      self->problem = is_too_large ? describe (AGS_DRAWING_TOO_LARGE, "") : NULL;
      g_hash_table_insert (drawings, self->key, self);
    }
  else if (self->n_users == 0)
    stop_counting_as_unused (self);

  measure (self);
  return ags_drawing_hold (self);
}

AgsDrawing *
ags_drawing_hold (AgsDrawing *self)
{
  self->n_users++;
  return self;
}

void
ags_drawing_release (AgsDrawing *self)
{
  if (--self->n_users > 0)
    return;

  g_cancellable_cancel (self->measuring);
  g_queue_push_head_link (&unused, &self->unused_link);
  n_unused_bytes += count_bytes (self);

  while (n_unused_bytes > MAX_UNUSED_BYTES)
    {
      AgsDrawing *oldest = unused.tail->data;

      stop_counting_as_unused (oldest);
      g_hash_table_remove (drawings, oldest->key);
    }
}

AgsDrawingKind
ags_drawing_get_kind (AgsDrawing *self)
{
  return self->kind;
}

const char *
ags_drawing_get_name (AgsDrawing *self)
{
  return self->kind == AGS_DRAWING_DIAGRAM ? _ ("Diagram") : _ ("Formula");
}

const char *
ags_drawing_get_source (AgsDrawing *self)
{
  return self->source;
}

const AgsDrawingSize *
ags_drawing_get_size (AgsDrawing *self)
{
  return self->problem == NULL && self->size.width > 0 ? &self->size : NULL;
}

const char *
ags_drawing_get_problem (AgsDrawing *self)
{
  return self->problem;
}

gboolean
ags_drawing_is_shown (AgsDrawing *self)
{
  return ags_drawing_get_size (self) != NULL && !self->prefers_source;
}

void
ags_drawing_set_prefers_source (AgsDrawing *self, gboolean prefers_source)
{
  AGS_NOTIFY_ON_RETURN (self);

  self->prefers_source = prefers_source;
}

GdkTexture *
ags_drawing_find_texture (AgsDrawing *self, const AgsDrawingCanvas *canvas)
{
  return ags_texture_cache_find (self->id, canvas);
}

void
ags_drawing_paint_async (AgsDrawing *self, const AgsDrawingCanvas *canvas,
                         GCancellable *cancellable, GAsyncReadyCallback callback,
                         gpointer user_data)
{
  GTask *task = g_task_new (self, NULL, callback, user_data);

  g_task_set_source_tag (task, ags_drawing_paint_async);
  g_task_set_task_data (task, g_memdup2 (canvas, sizeof *canvas), g_free);
  ags_renderer_draw_async (self, self->kind, self->source, self->font_family, canvas, cancellable,
                           painted_cb, task);
}

GdkTexture *
ags_drawing_paint_finish (AgsDrawing *self, GAsyncResult *result)
{
  return g_task_propagate_pointer (G_TASK (result), NULL);
}
