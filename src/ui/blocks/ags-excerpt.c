/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/blocks/ags-excerpt.h"

#include "markdown/ags-terminal-text.h"

static gboolean
is_line_end (gunichar c)
{
  return c == '\n' || c == '\r' || c == 0x2028 || c == 0x2029;
}

char *
ags_excerpt (const char *text, gsize max_lines, gsize max_bytes, const char **rest)
{
  GString *excerpt = g_string_new (NULL);
  gsize n_lines = 1;

  while (*text != '\0' && excerpt->len < max_bytes)
    {
      gunichar c = g_utf8_get_char_validated (text, -1);

      if (!g_unichar_validate (c))
        {
          g_string_append (excerpt, "\uFFFD");
          text++;
          continue;
        }

      text += ags_measure_escape_sequence (text) ?: (gsize) (g_utf8_next_char (text) - text);
      if (c == '\r' && *text == '\n')
        continue;
      else if (is_line_end (c))
        {
          if (n_lines++ == max_lines)
            break;
          g_string_append_c (excerpt, '\n');
        }
      else if (c == '\t' || !g_unichar_iscntrl (c))
        g_string_append_unichar (excerpt, c);
    }

  *rest = text;

  return g_string_free (excerpt, FALSE);
}
