/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "net/ags-connect-subscriber.h"

#include "base/ags-property.h"
#include "net/ags-connect.h"
#include "net/ags-error.h"
#include "net/ags-http-exchange.h"
#include "net/ags-json.h"

#define MEDIA_TYPE "application/connect+json"

struct _AgsConnectSubscriber
{
  GObject parent_instance;

  AgsConnectMessages kind;
  AgsHttpExchange *exchange; /* NULL once nothing more will be read */
  AgsConnectFrames reader;

  GQueue frames; /* GBytes, not yet parsed */
  GBytes *end_frame;
  GError *error; /* comes after the frames */
  gboolean is_parsing;
  GCancellable *cancellable;
};

G_DEFINE_FINAL_TYPE (AgsConnectSubscriber, ags_connect_subscriber, G_TYPE_OBJECT)

static guint alive_signal;
static guint message_signal;
static guint ended_signal;

static void deliver_next (AgsConnectSubscriber *self);

static void
stop_reading (AgsConnectSubscriber *self)
{
  g_clear_pointer (&self->exchange, ags_http_exchange_abandon);
}

static void
drop_frames (AgsConnectSubscriber *self)
{
  g_queue_clear_full (&self->frames, (GDestroyNotify) g_bytes_unref);
}

static void
end (AgsConnectSubscriber *self)
{
  g_autoptr (GError) error = g_steal_pointer (&self->error);
  g_autoptr (JsonObject) trailer = NULL;

  if (error == NULL)
    {
      gsize length;
      const char *text = g_bytes_get_data (self->end_frame, &length);

      trailer = ags_json_parse_object (length > 0 ? text : "", length, &error);
    }
  if (ags_json_has (trailer, "error"))
    error = ags_connect_error_new (ags_json_object (trailer, "error"));

  g_signal_emit (self, ended_signal, 0, error);
}

static void
parsed_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (JsonNode) message = ags_json_parse_finish (result, &error);
  AgsConnectSubscriber *self = user_data;

  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;

  /* A strong reference would hide that a handler has dropped the last other one. */
  g_object_add_weak_pointer (G_OBJECT (self), (gpointer *) &self);
  if (ags_json_as_object (message) != NULL)
    g_signal_emit (self, message_signal, 0, ags_json_as_object (message));
  else
    {
      stop_reading (self);
      drop_frames (self);
      g_clear_error (&self->error);
      self->error = error != NULL ? g_steal_pointer (&error) : ags_error_new_unreadable ();
    }

  if (self != NULL)
    {
      self->is_parsing = FALSE;
      deliver_next (self);
    }
  g_clear_weak_pointer (&self);
}

static void
deliver_next (AgsConnectSubscriber *self)
{
  g_autoptr (GBytes) frame = NULL;

  if (self->is_parsing)
    return;

  frame = g_queue_pop_head (&self->frames);
  self->is_parsing = frame != NULL;
  if (frame != NULL)
    ags_json_parse_async (frame, self->cancellable, parsed_cb, self);
  else if (self->exchange == NULL)
    end (self);
}

static void
read_frame (AgsConnectSubscriber *self, const char **bytes, const char *bytes_end)
{
  gboolean is_last = FALSE;
  GBytes *frame = ags_connect_frames_read (&self->reader, bytes, bytes_end, &is_last, &self->error);

  if (is_last || self->error != NULL)
    {
      self->end_frame = frame;
      stop_reading (self);
    }
  else if (frame != NULL)
    {
      if (self->kind == AGS_CONNECT_SNAPSHOTS)
        drop_frames (self);
      g_queue_push_tail (&self->frames, frame);
    }
}

static void
opened_cb (AgsHttpResponse *response, gpointer user_data)
{
}

static void
received_cb (const char *bytes, gsize length, gpointer user_data)
{
  AgsConnectSubscriber *self = user_data;

  g_object_add_weak_pointer (G_OBJECT (self), (gpointer *) &self);
  g_signal_emit (self, alive_signal, 0);

  for (const char *next = bytes; self != NULL && self->exchange != NULL && next < bytes + length;)
    read_frame (self, &next, bytes + length);
  if (self != NULL)
    deliver_next (self);
  g_clear_weak_pointer (&self);
}

static void
finished_cb (AgsHttpResponse *response, const GError *error, gpointer user_data)
{
  AgsConnectSubscriber *self = user_data;

  self->exchange = NULL;
  self->error = g_error_copy (error);
  deliver_next (self);
}

static void
ags_connect_subscriber_finalize (GObject *object)
{
  AgsConnectSubscriber *self = AGS_CONNECT_SUBSCRIBER (object);

  stop_reading (self);
  drop_frames (self);
  g_cancellable_cancel (self->cancellable);
  g_object_unref (self->cancellable);
  ags_connect_frames_clear (&self->reader);
  g_clear_pointer (&self->end_frame, g_bytes_unref);
  g_clear_error (&self->error);

  G_OBJECT_CLASS (ags_connect_subscriber_parent_class)->finalize (object);
}

static void
ags_connect_subscriber_class_init (AgsConnectSubscriberClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_connect_subscriber_finalize;

  alive_signal = AGS_SIGNAL (klass, "alive", 0);
  message_signal = AGS_SIGNAL (klass, "message", 1, JSON_TYPE_OBJECT | G_SIGNAL_TYPE_STATIC_SCOPE);
  ended_signal = AGS_SIGNAL (klass, "ended", 1, G_TYPE_ERROR | G_SIGNAL_TYPE_STATIC_SCOPE);
}

static void
ags_connect_subscriber_init (AgsConnectSubscriber *self)
{
  self->cancellable = g_cancellable_new ();
}

static GBytes *
make_frame (JsonObject *message)
{
  g_autofree char *text = ags_json_object_to_string (message, FALSE);
  guint32 size = GUINT32_TO_BE (strlen (text));
  GString *frame = g_string_new_len ("", 1);

  g_string_append_len (frame, (const char *) &size, sizeof size);
  return g_string_free_to_bytes (g_string_append (frame, text));
}

AgsConnectSubscriber *
ags_connect_subscriber_new (AgsHttp *http, const char *method, JsonObject *request,
                            AgsConnectMessages messages)
{
  static const AgsHttpReader reader = { MEDIA_TYPE, opened_cb, received_cb, finished_cb };
  static const char *const headers[] = { "Content-Type", MEDIA_TYPE, NULL };
  AgsConnectSubscriber *self = g_object_new (AGS_TYPE_CONNECT_SUBSCRIBER, NULL);
  g_autofree char *path = g_strconcat ("/", method, NULL);
  g_autoptr (GBytes) body = make_frame (request);

  self->kind = messages;
  self->exchange = ags_http_exchange_start (
      http, &(AgsHttpRequest){ .method = "POST", .path = path, .bytes = body, .headers = headers },
      NULL, &reader, self);
  return self;
}
