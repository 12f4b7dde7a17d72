/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/chat/ags-chat-text.h"

#include <pango/pango.h>

static gboolean
is_continuation_byte (char byte)
{
  return ((guchar) byte & 0xC0) == 0x80;
}

static gboolean
is_deceptive (gunichar character)
{
  if (character == '\n' || character == '\t' || character == ' ')
    return FALSE;

  switch (g_unichar_type (character))
    {
    case G_UNICODE_CONTROL:
    case G_UNICODE_FORMAT:
    case G_UNICODE_LINE_SEPARATOR:
    case G_UNICODE_PARAGRAPH_SEPARATOR:
    case G_UNICODE_SPACE_SEPARATOR:
      return TRUE;
    default:
      return pango_is_zero_width (character);
    }
}

gboolean
ags_text_is_blank (const char *text)
{
  return text[strspn (text, " \t\r\n")] == '\0';
}

gsize
ags_text_measure_start (const char *text, gsize max_bytes, guint max_lines)
{
  gsize length = 0;

  for (; length < max_bytes && text[length] != '\0'; length++)
    if (text[length] == '\n' && --max_lines == 0)
      break;

  while (length > 0 && is_continuation_byte (text[length]))
    length--;

  return length;
}

char *
ags_text_shorten (const char *text, gsize max_bytes, guint max_lines)
{
  gsize length = ags_text_measure_start (text, max_bytes, max_lines);
  g_autofree char *start = g_strchomp (g_strndup (text, length));

  return g_strconcat (start, ags_text_is_blank (text + length) ? "" : "…", NULL);
}

char *
ags_text_reveal_controls (const char *text)
{
  GString *shown = g_string_new (NULL);

  for (; *text != '\0'; text = g_utf8_next_char (text))
    {
      gunichar character = g_utf8_get_char (text);

      if (is_deceptive (character))
        g_string_append_printf (shown, "⟨U+%04X⟩", character);
      else
        g_string_append_unichar (shown, character);
    }

  return g_string_free (shown, FALSE);
}

void
ags_text_find_addition (const char *before, const char *now, gsize *start, gsize *end)
{
  gsize before_end = strlen (before);

  *start = 0;
  while (*start < before_end && before[*start] == now[*start])
    (*start)++;
  while (*start > 0 && is_continuation_byte (now[*start]))
    (*start)--;

  *end = strlen (now);
  while (MIN (before_end, *end) > *start && before[before_end - 1] == now[*end - 1])
    {
      before_end--;
      (*end)--;
    }
  while (is_continuation_byte (now[*end]))
    (*end)++;
}
