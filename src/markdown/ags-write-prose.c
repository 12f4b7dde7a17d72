/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "markdown/ags-write-prose.h"

#include "markdown/ags-fence.h"
#include "markdown/ags-file-link.h"
#include "markdown/ags-markdown.h"
#include "markdown/ags-runs.h"
#include "markdown/ags-spans.h"

#define N_WRAPPERS 4

/* They are tried in this order. */
typedef enum
{
  ESCAPE_NOTHING,
  ESCAPE_BY_BACKSLASH,
  ESCAPE_BY_ENTITY,
} Escape;

typedef struct
{
  const AgsProseSource *source;
  GPtrArray *runs;
  Escape escape;
  GString *out;
} Writer;

static AgsRun *
get_run (Writer *self, guint index)
{
  return self->runs->pdata[index];
}

static gboolean
could_start_block (GString *out, char c)
{
  gsize start = out->len;

  while (start > 0 && g_ascii_isdigit (out->str[start - 1]))
    start--;

  return (start == 0 || out->str[start - 1] == '\n')
         && ags_is_one_of (c, start < out->len ? ".)" : "-+= \t\n");
}

static void
write_text (Writer *self, const char *text)
{
  for (; *text != '\0'; text++)
    {
      gboolean is_markup = ags_is_one_of (*text, "\\`*_[]<>~$&#")
                           || could_start_block (self->out, *text)
                           || (*text == '!' && text[1] == '\0');

      if ((*text == '\n' && self->source->kind == AGS_BLOCK_HEADING)
          || (self->escape == ESCAPE_BY_ENTITY
              && (is_markup || *text == '|' || (*text == ':' && text[1] == '/')))
          || (self->escape != ESCAPE_NOTHING && is_markup && g_ascii_isspace (*text)))
        g_string_append_printf (self->out, "&#%d;", *text);
      else if (*text == '|' ? self->source->kind == AGS_BLOCK_TABLE
                            : is_markup && self->escape != ESCAPE_NOTHING)
        g_string_append_printf (self->out, "\\%c", *text);
      else
        g_string_append_c (self->out, *text);
    }
}

static void
write_run (Writer *self, const AgsRun *run)
{
  g_autoptr (GString) code = NULL;

  if (run->style & AGS_RUN_FORMULA)
    g_string_append (self->out, run->text->str);
  else if (run->style & AGS_RUN_CODE)
    {
      code = g_string_new (NULL);
      ags_append_code_span (code, run->text->str);
      if (self->source->kind == AGS_BLOCK_TABLE)
        g_string_replace (code, "|", "\\|", 0);
      g_string_append (self->out, code->str);
    }
  else
    write_text (self, run->text->str);
}

/* The first run from @first on that @style does not cover. */
static guint
find_end (Writer *self, guint first, guint limit, AgsRunStyle style)
{
  guint end = first;

  while (end < limit && get_run (self, end)->style & style
         && (style != AGS_RUN_LINK
             || g_str_equal (get_run (self, end)->address, get_run (self, first)->address)))
    end++;

  return end;
}

/* Whether the text of @run becomes that link by itself. */
static gboolean
links_itself (const AgsRun *run)
{
  const char *text = run->text->str;
  g_autofree char *address = NULL;
  gsize start = 0, end = run->text->len;

  if (*run->title != '\0')
    return FALSE;

  if (!ags_is_web_address (run->address))
    {
      address = run->style & AGS_RUN_CODE ? ags_file_link_from_code (text)
                                          : ags_file_link_find (text, &start, &end);
      return start == 0 && end == run->text->len && g_strcmp0 (address, run->address) == 0;
    }

  if (run->style & AGS_RUN_CODE)
    return FALSE;

  address = g_uri_unescape_string (run->address, NULL);

  return g_str_equal (run->address, text) || g_strcmp0 (address, text) == 0
         || (g_str_has_prefix (text, "www.")
             && g_str_equal (run->address + strlen ("http://"), text))
         || (strchr (text, '@') != NULL && g_str_equal (strchr (run->address, ':') + 1, text));
}

/* It shows with its brackets. */
static gboolean
is_citation (const AgsRun *run)
{
  const char *text = run->text->str;

  return *text == '[' && g_str_equal (text + 1 + strspn (text + 1, "0123456789"), "]");
}

static void
write_target (Writer *self, const AgsRun *run)
{
  guint line = 0;
  g_autofree char *path = ags_file_link_read (run->address, &line);
  g_autofree char *escaped = path != NULL ? g_uri_escape_string (path, "/@+", TRUE) : NULL;
  gboolean escapes = self->escape != ESCAPE_NOTHING;

  g_string_append (self->out, "](");
  for (const char *c = escaped ?: run->address; *c != '\0'; c++)
    g_string_append_printf (
        self->out, self->escape == ESCAPE_BY_ENTITY && ags_is_one_of (*c, "()&") ? "&#%d;" : "%c",
        *c);
  if (line > 0)
    g_string_append_printf (self->out, "#L%u", line);

  for (const char *c = run->title; *c != '\0'; c++)
    {
      g_string_append (self->out, c == run->title ? " \"" : "");
      g_string_append_printf (
          self->out, *c == '"' || (escapes && ags_is_one_of (*c, "\\()&|\n")) ? "&#%d;" : "%c", *c);
    }
  g_string_append (self->out, *run->title != '\0' ? "\")" : ")");
}

/* The text of a picture is its description, if it has one, and then its path. */
static gboolean
write_picture (Writer *self, guint first, guint end)
{
  g_autoptr (GString) text = g_string_new (NULL);
  guint line;
  g_autofree char *path = ags_file_link_read (get_run (self, first)->address, &line);
  g_autofree char *suffix = g_strconcat (" (", path, ")", NULL);

  if (path == NULL || self->source->pictures == NULL
      || !g_strv_contains (self->source->pictures, path))
    return FALSE;

  for (guint i = first; i < end; i++)
    g_string_append (text, get_run (self, i)->text->str);
  if (!g_str_equal (text->str, path) && !g_str_has_suffix (text->str, suffix))
    return FALSE;

  g_string_append (self->out, "![");
  write_text (self, g_string_truncate (text, text->len - MIN (text->len, strlen (suffix)))->str);
  write_target (self, get_run (self, first));

  return TRUE;
}

/* The style that lasts longest goes outermost. It recurs once for each of them at most. */
static void
write_runs (Writer *self, guint first, guint limit, AgsRunStyle open)
{
  static const char *const signs[N_WRAPPERS] = { "**", "*", "~~", "[" };

  for (guint end; first < limit; first = end)
    {
      AgsRun *run = get_run (self, first);
      int wrapper = -1;

      end = first;
      for (int i = 0; i < N_WRAPPERS; i++)
        if (!(open & 1 << i) && find_end (self, first, limit, 1 << i) > end)
          end = find_end (self, first, limit, 1 << (wrapper = i));

      if (wrapper < 0)
        write_run (self, get_run (self, end++));
      else if (1 << wrapper != AGS_RUN_LINK)
        {
          g_string_append (self->out, signs[wrapper]);
          write_runs (self, first, end, open | 1 << wrapper);
          g_string_append (self->out, signs[wrapper]);
        }
      else if (write_picture (self, first, end))
        continue;
      else if (self->escape == ESCAPE_NOTHING && end == first + 1 && links_itself (run))
        write_run (self, run);
      else if (self->escape == ESCAPE_NOTHING && end == first + 1 && is_citation (run))
        {
          g_string_append_len (self->out, run->text->str, (gssize) run->text->len - 1);
          write_target (self, run);
        }
      else
        {
          g_string_append (self->out, signs[wrapper]);
          write_runs (self, first, end, open | AGS_RUN_LINK);
          write_target (self, run);
        }
    }
}

/* As what comes after a quote’s or an item’s marker. */
static gboolean
reads_back (Writer *self)
{
  AgsBlockKind kind = self->source->kind;
  g_autoptr (AgsMarkdown) markdown = ags_markdown_new ();
  g_autofree char *source =
      g_strconcat (kind == AGS_BLOCK_HEADING ? "# "
                   : kind == AGS_BLOCK_TABLE ? "| "
                                             : "",
                   self->out->str, kind == AGS_BLOCK_TABLE ? " |\n|-|\n" : "\n", NULL);
  g_autoptr (GString) markup = g_string_new (NULL);
  g_autofree char *text = NULL;
  g_autoptr (GPtrArray) runs = NULL;

  if (kind == AGS_BLOCK_PARAGRAPH
      && g_regex_match_simple ("^\\[([ xX]|![A-Za-z]+)\\](?!\\()", source, 0, 0))
    return FALSE;

  ags_markdown_set_text (markdown, source);
  for (guint i = 0; i < g_list_model_get_n_items (G_LIST_MODEL (markdown)); i++)
    {
      g_autoptr (AgsBlock) block = g_list_model_get_item (G_LIST_MODEL (markdown), i);
      guint n_levels;

      ags_block_get_levels (block, &n_levels);
      if (ags_block_get_kind (block) != kind || n_levels > 0
          || (i > 0 && !ags_block_is_continuation (block)))
        return FALSE;

      g_string_append (markup, ags_block_get_joint (block) ?: "");
      g_string_append (markup, kind == AGS_BLOCK_TABLE ? ags_block_get_cell_markup (block, 0, 0)
                                                       : ags_block_get_markup (block));
      text = text ?: ags_block_dup_whole_text (block);
    }

  runs = ags_runs_read (markup->str, text ?: "", 0, G_MAXSIZE);

  return ags_runs_equal (runs, self->runs);
}

void
ags_write_prose (GString *out, const AgsProseSource *source, gsize start, gsize end)
{
  g_autoptr (GString) attempt = g_string_new (NULL);
  g_autoptr (GString) plainest = g_string_new (NULL);
  g_autoptr (GPtrArray) runs = NULL;
  Writer self = { .source = source, .out = attempt };

  /* Blank space at a cut would have to be escaped. */
  while (start > 0 && start < end && g_ascii_isspace (source->text[start]))
    start++;
  while (source->text[end] != '\0' && start < end && g_ascii_isspace (source->text[end - 1]))
    end--;

  self.runs = runs = ags_runs_read (source->markup, source->text, start, end);
  for (; runs->len > 0 && self.escape <= ESCAPE_BY_ENTITY; self.escape++)
    {
      write_runs (&self, 0, runs->len, 0);
      if (source->kind == AGS_BLOCK_TABLE)
        g_string_replace (attempt, AGS_CELL_BREAK, "<br>", 0);
      if (reads_back (&self))
        break;

      /* If none does, as when part of a path is a path of its own, this one is safe and legible. */
      if (self.escape == ESCAPE_BY_BACKSLASH)
        g_string_assign (plainest, attempt->str);
      g_string_truncate (attempt, 0);
    }

  g_string_append (out, self.escape > ESCAPE_BY_ENTITY ? plainest->str : attempt->str);
}
