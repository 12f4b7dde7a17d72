/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "store/ags-needle.h"

#define FIRST_FULL_WIDTH 0xFF01
#define LAST_FULL_WIDTH 0xFF5E

struct _AgsNeedle
{
  gunichar *characters;
  /* By its first byte, whether a character may begin a match. Most of a text is skipped by this. */
  guint8 may_begin[256];
};

static inline gunichar
fold_ascii (gunichar c)
{
  if (c >= 'A' && c <= 'Z')
    return c - 'A' + 'a';

  return c >= '\t' && c <= '\r' ? ' ' : c;
}

static const char *
match_at (const AgsNeedle *self, const char *text)
{
  for (const gunichar *wanted = self->characters; *wanted != 0; wanted++)
    {
      guchar byte = *text;

      if (*wanted
          != (byte < 0x80 ? fold_ascii (byte) : ags_fold_character (g_utf8_get_char (text))))
        return NULL;
      text = g_utf8_next_char (text);
    }

  return text;
}

gunichar
ags_fold_character (gunichar c)
{
  if (c < 0x80)
    return fold_ascii (c);
  if (c >= FIRST_FULL_WIDTH && c <= LAST_FULL_WIDTH)
    return fold_ascii (c - FIRST_FULL_WIDTH + '!');

  /* By way of the capital, which the two forms of sigma share. */
  return g_unichar_isspace (c) ? ' ' : g_unichar_tolower (g_unichar_toupper (c));
}

char *
ags_fold_text (const char *text)
{
  GString *folded = g_string_sized_new (strlen (text));

  for (; *text != '\0'; text = g_utf8_next_char (text))
    if ((guchar) *text < 0x80)
      g_string_append_c (folded, fold_ascii (*text));
    else
      g_string_append_unichar (folded, ags_fold_character (g_utf8_get_char (text)));

  return g_string_free (folded, FALSE);
}

AgsNeedle *
ags_needle_new (const char *query)
{
  g_autofree char *folded = ags_fold_text (query);
  AgsNeedle *self;

  if (folded[strspn (folded, " ")] == '\0')
    return NULL;

  self = g_new (AgsNeedle, 1);
  self->characters = g_utf8_to_ucs4_fast (folded, -1, NULL);
  for (guint byte = 0; byte < G_N_ELEMENTS (self->may_begin); byte++)
    self->may_begin[byte] = byte >= 0xC0 || (byte < 0x80 && fold_ascii (byte) == *self->characters);

  return self;
}

void
ags_needle_free (AgsNeedle *self)
{
  g_free (self->characters);
  g_free (self);
}

const char *
ags_needle_find (const AgsNeedle *self, const char *text, const char **end)
{
  for (; text != NULL && *text != '\0'; text++)
    if (self->may_begin[(guchar) *text] && (*end = match_at (self, text)) != NULL)
      return text;

  return NULL;
}

guint
ags_needle_count (const AgsNeedle *self, const char *text)
{
  guint count = 0;

  while (ags_needle_find (self, text, &text) != NULL)
    count++;

  return count;
}
