/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "markdown/ags-runs.h"

#include <string.h>

#include "markdown/ags-direction.h"

#define EMPHASES (AGS_RUN_STRONG | AGS_RUN_EMPHASIS | AGS_RUN_STRIKE)

typedef struct
{
  GPtrArray *runs;
  const char *text;
  gsize offset;
  gsize start;
  gsize end;
  /* Only its style and link count. */
  AgsRun current;
} Reader;

static void
run_free (AgsRun *run)
{
  g_string_free (run->text, TRUE);
  g_free (run->address);
  g_free (run->title);
  g_free (run);
}

static gboolean
look_alike (const AgsRun *a, const AgsRun *b)
{
  return a->style == b->style && g_strcmp0 (a->address, b->address) == 0
         && g_strcmp0 (a->title, b->title) == 0;
}

static void
add (GPtrArray *runs, AgsRun look, const char *text, gsize length)
{
  AgsRun *last = runs->len > 0 ? runs->pdata[runs->len - 1] : NULL;

  if (length == 0)
    return;

  if (last == NULL || !look_alike (last, &look) || look.style & AGS_RUN_FORMULA)
    {
      last = g_new (AgsRun, 1);
      *last = (AgsRun){ g_string_new (NULL), look.style, g_strdup (look.address),
                        g_strdup (look.title) };
      g_ptr_array_add (runs, last);
    }

  g_string_append_len (last->text, text, (gssize) length);
}

static AgsRunStyle
get_style (const char *element)
{
  static const char *const elements[] = { "b", "i", "s", "a", "tt", "span" };

  for (guint i = 0; i < G_N_ELEMENTS (elements); i++)
    if (g_str_equal (element, elements[i]))
      return 1 << i;

  return 0;
}

static void
append_cb (GMarkupParseContext *context, const char *text, gsize length, gpointer out,
           GError **error)
{
  g_string_append_len (out, text, (gssize) length);
}

static void
parse (const char *markup, const GMarkupParser *parser, gpointer data)
{
  g_autoptr (GMarkupParseContext) context = g_markup_parse_context_new (parser, 0, data, NULL);
  g_autofree char *document = g_strconcat ("<markup>", markup, "</markup>", NULL);

  g_markup_parse_context_parse (context, document, -1, NULL);
}

static void
start_element_cb (GMarkupParseContext *context, const char *element, const char **names,
                  const char **values, gpointer user_data, GError **error)
{
  Reader *self = user_data;
  GString *title;

  self->current.style |= get_style (element);
  if (get_style (element) != AGS_RUN_LINK)
    return;

  /* The tooltip is markup itself, and has the title below the address. */
  title = g_string_new (NULL);
  parse (strchrnul (values[1], '\n'), &(GMarkupParser){ .text = append_cb }, title);
  self->current.address = g_strdup (values[0]);
  self->current.title = g_strchug (g_string_free (title, FALSE));
}

static void
end_element_cb (GMarkupParseContext *context, const char *element, gpointer user_data,
                GError **error)
{
  Reader *self = user_data;

  self->current.style &= ~get_style (element);
  if (get_style (element) != AGS_RUN_LINK)
    return;

  g_clear_pointer (&self->current.address, g_free);
  g_clear_pointer (&self->current.title, g_free);
}

static void
text_cb (GMarkupParseContext *context, const char *shown, gsize length, gpointer user_data,
         GError **error)
{
  Reader *self = user_data;
  AgsRun look = self->current;
  gsize from = self->offset;

  for (const char *c = shown; c < shown + length && self->text[self->offset] != '\0';
       c = g_utf8_next_char (c))
    {
      const char *own = self->text + self->offset;

      if (!ags_is_direction_mark (g_utf8_get_char (c))
          || g_utf8_get_char (c) == g_utf8_get_char (own))
        self->offset = g_utf8_next_char (own) - self->text;
    }

  if (from < self->start || self->offset > self->end)
    look.style &= ~AGS_RUN_FORMULA;

  from = MAX (from, self->start);
  if (from < MIN (self->offset, self->end))
    add (self->runs, look, self->text + from, MIN (self->offset, self->end) - from);
}

static AgsRunStyle
get_style_at (GPtrArray *runs, guint index)
{
  return index < runs->len ? ((AgsRun *) runs->pdata[index])->style : 0;
}

/* Emphasis can neither start nor end with it. */
static GPtrArray *
move_blank_space_out (GPtrArray *runs)
{
  GPtrArray *moved = g_ptr_array_new_with_free_func ((GDestroyNotify) run_free);

  for (guint i = 0; i < runs->len; i++)
    {
      AgsRun *run = runs->pdata[i];
      AgsRun before = *run, after = *run;
      const char *text = run->text->str;
      gsize start = 0, end = run->text->len;

      if ((run->style & ~EMPHASES) == 0)
        for (start = strspn (text, " \t\n"); end > start && g_ascii_isspace (text[end - 1]);)
          end--;

      after.style &= get_style_at (runs, i + 1);
      before.style &= get_style_at (runs, i - 1) & (start == end ? after.style : EMPHASES);
      add (moved, before, text, start);
      add (moved, *run, text + start, end - start);
      add (moved, after, text + end, run->text->len - end);
    }

  return moved;
}

GPtrArray *
ags_runs_read (const char *markup, const char *text, gsize start, gsize end)
{
  static const GMarkupParser parser = { start_element_cb, end_element_cb, text_cb };
  g_autoptr (GPtrArray) runs = g_ptr_array_new_with_free_func ((GDestroyNotify) run_free);

  parse (markup, &parser, &(Reader){ .runs = runs, .text = text, .start = start, .end = end });

  return move_blank_space_out (runs);
}

gboolean
ags_runs_equal (GPtrArray *a, GPtrArray *b)
{
  for (guint i = 0; i < a->len && a->len == b->len; i++)
    if (!look_alike (a->pdata[i], b->pdata[i])
        || !g_string_equal (((AgsRun *) a->pdata[i])->text, ((AgsRun *) b->pdata[i])->text))
      return FALSE;

  return a->len == b->len;
}
