/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "markdown/ags-spans.h"

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define OPERATORS "=+-*/<>^_|"
/* As in cmark. */
#define MAX_BACKTICKS 80
#define MAX_AFFIX_BYTES 16

static gboolean
has_prefix (const char *text, const char *prefix)
{
  return g_ascii_strncasecmp (text, prefix, strlen (prefix)) == 0;
}

static gboolean
has_command (const char *tex, gsize length)
{
  for (gsize i = 0; i + 1 < length; i++)
    if (tex[i] == '\\' && g_ascii_isalpha (tex[i + 1]))
      return TRUE;

  return FALSE;
}

static gboolean
is_function (const char *word, gsize length)
{
  g_autofree char *key = g_strdup_printf (" %.*s ", (int) length, word);

  return strstr (" sin cos tan log ln lg exp mod max min det dx dy dz dt ", key) != NULL;
}

/* Has a word that no operator ties to the rest, or is in a script that formulas are not. */
static gboolean
reads_as_prose (const char *tex, gsize length)
{
  if (has_command (tex, length) || g_strstr_len (tex, (gssize) length, "_{") != NULL)
    return FALSE;

  for (gsize i = 0; i < length; i++)
    {
      gsize end = i;

      if (g_unichar_iswide (g_utf8_get_char_validated (tex + i, length - i)))
        return TRUE;
      if (i == 0 || !g_ascii_isspace (tex[i - 1])
          || (i > 1 && ags_is_one_of (tex[i - 2], OPERATORS)))
        continue;

      while (end < length && (g_ascii_isalpha (tex[end]) || (guchar) tex[end] >= 0x80))
        end++;
      if (g_utf8_strlen (tex + i, end - i) > 1 && !is_function (tex + i, end - i)
          && !ags_is_one_of (tex[end + (tex[end] == ' ')], OPERATORS) && tex[end] != '(')
        return TRUE;
    }

  return FALSE;
}

static gboolean
is_padded (const char *tex, gsize length)
{
  return length > 2 && g_ascii_isspace (tex[0]) && g_ascii_isspace (tex[length - 1])
         && strspn (tex, " \t\n") < length;
}

/* What joins a word or a number, as in “3$\times$”, “H$_2$O” or “$\mu$m”. */
static gboolean
is_affix (const char *tex, gsize length)
{
  if (length < 2 || length > MAX_AFFIX_BYTES || memchr (tex, ' ', length) != NULL)
    return FALSE;

  return tex[0] == '\\' ? strspn (tex + 1, LETTERS) == length - 1
                        : ags_is_one_of (tex[0], "_^") && ags_is_one_of (tex[1], "0123456789{\\+-");
}

/* @tex is followed by a dollar sign. */
static gboolean
is_between_single_dollars (const char *tex, gsize length)
{
  const char *after = tex + length + 1;
  gsize suffix = strspn (after, LETTERS);

  if (is_padded (tex, length))
    return (length == 3 ? g_ascii_isalpha (tex[1]) : ags_looks_like_tex (tex, length))
           && !g_ascii_isalnum (*after);

  if (ags_is_one_of (tex[0], " \t@?#*!,;:/\"')]") || ags_is_one_of (tex[length - 1], " \t\"(/:,~"))
    return FALSE;

  /* The second sign starts a price or a variable of its own, unless this is “$n$th” or “$x$s”. */
  if (suffix > 0)
    return (length == 1 || has_command (tex, length))
           && (strncmp (after, "th", MAX (suffix, 2)) == 0 || (suffix == 1 && *after == 's'));

  return !g_ascii_isdigit (*after) && *after != '{'
         && (has_command (tex, length)
             || !(ags_is_one_of (*after, "($") || (*after == '_' && g_ascii_isalpha (after[1]))));
}

static gsize
measure_dollars (char before, const char *at)
{
  gsize n_signs = strspn (at, "$");
  const char *tex = at + n_signs;
  const char *end = tex;

  if (n_signs > 2 || before == '$')
    return 0;

  while (*end != '\0' && *end != '$' && *end != '`' && (*end != '\n' || n_signs == 2))
    end += *end == '\\' && end[1] != '\0' ? 2 : 1;

  if (strspn (end, "$") < n_signs || tex + strspn (tex, " \t\n") == end
      || reads_as_prose (tex, end - tex))
    return 0;

  if (n_signs == 1 && is_affix (tex, end - tex))
    return end + 1 - at;

  if (n_signs == 1 ? g_ascii_isalnum (before) || !is_between_single_dollars (tex, end - tex)
                   : ags_is_one_of (tex[0], ",.;:/\"')") || ags_is_one_of (end[-1], "/\"("))
    return 0;

  return end + n_signs - at;
}

static gsize
measure_brackets (char before, const char *at)
{
  char closer = at[1] == '(' ? ')' : ']';
  const char *tex = at + 2;
  const char *end = tex;
  gsize length;

  while (*end != '\0' && *end != '`' && !(*end == '\\' && (end[1] == closer || end[1] == at[1])))
    end += *end == '\\' && end[1] != '\0' ? 2 : 1;

  length = end - tex;
  if (*end != '\\' || end[1] != closer || strspn (tex, " \t\n") == length
      || reads_as_prose (tex, length))
    return 0;

  if (ags_looks_like_tex (tex, length) || is_padded (tex, length))
    return ags_is_one_of (before, "^\\") || (before == '/' && ags_is_one_of (end[2], "/\\"))
               ? 0
               : length + 4;

  /* What is left may be a reference, a word in parentheses, or a group in a regular expression. */
  if (closer == ']' || g_ascii_isalnum (before) || ags_is_one_of (before, "/^\\")
      || (strspn (tex, LETTERS) == length && length > 4) || g_str_has_prefix (tex, ".*"))
    return 0;

  return length + 4;
}

gsize
ags_measure_code_span (const char *at)
{
  gsize n_ticks = strspn (at, "`");
  const char *end = at + n_ticks;

  while (n_ticks > 0 && n_ticks <= MAX_BACKTICKS && (end = strchr (end, '`')) != NULL)
    {
      gsize run = strspn (end, "`");

      end += run;
      if (run == n_ticks)
        return end - at;
    }

  return 0;
}

gsize
ags_measure_formula (const char *text, const char *at)
{
  char before = *(at > text ? at - 1 : " ");

  if (at[0] == '$')
    return measure_dollars (before, at);

  return at[0] == '\\' && ags_is_one_of (at[1], "([") ? measure_brackets (before, at) : 0;
}

gboolean
ags_looks_like_tex (const char *tex, gsize length)
{
  if (reads_as_prose (tex, length))
    return FALSE;

  for (gsize i = 1; i < length; i++)
    if (ags_is_one_of (tex[i], "=^<>") || (tex[i] == '+' && i + 1 < length)
        || (tex[i] == '_' && (i == 1 || !g_ascii_isalnum (tex[i - 2]))))
      return TRUE;

  /* Not a class of a regular expression, such as “\d+”. */
  return has_command (tex, length) && !(length <= 3 && ags_is_one_of (tex[length - 1], "+*"));
}

const char *
ags_find_formula_end (const char *tex, const char *delimiter)
{
  for (; *tex != '\0'; tex += *tex == '\\' && tex[1] != '\0' ? 2 : 1)
    if (tex[0] == delimiter[0] && tex[1] == delimiter[1])
      return tex;

  return NULL;
}

gboolean
ags_is_web_address (const char *text)
{
  return has_prefix (text, "http:") || has_prefix (text, "https:") || has_prefix (text, "mailto:");
}

/* Letters of any script may start a part of an address, but do not follow on from ASCII ones: no
 * space need come between it and the rest of a sentence in Chinese. */
static gboolean
continues_address (const char *at)
{
  gunichar c = g_utf8_get_char (at);

  if (c < 0x80)
    return g_ascii_isgraph (c) && !ags_is_one_of (c, "<>`\"") && !g_str_has_prefix (at, "**")
           && !g_str_has_prefix (at, "~~");

  return (g_unichar_isalnum (c) || g_unichar_ismark (c))
         && !(g_unichar_type (c) == G_UNICODE_OTHER_LETTER
              && (g_ascii_isalnum (at[-1]) || ags_is_one_of (at[-1], ",;)")));
}

gsize
ags_measure_address (const char *text, const char *at)
{
  gsize prefix = has_prefix (at, "https://")  ? strlen ("https://")
                 : has_prefix (at, "http://") ? strlen ("http://")
                 : has_prefix (at, "www.")    ? strlen ("www.")
                                              : 0;
  const char *end = at + prefix;
  int depth = 0;

  if (prefix == 0 || !(g_unichar_isalnum (g_utf8_get_char (end)) || *end == '[')
      || (at > text
          && (g_ascii_isalnum (at[-1])
              || (prefix == strlen ("www.") && ags_is_one_of (at[-1], "./\\@-")))))
    return 0;

  for (const char *c = end; continues_address (c); c = g_utf8_next_char (c))
    {
      depth += ags_is_one_of (*c, "([") - ags_is_one_of (*c, ")]");
      if (depth < 0)
        break;
      if (!ags_is_one_of (*c, "?!.,:;*_~'\\(["))
        end = g_utf8_next_char (c);
    }

  return end > at + prefix ? end - at : 0;
}

AgsTag
ags_read_tag (const char *text, const char *at, gsize *length)
{
  static const char *const names[] = {
    [AGS_TAG_BREAK] = "<br",
    [AGS_TAG_DETAILS] = "<details",
    [AGS_TAG_SUMMARY] = "<summary",
    [AGS_TAG_END_SUMMARY] = "</summary",
    [AGS_TAG_END_DETAILS] = "</details",
  };
  const char *end = *at == '<' ? at + 1 + strcspn (at + 1, "<>\n") : at;
  const char *rest;
  AgsTag tag = AGS_TAG_BREAK;

  if (*at != '<' || *end != '>')
    return AGS_TAG_NONE;

  while (tag < G_N_ELEMENTS (names)
         && !(has_prefix (at, names[tag]) && ags_is_one_of (at[strlen (names[tag])], " />")))
    tag++;

  *length = end + 1 - at;
  if (tag != AGS_TAG_DETAILS)
    return tag < G_N_ELEMENTS (names) ? tag : AGS_TAG_NONE;

  /* Not where a sentence speaks of the element. */
  rest = end + 1 + strspn (end + 1, " \t");
  while (at > text && ags_is_one_of (at[-1], " \t"))
    at--;
  if (!has_prefix (rest, "<summary")
      && ((*rest != '\n' && *rest != '\0') || (at > text && at[-1] != '\n')))
    return AGS_TAG_NONE;

  return g_strstr_len (at, end - at, " open") != NULL ? AGS_TAG_OPEN_DETAILS : AGS_TAG_DETAILS;
}
