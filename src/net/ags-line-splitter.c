/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "net/ags-line-splitter.h"

#include <glib/gi18n.h>

#include "net/ags-error.h"

struct _AgsLineSplitter
{
  gsize max_size;
  GString *line; /* NULL while one is being dropped */
};

AgsLineSplitter *
ags_line_splitter_new (gsize max_size)
{
  return g_memdup2 (&(AgsLineSplitter){ max_size, g_string_new (NULL) }, sizeof (AgsLineSplitter));
}

void
ags_line_splitter_free (AgsLineSplitter *self)
{
  if (self->line != NULL)
    g_string_free (self->line, TRUE);
  g_free (self);
}

gsize
ags_line_splitter_feed (AgsLineSplitter *self, const char *data, gsize size, GBytes **line,
                        GError **error)
{
  const char *end = memchr (data, '\n', size);
  gsize length = end != NULL ? (gsize) (end - data) : size;

  if (self->line != NULL && self->line->len + length > self->max_size)
    {
      g_autofree char *limit = g_format_size_full (self->max_size, G_FORMAT_SIZE_IEC_UNITS);

      g_string_free (g_steal_pointer (&self->line), TRUE);
      g_set_error (error, AGS_ERROR, AGS_ERROR_LIMIT,
                   _ ("The agent sent a message that is larger than the limit of %s."), limit);
    }

  if (self->line != NULL)
    g_string_append_len (self->line, data, (gssize) length);
  if (end == NULL)
    return size;

  if (self->line != NULL)
    *line = g_string_free_to_bytes (self->line);
  self->line = g_string_new (NULL);
  return length + 1;
}
