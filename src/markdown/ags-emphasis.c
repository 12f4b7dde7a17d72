/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "markdown/ags-emphasis.h"

#include "markdown/ags-spans.h"

#define FIRST_UNCASED_SCRIPT 0x590

typedef struct
{
  const char *text;
  const char *at;
  const char *end;
  gunichar before;
  gunichar after;
} Run;

static gboolean
is_punctuation (gunichar c)
{
  GUnicodeType type = g_unichar_type (c);

  return c < 0x80 ? g_ascii_ispunct (c)
                  : type >= G_UNICODE_CONNECT_PUNCTUATION && type <= G_UNICODE_OPEN_PUNCTUATION;
}

/* Of a script that sets no space between words, or none between a word and its particles. */
static gboolean
needs_no_space (gunichar c)
{
  return g_unichar_iswide (c)
         || (c >= FIRST_UNCASED_SCRIPT
             && (g_unichar_type (c) == G_UNICODE_OTHER_LETTER || g_unichar_ismark (c)));
}

static gboolean
is_in_word (gunichar c)
{
  return g_unichar_isalnum (c) && !needs_no_space (c);
}

/* CommonMark’s rule for a run with @inner on its one side and @outer on the other. It asks for a
 * space beside punctuation, which not every script has. */
static gboolean
flanks (gunichar inner, gunichar outer, GUnicodeType facing_away)
{
  if (g_unichar_isspace (inner))
    return FALSE;
  if (!is_punctuation (inner) || g_unichar_isspace (outer) || is_punctuation (outer))
    return TRUE;

  return (needs_no_space (inner) || needs_no_space (outer))
         && g_unichar_type (inner) != facing_away;
}

/* As in “(char*)”. */
static gboolean
follows_type (const char *text, const char *at)
{
  static const char *const types[] = { "char", "int", "void", "FILE", "_t" };

  for (gsize i = 0; i < G_N_ELEMENTS (types); i++)
    {
      gsize length = strlen (types[i]);

      if ((gsize) (at - text) > length && g_str_has_prefix (at - length, types[i])
          && (*types[i] == '_' || ags_is_one_of (*(at - length - 1), " (<")))
        return TRUE;
    }

  return FALSE;
}

/* As in “4111-****-****” or “***.***.0.1”. */
static gboolean
hides_digits (const Run *run)
{
  gboolean is_one_of_several =
      (ags_is_one_of (run->after, "-./:") && run->end[1] == '*')
      || (ags_is_one_of (run->before, "-./:") && run->at - run->text > 1 && run->at[-2] == '*');

  return (run->before == '-' && run->after == '-')
         || (run->end - run->at > 2 && is_one_of_several && !g_unichar_isalnum (run->before)
             && !g_unichar_isalnum (run->after));
}

/* A product, a pointer, a wildcard or a repetition. */
static void
judge_asterisk (const Run *run, AgsFlanks *flanks)
{
  gboolean follows_emphasis = run->at - run->text > 1 && run->at[-2] == '*';

  if (ags_is_one_of (run->after, "./)],;?+^|=_")
      || (run->after == '\\' && !ags_is_one_of (run->end[1], "(*[")) || is_in_word (run->before)
      || (ags_is_one_of (run->before, "/.\\_])=") && !follows_emphasis))
    flanks->opens = FALSE;

  if (is_in_word (run->after) || ags_is_one_of (run->before, "/(\\=")
      || follows_type (run->text, run->at) || (run->after == '(' && !needs_no_space (run->before))
      || (run->after == '.' && g_ascii_isalnum (run->end[1]))
      || (run->before == '.' && ags_is_one_of (run->after, "$?\\[")))
    flanks->closes = FALSE;
}

/* A power, a pointer to pointers, or a wildcard for folders. */
static void
judge_asterisks (const Run *run, AgsFlanks *flanks)
{
  const char *next = run->end + strcspn (run->end, "* \n");

  /* “**Note:**text” */
  flanks->closes |= run->before == ':';

  if (is_in_word (run->before))
    {
      gboolean quotes_unspaced = g_unichar_type (run->after) == G_UNICODE_INITIAL_PUNCTUATION
                                 && needs_no_space (g_utf8_get_char (g_utf8_next_char (run->end)));

      /* “Hyper**T**ext” */
      flanks->opens &= needs_no_space (run->after)
                       || (run->at - run->text > 1 && g_ascii_isalpha (run->at[-2])
                           && g_unichar_isalpha (run->after) && *next == '*');
      flanks->opens |= quotes_unspaced;
      flanks->closes &= !g_ascii_isdigit (*run->end);
    }
  else if (ags_is_one_of (run->before, ")]"))
    flanks->opens &= !g_ascii_isdigit (*run->end) && run->after != '(';
  else if (run->before == ' ' && run->at > run->text && *next != '*')
    flanks->opens &= !follows_type (run->text, run->at - 1);

  if (run->after == '/' && (run->before == '/' || (*next == '*' && next[-1] == '/')))
    *flanks = (AgsFlanks){ FALSE, flanks->closes && run->before != '/' };
  else if (run->before == '/' && !g_unichar_isalnum (run->after))
    flanks->opens &= run->at - run->text > 1 && run->at[-2] == '*';
}

/* Part of a name. */
static void
judge_underscores (const Run *run, AgsFlanks *flanks)
{
  AgsFlanks sides = *flanks;

  flanks->opens &= !sides.closes || is_punctuation (run->before)
                   || (is_punctuation (run->after) && needs_no_space (run->before));
  flanks->closes &= !sides.opens || is_punctuation (run->after)
                    || (is_punctuation (run->before) && needs_no_space (run->after));

  if (ags_is_one_of (run->before, "/\\.$") || ags_is_one_of (run->after, ",)/"))
    flanks->opens = FALSE;
  if (ags_is_one_of (run->after, "/\\{(") || (run->after == '.' && g_ascii_isalnum (run->end[1])))
    flanks->closes = FALSE;
}

AgsFlanks
ags_judge_emphasis (const char *text, const char *at, gsize length)
{
  Run run = {
    text,
    at,
    at + length,
    at > text ? g_utf8_get_char (g_utf8_prev_char (at)) : ' ',
    at[length] != '\0' ? g_utf8_get_char (at + length) : ' ',
  };
  AgsFlanks result = { flanks (run.after, run.before, G_UNICODE_CLOSE_PUNCTUATION),
                       flanks (run.before, run.after, G_UNICODE_OPEN_PUNCTUATION) };

  /* The sign itself is quoted. */
  if (run.before == run.after && ags_is_one_of (run.before, "'\""))
    return (AgsFlanks){ FALSE, FALSE };
  if (*at == '*' && hides_digits (&run))
    return (AgsFlanks){ FALSE, FALSE };

  if (*at == '_')
    judge_underscores (&run, &result);
  else if (*at == '*')
    (length == 1 ? judge_asterisk : judge_asterisks) (&run, &result);
  /* Agents write “~” for “about” and for the home folder, so one alone strikes nothing out. */
  else if (length != 2)
    return (AgsFlanks){ FALSE, FALSE };

  return result;
}
