/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "markdown/ags-inlines.h"

#include "markdown/ags-file-link.h"

/* In one run of text. Each search reads all that is left of it. */
#define MAX_PATHS 50

typedef enum
{
  STYLE_EMPHASIS,
  STYLE_STRONG,
  STYLE_STRIKE,
  N_STYLES,
} Style;

static gboolean
is_safe_address (const char *address)
{
  const char *scheme = g_uri_peek_scheme (address);

  return scheme != NULL
         && (g_str_equal (scheme, "http") || g_str_equal (scheme, "https")
             || g_str_equal (scheme, "mailto"));
}

static gboolean
open_link (AgsInlines *self, const char *address)
{
  g_autofree char *uri = NULL;
  g_autofree char *href = NULL;
  g_autofree char *title = NULL;

  if (!is_safe_address (address) || strlen (address) > self->link_budget)
    return FALSE;

  self->link_budget -= strlen (address);
  uri = g_uri_escape_string (
      address,
      G_URI_RESERVED_CHARS_GENERIC_DELIMITERS G_URI_RESERVED_CHARS_SUBCOMPONENT_DELIMITERS "%",
      FALSE);
  href = g_markup_escape_text (uri, -1);
  /* The tooltip shows where the link really leads. GtkLabel reads it as markup once more. */
  title = g_markup_escape_text (href, -1);
  g_string_append_printf (self->markup, "<a href=\"%s\" title=\"%s\">", href, title);

  return TRUE;
}

/* Takes @link, which may be NULL. */
static gboolean
open_file_link (AgsInlines *self, char *link)
{
  g_autofree char *address = link;
  g_autofree char *path = NULL, *markup = NULL, *title = NULL;
  guint number;

  if (address == NULL || strlen (address) > self->link_budget
      || (path = ags_file_link_read (address, &number)) == NULL)
    return FALSE;

  self->link_budget -= strlen (address);
  markup = g_markup_escape_text (path, -1);
  title = g_markup_escape_text (markup, -1);
  g_string_append_printf (self->markup, "<a href=\"%s\" title=\"%s\">", address, title);
  return TRUE;
}

static void
add_code (AgsInlines *self, const char *code, gboolean may_link)
{
  gboolean is_link = may_link && open_file_link (self, ags_file_link_from_code (code));

  g_string_append (self->markup, "<tt>");
  ags_inlines_add_text (self, code);
  g_string_append (self->markup, is_link ? "</tt></a>" : "</tt>");
}

static void
add_formula (AgsInlines *self, const char *source)
{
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
      is_link = open_file_link (self, address);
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

void
ags_inlines_add_text (AgsInlines *self, const char *text)
{
  gsize skipped = strnlen (text, self->skip);
  g_autofree char *valid = g_utf8_make_valid (text + skipped, -1);
  g_autofree char *escaped = g_markup_escape_text (valid, -1);

  self->skip -= skipped;
  g_string_append (self->text, valid);
  g_string_append (self->markup, escaped);
}

void
ags_inlines_add_children (AgsInlines *self, cmark_node *parent)
{
  g_autoptr (cmark_iter) iter = cmark_iter_new (parent);
  guint depths[N_STYLES] = { 0 };
  cmark_node *link = NULL;
  cmark_event_type event;

  /* A heading is strong already, and may be heavier than bold. */
  depths[STYLE_STRONG] = cmark_node_get_type (parent) == CMARK_NODE_HEADING;

  while ((event = cmark_iter_next (iter)) != CMARK_EVENT_DONE)
    {
      cmark_node *node = cmark_iter_get_node (iter);
      gboolean entering = event == CMARK_EVENT_ENTER;

      switch (cmark_node_get_type (node))
        {
        case CMARK_NODE_TEXT:
          (link == NULL ? add_linked_text : ags_inlines_add_text) (self,
                                                                   cmark_node_get_literal (node));
          break;

        case CMARK_NODE_HTML_INLINE:
          (*cmark_node_get_literal (node) != '<' ? add_formula : ags_inlines_add_text) (
              self, cmark_node_get_literal (node));
          break;

        /* Every line break shows, as in a comment on GitHub. */
        case CMARK_NODE_SOFTBREAK:
        case CMARK_NODE_LINEBREAK:
          ags_inlines_add_text (self, "\n");
          break;

        case CMARK_NODE_CODE:
          add_code (self, cmark_node_get_literal (node), link == NULL);
          break;

        case CMARK_NODE_EMPH:
          toggle_style (self, depths, STYLE_EMPHASIS, entering);
          break;

        case CMARK_NODE_STRONG:
          toggle_style (self, depths, STYLE_STRONG, entering);
          break;

        case CMARK_NODE_LINK:
        case CMARK_NODE_IMAGE:
          if (entering && link == NULL
              && (open_link (self, cmark_node_get_url (node))
                  || (cmark_node_get_type (node) == CMARK_NODE_LINK
                      && open_file_link (
                          self, ags_file_link_from_destination (cmark_node_get_url (node))))))
            {
              link = node;
              if (cmark_node_first_child (node) == NULL)
                ags_inlines_add_text (self, cmark_node_get_url (node));
            }
          else if (!entering && link == node)
            {
              g_string_append (self->markup, "</a>");
              link = NULL;
            }
          break;

        default:
          if (g_str_equal (cmark_node_get_type_string (node), "strikethrough"))
            toggle_style (self, depths, STYLE_STRIKE, entering);
          break;
        }
    }
}
