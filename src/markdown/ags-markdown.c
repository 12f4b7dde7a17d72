/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "markdown/ags-block-private.h"
#include "markdown/ags-flatten.h"
#include "markdown/ags-markdown.h"
#include "markdown/ags-references.h"
#include "markdown/ags-splitter.h"

#define CONTROL_PICTURES 0x2400

struct _AgsMarkdown
{
  GObject parent_instance;

  /* The text, with newlines as its only line ends and without NUL or the parser’s own bytes. */
  GString *source;
  gboolean after_return;

  AgsSplitter splitter;
  GArray *chunks;
  /* Into the open chunk. */
  AgsCarried carried;
  AgsReferences *references;

  GPtrArray *blocks;
  guint n_finished_blocks;
  /* The blocks from here on are code that lacks its closing fence. */
  guint first_open_block;
  gboolean has_had_details;
};

static void ags_markdown_list_model_init (GListModelInterface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE (AgsMarkdown, ags_markdown, G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (G_TYPE_LIST_MODEL,
                                                      ags_markdown_list_model_init))

static void
append_normalized (GString *source, const char *text, gsize length, gboolean *after_return)
{
  for (const char *end = text + length; text < end; text++)
    {
      if (*text == '\0')
        g_string_append (source, "\uFFFD");
      else if ((guchar) *text <= AGS_LAST_RESERVED_BYTE)
        g_string_append_unichar (source, CONTROL_PICTURES + *text);
      else if (*text != '\n' || !*after_return)
        g_string_append_c (source, *text == '\r' ? '\n' : *text);
      *after_return = *text == '\r';
    }
}

/* Returns whether the chunk ends in open code. */
static gboolean
render (AgsMarkdown *self, const AgsChunk *chunk, GPtrArray *blocks, AgsCarried *next)
{
  const char *source = self->source->str;
  g_autofree char *preamble = ags_references_dup_preamble (self->references, chunk, source);
  g_autoptr (AgsChunkTree) tree = ags_chunk_parse (chunk, source, preamble, AGS_READ_ALL);

  *next = ags_flatten (chunk, tree, blocks);

  return ags_chunk_tree_ends_in_open_code (tree);
}

/* The open chunk, without a character that has only partly arrived. */
static AgsChunk
get_open_chunk (AgsMarkdown *self)
{
  AgsChunk chunk = self->splitter.open;
  const char *end = self->source->str + chunk.end;
  const char *last = g_utf8_find_prev_char (self->source->str + chunk.start, end);

  if (last != NULL && g_utf8_get_char_validated (last, end - last) == (gunichar) -2)
    chunk.end -= end - last;

  return chunk;
}

/* For a moment, the dash of a new item underlines the text above it into a heading, and the start
 * of a closing fence is a line of code. Such a last line waits for more. */
static gboolean
is_misleading (const char *line, AgsBlock *last_block)
{
  line += strspn (line, " \t>");

  if (ags_block_get_kind (last_block) == AGS_BLOCK_HEADING)
    return g_str_equal (line, "-") || g_str_equal (line, "- ");

  if (g_str_equal (ags_block_get_language (last_block), AGS_LANGUAGE_MATH)
      && (g_str_equal (line, "$") || g_str_equal (line, "\\")))
    return TRUE;

  return ags_block_get_kind (last_block) == AGS_BLOCK_CODE
         && (g_str_equal (line, "`") || g_str_equal (line, "``"));
}

static gboolean
render_open_chunk (AgsMarkdown *self, AgsChunk chunk, GPtrArray *blocks)
{
  gsize line_start = self->splitter.line_start;
  guint first = blocks->len;
  AgsCarried next;
  gboolean ends_open = render (self, &chunk, blocks, &next);

  if (blocks->len > first && line_start > chunk.start
      && is_misleading (self->source->str + line_start, blocks->pdata[blocks->len - 1]))
    {
      g_ptr_array_set_size (blocks, first);
      chunk.end = line_start;
      ends_open = render (self, &chunk, blocks, &next);
    }

  return ends_open;
}

static void
update_block (AgsBlock *block, AgsBlock *fresh, GPtrArray *changed)
{
  if (ags_block_equal (block, fresh))
    return;

  ags_block_swap_content (block, fresh);
  g_ptr_array_add (changed, g_object_ref (block));
}

/* Definitions change what blocks say, never how many there are. */
static void
redraw_chunk (AgsMarkdown *self, const AgsChunk *chunk, GPtrArray *changed)
{
  g_autoptr (GPtrArray) fresh = g_ptr_array_new_with_free_func (g_object_unref);
  AgsCarried next;

  render (self, chunk, fresh, &next);
  for (guint i = 0; i < MIN (fresh->len, chunk->n_blocks); i++)
    {
      AgsBlock *block = self->blocks->pdata[chunk->first_block + i];

      AGS_BLOCK (fresh->pdata[i])->content.continued = block->content.continued;
      update_block (block, fresh->pdata[i], changed);
    }
}

static void
mark_continued (AgsMarkdown *self, guint start, GPtrArray *fresh, GPtrArray *changed)
{
  for (guint i = 1; i < fresh->len; i++)
    AGS_BLOCK (fresh->pdata[i - 1])->content.continued =
        ags_block_is_continuation (fresh->pdata[i]);

  if (start > 0)
    {
      AgsBlock *above = self->blocks->pdata[start - 1];
      gboolean continued = fresh->len > 0 && ags_block_is_continuation (fresh->pdata[0]);

      if (above->content.continued != continued)
        g_ptr_array_add (changed, g_object_ref (above));
      above->content.continued = continued;
    }
}

static guint
count_common_suffix (GPtrArray *old, GPtrArray *fresh)
{
  guint shorter = MIN (old->len, fresh->len);
  guint prefix = 0;
  guint suffix = 0;

  while (prefix < shorter && ags_block_equal (old->pdata[prefix], fresh->pdata[prefix]))
    prefix++;
  while (
      prefix + suffix < shorter
      && ags_block_equal (old->pdata[old->len - suffix - 1], fresh->pdata[fresh->len - suffix - 1]))
    suffix++;

  return suffix;
}

/* Only the blocks from @start on have changed. */
static void
mark_open (AgsMarkdown *self, guint start, gboolean ends_open, GPtrArray *changed)
{
  guint first = self->blocks->len;

  if (ends_open && first > 0)
    for (first--; first > 0 && ags_block_is_continuation (self->blocks->pdata[first]);)
      first = first <= start && self->first_open_block < first ? self->first_open_block : first - 1;

  if (first != self->first_open_block)
    start = MIN (start, MIN (first, self->first_open_block));
  self->first_open_block = first;

  for (guint i = start; i < self->blocks->len; i++)
    {
      AgsBlock *block = self->blocks->pdata[i];

      if (block->open != (i >= first))
        g_ptr_array_add (changed, g_object_ref (block));
      block->open = i >= first;
    }
}

/* Makes the blocks from @start on read like @fresh, in place as far as they go. The last @n_kept
 * already do. */
static void
replace_blocks (AgsMarkdown *self, guint start, GPtrArray *fresh, guint n_kept, gboolean ends_open,
                GPtrArray *changed)
{
  guint n_updated = MIN (self->blocks->len - start, fresh->len) - n_kept;
  guint position = start + n_updated;
  guint n_removed = self->blocks->len - n_kept - position;
  guint n_added = fresh->len - n_kept - n_updated;

  for (guint i = 0; i < n_updated; i++)
    update_block (self->blocks->pdata[start + i], fresh->pdata[i], changed);

  for (guint i = 0; i < n_removed; i++)
    ags_block_follow (self->blocks->pdata[position + i], NULL);
  g_ptr_array_remove_range (self->blocks, position, n_removed);
  for (guint i = 0; i < n_added; i++)
    g_ptr_array_insert (self->blocks, position + i, g_object_ref (fresh->pdata[n_updated + i]));

  for (guint i = start; i < self->blocks->len; i++)
    ags_block_follow (self->blocks->pdata[i], i > 0 ? self->blocks->pdata[i - 1] : NULL);
  mark_open (self, start, ends_open, changed);

  if (n_removed > 0 || n_added > 0)
    g_list_model_items_changed (G_LIST_MODEL (self), position, n_removed, n_added);
}

static void
update (AgsMarkdown *self, gboolean rewritten)
{
  g_autoptr (GHashTable) stale = g_hash_table_new (NULL, NULL);
  g_autoptr (GPtrArray) fresh = g_ptr_array_new_with_free_func (g_object_unref);
  g_autoptr (GPtrArray) changed = g_ptr_array_new_with_free_func (g_object_unref);
  const char *source = self->source->str;
  guint n_old_chunks = self->chunks->len;
  guint start = self->n_finished_blocks;
  GHashTableIter iter;
  gpointer index;
  AgsChunk open;
  gboolean ends_open;

  ags_splitter_advance (&self->splitter, self->source, self->chunks);
  open = get_open_chunk (self);

  for (guint i = n_old_chunks; i < self->chunks->len; i++)
    ags_references_add_chunk (self->references, &g_array_index (self->chunks, AgsChunk, i), i,
                              source, stale);
  ags_references_set_open_chunk (self->references, &open, source, stale);

  g_hash_table_iter_init (&iter, stale);
  while (g_hash_table_iter_next (&iter, &index, NULL))
    if (GPOINTER_TO_UINT (index) < n_old_chunks)
      redraw_chunk (self, &g_array_index (self->chunks, AgsChunk, GPOINTER_TO_UINT (index)),
                    changed);

  for (guint i = n_old_chunks; i < self->chunks->len; i++)
    {
      AgsChunk *chunk = &g_array_index (self->chunks, AgsChunk, i);

      chunk->carried = self->carried;
      render (self, chunk, fresh, &self->carried);
      chunk->first_block = self->n_finished_blocks;
      self->n_finished_blocks = start + fresh->len;
      chunk->n_blocks = self->n_finished_blocks - chunk->first_block;
    }
  open.carried = self->carried;
  ends_open = render_open_chunk (self, open, fresh);

  for (guint i = 0; i < fresh->len; i++)
    self->has_had_details |= ags_block_is_summary (fresh->pdata[i]);

  mark_continued (self, start, fresh, changed);
  replace_blocks (self, start, fresh, rewritten ? count_common_suffix (self->blocks, fresh) : 0,
                  ends_open, changed);
  for (guint i = 0; i < changed->len; i++)
    ags_block_emit_changed (changed->pdata[i]);
}

static GType
ags_markdown_get_item_type (GListModel *model)
{
  return AGS_TYPE_BLOCK;
}

static guint
ags_markdown_get_n_items (GListModel *model)
{
  return AGS_MARKDOWN (model)->blocks->len;
}

static gpointer
ags_markdown_get_item (GListModel *model, guint position)
{
  GPtrArray *blocks = AGS_MARKDOWN (model)->blocks;

  return position < blocks->len ? g_object_ref (blocks->pdata[position]) : NULL;
}

static void
ags_markdown_list_model_init (GListModelInterface *iface)
{
  iface->get_item_type = ags_markdown_get_item_type;
  iface->get_n_items = ags_markdown_get_n_items;
  iface->get_item = ags_markdown_get_item;
}

static void
ags_markdown_finalize (GObject *object)
{
  AgsMarkdown *self = AGS_MARKDOWN (object);

  g_string_free (self->source, TRUE);
  ags_splitter_reset (&self->splitter);
  g_array_unref (self->chunks);
  ags_references_free (self->references);
  g_ptr_array_unref (self->blocks);

  G_OBJECT_CLASS (ags_markdown_parent_class)->finalize (object);
}

static void
ags_markdown_class_init (AgsMarkdownClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_markdown_finalize;
}

static void
ags_markdown_init (AgsMarkdown *self)
{
  self->source = g_string_new (NULL);
  self->chunks = g_array_new (FALSE, FALSE, sizeof (AgsChunk));
  g_array_set_clear_func (self->chunks, (GDestroyNotify) ags_chunk_clear);
  self->references = ags_references_new ();
  self->blocks = g_ptr_array_new_with_free_func (g_object_unref);
}

AgsMarkdown *
ags_markdown_new (void)
{
  return g_object_new (AGS_TYPE_MARKDOWN, NULL);
}

void
ags_markdown_append (AgsMarkdown *self, const char *text, gssize length)
{
  g_return_if_fail (AGS_IS_MARKDOWN (self));
  g_return_if_fail (text != NULL);

  append_normalized (self->source, text, length < 0 ? strlen (text) : (gsize) length,
                     &self->after_return);
  update (self, FALSE);
}

void
ags_markdown_set_text (AgsMarkdown *self, const char *text)
{
  g_autoptr (GString) old = NULL;
  gboolean rewritten;

  g_return_if_fail (AGS_IS_MARKDOWN (self));
  g_return_if_fail (text != NULL);

  old = self->source;
  self->source = g_string_sized_new (strlen (text));
  self->after_return = FALSE;
  append_normalized (self->source, text, strlen (text), &self->after_return);

  rewritten = !g_str_has_prefix (self->source->str, old->str);
  if (rewritten)
    {
      ags_splitter_reset (&self->splitter);
      g_array_set_size (self->chunks, 0);
      ags_references_free (self->references);
      self->references = ags_references_new ();
      self->carried = (AgsCarried){ 0 };
      self->n_finished_blocks = 0;
    }

  update (self, rewritten);
}

gboolean
ags_markdown_may_fold (AgsMarkdown *self)
{
  return self->has_had_details;
}

void
ags_markdown_fold (AgsMarkdown *self)
{
  AgsBlock *summary = NULL;

  for (guint i = 0; i < self->blocks->len; i++)
    {
      AgsBlock *block = self->blocks->pdata[i];

      g_clear_pointer (&block->folded, g_ptr_array_unref);
      if (summary != NULL && block->content.n_details > summary->content.n_details)
        g_ptr_array_add (summary->folded, g_object_ref (block));
      else if (block->content.is_summary && !ags_block_get_expanded (block))
        (summary = block)->folded = g_ptr_array_new_with_free_func (g_object_unref);
      else
        summary = NULL;
    }
}
