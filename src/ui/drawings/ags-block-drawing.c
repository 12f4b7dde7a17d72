/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/drawings/ags-block-drawing.h"

#include "ui/drawings/ags-drawings-style.h"

AgsDrawing *
ags_block_acquire_drawing (AgsBlock *block)
{
  const char *language = ags_block_get_language (block);
  gboolean is_diagram = g_ascii_strcasecmp (language, "mermaid") == 0;
  g_autofree char *source = NULL;

  if (ags_block_is_open (block) || !(is_diagram || g_str_equal (language, AGS_LANGUAGE_MATH)))
    return NULL;

  ags_drawings_ensure_style ();
  source = ags_block_dup_whole_text (block);
  return ags_drawing_acquire (is_diagram ? AGS_DRAWING_DIAGRAM : AGS_DRAWING_FORMULA, source);
}
