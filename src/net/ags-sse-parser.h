/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <json-glib/json-glib.h>

G_BEGIN_DECLS

#define AGS_SSE_MAX_EVENT_MIB 32

/* All its text is valid UTF-8 and NUL-terminated. */
typedef struct
{
  const char *type; /* "message" unless the server named one */
  const char *data; /* may also hold U+0000 */
  gsize length;
  const char *id;     /* the stream's latest id, or "" */
  gboolean has_id;    /* whether this event carried that id itself */
  JsonObject *parsed; /* the data, if it has been parsed already */
} AgsSseEvent;

/* Streams pass over data that is no JSON object: that is NULL, and only a limit is an error. */
JsonObject *ags_sse_event_parse (const AgsSseEvent *self, GError **error);

typedef enum
{
  AGS_SSE_NEED_MORE,
  AGS_SSE_EVENT,
  AGS_SSE_RETRY,
  AGS_SSE_FAILED,
} AgsSseResult;

/* Reads one text/event-stream, cut into pieces anywhere. */
typedef struct _AgsSseParser AgsSseParser;

AgsSseParser *ags_sse_parser_new (void);
void ags_sse_parser_free (AgsSseParser *self);

/* Moves *@bytes towards @end until there is something to report: call it until it needs more. It
 * fails with AGS_ERROR_LIMIT, and is of no further use then. */
AgsSseResult ags_sse_parser_feed (AgsSseParser *self, const char **bytes, const char *end,
                                  GError **error);

/* After AGS_SSE_EVENT, and valid until the next feed. */
const AgsSseEvent *ags_sse_parser_get_event (AgsSseParser *self);
/* Likewise, once. The event's data is then valid for as long as the result is kept. */
GBytes *ags_sse_parser_steal_data (AgsSseParser *self);
/* After AGS_SSE_FAILED: as much as was read of the event's data, which may not be UTF-8. */
const char *ags_sse_parser_get_unfinished (AgsSseParser *self);
/* After AGS_SSE_RETRY, in milliseconds. */
guint ags_sse_parser_get_retry (AgsSseParser *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AgsSseParser, ags_sse_parser_free)

G_END_DECLS
