/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "host/ags-trunk.h"

#include <glib/gi18n.h>
#include <signal.h>

#include "base/ags-fiber.h"
#include "base/ags-property.h"
#include "net/ags-error.h"

#define CHUNK_SIZE 65536
#define MAX_ERRORS_SIZE ((gsize) 16 << 20)
/* A round trip that met a stall says nothing of the next. */
#define MAX_ROUND_TRIP 1000

struct _AgsTrunk
{
  GObject parent_instance;

  GIOStream *stream;
  GSource *reading;
  GSource *writing;
  char *name;
  AgsMux mux;

  AgsTrunkState state;
  AgsGreeting greeting;
  GError *error;
  guint n_cuts;
  AgsFuture *news; /* for whoever waits for an answer */

  AgsTimer timer;
  gint64 heard_at;
  gint64 asked_at; /* since when something has been unanswered, or AGS_NEVER */
  gint64 silent_at;
  gint64 distrusted_at;
  guint64 distrusted_until; /* this much has arrived */
};

G_DEFINE_FINAL_TYPE (AgsTrunk, ags_trunk, G_TYPE_OBJECT)

static gint64
get_now (AgsTrunk *self)
{
  return ags_clock_get_time (self->timer.clock);
}

static void
clear_source (GSource **source)
{
  if (*source != NULL)
    g_source_destroy (*source);
  g_clear_pointer (source, g_source_unref);
}

static gint64
get_deadline (AgsTrunk *self)
{
  gint64 trip = MIN (ags_pace_get_round_trip (&self->mux.pace), MAX_ROUND_TRIP);
  gint64 quiet_since = MAX (self->heard_at, self->asked_at);

  switch (self->state)
    {
    case AGS_TRUNK_GREETING:
      return self->heard_at + AGS_TRUNK_GREETING_DEADLINE;
    case AGS_TRUNK_LIVE:
      if (self->asked_at == AGS_NEVER)
        return self->heard_at + AGS_TRUNK_PING_INTERVAL;
      if (self->mux.pace.n_arrived >= self->distrusted_until)
        return quiet_since + trip + AGS_TRUNK_SILENT_AFTER;
      return trip
             + MIN (quiet_since + AGS_TRUNK_SILENT_AFTER,
                    MAX (self->heard_at, self->distrusted_at) + AGS_TRUNK_DISTRUSTED_SILENT_AFTER);
    case AGS_TRUNK_SILENT:
      /* If we have slept, its silence came late, and another link needs its chance all the same. */
      return MAX (quiet_since, self->silent_at - AGS_TRUNK_SILENT_AFTER) + AGS_TRUNK_DORMANT_AFTER;
    case AGS_TRUNK_DORMANT:
      return self->heard_at + AGS_TRUNK_PATIENCE;
    default:
      return AGS_NEVER;
    }
}

/* Nearly every frame puts the deadline off. The timer finds that out when it fires. */
static void
watch (AgsTrunk *self)
{
  gint64 deadline;

  if (self->mux.pace.n_arrived == self->mux.pace.n_sent)
    self->asked_at = AGS_NEVER;
  else if (self->asked_at == AGS_NEVER)
    self->asked_at = get_now (self);

  deadline = MIN (get_deadline (self), ags_mux_get_due_time (&self->mux));
  if (!ags_timer_is_running (&self->timer) || deadline < self->timer.time)
    ags_timer_start_at (&self->timer, deadline);
}

static void
tell_news (AgsTrunk *self)
{
  g_autoptr (AgsFuture) news = g_steal_pointer (&self->news);

  if (news != NULL)
    ags_future_settle (news, NULL, NULL);
}

static gboolean
await_news (AgsTrunk *self, GError **error)
{
  if (self->news == NULL)
    self->news = ags_future_new (NULL, NULL);
  return ags_future_await (self->news, NULL, error);
}

static void
set_state (AgsTrunk *self, AgsTrunkState state)
{
  g_autoptr (AgsTrunk) held = g_object_ref (self);

  self->state = state;
  ags_trunk_flush (self);
  g_object_notify (G_OBJECT (held), "state");
  tell_news (self);
}

static void
cut_lanes (AgsTrunk *self, GError *error)
{
  g_clear_error (&self->error);
  self->error = error;
  self->n_cuts++;
  ags_mux_reset (&self->mux, get_now (self));
}

static void
hang_up (AgsTrunk *self)
{
  ags_timer_stop (&self->timer);
  clear_source (&self->reading);
  clear_source (&self->writing);
  if (self->stream != NULL)
    g_io_stream_close (self->stream, NULL, NULL);
  g_clear_object (&self->stream);
}

static void
end (AgsTrunk *self, GError *error)
{
  cut_lanes (self, error);
  hang_up (self);
  set_state (self, AGS_TRUNK_ENDED);
}

static GError *
new_dropped_error (AgsTrunk *self)
{
  return g_error_new (AGS_ERROR, AGS_ERROR_DROPPED, _ ("The connection to %s was lost."),
                      self->name);
}

static GError *
new_silence_error (AgsTrunk *self)
{
  return g_error_new (AGS_ERROR, AGS_ERROR_TIMED_OUT, _ ("“%s” is not answering."), self->name);
}

static char *
dup_folder (AgsWireFrame *frame)
{
  gsize size;
  const char *bytes = (const char *) ags_wire_get_bytes (frame, &size);

  return g_strndup (bytes, size);
}

static gboolean
take_greeting (AgsTrunk *self, AgsWireFrame *frame)
{
  if (self->greeting.home != NULL)
    return FALSE;

  if (ags_wire_get_number (frame) != AGS_TRUNK_VERSION)
    {
      g_set_error (&self->error, AGS_ERROR, AGS_ERROR_REFUSED,
                   _ ("The relay on “%s” belongs to another version of Agent Shell."), self->name);
      return FALSE;
    }

  self->greeting.identity = ags_wire_get_number (frame);
  self->greeting.home = dup_folder (frame);
  self->greeting.data_folder = dup_folder (frame);
  self->greeting.relay_folder = dup_folder (frame);
  return g_path_is_absolute (self->greeting.home) && g_path_is_absolute (self->greeting.data_folder)
         && g_path_is_absolute (self->greeting.relay_folder);
}

static bool
frame_cb (void *user_data, AgsLane *lane, AgsWireFrame *frame)
{
  GString *errors = lane != NULL ? lane->user_data : NULL;
  const guint8 *bytes;
  gsize size;

  if (frame->type != AGS_TRUNK_ERRORS)
    return frame->type == AGS_TRUNK_HELLO && take_greeting (user_data, frame);

  bytes = ags_wire_get_bytes (frame, &size);
  if (errors != NULL && errors->len < MAX_ERRORS_SIZE)
    g_string_append_len (errors, (const char *) bytes, (gssize) size);
  return true;
}

static GError *
new_nonsense_error (AgsTrunk *self)
{
  if (self->state == AGS_TRUNK_GREETING && self->error != NULL)
    return g_error_copy (self->error);

  return g_error_new (AGS_ERROR, AGS_ERROR_DROPPED,
                      _ ("Something other than the relay answered on “%s”."), self->name);
}

static void
hear (AgsTrunk *self)
{
  /* What comes before the greeting does not put its deadline off. */
  if (self->greeting.home == NULL)
    return;

  self->heard_at = get_now (self);
  if (self->state != AGS_TRUNK_LIVE)
    {
      set_state (self, AGS_TRUNK_LIVE);
      return;
    }

  ags_trunk_flush (self);
  tell_news (self);
}

static void
read_chunk (AgsTrunk *self)
{
  GPollableInputStream *in = G_POLLABLE_INPUT_STREAM (g_io_stream_get_input_stream (self->stream));
  g_autoptr (GError) error = NULL;
  char chunk[CHUNK_SIZE];
  gssize size = g_pollable_input_stream_read_nonblocking (in, chunk, sizeof chunk, NULL, &error);

  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_WOULD_BLOCK))
    return;

  if (size <= 0)
    end (self, new_dropped_error (self));
  else if (!ags_mux_receive (&self->mux, chunk, size, get_now (self)))
    end (self, new_nonsense_error (self));
  else
    hear (self);
}

static gboolean
readable_cb (GObject *stream, gpointer user_data)
{
  g_autoptr (AgsTrunk) self = g_object_ref (user_data);

  read_chunk (self);
  return G_SOURCE_CONTINUE;
}

static gboolean
writable_cb (GObject *stream, gpointer user_data)
{
  AgsTrunk *self = user_data;

  clear_source (&self->writing);
  ags_trunk_flush (self);
  return G_SOURCE_REMOVE;
}

static void
write_all_ready (AgsTrunk *self)
{
  GPollableOutputStream *stream =
      G_POLLABLE_OUTPUT_STREAM (g_io_stream_get_output_stream (self->stream));

  while (self->writing == NULL)
    {
      AgsWireBuffer *out = ags_mux_get_output (&self->mux, get_now (self));
      gsize size = ags_wire_buffer_get_size (out);
      g_autoptr (GError) error = NULL;
      gssize n_written;

      if (size == 0)
        return;

      n_written = g_pollable_output_stream_write_nonblocking (
          stream, ags_wire_buffer_get_data (out), size, NULL, &error);
      if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_WOULD_BLOCK))
        {
          self->writing = g_pollable_output_stream_create_source (stream, NULL);
          g_source_set_callback (self->writing, G_SOURCE_FUNC (writable_cb), self, NULL);
          g_source_attach (self->writing, NULL);
        }
      else
        {
          /* A broken connection shows in reading, after its last words. */
          ags_wire_buffer_consume (out, n_written < 0 ? size : (gsize) n_written);
        }
    }
}

static void
pass_deadline (AgsTrunk *self)
{
  if (self->state == AGS_TRUNK_LIVE && self->asked_at == AGS_NEVER)
    {
      ags_mux_ping (&self->mux, get_now (self));
    }
  else if (self->state == AGS_TRUNK_LIVE)
    {
      self->silent_at = get_now (self);
      set_state (self, AGS_TRUNK_SILENT);
    }
  else if (self->state == AGS_TRUNK_SILENT)
    {
      cut_lanes (self, new_silence_error (self));
      set_state (self, AGS_TRUNK_DORMANT);
    }
  else
    {
      end (self, new_silence_error (self));
    }
}

static void
timer_cb (gpointer user_data)
{
  g_autoptr (AgsTrunk) self = g_object_ref (user_data);

  /* If it is we who were held up, the answer is waiting. */
  read_chunk (self);
  if (get_now (self) >= get_deadline (self))
    pass_deadline (self);
  ags_trunk_flush (self);
}

static void
ags_trunk_finalize (GObject *object)
{
  AgsTrunk *self = AGS_TRUNK (object);

  hang_up (self);
  ags_mux_clear (&self->mux);
  g_clear_pointer (&self->news, ags_future_unref);
  g_clear_error (&self->error);
  g_object_unref (self->timer.clock);
  g_free (self->greeting.home);
  g_free (self->greeting.data_folder);
  g_free (self->greeting.relay_folder);
  g_free (self->name);

  G_OBJECT_CLASS (ags_trunk_parent_class)->finalize (object);
}

static void
ags_trunk_class_init (AgsTrunkClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_trunk_finalize;

  AGS_PROPERTY (klass, "state", G_TYPE_UINT, ags_trunk_get_state);
  signal (SIGPIPE, SIG_IGN);
}

static void
ags_trunk_init (AgsTrunk *self)
{
  ags_mux_init (&self->mux, frame_cb, self);
  self->asked_at = AGS_NEVER;
}

AgsTrunk *
ags_trunk_new (GIOStream *stream, const char *name, AgsClock *clock)
{
  AgsTrunk *self = g_object_new (AGS_TYPE_TRUNK, NULL);

  self->stream = g_object_ref (stream);
  self->name = g_strdup (name);
  ags_timer_init (&self->timer, g_object_ref (clock), timer_cb, self);
  self->heard_at = get_now (self);
  watch (self);

  self->reading = g_pollable_input_stream_create_source (
      G_POLLABLE_INPUT_STREAM (g_io_stream_get_input_stream (stream)), NULL);
  g_source_set_callback (self->reading, G_SOURCE_FUNC (readable_cb), self, NULL);
  g_source_set_static_name (self->reading, "AgsTrunk");
  g_source_attach (self->reading, NULL);
  return self;
}

void
ags_trunk_close (AgsTrunk *self)
{
  if (self->state != AGS_TRUNK_ENDED)
    end (self, new_dropped_error (self));
}

AgsTrunkState
ags_trunk_get_state (AgsTrunk *self)
{
  return self->state;
}

gboolean
ags_trunk_is_up (AgsTrunk *self)
{
  return self->state == AGS_TRUNK_LIVE || self->state == AGS_TRUNK_SILENT;
}

const GError *
ags_trunk_get_error (AgsTrunk *self)
{
  return self->error;
}

const AgsGreeting *
ags_trunk_get_greeting (AgsTrunk *self)
{
  return &self->greeting;
}

void
ags_trunk_dismiss (AgsTrunk *self, guint64 identity)
{
  ags_mux_dismiss (&self->mux, identity, get_now (self));
  ags_trunk_flush (self);
}

static gboolean
is_uncut (AgsTrunk *self, guint n_cuts, GError **error)
{
  if (self->n_cuts != n_cuts)
    g_propagate_error (error, g_error_copy (self->error));
  return self->n_cuts == n_cuts;
}

gboolean
ags_trunk_await_greeting (AgsTrunk *self, GError **error)
{
  while (self->state == AGS_TRUNK_GREETING)
    if (!await_news (self, error))
      return FALSE;

  return is_uncut (self, 0, error);
}

gboolean
ags_trunk_check (AgsTrunk *self, GError **error)
{
  g_autoptr (AgsTrunk) held = g_object_ref (self);
  guint64 answered = ags_mux_ping (&self->mux, get_now (self));
  guint n_cuts = self->n_cuts;

  ags_trunk_flush (self);
  while (self->n_cuts == n_cuts && self->mux.pace.n_arrived < answered)
    if (!await_news (held, error))
      return FALSE;

  return is_uncut (self, n_cuts, error);
}

void
ags_trunk_distrust (AgsTrunk *self)
{
  if (self->state != AGS_TRUNK_LIVE || self->mux.pace.n_arrived < self->distrusted_until)
    return;

  /* Bytes from before a stop may still be waiting, so only this ping's answer restores trust. */
  self->distrusted_at = get_now (self);
  self->distrusted_until = ags_mux_ping (&self->mux, self->distrusted_at);
  ags_trunk_flush (self);
}

AgsLane *
ags_trunk_open_lane (AgsTrunk *self, AgsLaneKind kind, guint number, const char *const *words,
                     GError **error)
{
  AgsLane *lane = ags_mux_open (&self->mux, kind, number, words);

  if (lane == NULL && self->mux.n_lanes >= AGS_TRUNK_MAX_LANES)
    g_set_error (error, AGS_ERROR, AGS_ERROR_BUSY, _ ("Too much is running on “%s” at once."),
                 self->name);
  else if (lane == NULL)
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_FAILED, g_strerror (E2BIG));
  return lane;
}

void
ags_trunk_flush (AgsTrunk *self)
{
  if (self->stream == NULL)
    return;

  write_all_ready (self);
  watch (self);
}
