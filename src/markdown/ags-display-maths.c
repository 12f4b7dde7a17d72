/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

/* cmark-gfm expects this from its own config.h, in whose place it gets ours. */
#include <stdbool.h>

#include <cmark-gfm-extension_api.h>

#include "markdown/ags-display-maths.h"
#include "markdown/ags-spans.h"

#define DELIMITER_LENGTH 2

/* A code block has room for it, in place of its fence’s length, offset and character. */
typedef struct
{
  int closed;
  int indent;
  char sign;
} Fence;

static Fence
get_fence (cmark_node *node)
{
  Fence fence = { 0 };

  cmark_node_get_fenced (node, &fence.closed, &fence.indent, &fence.sign);

  return fence;
}

static void
set_fence (cmark_node *node, Fence fence)
{
  cmark_node_set_fenced (node, TRUE, fence.closed, fence.indent, fence.sign);
}

static const char *
find_end (const char *tex, char sign)
{
  return ags_find_formula_end (tex, sign == '$' ? "$$" : "\\]");
}

static void
advance_to (cmark_parser *parser, const char *line, const char *place)
{
  cmark_parser_advance_offset (parser, line, place - line - cmark_parser_get_offset (parser),
                               FALSE);
}

static void
close_at (cmark_parser *parser, cmark_node *formula, const char *line, const char *end)
{
  const char *rest = line + cmark_parser_get_offset (parser);
  g_autofree char *tex =
      g_strdup_printf ("%s%.*s", cmark_node_get_string_content (formula), (int) (end - rest), rest);
  Fence fence = get_fence (formula);

  fence.closed = TRUE;
  set_fence (formula, fence);
  g_strchomp (tex + 1);
  cmark_node_set_string_content (formula, tex);
  end += DELIMITER_LENGTH;
  advance_to (parser, line, end + strspn (end, " \t"));
}

char
ags_display_maths_get_awaited (cmark_node *node, int line)
{
  const char *text;
  char sign = '\0';

  while (cmark_node_last_child (node) != NULL)
    node = cmark_node_last_child (node);
  if (cmark_node_get_type (node) != CMARK_NODE_PARAGRAPH)
    return '\0';

  text = cmark_node_get_string_content (node);
  for (const char *c = text; *c != '\0'; c++)
    line -= *c == '\n';
  if (line != cmark_node_get_start_line (node))
    return '\0';

  while (*text != '\0')
    if (sign != '\0' && g_str_has_prefix (text, sign == '$' ? "$$" : "\\]"))
      {
        text += DELIMITER_LENGTH;
        sign = '\0';
      }
    else if (sign == '\0' && (g_str_has_prefix (text, "$$") || g_str_has_prefix (text, "\\[")))
      {
        const char *tex = text + DELIMITER_LENGTH;

        if (ags_looks_like_tex (tex, strlen (tex)))
          sign = *text;
        text = tex;
      }
    else
      text += *text == '\\' && text[1] != '\0' ? 2 : MAX (1, ags_measure_code_span (text));

  return sign;
}

cmark_node *
ags_display_maths_open (cmark_parser *parser, cmark_node *parent, const char *line)
{
  const char *start = line + cmark_parser_get_first_nonspace (parser);
  Fence fence = { .indent = MIN (cmark_parser_get_indent (parser), G_MAXINT8), .sign = *start };
  const char *tex;
  const char *end;
  cmark_node *formula;

  if (!g_str_has_prefix (start, "$$") && !g_str_has_prefix (start, "\\["))
    return NULL;

  tex = start + DELIMITER_LENGTH + strspn (start + DELIMITER_LENGTH, " \t");
  end = find_end (tex, fence.sign);
  if (end != NULL)
    {
      const char *rest = end + DELIMITER_LENGTH;

      if (rest[strspn (rest, " \t")] != '\n' || end == tex || *tex == '$'
          || (fence.sign != '$' && ags_measure_formula (start, start) == 0))
        return NULL;
    }
  else if ((*tex != '\n' && !ags_looks_like_tex (tex, strlen (tex)))
           || ags_display_maths_get_awaited (parent, cmark_parser_get_line_number (parser)) == '$')
    return NULL;

  formula = cmark_parser_add_child (parser, parent, CMARK_NODE_CODE_BLOCK, start - line + 1);
  set_fence (formula, fence);
  advance_to (parser, line, tex);
  /* The first line of a code block names its language. */
  cmark_node_set_string_content (formula, *tex == '\n' ? "" : "\n");
  if (end != NULL)
    close_at (parser, formula, line, end);

  return formula;
}

gboolean
ags_display_maths_continue (cmark_parser *parser, cmark_node *formula, const char *line)
{
  Fence fence = get_fence (formula);
  const char *end;

  if (fence.closed)
    return FALSE;

  cmark_parser_advance_offset (parser, line, MIN (fence.indent, cmark_parser_get_indent (parser)),
                               TRUE);
  end = find_end (line + cmark_parser_get_offset (parser), fence.sign);
  if (end != NULL)
    close_at (parser, formula, line, end);

  return end == NULL;
}

const char *
ags_display_maths_get_opener (cmark_node *node)
{
  char sign = get_fence (node).sign;

  return sign == '$' ? "$$" : sign == '\\' ? "\\[" : NULL;
}

gboolean
ags_display_maths_is_closed (cmark_node *formula)
{
  return get_fence (formula).closed;
}
