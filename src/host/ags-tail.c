/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "host/ags-tail.h"

#define READ_SIZE (64 * 1024)
#define KEPT_SIZE 2048
#define KEPT_LINES 12

struct _AgsTail
{
  GPollableInputStream *pipe;
  GSource *source;
  GString *kept;
  void (*grew) (gpointer user_data);
  gpointer user_data;
};

static void
trim (AgsTail *self)
{
  if (self->kept->len > KEPT_SIZE)
    g_string_erase (self->kept, 0, self->kept->len - KEPT_SIZE);
}

/* Returns whether more may come. */
static gboolean
read_more (AgsTail *self)
{
  g_autofree char *buffer = g_malloc (READ_SIZE);
  g_autoptr (GError) error = NULL;
  gssize length =
      g_pollable_input_stream_read_nonblocking (self->pipe, buffer, READ_SIZE, NULL, &error);

  if (length <= 0)
    return g_error_matches (error, G_IO_ERROR, G_IO_ERROR_WOULD_BLOCK);

  trim (self);
  g_string_append_len (self->kept, buffer, length);

  return TRUE;
}

static gboolean
readable_cb (GObject *pipe, gpointer data)
{
  AgsTail *self = data;

  if (!read_more (self))
    return G_SOURCE_REMOVE;

  if (self->grew != NULL)
    self->grew (self->user_data);
  return G_SOURCE_CONTINUE;
}

AgsTail *
ags_tail_new (GInputStream *pipe, void (*grew) (gpointer user_data), gpointer user_data)
{
  AgsTail *self = g_new (AgsTail, 1);

  *self = (AgsTail){ G_POLLABLE_INPUT_STREAM (g_object_ref (pipe)), NULL, g_string_new (NULL), grew,
                     user_data };
  self->source = g_pollable_input_stream_create_source (self->pipe, NULL);
  g_source_set_callback (self->source, G_SOURCE_FUNC (readable_cb), self, NULL);
  /* Or a flood would keep the window from drawing. */
  g_source_set_priority (self->source, G_PRIORITY_DEFAULT_IDLE);
  g_source_attach (self->source, NULL);
  return self;
}

void
ags_tail_free (AgsTail *self)
{
  g_source_destroy (self->source);
  g_source_unref (self->source);
  g_object_unref (self->pipe);
  g_string_free (self->kept, TRUE);
  g_free (self);
}

char *
ags_tail_dup_text (AgsTail *self)
{
  g_autofree char *valid = g_utf8_make_valid (self->kept->str, self->kept->len);
  g_autoptr (GRegex) controls =
      g_regex_new ("\\e\\[[0-?]*[ -/]*[@-~]|[^\\P{Cc}\\n\\t]", 0, 0, NULL);

  return g_regex_replace_literal (controls, valid, -1, 0, "", 0, NULL);
}

char *
ags_tail_dup_last_lines (AgsTail *self)
{
  g_autofree char *text = NULL;
  g_auto (GStrv) lines = NULL;
  guint n_lines;

  read_more (self);
  trim (self);
  text = g_strstrip (ags_tail_dup_text (self));
  lines = g_strsplit (text, "\n", 0);
  n_lines = g_strv_length (lines);

  return g_strjoinv ("\n", lines + n_lines - MIN (n_lines, KEPT_LINES));
}
