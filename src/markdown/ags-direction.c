/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "markdown/ags-direction.h"

#include "base/ags-bidi.h"
#include "markdown/ags-block.h"
#include "markdown/ags-spans.h"

#define LEFT_TO_RIGHT_MARK 0x200E
#define RIGHT_TO_LEFT_MARK 0x200F
#define LEFT_TO_RIGHT_ISOLATE 0x2066
#define POP_ISOLATE 0x2069
#define RIGHT_TO_LEFT_LEAD_BYTES "\xD6\xD7\xD8\xD9\xDA\xDB\xDC\xDD\xDE\xDF\xE0\xEF\xF0"

/* Each line takes the direction of its first letter, even of one that is isolated. */
typedef struct
{
  gsize start;
  gboolean has_letter;
  gboolean starts_right_to_left;
  /* Outside the isolates: how many more of its letters run from the right than from the left. */
  int balance;
} Line;

static gboolean
has_right_to_left (const char *text, const char *end)
{
  for (; text < end; text = g_utf8_next_char (text))
    if ((guchar) *text >= 0x80 && ags_bidi_is_right_to_left (g_utf8_get_char (text)))
      return TRUE;

  return FALSE;
}

/* The end of the element at @at if that is to be isolated, or NULL. */
static const char *
find_isolate_end (const char *at)
{
  const char *closer = g_str_has_prefix (at, "<tt>")            ? "</tt>"
                       : g_str_has_prefix (at, AGS_FORMULA_TAG) ? "</span>"
                       : g_str_has_prefix (at, "<a ")           ? "</a>"
                                                                : NULL;
  const char *end = closer != NULL ? strstr (at, closer) : NULL;

  if (end == NULL || (at[1] == 'a' && has_right_to_left (strchr (at, '>'), end)))
    return NULL;

  return end + strlen (closer);
}

static gboolean
is_quote (const char *at)
{
  return g_str_has_prefix (at, "&quot;") || g_str_has_prefix (at, "&apos;");
}

/* Of a word in ASCII, without the punctuation of the sentence around it. */
static gsize
measure_word (const char *word)
{
  const char *end = word;
  int depth = 0;

  for (const char *c = word; g_ascii_isgraph (*c) && *c != '<' && !is_quote (c);)
    {
      gboolean ends_sentence = ags_is_one_of (*c, ".,:;!?");

      depth += ags_is_one_of (*c, "([") - ags_is_one_of (*c, ")]");
      if (depth < 0)
        break;

      c = *c == '&' ? strchr (c, ';') + 1 : c + 1;
      if (!ends_sentence && depth == 0)
        end = c;
    }

  return end - word;
}

/* Signs at its edges, as in “./run.sh” and “C++”, would go over to the text beside it. */
static void
add_word (GString *out, const char *word, gsize length, Line *line)
{
  int n_letters = 0;
  gboolean is_marked;

  for (gsize i = 0; i < length; i++)
    if (word[i] == '&')
      i += strcspn (word + i, ";");
    else
      n_letters += g_ascii_isalpha (word[i]);

  is_marked = n_letters > 0 && (!g_ascii_isalpha (word[0]) || !g_ascii_isalnum (word[length - 1]));
  if (is_marked)
    g_string_append_unichar (out, LEFT_TO_RIGHT_MARK);
  g_string_append_len (out, word, (gssize) length);
  if (is_marked)
    g_string_append_unichar (out, LEFT_TO_RIGHT_MARK);

  line->has_letter |= n_letters > 0;
  /* A name of a file says nothing of the language around it. */
  if (n_letters == (int) length)
    line->balance -= n_letters;
}

static void
end_line (GString *out, Line *line)
{
  if (line->balance > 0 && !line->starts_right_to_left)
    g_string_insert_unichar (out, (gssize) line->start, RIGHT_TO_LEFT_MARK);

  *line = (Line){ out->len + 1 };
}

char *
ags_direct_markup (const char *markup)
{
  const char *candidate = strpbrk (markup, RIGHT_TO_LEFT_LEAD_BYTES);
  GString *out;
  Line line = { 0 };
  gboolean follows_letter = FALSE;

  if (candidate == NULL || !has_right_to_left (candidate, candidate + strlen (candidate)))
    return g_strdup (markup);

  out = g_string_new (NULL);
  for (const char *at = markup, *end; *at != '\0'; at = end)
    {
      gunichar c = g_utf8_get_char (at);
      /* A hyphen ties a prefix to the word. */
      gsize word_length =
          ags_is_one_of (c, follows_letter ? "([-:," : "([") ? 0 : measure_word (at);

      follows_letter = g_unichar_isalpha (c);
      if (c == '<' && (end = find_isolate_end (at)) != NULL)
        {
          g_string_append_unichar (out, LEFT_TO_RIGHT_ISOLATE);
          g_string_append_len (out, at, end - at);
          g_string_append_unichar (out, POP_ISOLATE);
          line.has_letter = TRUE;
          continue;
        }

      if (word_length > 0)
        {
          add_word (out, at, word_length, &line);
          end = at + word_length;
          continue;
        }

      if (c == '\n')
        end_line (out, &line);
      else if (follows_letter)
        {
          line.starts_right_to_left |= !line.has_letter && ags_bidi_is_right_to_left (c);
          line.has_letter = TRUE;
          line.balance += ags_bidi_is_right_to_left (c) ? 1 : -1;
        }

      end = c == '<'   ? strchr (at, '>') + 1
            : c == '&' ? strchr (at, ';') + 1
                       : g_utf8_next_char (at);
      g_string_append_len (out, at, end - at);
    }
  end_line (out, &line);

  return g_string_free (out, FALSE);
}

gboolean
ags_is_direction_mark (gunichar c)
{
  return c == LEFT_TO_RIGHT_MARK || c == RIGHT_TO_LEFT_MARK || c == LEFT_TO_RIGHT_ISOLATE
         || c == POP_ISOLATE;
}
