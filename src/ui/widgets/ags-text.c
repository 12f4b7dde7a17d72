/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/widgets/ags-text.h"

#include <pango/pango.h>

#include <glib/gi18n.h>

#include "base/ags-bidi.h"

/* More than any indentation or gap between paragraphs. */
#define MAX_BLANKS 24
#define MAX_BLANK_LINES 2
#define LEFT_TO_RIGHT_MARK "\u200e"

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

/* Returns how much of @text it has dealt with. */
static gsize
append_blanks (GString *shown, const char *text)
{
  gsize length = strspn (text, " \t\n"), last_break = 0;
  guint n_breaks = 0, n_spaces = strspn (text, " \t"), width = 0;

  for (gsize i = 0; i < length; i++)
    if (text[i] == '\n')
      {
        n_breaks++;
        last_break = i;
      }

  if (n_breaks > MAX_BLANK_LINES + 1)
    {
      g_string_append_c (shown, '\n');
      g_string_append_printf (
          shown, ngettext ("⟨%'u blank line⟩", "⟨%'u blank lines⟩", n_breaks - 1), n_breaks - 1);
      return last_break;
    }

  for (guint i = 0; i < n_spaces; i++)
    width += text[i] == '\t' ? 4 : 1;

  if (width > MAX_BLANKS)
    g_string_append_printf (shown, ngettext ("⟨%'u space⟩", "⟨%'u spaces⟩", n_spaces), n_spaces);
  else
    g_string_append_len (shown, text, MAX (n_spaces, 1));

  return MAX (n_spaces, 1);
}

char *
ags_text_reveal_command (const char *text)
{
  g_autofree char *revealed = ags_text_reveal_controls (text);
  GString *shown = g_string_new (NULL);
  gboolean was_right_to_left = FALSE;

  for (const char *at = revealed; *at != '\0';)
    {
      gunichar character = g_utf8_get_char (at);

      /* Between two marks, a word takes neither its neighbours nor its line along. */
      if (ags_bidi_is_right_to_left (character) != was_right_to_left)
        g_string_append (shown, LEFT_TO_RIGHT_MARK);
      was_right_to_left = ags_bidi_is_right_to_left (character);

      if (*at == ' ' || *at == '\t' || *at == '\n')
        at += append_blanks (shown, at);
      else
        {
          g_string_append_unichar (shown, character);
          at = g_utf8_next_char (at);
        }
    }

  return g_string_free (shown, FALSE);
}

char *
ags_text_name_time (gint64 time)
{
  gint64 wait = CLAMP (time, 0, G_MAXINT64 / 1000) * 1000 - g_get_real_time ();
  g_autoptr (GDateTime) date = NULL;

  if (wait >= G_TIME_SPAN_MINUTE)
    date = g_date_time_new_from_unix_local (time / 1000);

  if (date == NULL)
    return NULL;

  /* Translators: when something will happen, as for g_date_time_format (). */
  return g_date_time_format (date, wait < 12 * G_TIME_SPAN_HOUR ? _ ("at %H:%M")
                                                                : _ ("on %-d %B at %H:%M"));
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
