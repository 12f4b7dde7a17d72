/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "markdown/ags-respell.h"

#include "markdown/ags-emphasis.h"
#include "markdown/ags-spans.h"

#define SIGNS "\\`$*_~<[]:.\f"
/* What a model has reason to escape anywhere in a line. */
#define ESCAPABLE "\\`*_[]<>|~$#&!"
#define MAX_PARENTHESES 32
#define MAX_BRACKETS 32
#define MAX_LABEL_BYTES 999

typedef struct
{
  const char *text;
  GString *out;
  gboolean is_cell;
  /* For each of the innermost brackets that are open, the byte before it. */
  char brackets[MAX_BRACKETS];
  guint n_brackets;
  gboolean underscores_are_open;

  /* The word that has been looked at last, and whether its backslashes are its own. */
  const char *word_end;
  gboolean word_is_verbatim;
  gboolean word_has_shown_backslash;
  /* A path may have spaces, so it holds for the rest of its line. */
  const char *path_line_end;
} Speller;

static char
get_before (Speller *self, const char *at)
{
  return *(at > self->text ? at - 1 : "\n");
}

static gsize
copy (Speller *self, const char *at, gsize length)
{
  g_string_append_len (self->out, at, (gssize) length);

  return length;
}

static gsize
escape (Speller *self, const char *at, gsize length)
{
  for (gsize i = 0; i < length; i++)
    {
      if (g_ascii_ispunct (at[i]))
        g_string_append_c (self->out, '\\');
      g_string_append_c (self->out, at[i]);
    }

  return length;
}

static gsize
mark (Speller *self, char sign, const char *at, gsize length)
{
  g_string_append_c (self->out, sign);
  copy (self, at, length);
  g_string_append_c (self->out, sign);

  return length;
}

static gboolean
ends_word (const char *at)
{
  return *at == '\0' || *at == '`' || g_ascii_isspace (*at);
}

/* One backslash that escapes nothing shows that the others are not meant to either. */
static gboolean
has_own_backslashes (const char *word, const char *end)
{
  for (const char *c = word; c < end; c++)
    {
      if (*c != '\\')
        continue;

      /* The start of a network path, or a drive. */
      if (c[1] == '\\' ? g_ascii_isalnum (c[2]) && (c == word || ags_is_one_of (c[-1], "*(\"'"))
                       : c - word > 1 && c[-1] == ':' && g_ascii_isalpha (c[-2])
                             && (c - word == 2 || !g_ascii_isalnum (c[-3])))
        return TRUE;

      /* After “.”, “..”, “~” or “%NAME%”. */
      if (c > word && c[1] == '_'
          && (c[-1] == '%' ? *word == '%' : word + strspn (word, ".~") == c))
        return TRUE;

      /* As “src\__init__.py”: whoever escapes one underscore escapes the next. */
      if (c > word && g_ascii_isalnum (c[-1]) && g_str_has_prefix (c, "\\__")
          && g_ascii_isalnum (c[3]))
        return TRUE;

      if (c + 1 < end && !ags_is_one_of (c[1], ESCAPABLE "()-"))
        return TRUE;
      c++;
    }

  return FALSE;
}

static void
look_at_word (Speller *self, const char *at)
{
  const char *start = at;

  if (at < self->word_end)
    return;

  while (start > self->text && !ends_word (start - 1))
    start--;
  while (!ends_word (at))
    at++;

  self->word_end = at;
  self->word_has_shown_backslash = FALSE;
  self->word_is_verbatim = has_own_backslashes (start, at);
  if (start < self->path_line_end)
    self->word_is_verbatim = TRUE;
  else if (self->word_is_verbatim
           && (g_strstr_len (start, at - start, ":\\") != NULL || g_str_has_prefix (start, "\\\\")
               || g_str_has_prefix (start, "HK")))
    self->path_line_end = strchrnul (at, '\n');
}

/* Whether the backslash keeps its line from being a list or a rule. */
static gboolean
escapes_marker (Speller *self, const char *at)
{
  const char *start = at;

  while (g_ascii_isdigit (get_before (self, start)))
    start--;

  if (start < at)
    return ags_is_one_of (at[1], ".)") && ends_word (at + 2);

  return get_before (self, at) == '\n' && ags_is_one_of (at[1], "-+=");
}

static gsize
spell_backslash (Speller *self, const char *at)
{
  gsize length;

  look_at_word (self, at);
  if (!self->word_has_shown_backslash && (length = ags_measure_formula (self->text, at)) > 0)
    return mark (self, AGS_RAW_MARK, at, length);

  if (escapes_marker (self, at) || (!self->word_is_verbatim && ags_is_one_of (at[1], ESCAPABLE)))
    return copy (self, at, 2);

  /* At the end of a line it asks for a break, unless it continues a command. */
  if (!self->word_is_verbatim && at[1] == '\n' && !g_ascii_isspace (get_before (self, at)))
    return copy (self, at, 1);

  self->word_has_shown_backslash = TRUE;

  if (at[1] == '_')
    return escape (self, at, 1 + strspn (at + 1, "_"));

  /* Bold may end after a folder. */
  return escape (self, at, g_ascii_ispunct (at[1]) && !g_str_has_prefix (at + 1, "**") ? 2 : 1);
}

/* As “__init__” or “__FILE__”. */
static gsize
measure_reserved_name (const char *at)
{
  gsize length = 2;

  if (strspn (at, "_") != 2)
    return 0;

  while (g_ascii_isalnum (at[length]) || (at[length] == '_' && at[length + 1] != '_'))
    length++;

  if (!g_str_has_prefix (at + length, "__") || (g_ascii_isupper (at[2]) && g_ascii_islower (at[3])))
    return 0;

  return length + strspn (at + length, "_");
}

static gsize
spell_emphasis (Speller *self, const char *at)
{
  gsize length = strspn (at, (char[]){ *at, '\0' });
  gsize name_length = measure_reserved_name (at);
  AgsFlanks flanks = ags_judge_emphasis (self->text, at, length);

  /* As it is, so that a label still matches its definition. */
  if (*at == '_' && g_ascii_isalnum (get_before (self, at)) && g_ascii_isalnum (at[length]))
    return copy (self, at, length);
  if (name_length > 0)
    return escape (self, at, name_length);
  if (!flanks.opens && !flanks.closes)
    return escape (self, at, length);

  /* Between letters, underscores would do neither. */
  if (*at == '_')
    {
      flanks.closes &= !flanks.opens || self->underscores_are_open;
      self->underscores_are_open = flanks.opens = !flanks.closes;
    }

  /* At the edge of a word, cmark agrees. */
  if (flanks.opens
          ? g_ascii_isspace (get_before (self, at)) && g_ascii_isalnum (at[length])
          : g_ascii_isalnum (get_before (self, at)) && (at[length] == ' ' || at[length] == '\0'))
    return copy (self, at, length);

  g_string_append_c (self->out, flanks.closes ? AGS_SILENT_LETTER : AGS_SILENT_SPACE);
  copy (self, at, length);
  g_string_append_c (self->out, flanks.opens ? AGS_SILENT_LETTER : AGS_SILENT_SPACE);

  return length;
}

static gsize
spell_angle_bracket (Speller *self, const char *at)
{
  gsize length = 0;
  AgsTag tag = ags_read_tag (self->text, at, &length);

  if (tag != AGS_TAG_NONE && (tag == AGS_TAG_BREAK) == self->is_cell)
    return mark (self, AGS_RAW_MARK, at, length);

  length = 1 + strcspn (at + 1, "<>\n`\f");
  if (at[length] != '>' || !g_ascii_isalpha (at[1]))
    return escape (self, at, 1);

  /* Not “<std::string>”, which cmark would take for an address as well. */
  if (ags_is_web_address (at + 1) && strcspn (at, " \t") > length)
    return mark (self, AGS_ADDRESS_MARK, at + 1, length - 1) + 2;

  return escape (self, at, g_strstr_len (at, (gssize) length, "=\"") != NULL ? length : 1);
}

static gsize
spell_opening_bracket (Speller *self, const char *at)
{
  char before = get_before (self, at);
  gsize length = 1;

  /* A definition shows as it was written. */
  while (before == '\n' && length <= MAX_LABEL_BYTES && at[length] != '\0' && at[length] != ']')
    length += at[length] == '\\' && at[length + 1] != '\0' ? 2 : 1;
  if (before == '\n' && g_str_has_prefix (at + length, "]:"))
    return escape (self, at, 1);

  self->brackets[self->n_brackets++ % MAX_BRACKETS] = before;

  return copy (self, at, 1);
}

/* Up to the parenthesis that closes a link, or 0. */
static gsize
measure_target (const char *target)
{
  int depth = 1;

  for (const char *c = target; *c != '\0' && *c != '\n' && depth < MAX_PARENTHESES; c++)
    if (*c == '\\' && ags_is_one_of (c[1], "\\()"))
      c++;
    else if ((depth += (*c == '(') - (*c == ')')) == 0)
      return c - target;

  return 0;
}

/* Not “handlers[name](event)” or “[0-9](\.\d+)”. */
static gboolean
is_destination (const char *destination, char before_bracket)
{
  const char *dot = strrchr (destination, '.');

  if (ags_is_web_address (destination))
    return TRUE;
  if (g_ascii_isalnum (before_bracket) || ags_is_one_of (before_bracket, "]^")
      || ags_is_one_of (*destination, "?[") || strpbrk (destination, "|*") != NULL)
    return FALSE;

  if (strchr (destination, ' ') == NULL && strpbrk (destination, "/#:") != NULL)
    return TRUE;

  return dot != NULL && g_ascii_isalpha (dot[1]) && strpbrk (dot, " ,") == NULL;
}

/* The space before the quoted text that @target ends with, or NULL. */
static char *
find_title (char *target)
{
  char *end = target + strlen (target) - (*target != '\0');

  if (!ags_is_one_of (*end, "\"'"))
    return NULL;

  for (char *c = end; --c > target;)
    if (*c == *end && c[-1] != '\\')
      return c[-1] == ' ' ? c - 1 : NULL;

  return NULL;
}

static gsize
spell_target (Speller *self, const char *at, char before_bracket)
{
  gsize length = measure_target (at + 2);
  g_autofree char *target = g_strstrip (g_strndup (at + 2, length));
  char *destination = target;
  char *title = find_title (target);
  gboolean is_verbatim;

  if (title != NULL)
    *title++ = '\0';
  if (*g_strchomp (destination) == '<' && g_str_has_suffix (destination, ">"))
    *strrchr (++destination, '>') = '\0';

  if (!is_destination (destination, before_bracket) || strpbrk (destination, "<>`\"") != NULL)
    return copy (self, at, 1) + escape (self, at + 1, 1);

  is_verbatim = has_own_backslashes (destination, destination + strlen (destination));
  g_string_append (self->out, strchr (destination, ' ') != NULL ? "](<" : "](");
  (is_verbatim ? escape : copy) (self, destination, strlen (destination));
  g_string_append (self->out, strchr (destination, ' ') != NULL ? ">" : "");
  if (title != NULL)
    {
      g_string_append (self->out, " \"");
      for (const char *c = title + 1; c[1] != '\0'; c++)
        {
          c += *c == '\\' && g_ascii_ispunct (c[1]) && c[2] != '\0';
          (ags_is_one_of (*c, "&#;") ? copy : escape) (self, c, 1);
        }
      g_string_append_c (self->out, '"');
    }
  g_string_append_c (self->out, ')');

  return length + strlen ("]()");
}

static gsize
spell_closing_bracket (Speller *self, const char *at)
{
  char before_bracket;

  if (self->n_brackets == 0)
    return escape (self, at, 1);

  before_bracket = self->brackets[--self->n_brackets % MAX_BRACKETS];

  return at[1] == '(' ? spell_target (self, at, before_bracket) : copy (self, at, 1);
}

/* @at is the colon after a scheme or the dot after “www”, which have been copied by now. */
static gsize
spell_address (Speller *self, const char *at)
{
  const char *start = at;
  gsize length;

  if (*at == ':' ? !g_str_has_prefix (at, "://") : get_before (self, at) != 'w')
    return copy (self, at, 1);

  while (g_ascii_isalpha (get_before (self, start)))
    start--;

  length = ags_measure_address (self->text, start);
  if (length <= (gsize) (at - start))
    return escape (self, at, *at == ':' || g_str_has_prefix (MAX (at - 3, start), "www"))
               ?: copy (self, at, 1);

  g_string_truncate (self->out, self->out->len - (at - start));

  return mark (self, AGS_ADDRESS_MARK, start, length) - (at - start);
}

static gsize
spell_sign (Speller *self, const char *at)
{
  gsize length;

  switch (*at)
    {
    case '\\':
      return spell_backslash (self, at);
    case '`':
      length = ags_measure_code_span (at);
      return length > 0 ? copy (self, at, length) : escape (self, at, strspn (at, "`"));
    case '$':
      length = ags_measure_formula (self->text, at);
      return length > 0 ? mark (self, AGS_RAW_MARK, at, length) : copy (self, at, 1);
    case '<':
      return spell_angle_bracket (self, at);
    case '[':
      return spell_opening_bracket (self, at);
    case ']':
      return spell_closing_bracket (self, at);
    case ':':
    case '.':
      return spell_address (self, at);
    case AGS_SILENT_SPACE:
      return copy (self, " ", 1);
    default:
      return spell_emphasis (self, at);
    }
}

char *
ags_respell (const char *text, gboolean is_cell)
{
  Speller self = { .text = text, .is_cell = is_cell, .word_end = text, .path_line_end = text };

  if (strpbrk (text, SIGNS) == NULL)
    return NULL;

  self.out = g_string_sized_new (strlen (text) + 32);
  for (const char *at = text; *at != '\0';)
    at += copy (&self, at, strcspn (at, SIGNS)) ?: spell_sign (&self, at);

  return g_string_free (self.out, FALSE);
}
