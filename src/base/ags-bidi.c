/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "base/ags-bidi.h"

#define LEFT_TO_RIGHT_MARK 0x200E
#define FIRST_STRONG_ISOLATE 0x2068
#define POP_DIRECTIONAL_ISOLATE 0x2069
#define CONTROL_BYTES 3

/* Each that opens, and then the one that closes it. */
static const gunichar quotes[][2] = {
  { 0x201C, 0x201D }, /* English and Chinese */
  { 0x00BB, 0x00AB }, /* German */
  { 0x201E, 0x201C }, /* German too, and Czech */
  { 0x00AB, 0x00BB }, /* French and Russian */
};

static gboolean
starts_with_control (const char *text)
{
  gunichar character = *text == '\xE2' ? g_utf8_get_char_validated (text, -1) : 0;

  return (character >= 0x202A && character <= 0x202E)
         || (character >= 0x2066 && character <= 0x2069);
}

static gboolean
has_right_to_left (const char *start, const char *end)
{
  for (; start < end; start = g_utf8_next_char (start))
    if (ags_bidi_is_right_to_left (g_utf8_get_char (start)))
      return TRUE;

  return FALSE;
}

static void
append_isolated (GString *text, const char *start, const char *end)
{
  gboolean isolates = has_right_to_left (start, end);

  if (isolates)
    g_string_append_unichar (text, FIRST_STRONG_ISOLATE);
  g_string_append_len (text, start, end - start);
  if (isolates)
    g_string_append_unichar (text, POP_DIRECTIONAL_ISOLATE);
}

/* Where the quotation that @opening begins ends, at the latest with @rest; NULL if it begins none.
 */
static const char *
find_closing (gunichar opening, const char *rest)
{
  for (gsize i = 0; i < G_N_ELEMENTS (quotes); i++)
    if (quotes[i][0] == opening)
      return g_utf8_strchr (rest, -1, quotes[i][1]) ?: rest + strlen (rest);

  return NULL;
}

gboolean
ags_bidi_is_right_to_left (gunichar character)
{
  return (character >= 0x0590 && character <= 0x08FF)
         || (character >= 0xFB1D && character <= 0xFDFF)
         || (character >= 0xFE70 && character <= 0xFEFC)
         || (character >= 0x10800 && character <= 0x10FFF)
         || (character >= 0x1E800 && character <= 0x1EFFF);
}

char *
ags_bidi_drop_controls (char *text)
{
  char *kept = text;

  if (text == NULL)
    return NULL;

  for (const char *at = text; *at != '\0';)
    if (starts_with_control (at))
      at += CONTROL_BYTES;
    else
      *kept++ = *at++;

  *kept = '\0';
  return text;
}

char *
ags_bidi_join (const char *const *names, gsize n_names)
{
  GString *joined = g_string_new (NULL);

  for (gsize i = 0; i < n_names; i++)
    if (names[i] != NULL)
      {
        g_autofree char *name = ags_bidi_drop_controls (g_utf8_make_valid (names[i], -1));

        if (joined->len > 0)
          g_string_append (joined, " · ");
        append_isolated (joined, name, name + strlen (name));
      }

  return g_string_free (joined, FALSE);
}

char *
ags_bidi_isolate_quoted (const char *sentence)
{
  g_autofree char *plain = NULL;
  gboolean is_right_to_left = FALSE;
  GString *shown;

  if (sentence == NULL)
    return NULL;

  plain = ags_bidi_drop_controls (g_utf8_make_valid (sentence, -1));
  shown = g_string_new (NULL);
  for (const char *at = plain; *at != '\0';)
    {
      gunichar character = g_utf8_get_char (at);
      const char *closing = find_closing (character, g_utf8_next_char (at));

      is_right_to_left |= ags_bidi_is_right_to_left (character);
      g_string_append_unichar (shown, character);
      at = g_utf8_next_char (at);
      if (closing == NULL)
        continue;

      append_isolated (shown, at, closing);
      at = *closing != '\0' ? g_utf8_next_char (closing) : closing;
      g_string_append_len (shown, closing, at - closing);
    }

  /* Pango takes a paragraph’s direction from its first letter, isolated or not. */
  if (!is_right_to_left && shown->len > strlen (plain))
    g_string_prepend_unichar (shown, LEFT_TO_RIGHT_MARK);
  return g_string_free (shown, FALSE);
}
