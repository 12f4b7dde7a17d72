/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Draws formulas and diagrams for the app, until its input ends. What it is given comes from a
 * model, so before it reads any it gives up files, the network and starting programs. Its argument
 * is the family of the app's font. */

#include "config.h"

#include <errno.h>
#include <librsvg/rsvg.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/ags-util.h"
#include "renderer/ags-confinement.h"
#include "renderer/ags-fonts.h"
#include "renderer/ags-limits.h"
#include "renderer/ags-scripts.h"

#define MAX_SECONDS 5
#define MAX_BYTES (768 << 20)

typedef struct
{
  AgsLimits *limits;
  const char *font_family;
  gboolean can_open_fonts;
} Setup;

static void
receive (gpointer buffer, gsize length)
{
  for (gssize count; length > 0; buffer = (char *) buffer + count, length -= count)
    if ((count = TEMP_FAILURE_RETRY (read (STDIN_FILENO, buffer, length))) <= 0)
      _exit (AGS_DRAWING_DONE);
}

static void
send_all (gconstpointer buffer, gsize length)
{
  for (gssize count; length > 0; buffer = (const char *) buffer + count, length -= count)
    if ((count = TEMP_FAILURE_RETRY (write (STDOUT_FILENO, buffer, length))) <= 0)
      _exit (AGS_DRAWING_FAILED);
}

static guchar *
rasterize (const char *svg, const AgsDrawingSize *size, const AgsDrawingCanvas *canvas)
{
  RsvgHandle *handle = rsvg_handle_new_from_data ((const guint8 *) svg, strlen (svg), NULL);
  g_autofree guchar *pixels = g_malloc0_n (canvas->rows, canvas->columns * 4);
  cairo_surface_t *surface = cairo_image_surface_create_for_data (
      pixels, CAIRO_FORMAT_ARGB32, canvas->columns, canvas->rows, canvas->columns * 4);
  cairo_t *cr = cairo_create (surface);
  RsvgRectangle place = { canvas->left, canvas->top, size->width * canvas->pixels_per_em,
                          size->height * canvas->pixels_per_em };
  guint32 background = canvas->colors.background;
  gboolean is_drawn;

  if (canvas->is_opaque)
    {
      cairo_set_source_rgb (cr, (background >> 24) / 255.0, (background >> 16 & 0xff) / 255.0,
                            (background >> 8 & 0xff) / 255.0);
      cairo_paint (cr);
    }

  is_drawn = handle != NULL && rsvg_handle_render_document (handle, cr, &place, NULL);
  g_clear_object (&handle);
  cairo_destroy (cr);
  cairo_surface_destroy (surface);

  return is_drawn ? g_steal_pointer (&pixels) : NULL;
}

static gboolean
is_sound (const AgsDrawingRequest *request)
{
  const AgsDrawingCanvas *canvas = &request->canvas;

  return request->kind <= AGS_DRAWING_INLINE_FORMULA && request->length <= AGS_DRAWING_MAX_SOURCE
         && request->font_family[sizeof request->font_family - 1] == '\0'
         && MAX (canvas->columns, canvas->rows) <= AGS_DRAWING_MAX_SIDE
         && canvas->columns * canvas->rows <= AGS_DRAWING_MAX_PIXELS;
}

static void
answer (JSCContext *scripts, AgsLimits *limits)
{
  AgsDrawingRequest request;
  AgsDrawingReply reply = { 0 };
  g_autofree char *source = NULL;
  g_autofree char *text = NULL;
  g_autofree guchar *pixels = NULL;

  receive (&request, sizeof request);
  if (!is_sound (&request))
    _exit (AGS_DRAWING_FAILED);
  source = g_malloc0 (request.length + 1);
  receive (source, request.length);

  ags_limits_begin_job (limits);
  text = ags_scripts_draw (scripts, &request, source, &reply);
  if (reply.status != AGS_DRAWING_DONE)
    reply.length = text != NULL ? MIN (strlen (text), AGS_DRAWING_MAX_DETAIL) : 0;
  else if (request.canvas.columns > 0)
    {
      pixels = text != NULL ? rasterize (text, &reply.size, &request.canvas) : NULL;
      if (pixels != NULL)
        reply.length = request.canvas.columns * request.canvas.rows * 4;
      else
        reply.status = AGS_DRAWING_FAILED;
    }
  ags_limits_end_job (limits);

  send_all (&reply, sizeof reply);
  send_all (pixels != NULL ? (gpointer) pixels : text, reply.length);
}

static gpointer
serve (gpointer data)
{
  Setup *setup = data;
  JSCContext *scripts = ags_scripts_new ();

  if (!setup->can_open_fonts)
    {
      ags_fonts_load (setup->font_family);
      ags_fonts_load ("monospace");
    }
  if (!ags_confine_calls (setup->can_open_fonts))
    _exit (AGS_DRAWING_FAILED);

  for (;;)
    answer (scripts, setup->limits);
}

int
main (int argc, char **argv)
{
  g_auto (GStrv) files = ags_fonts_list_files ();
  Setup setup = { ags_limits_new (MAX_SECONDS, MAX_BYTES), argc > 1 ? argv[1] : "sans-serif" };

  if (setup.limits == NULL)
    return AGS_DRAWING_FAILED;

  /* A core would hold part of a conversation. */
  setrlimit (RLIMIT_CORE, &(struct rlimit){ 0 });
  /* JavaScriptCore opens it as it starts. */
  ags_strv_add (&files, "/dev/urandom");
  setup.can_open_fonts = ags_confine_files ((const char *const *) files);
  ags_limits_run (setup.limits, serve, &setup);
}
