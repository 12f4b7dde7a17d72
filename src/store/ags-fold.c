/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "store/ags-fold.h"

#define BETWEEN(c, first, last) ((c) >= (first) && (c) <= (last))

/* What is known of a character: these flags, and what it folds to if that is one character. */
enum
{
  SINGLE_MASK = 0x1FFFFF,
  IS_KNOWN = 1 << 21,
  MAY_COMPOSE = 1 << 22, /* with the one before it */
  IS_OPTIONAL_MARK = 1 << 23,
};

/* Letters that no rule takes apart, as they are typed on a keyboard without them. */
static const char *const spellings[][2] = {
  { "ß", "ss" }, { "æ", "ae" }, { "œ", "oe" },          { "ø", "o" }, { "ð", "d" },
  { "đ", "d" },  { "ħ", "h" },  { "ł", "l" },           { "ŧ", "t" }, { "ё", "е" },
  { "ѐ", "е" },  { "ѝ", "и" },  { "\u0671", "\u0627" },
};

static gboolean
has_optional_marks (gunichar c)
{
  GUnicodeScript script = g_unichar_get_script (c);

  return script == G_UNICODE_SCRIPT_LATIN || script == G_UNICODE_SCRIPT_GREEK
         || script == G_UNICODE_SCRIPT_ARABIC || script == G_UNICODE_SCRIPT_HEBREW;
}

static gboolean
is_optional_mark (gunichar c)
{
  /* The general accents; those of Hebrew, Arabic and Syriac; and the variation selectors. */
  return g_unichar_ismark (c)
         && (BETWEEN (c, 0x300, 0x36F) || BETWEEN (c, 0x1AB0, 0x1AFF) || BETWEEN (c, 0x1DC0, 0x1DFF)
             || BETWEEN (c, 0x590, 0x74F) || BETWEEN (c, 0x870, 0x8FF) || c == 0xFB1E
             || BETWEEN (c, 0xFE00, 0xFE2F) || BETWEEN (c, 0xE0100, 0xE01EF));
}

/* The soft hyphen, Arabic's stretching stroke, joiners, and all that sets a direction. */
static gboolean
is_formatting (gunichar c)
{
  return c == 0xAD || c == 0x61C || c == 0x640 || BETWEEN (c, 0x200B, 0x200F)
         || BETWEEN (c, 0x202A, 0x202E) || BETWEEN (c, 0x2060, 0x2069) || c == 0xFEFF;
}

/* Full-width Latin and half-width katakana. */
static gunichar
get_usual_width (gunichar c)
{
  if (BETWEEN (c, 0xFF01, 0xFF9F))
    g_unichar_fully_decompose (c, TRUE, &c, 1);
  return c;
}

static void
append_letter (AgsFolded *folded, gunichar c)
{
  if (is_optional_mark (c) || is_formatting (c))
    return;

  /* By way of the capital, which the two forms of sigma share, as do i and ı. */
  c = g_unichar_isspace (c) ? ' ' : g_unichar_tolower (g_unichar_toupper (c));

  for (gsize i = 0; i < G_N_ELEMENTS (spellings); i++)
    if (c == g_utf8_get_char (spellings[i][0]))
      {
        for (const char *plain = spellings[i][1]; *plain != '\0'; plain = g_utf8_next_char (plain))
          folded->characters[folded->length++] = g_utf8_get_char (plain);
        return;
      }

  folded->characters[folded->length++] = c;
}

static void
fold_character (gunichar c, AgsFolded *folded)
{
  gunichar pieces[G_UNICHAR_MAX_DECOMPOSITION_LENGTH] = { get_usual_width (c) };
  gunichar base, mark, whole;
  gsize n_pieces = 1;

  folded->length = 0;
  if (g_unichar_isalpha (c) && has_optional_marks (c))
    n_pieces = g_unichar_fully_decompose (c, TRUE, pieces, G_N_ELEMENTS (pieces));
  /* Some characters are only another way to write one or two others, which never compose to them.
   */
  else if (g_unichar_decompose (c, &base, &mark) && !g_unichar_compose (base, mark, &whole))
    {
      fold_character (base, folded);
      pieces[0] = mark;
      n_pieces = mark != 0;
    }

  for (gsize i = 0; i < n_pieces; i++)
    append_letter (folded, pieces[i]);
}

static guint
study (gunichar c)
{
  /* The only letters that compose: Hangul's jamo, and two vowels of Kirat Rai. */
  gboolean joins = BETWEEN (c, 0x1161, 0x11C2) || BETWEEN (c, 0x16D67, 0x16D68);
  AgsFolded folded;

  fold_character (c, &folded);
  return IS_KNOWN | (folded.length == 1 ? folded.characters[0] : 0)
         | (joins || g_unichar_ismark (get_usual_width (c)) ? MAY_COMPOSE : 0)
         | (is_optional_mark (c) ? IS_OPTIONAL_MARK : 0);
}

static inline guint
look_up (gunichar c)
{
  /* Only the pages of the scripts that are met take memory. */
  static guint known[0x10000];
  guint facts;

  if (c >= G_N_ELEMENTS (known))
    return study (c);

  facts = g_atomic_int_get (&known[c]);
  if (G_UNLIKELY (facts == 0))
    g_atomic_int_set (&known[c], facts = study (c));
  return facts;
}

/* g_utf8_get_char () is a call that would take as long as all the rest. */
static inline const char *
decode (const char *text, gunichar *c)
{
  const guchar *bytes = (const guchar *) text;

  if (bytes[0] < 0x80)
    *c = bytes[0];
  else if (bytes[0] < 0xE0)
    *c = (bytes[0] & 0x1F) << 6 | (bytes[1] & 0x3F);
  else if (bytes[0] < 0xF0)
    *c = (bytes[0] & 0x0F) << 12 | (bytes[1] & 0x3F) << 6 | (bytes[2] & 0x3F);
  else
    *c = g_utf8_get_char (text);

  return g_utf8_next_char (text);
}

const char *
ags_fold_next (const char *text, AgsFolded *folded)
{
  gunichar c, next, whole;

  text = decode (text, &c);
  while ((guchar) *text >= 0x80)
    {
      const char *rest = decode (text, &next);
      guint facts = look_up (next);

      if ((facts & MAY_COMPOSE)
          && g_unichar_compose (get_usual_width (c), get_usual_width (next), &whole))
        c = whole;
      else if (!(facts & IS_OPTIONAL_MARK))
        break;
      text = rest;
    }

  folded->characters[0] = look_up (c) & SINGLE_MASK;
  folded->length = 1;
  if (folded->characters[0] == 0)
    fold_character (c, folded);
  return text;
}

char *
ags_fold_text (const char *text)
{
  GString *result = g_string_sized_new (strlen (text));
  AgsFolded folded;

  while (*text != '\0')
    if (ags_fold_is_plain (text))
      g_string_append_c (result, ags_fold_ascii (*text++));
    else
      {
        text = ags_fold_next (text, &folded);
        for (guint i = 0; i < folded.length; i++)
          g_string_append_unichar (result, folded.characters[i]);
      }

  return g_string_free (result, FALSE);
}
