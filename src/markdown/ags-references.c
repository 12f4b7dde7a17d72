/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "markdown/ags-references.h"

#include "markdown/ags-file-link.h"
#include "markdown/ags-respell.h"
#include "markdown/ags-spans.h"

#define MAX_LABEL_BYTES 999
#define MAX_PREAMBLE_BYTES 32768

struct _AgsReferences
{
  /* Label to address. Those of the open chunk can still change or vanish. */
  GHashTable *settled;
  GHashTable *provisional;
  /* Label to the indexes of the finished chunks that mention it before it is settled. */
  GHashTable *mentions;
};

static GHashTable *
definitions_new (void)
{
  return g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
}

static char *
normalize_label (const char *text, gsize length)
{
  g_autofree char *valid = g_utf8_make_valid (text, length);
  char *label = g_strstrip (g_utf8_casefold (valid, -1));
  char *out = label;

  for (const char *in = label; *in != '\0'; in++)
    if (!g_ascii_isspace (*in))
      *out++ = *in;
    else if (!g_ascii_isspace (in[1]))
      *out++ = ' ';
  *out = '\0';

  return label;
}

/* Everything in brackets that @suffix follows. Whether it is a label is for the parser to say. */
static GPtrArray *
find_labels (const AgsChunk *chunk, const char *source, const char *suffix)
{
  GPtrArray *labels = g_ptr_array_new_with_free_func (g_free);
  gsize suffix_length = strlen (suffix);
  gsize start = 0;

  if (memchr (source + chunk->start, ']', chunk->end - chunk->start) == NULL)
    return labels;

  for (gsize i = chunk->start; i + suffix_length < chunk->end; i++)
    if (source[i] == '\\')
      i++;
    else if (source[i] == '[')
      start = i + 1;
    else if (source[i] == ']' && start > 0)
      {
        if (i - start <= MAX_LABEL_BYTES && strncmp (source + i + 1, suffix, suffix_length) == 0)
          g_ptr_array_add (labels, normalize_label (source + start, i - start));
        start = 0;
      }

  return labels;
}

/* Not a footnote, nor a line such as “[ERROR]: failed”. */
static gboolean
is_definition (const char *label, const char *address)
{
  g_autofree char *file =
      strchr (address, '/') != NULL ? ags_file_link_from_destination (address) : NULL;

  return *label != '^' && (file != NULL || ags_is_web_address (address));
}

/* cmark does not list definitions, so it is given a link to each candidate to resolve. */
static GHashTable *
find_definitions (const AgsChunk *chunk, const char *source)
{
  GHashTable *definitions = definitions_new ();
  g_autoptr (GPtrArray) labels = NULL;
  g_autoptr (GString) probes = NULL;
  g_autoptr (AgsChunkTree) tree = NULL;
  cmark_node *probe;

  if (memmem (source + chunk->start, chunk->end - chunk->start, "]:", 2) == NULL)
    return definitions;

  labels = find_labels (chunk, source, ":");
  probes = g_string_new (NULL);
  for (guint i = 0; i < labels->len; i++)
    g_string_append_printf (probes, "[?][%s]\n\n", (char *) labels->pdata[i]);

  tree = ags_chunk_parse (chunk, source, probes->str, AGS_READ_DEFINITIONS);
  probe = cmark_node_first_child (tree->root);
  for (guint i = 0; i < labels->len; i++, probe = cmark_node_next (probe))
    {
      const char *address = cmark_node_get_url (cmark_node_first_child (probe));

      if (address != NULL && is_definition (labels->pdata[i], address))
        g_hash_table_insert (definitions, g_strdup (labels->pdata[i]), g_strdup (address));
    }

  return definitions;
}

static const char *
look_up (AgsReferences *self, const char *label)
{
  const char *address = g_hash_table_lookup (self->settled, label);

  return address != NULL ? address : g_hash_table_lookup (self->provisional, label);
}

/* Marks the chunks that mention a label on which @definitions and @others disagree. */
static void
mark_stale (AgsReferences *self, GHashTable *definitions, GHashTable *others, GHashTable *stale)
{
  GHashTableIter iter;
  gpointer label;
  gpointer address;

  g_hash_table_iter_init (&iter, definitions);
  while (g_hash_table_iter_next (&iter, &label, &address))
    {
      GPtrArray *indexes = g_hash_table_lookup (self->mentions, label);

      if (indexes != NULL && g_strcmp0 (address, g_hash_table_lookup (others, label)) != 0)
        for (guint i = 0; i < indexes->len; i++)
          g_hash_table_add (stale, indexes->pdata[i]);
    }
}

AgsReferences *
ags_references_new (void)
{
  AgsReferences *self = g_new0 (AgsReferences, 1);

  self->settled = definitions_new ();
  self->provisional = definitions_new ();
  self->mentions =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_ptr_array_unref);

  return self;
}

void
ags_references_free (AgsReferences *self)
{
  g_hash_table_unref (self->settled);
  g_hash_table_unref (self->provisional);
  g_hash_table_unref (self->mentions);
  g_free (self);
}

void
ags_references_add_chunk (AgsReferences *self, const AgsChunk *chunk, guint index,
                          const char *source, GHashTable *stale)
{
  g_autoptr (GHashTable) definitions = find_definitions (chunk, source);
  g_autoptr (GPtrArray) labels = find_labels (chunk, source, "");
  GHashTableIter iter;
  gpointer label;
  gpointer address;

  mark_stale (self, definitions, self->provisional, stale);

  g_hash_table_iter_init (&iter, definitions);
  while (g_hash_table_iter_next (&iter, &label, &address))
    if (!g_hash_table_contains (self->settled, label))
      {
        g_hash_table_insert (self->settled, g_strdup (label), g_strdup (address));
        g_hash_table_remove (self->mentions, label);
      }

  for (guint i = 0; i < labels->len; i++)
    {
      GPtrArray *indexes;

      if (g_hash_table_contains (self->settled, labels->pdata[i]))
        continue;

      indexes = g_hash_table_lookup (self->mentions, labels->pdata[i]);
      if (indexes == NULL)
        {
          indexes = g_ptr_array_new ();
          g_hash_table_insert (self->mentions, g_strdup (labels->pdata[i]), indexes);
        }
      g_ptr_array_add (indexes, GUINT_TO_POINTER (index));
    }
}

void
ags_references_set_open_chunk (AgsReferences *self, const AgsChunk *chunk, const char *source,
                               GHashTable *stale)
{
  g_autoptr (GHashTable) old = self->provisional;

  self->provisional = find_definitions (chunk, source);
  mark_stale (self, old, self->provisional, stale);
  mark_stale (self, self->provisional, old, stale);
}

char *
ags_references_dup_preamble (AgsReferences *self, const AgsChunk *chunk, const char *source)
{
  g_autoptr (GPtrArray) labels = NULL;
  GString *preamble;

  if (g_hash_table_size (self->settled) + g_hash_table_size (self->provisional) == 0)
    return NULL;

  labels = find_labels (chunk, source, "");
  preamble = g_string_new (NULL);
  for (guint i = 0; i < labels->len && preamble->len < MAX_PREAMBLE_BYTES; i++)
    {
      const char *address = look_up (self, labels->pdata[i]);
      g_autofree char *label = NULL;
      g_autofree char *respelled = NULL;

      if (address == NULL)
        continue;

      /* It must be spelled as it is where it is used. */
      label = g_strdup_printf ("[%s]", (char *) labels->pdata[i]);
      respelled = ags_respell (label, FALSE);
      g_string_append_printf (preamble, "%s: <", respelled);
      for (const char *c = address; *c != '\0'; c++)
        if (*c == '\\')
          g_string_append (preamble, "\\\\");
        else if (strchr ("<>&\r\n", *c) != NULL)
          g_string_append_printf (preamble, "&#%d;", *c);
        else
          g_string_append_c (preamble, *c);
      g_string_append (preamble, ">\n\n");
    }

  return g_string_free (preamble, FALSE);
}
