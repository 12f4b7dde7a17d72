/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What the app and agent-shell-renderer say to each other, a request and then its reply, on the
 * renderer's standard input and output. They are built together, so structs travel as they are. */

#pragma once

#include <glib.h>

G_BEGIN_DECLS

#define AGS_DRAWING_MAX_SOURCE 32768
#define AGS_DRAWING_MAX_DETAIL 200
#define AGS_DRAWING_MAX_SIDE 8192
#define AGS_DRAWING_MAX_PIXELS 8000000

typedef enum
{
  AGS_DRAWING_DIAGRAM,
  AGS_DRAWING_FORMULA,
  AGS_DRAWING_INLINE_FORMULA,
} AgsDrawingKind;

/* A renderer that is ended by a limit gives this as its exit status. */
typedef enum
{
  AGS_DRAWING_DONE,
  AGS_DRAWING_FAILED,
  AGS_DRAWING_INVALID,
  AGS_DRAWING_UNSUPPORTED,
  AGS_DRAWING_TOO_LARGE,
  AGS_DRAWING_TOO_SLOW,
} AgsDrawingStatus;

/* In ems of the text around the drawing. The depth is how much of it is below the baseline. */
typedef struct
{
  float width;
  float height;
  float depth;
} AgsDrawingSize;

/* As 0xRRGGBBAA. The background is what the picture will lie on. */
typedef struct
{
  guint32 text;
  guint32 background;
  guint32 accent;
} AgsDrawingColors;

/* The pixels that are wanted, and where among them the drawing starts. With none, it is measured.
 */
typedef struct
{
  guint32 columns;
  guint32 rows;
  float left;
  float top;
  float pixels_per_em;
  guint32 is_opaque;
  AgsDrawingColors colors;
} AgsDrawingCanvas;

static inline gboolean
ags_drawing_canvas_equal (const AgsDrawingCanvas *a, const AgsDrawingCanvas *b)
{
  return a->columns == b->columns && a->rows == b->rows && a->left == b->left && a->top == b->top
         && a->pixels_per_em == b->pixels_per_em && a->is_opaque == b->is_opaque
         && memcmp (&a->colors, &b->colors, sizeof a->colors) == 0;
}

/* The source follows. */
typedef struct
{
  guint32 kind;
  guint32 length;
  char font_family[64];
  AgsDrawingCanvas canvas;
} AgsDrawingRequest;

/* The pixels follow, in Cairo's ARGB32, or else the detail of a failure. */
typedef struct
{
  guint32 status;
  guint32 length;
  AgsDrawingSize size;
} AgsDrawingReply;

G_END_DECLS
