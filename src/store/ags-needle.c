/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "store/ags-needle.h"

struct _AgsNeedle
{
  gunichar *characters;
  /* By its first byte, whether a character may begin a match. Most of a text is skipped by this. */
  guint8 may_begin[256];
};

/* Moves @wanted past @folded, from its character @first on. Returns whether they agree. */
static inline gboolean
take (const gunichar **wanted, const AgsFolded *folded, guint first)
{
  for (guint i = first; i < folded->length && **wanted != 0; i++, ++*wanted)
    if (folded->characters[i] != **wanted)
      return FALSE;

  return TRUE;
}

static gboolean
match_rest (const gunichar *wanted, const char *text, const char **end)
{
  AgsFolded folded;

  while (*wanted != 0)
    if (*text == '\0')
      return FALSE;
    else if (ags_fold_is_plain (text))
      {
        if (ags_fold_ascii (*text++) != *wanted++)
          return FALSE;
      }
    else
      {
        text = ags_fold_next (text, &folded);
        if (!take (&wanted, &folded, 0))
          return FALSE;
      }

  *end = text;
  return TRUE;
}

/* A match may begin or end inside a character that folds to several, and then covers all of it. */
static inline gboolean
match_from (const AgsNeedle *self, const AgsFolded *folded, const char *rest, const char **end)
{
  for (guint first = 0; first < folded->length; first++)
    {
      const gunichar *wanted = self->characters;

      if (take (&wanted, folded, first) && match_rest (wanted, rest, end))
        return TRUE;
    }

  return FALSE;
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
    self->may_begin[byte] = byte == 0 || byte >= 0x80 || ags_fold_ascii (byte) == *self->characters;
  /* With a combining stroke, these are ≮, ≠ and ≯. */
  if (*self->characters >= 0x80)
    self->may_begin['<'] = self->may_begin['='] = self->may_begin['>'] = TRUE;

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
  if (text == NULL)
    return NULL;

  for (const char *rest;; text = rest)
    {
      AgsFolded folded;

      while (!self->may_begin[(guchar) *text])
        text++;
      if (*text == '\0')
        return NULL;

      if (ags_fold_is_plain (text))
        {
          rest = text + 1;
          if (match_rest (self->characters, text, end))
            return text;
        }
      else
        {
          rest = ags_fold_next (text, &folded);
          if (match_from (self, &folded, rest, end))
            return text;
        }
    }
}

guint
ags_needle_count (const AgsNeedle *self, const char *text)
{
  guint count = 0;

  while (ags_needle_find (self, text, &text) != NULL)
    count++;

  return count;
}
