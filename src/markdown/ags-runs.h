/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A block’s markup, taken apart again. */

#pragma once

#include <glib.h>

G_BEGIN_DECLS

typedef enum
{
  AGS_RUN_STRONG = 1 << 0,
  AGS_RUN_EMPHASIS = 1 << 1,
  AGS_RUN_STRIKE = 1 << 2,
  AGS_RUN_LINK = 1 << 3,
  AGS_RUN_CODE = 1 << 4,
  AGS_RUN_FORMULA = 1 << 5,
} AgsRunStyle;

/* Text that is all in one style. */
typedef struct
{
  GString *text;
  AgsRunStyle style;
  /* NULL outside a link. The title is empty if it has none. */
  char *address;
  char *title;
} AgsRun;

/* An AgsRun for each stretch of @markup between those bytes of its @text, which has none of our
 * directional marks. Part of a formula is only text, and blank space at the edge of a style is
 * outside it. */
GPtrArray *ags_runs_read (const char *markup, const char *text, gsize start, gsize end);
gboolean ags_runs_equal (GPtrArray *a, GPtrArray *b);

G_END_DECLS
