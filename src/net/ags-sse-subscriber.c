/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "net/ags-sse-subscriber.h"

#include "net/ags-http-exchange.h"
#include "net/ags-json.h"

/* A smaller event is left to its handler, which may see that it need not be parsed at all. */
#define LARGE_EVENT_SIZE ((gsize) 256 * 1024)

struct _AgsSseSubscriber
{
  GObject parent_instance;

  AgsHttpExchange *exchange; /* NULL once ended or closed */
  AgsSseParser *parser;
  GBytes *large_data; /* while it is parsed, and all that follows waits */
  GCancellable *cancellable;

  /* Received, and not yet fed to the parser. */
  const char *unread;
  const char *unread_end;
};

G_DEFINE_FINAL_TYPE (AgsSseSubscriber, ags_sse_subscriber, G_TYPE_OBJECT)

enum
{
  OPENED,
  ALIVE,
  EVENT,
  RETRY,
  ENDED,
  N_SIGNALS,
};

static guint signals[N_SIGNALS];

static void
opened_cb (AgsHttpResponse *response, gpointer user_data)
{
  g_signal_emit (user_data, signals[OPENED], 0, response);
}

static void parsed_cb (GObject *source, GAsyncResult *result, gpointer user_data);

/* Returns whether all that was received has been delivered, and the stream is still open.
 * @weak_self is a weak pointer: a reference would hide that a handler has dropped the last other.
 */
static gboolean
deliver_unread (AgsSseSubscriber *const *weak_self)
{
  while (*weak_self != NULL && (*weak_self)->exchange != NULL)
    {
      AgsSseSubscriber *self = *weak_self;
      g_autoptr (GError) error = NULL;
      AgsSseResult result =
          ags_sse_parser_feed (self->parser, &self->unread, self->unread_end, &error);
      const AgsSseEvent *event = ags_sse_parser_get_event (self->parser);

      if (result == AGS_SSE_NEED_MORE)
        return TRUE;

      if (result == AGS_SSE_EVENT && event->length >= LARGE_EVENT_SIZE)
        {
          self->large_data = ags_sse_parser_steal_data (self->parser);
          ags_http_exchange_pause (self->exchange);
          ags_json_parse_async (self->large_data, self->cancellable, parsed_cb, self);
          break;
        }

      if (result == AGS_SSE_EVENT)
        g_signal_emit (self, signals[EVENT], 0, event);
      else if (result == AGS_SSE_RETRY)
        g_signal_emit (self, signals[RETRY], 0, ags_sse_parser_get_retry (self->parser));
      else
        {
          ags_sse_subscriber_close (self);
          g_signal_emit (self, signals[ENDED], 0, error);
        }
    }

  return FALSE;
}

static void
parsed_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (JsonNode) root = ags_json_parse_finish (result, &error);
  AgsSseSubscriber *self = user_data;
  GBytes *data;
  AgsSseEvent event;

  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;

  g_object_add_weak_pointer (G_OBJECT (self), (gpointer *) &self);
  data = g_steal_pointer (&self->large_data);
  event = *ags_sse_parser_get_event (self->parser);
  event.parsed = ags_json_as_object (root);
  g_signal_emit (self, signals[EVENT], 0, &event);
  g_bytes_unref (data);

  if (deliver_unread (&self))
    ags_http_exchange_resume (self->exchange);
  g_clear_weak_pointer (&self);
}

static void
received_cb (const char *bytes, gsize length, gpointer user_data)
{
  AgsSseSubscriber *self = user_data;

  g_object_add_weak_pointer (G_OBJECT (self), (gpointer *) &self);
  self->unread = bytes;
  self->unread_end = bytes + length;
  g_signal_emit (self, signals[ALIVE], 0);
  deliver_unread (&self);
  g_clear_weak_pointer (&self);
}

static void
finished_cb (AgsHttpResponse *response, const GError *error, gpointer user_data)
{
  AgsSseSubscriber *self = user_data;

  self->exchange = NULL;
  g_signal_emit (self, signals[ENDED], 0, error);
}

static void
ags_sse_subscriber_dispose (GObject *object)
{
  ags_sse_subscriber_close (AGS_SSE_SUBSCRIBER (object));

  G_OBJECT_CLASS (ags_sse_subscriber_parent_class)->dispose (object);
}

static void
ags_sse_subscriber_finalize (GObject *object)
{
  AgsSseSubscriber *self = AGS_SSE_SUBSCRIBER (object);

  ags_sse_parser_free (self->parser);
  g_clear_pointer (&self->large_data, g_bytes_unref);
  g_object_unref (self->cancellable);

  G_OBJECT_CLASS (ags_sse_subscriber_parent_class)->finalize (object);
}

static guint
add_signal (const char *name, GType argument)
{
  return g_signal_new (name, AGS_TYPE_SSE_SUBSCRIBER, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                       G_TYPE_NONE, argument != G_TYPE_NONE ? 1 : 0, argument);
}

static void
ags_sse_subscriber_class_init (AgsSseSubscriberClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->dispose = ags_sse_subscriber_dispose;
  object_class->finalize = ags_sse_subscriber_finalize;

  signals[OPENED] = add_signal ("opened", G_TYPE_POINTER);
  signals[ALIVE] = add_signal ("alive", G_TYPE_NONE);
  signals[EVENT] = add_signal ("event", G_TYPE_POINTER);
  signals[RETRY] = add_signal ("retry", G_TYPE_UINT);
  signals[ENDED] = add_signal ("ended", G_TYPE_ERROR | G_SIGNAL_TYPE_STATIC_SCOPE);
}

static void
ags_sse_subscriber_init (AgsSseSubscriber *self)
{
  self->parser = ags_sse_parser_new ();
  self->cancellable = g_cancellable_new ();
}

AgsSseSubscriber *
ags_sse_subscriber_new (AgsHttp *http, const AgsHttpRequest *request)
{
  static const AgsHttpReader reader = {
    .stream_type = "text/event-stream",
    .opened = opened_cb,
    .received = received_cb,
    .finished = finished_cb,
  };
  AgsSseSubscriber *self;

  g_return_val_if_fail (AGS_IS_HTTP (http), NULL);
  g_return_val_if_fail (request != NULL && request->path != NULL, NULL);

  self = g_object_new (AGS_TYPE_SSE_SUBSCRIBER, NULL);
  self->exchange = ags_http_exchange_start (http, request, NULL, &reader, self);
  return self;
}

void
ags_sse_subscriber_close (AgsSseSubscriber *self)
{
  g_return_if_fail (AGS_IS_SSE_SUBSCRIBER (self));

  g_cancellable_cancel (self->cancellable);
  g_clear_pointer (&self->exchange, ags_http_exchange_abandon);
}

const char *
ags_sse_subscriber_get_unfinished (AgsSseSubscriber *self)
{
  return ags_sse_parser_get_unfinished (self->parser);
}
