/* SPDX-License-Identifier: GPL-3.0-or-later */

/* https://html.spec.whatwg.org/multipage/server-sent-events.html#event-stream-interpretation */

#include "config.h"

#include "net/ags-sse-parser.h"

#include "net/ags-error.h"
#include "net/ags-json.h"

#include <glib/gi18n.h>
#include <string.h>

#define MAX_PENDING_SIZE ((gsize) AGS_SSE_MAX_EVENT_MIB * 1024 * 1024 + strlen ("data: "))
/* A stream lives for hours, so one huge event must not leave huge buffers behind. */
#define MAX_KEPT_SIZE (64 * 1024)
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

struct _AgsSseParser
{
  GString *line;
  gboolean past_first_line;
  gboolean after_carriage_return;

  GString *data;
  char *type;
  char *id;
  gboolean has_id;

  AgsSseEvent event; /* borrows the fields above while its data is set */
  guint retry;
};

static void
empty_buffer (GString **buffer)
{
  if ((*buffer)->allocated_len <= MAX_KEPT_SIZE)
    {
      g_string_truncate (*buffer, 0);
      return;
    }

  g_string_free (*buffer, TRUE);
  *buffer = g_string_new (NULL);
}

/* Like g_utf8_make_valid(), but keeps U+0000. */
static void
repair_utf8 (GString **text)
{
  g_autoptr (GString) broken = NULL;

  if (g_utf8_validate_len ((*text)->str, (*text)->len, NULL))
    return;

  broken = *text;
  *text = g_string_sized_new (broken->len);
  for (gsize i = 0; i <= broken->len; i += strlen (broken->str + i) + 1)
    {
      g_autofree char *piece = g_utf8_make_valid (broken->str + i, -1);

      if (i > 0)
        g_string_append_c (*text, '\0');
      g_string_append (*text, piece);
    }
}

static void
start_event (AgsSseParser *self)
{
  empty_buffer (&self->data);
  g_clear_pointer (&self->type, g_free);
  self->has_id = FALSE;
  self->event = (AgsSseEvent){ 0 };
}

static AgsSseResult
finish_event (AgsSseParser *self)
{
  if (self->data->len == 0)
    {
      start_event (self);
      return AGS_SSE_NEED_MORE;
    }

  g_string_truncate (self->data, self->data->len - 1);
  repair_utf8 (&self->data);
  self->event = (AgsSseEvent){
    .type = self->type != NULL && *self->type != '\0' ? self->type : "message",
    .data = self->data->str,
    .length = self->data->len,
    .id = self->id != NULL ? self->id : "",
    .has_id = self->has_id,
  };

  return AGS_SSE_EVENT;
}

/* The value in a NUL-terminated @line if it is the field @name, or NULL. */
static const char *
match_field (const char *line, const char *end, const char *name)
{
  if (strncmp (line, name, strlen (name)) != 0)
    return NULL;

  line += strlen (name);
  if (line == end)
    return line;
  if (*line != ':')
    return NULL;
  return line[1] == ' ' ? line + 2 : line + 1;
}

/* Most events have one line of data, which can be megabytes, so the first is moved, not copied. */
static void
add_data (AgsSseParser *self, gsize offset)
{
  GString *line = self->line;

  if (self->data->len == 0)
    {
      self->line = self->data;
      self->data = g_string_erase (line, 0, offset);
    }
  else
    g_string_append_len (self->data, line->str + offset, line->len - offset);

  g_string_append_c (self->data, '\n');
}

static AgsSseResult
finish_line (AgsSseParser *self)
{
  const char *line = self->line->str;
  const char *end = line + self->line->len;
  const char *value;

  if (!self->past_first_line && strncmp (line, BYTE_ORDER_MARK, strlen (BYTE_ORDER_MARK)) == 0)
    line += strlen (BYTE_ORDER_MARK);
  self->past_first_line = TRUE;

  if (line == end)
    return finish_event (self);

  value = match_field (line, end, "data");
  if (value != NULL)
    {
      add_data (self, value - self->line->str);
      return AGS_SSE_NEED_MORE;
    }

  value = match_field (line, end, "event");
  if (value != NULL)
    {
      g_free (self->type);
      self->type = g_utf8_make_valid (value, end - value);
    }

  value = match_field (line, end, "id");
  if (value != NULL && value + strlen (value) == end)
    {
      g_free (self->id);
      self->id = g_utf8_make_valid (value, -1);
      self->has_id = TRUE;
    }

  value = match_field (line, end, "retry");
  if (value != NULL && value < end && value + strspn (value, "0123456789") == end)
    {
      guint64 retry = g_ascii_strtoull (value, NULL, 10);

      self->retry = MIN (retry, G_MAXUINT);
      return AGS_SSE_RETRY;
    }

  return AGS_SSE_NEED_MORE;
}

AgsSseParser *
ags_sse_parser_new (void)
{
  AgsSseParser *self = g_new0 (AgsSseParser, 1);

  self->line = g_string_new (NULL);
  self->data = g_string_new (NULL);
  return self;
}

void
ags_sse_parser_free (AgsSseParser *self)
{
  g_string_free (self->line, TRUE);
  g_string_free (self->data, TRUE);
  g_free (self->type);
  g_free (self->id);
  g_free (self);
}

AgsSseResult
ags_sse_parser_feed (AgsSseParser *self, const char **bytes, const char *end, GError **error)
{
  AgsSseResult result = AGS_SSE_NEED_MORE;

  if (self->event.data != NULL)
    start_event (self);

  while (result == AGS_SSE_NEED_MORE && *bytes < end)
    {
      const char *stop;

      if (self->after_carriage_return && **bytes == '\n')
        (*bytes)++;
      self->after_carriage_return = FALSE;

      stop = *bytes;
      while (stop < end && *stop != '\n' && *stop != '\r')
        stop++;

      if (self->data->len + self->line->len + (stop - *bytes) > MAX_PENDING_SIZE)
        {
          g_set_error (error, AGS_ERROR, AGS_ERROR_LIMIT,
                       _ ("The agent sent an update larger than the limit of %d MiB."),
                       AGS_SSE_MAX_EVENT_MIB);
          return AGS_SSE_FAILED;
        }

      g_string_append_len (self->line, *bytes, stop - *bytes);
      *bytes = stop;
      if (stop == end)
        break;

      self->after_carriage_return = *(*bytes)++ == '\r';
      result = finish_line (self);
      empty_buffer (&self->line);
    }

  return result;
}

const AgsSseEvent *
ags_sse_parser_get_event (AgsSseParser *self)
{
  return &self->event;
}

GBytes *
ags_sse_parser_steal_data (AgsSseParser *self)
{
  GBytes *data = g_string_free_to_bytes (self->data);

  self->data = g_string_new (NULL);
  return data;
}

const char *
ags_sse_parser_get_unfinished (AgsSseParser *self)
{
  const char *line = self->line->str;

  return self->data->len > 0 ? self->data->str
                             : match_field (line, line + self->line->len, "data") ?: "";
}

guint
ags_sse_parser_get_retry (AgsSseParser *self)
{
  return self->retry;
}

JsonObject *
ags_sse_event_parse (const AgsSseEvent *self, GError **error)
{
  g_autoptr (GError) cause = NULL;
  JsonObject *object = self->parsed != NULL
                           ? json_object_ref (self->parsed)
                           : ags_json_parse_object (self->data, self->length, &cause);

  if (g_error_matches (cause, AGS_ERROR, AGS_ERROR_LIMIT))
    g_propagate_error (error, g_steal_pointer (&cause));
  return object;
}
