/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "markdown/ags-inlines.h"

#include "markdown/ags-direction.h"
#include "markdown/ags-file-link.h"
#include "markdown/ags-spans.h"

/* In one run of text. Each search reads all that is left of it. */
#define MAX_PATHS 50
#define MAX_CITATION_DIGITS 3

typedef enum
{
  STYLE_EMPHASIS,
  STYLE_STRONG,
  STYLE_STRIKE,
  N_STYLES,
} Style;

typedef struct
{
  guint depths[N_STYLES];
  /* The link whose anchor is open. */
  cmark_node *anchor;
} Walk;

/* The tooltip shows where the link really leads. GtkLabel reads it as markup once more. */
static gboolean
open_anchor (AgsInlines *self, const char *uri, const char *place, const char *title)
{
  g_autofree char *tooltip = g_strconcat (place, *title != '\0' ? "\n" : "", title, NULL);
  g_autofree char *valid = g_utf8_make_valid (tooltip, -1);
  g_autofree char *markup = g_markup_escape_text (valid, -1);
  g_autofree char *anchor = NULL;

  if (strlen (uri) > self->link_budget)
    return FALSE;

  self->link_budget -= strlen (uri);
  anchor = g_markup_printf_escaped ("<a href=\"%s\" title=\"%s\">", uri, markup);
  for (const char *c = anchor; *c != '\0'; c++)
    if (*c == '\n')
      g_string_append (self->markup, "&#10;");
    else
      g_string_append_c (self->markup, *c);

  return TRUE;
}

/* Takes @link, which may be NULL. */
static gboolean
open_file_link (AgsInlines *self, char *link, const char *title)
{
  g_autofree char *address = link;
  guint number;
  g_autofree char *path = address != NULL ? ags_file_link_read (address, &number) : NULL;

  return path != NULL && open_anchor (self, address, path, title);
}

static gboolean
open_link (AgsInlines *self, cmark_node *node)
{
  const char *address = cmark_node_get_url (node);
  g_autofree char *uri = NULL;

  if (!ags_is_web_address (address))
    return open_file_link (self, ags_file_link_from_destination (address),
                           cmark_node_get_title (node));
  if (strlen (address) > self->link_budget)
    return FALSE;

  uri = g_uri_escape_string (
      address,
      G_URI_RESERVED_CHARS_GENERIC_DELIMITERS G_URI_RESERVED_CHARS_SUBCOMPONENT_DELIMITERS "%",
      FALSE);

  return open_anchor (self, uri, uri, cmark_node_get_title (node));
}

/* After the text of a link, which began at @start, unless that says the same. */
static void
add_address (AgsInlines *self, const char *address, const char *title, gsize start)
{
  gboolean has_text = self->text->len > start;

  if (*title == '\0' && g_str_equal (self->text->str + start, address))
    return;

  ags_inlines_add_text (self, has_text ? " (" : "");
  ags_inlines_add_text (self, address);
  ags_inlines_add_text (self, *title != '\0' ? " " : "");
  ags_inlines_add_text (self, title);
  ags_inlines_add_text (self, has_text ? ")" : "");
}

static void
close_link (AgsInlines *self, cmark_node *node, gsize start, gboolean is_anchor)
{
  const char *address = cmark_node_get_url (node);
  gboolean is_web = ags_is_web_address (address);
  g_autofree char *link = is_web ? NULL : ags_file_link_from_destination (address);
  guint number;
  char *picture = link != NULL && cmark_node_get_type (node) == CMARK_NODE_IMAGE
                      ? ags_file_link_read (link, &number)
                      : NULL;
  gsize n_digits = strspn (self->text->str + start, "0123456789");

  /* An address that no click leads to would otherwise be lost. */
  if (picture != NULL || (!is_web && link == NULL) || (is_anchor && self->text->len == start))
    add_address (self, picture ?: address, is_anchor ? "" : cmark_node_get_title (node), start);
  /* A citation would run into the word before it. */
  else if (is_anchor && n_digits <= MAX_CITATION_DIGITS && start + n_digits == self->text->len
           && self->markup->str[self->markup->len - n_digits - 2] == '"')
    {
      g_string_insert_c (self->text, (gssize) start, '[');
      g_string_insert_c (self->markup, (gssize) (self->markup->len - n_digits), '[');
      ags_inlines_add_text (self, "]");
    }

  if (is_anchor)
    g_string_append (self->markup, "</a>");

  if (picture != NULL && self->pictures == NULL)
    self->pictures = g_ptr_array_new ();
  if (picture != NULL)
    g_ptr_array_add (self->pictures, picture);
}

static void
add_code (AgsInlines *self, const char *code, gboolean may_link)
{
  gboolean is_link = may_link && open_file_link (self, ags_file_link_from_code (code), "");

  g_string_append (self->markup, "<tt>");
  ags_inlines_add_text (self, code);
  g_string_append (self->markup, is_link ? "</tt></a>" : "</tt>");
}

static void
add_raw (AgsInlines *self, const char *source)
{
  gsize length;

  if (*source == '<')
    {
      ags_inlines_add_text (self, ags_read_tag (source, source, &length) == AGS_TAG_BREAK ? "\n"
                                                                                          : source);
      return;
    }

  g_string_append (self->markup, AGS_FORMULA_TAG);
  ags_inlines_add_text (self, source);
  g_string_append (self->markup, "</span>");
}

static void
add_linked_text (AgsInlines *self, const char *text)
{
  gsize start, end;
  char *address;

  for (guint n = 0; n < MAX_PATHS && (address = ags_file_link_find (text, &start, &end)) != NULL;
       n++, text += end)
    {
      g_autofree char *before = g_strndup (text, start),
                      *path = g_strndup (text + start, end - start);
      gboolean is_link;

      ags_inlines_add_text (self, before);
      is_link = open_file_link (self, address, "");
      ags_inlines_add_text (self, path);
      g_string_append (self->markup, is_link ? "</a>" : "");
    }
  ags_inlines_add_text (self, text);
}

/* A style inside itself adds nothing, which keeps the markup shallow whatever the source does. */
static void
toggle_style (AgsInlines *self, guint *depths, Style style, gboolean entering)
{
  static const char *const tags[N_STYLES][2] = {
    { "</i>", "<i>" },
    { "</b>", "<b>" },
    { "</s>", "<s>" },
  };

  if (entering ? depths[style]++ == 0 : --depths[style] == 0)
    g_string_append (self->markup, tags[style][entering]);
}

static void
visit_link (AgsInlines *self, Walk *walk, cmark_node *node, gboolean entering)
{
  if (entering)
    {
      cmark_node_set_user_data (node, GSIZE_TO_POINTER (self->text->len));
      if (walk->anchor == NULL && open_link (self, node))
        walk->anchor = node;
      return;
    }

  close_link (self, node, GPOINTER_TO_SIZE (cmark_node_get_user_data (node)), walk->anchor == node);
  if (walk->anchor == node)
    walk->anchor = NULL;
}

static void
visit (AgsInlines *self, Walk *walk, cmark_node *node, gboolean entering)
{
  switch (cmark_node_get_type (node))
    {
    case CMARK_NODE_TEXT:
      (walk->anchor == NULL ? add_linked_text
                            : ags_inlines_add_text) (self, cmark_node_get_literal (node));
      break;

    case CMARK_NODE_HTML_INLINE:
      add_raw (self, cmark_node_get_literal (node));
      break;

    /* Every line break shows, as in a comment on GitHub. */
    case CMARK_NODE_SOFTBREAK:
    case CMARK_NODE_LINEBREAK:
      ags_inlines_add_text (self, "\n");
      break;

    case CMARK_NODE_CODE:
      add_code (self, cmark_node_get_literal (node), walk->anchor == NULL);
      break;

    case CMARK_NODE_EMPH:
      toggle_style (self, walk->depths, STYLE_EMPHASIS, entering);
      break;

    case CMARK_NODE_STRONG:
      toggle_style (self, walk->depths, STYLE_STRONG, entering);
      break;

    case CMARK_NODE_LINK:
    case CMARK_NODE_IMAGE:
      visit_link (self, walk, node, entering);
      break;

    default:
      if (g_str_equal (cmark_node_get_type_string (node), "strikethrough"))
        toggle_style (self, walk->depths, STYLE_STRIKE, entering);
      break;
    }
}

void
ags_inlines_add_node (AgsInlines *self, cmark_node *node)
{
  g_autoptr (cmark_iter) iter = NULL;
  Walk walk = { .depths[STYLE_STRONG] = self->is_strong };
  cmark_event_type event;

  if (cmark_node_get_literal (node) != NULL)
    {
      visit (self, &walk, node, TRUE);
      return;
    }

  iter = cmark_iter_new (node);
  while ((event = cmark_iter_next (iter)) != CMARK_EVENT_DONE)
    visit (self, &walk, cmark_iter_get_node (iter), event == CMARK_EVENT_ENTER);
}

void
ags_inlines_add_text (AgsInlines *self, const char *text)
{
  gsize skipped = strnlen (text, self->skip);
  g_autofree char *valid = NULL;
  g_autofree char *escaped = NULL;
  const char *plain;

  self->skip -= skipped;
  text += skipped;
  if (self->trims && self->text->len == 0)
    text += strspn (text, " \t\n");

  /* Most text needs none of what follows, and a stream repeats it for every delta. */
  for (plain = text;
       (*plain >= '(' && *plain <= '~' && *plain != '<' && *plain != '>') || *plain == ' ';)
    plain++;
  g_string_append_len (self->text, text, plain - text);
  g_string_append_len (self->markup, text, plain - text);
  text = plain;
  if (*text == '\0')
    return;

  valid = g_utf8_make_valid (text, -1);
  /* Tabs and newlines divide the text of a table. */
  if (self->is_cell && strpbrk (valid, "\t\n") != NULL)
    {
      g_auto (GStrv) lines = g_strsplit (g_strdelimit (valid, "\t", ' '), "\n", -1);

      g_free (valid);
      valid = g_strjoinv (AGS_CELL_BREAK, lines);
    }

  escaped = g_markup_escape_text (valid, -1);
  g_string_append (self->text, valid);
  g_string_append (self->markup, escaped);
}

void
ags_inlines_trim (AgsInlines *self)
{
  while (self->text->len > 0 && ags_is_one_of (self->markup->str[self->markup->len - 1], " \t\n"))
    {
      g_string_truncate (self->markup, self->markup->len - 1);
      g_string_truncate (self->text, self->text->len - 1);
    }

  self->trims = TRUE;
}

char *
ags_inlines_take_markup (AgsInlines *self)
{
  char *markup = ags_direct_markup (self->markup->str);

  g_string_truncate (self->markup, 0);

  return markup;
}

char *
ags_inlines_take_text (AgsInlines *self)
{
  char *text = g_strdup (self->text->str);

  g_string_truncate (self->text, 0);

  return text;
}

GStrv
ags_inlines_take_pictures (AgsInlines *self)
{
  if (self->pictures == NULL)
    return NULL;

  g_ptr_array_add (self->pictures, NULL);

  return (GStrv) g_ptr_array_free (g_steal_pointer (&self->pictures), FALSE);
}
