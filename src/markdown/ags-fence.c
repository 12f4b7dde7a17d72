/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "markdown/ags-fence.h"

#include <string.h>

#define MIN_BLOCK_FENCE 3

/* More backticks than @text has in a row. */
static char *
make_fence (const char *text, gsize length)
{
  while ((text = strchr (text, '`')) != NULL)
    {
      gsize run = strspn (text, "`");

      length = MAX (length, run + 1);
      text += run;
    }

  return g_strnfill (length, '`');
}

void
ags_append_code_span (GString *out, const char *text)
{
  g_autofree char *fence = make_fence (text, 1);
  gboolean is_padded =
      *text == ' ' && g_str_has_suffix (text, " ") && text[strspn (text, " ")] != '\0';
  const char *padding = strlen (fence) > 1 || is_padded ? " " : "";

  g_string_append_printf (out, "%s%s%s%s%s", fence, padding, text, padding, fence);
}

void
ags_append_code_block (GString *out, const char *language, const char *text)
{
  g_autofree char *fence = make_fence (text, MIN_BLOCK_FENCE);

  g_string_append_printf (out, "%s%s\n%s%s%s\n", fence, language, text,
                          g_str_has_suffix (text, "\n") ? "" : "\n", fence);
}
