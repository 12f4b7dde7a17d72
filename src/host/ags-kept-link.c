/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "host/ags-kept-link.h"

#include <errno.h>
#include <glib/gi18n.h>

#include "base/ags-property.h"
#include "host/ags-kept-requests.h"
#include "host/ags-kept-tie.h"

#define JOURNAL_SIZE ((guint64) 64 << 20)
#define IDLE_MS ((guint64) 24 * 60 * 60 * 1000)
#define OWNERLESS_IDLE_MS ((guint64) 10 * 60 * 1000)
#define ACK_DELAY_MS 500
/* Longer than the guard takes to end a program. */
#define END_PATIENCE_MS 5000

struct _AgsKeptLink
{
  GObject parent_instance;

  AgsHost *host;
  char *owner;
  char *name;
  char *client;
  AgsKeptOutput *output;
  AgsKeptTie *tie;

  AgsKeepingMode mode;
  AgsWireBuffer launch; /* the fields of a greeting that say what to start */
  gint64 started_at;
  guint n_unanswered_starts;

  AgsKeptChannel *channel;
  guint64 attempt;
  gboolean is_welcome; /* on this channel */
  guint n_failures;
  guint retry_id;

  guint64 acked; /* of what the output has drained */
  guint64 ack_size;
  guint ack_id;

  gboolean wants_end;
  guint end_id;
  gboolean is_left;
  gboolean is_stopped;
};

G_DEFINE_FINAL_TYPE (AgsKeptLink, ags_kept_link, G_TYPE_OBJECT)

enum
{
  OPENED,
  FRAME,
  CLOSED,
  FAILED,
  N_SIGNALS
};

static guint signals[N_SIGNALS];

static void reopen (AgsKeptLink *self);

/* Tests cannot wait for a day. */
static guint64
get_limit (const char *variable, guint64 usual)
{
  return g_ascii_strtoull (g_getenv (variable) ?: "", NULL, 10) ?: usual;
}

static void
put_launch (AgsWireBuffer *out, const AgsLaunch *launch)
{
  g_autofree char *folder = g_filename_display_name (launch->folders ? launch->folders[0] : "");
  g_autofree char *no_folder = g_strdup_printf (_ ("The folder “%s” does not exist."), folder);

  ags_wire_put_strings (out, (const char *const *) launch->argv);
  ags_wire_put_strings (out, (const char *const *) launch->folders);
  ags_wire_put_strings (out, (const char *const *) launch->variables);
  ags_wire_put_string (out, launch->folders != NULL ? no_folder : "");
  ags_wire_put_number (out, launch->takes_input);
  ags_wire_put_number (out, launch->is_log);
  ags_wire_put_number (out, get_limit ("AGS_KEEPER_JOURNAL_SIZE", JOURNAL_SIZE));
  ags_wire_put_number (
      out, get_limit ("AGS_KEEPER_IDLE_MS", launch->owner != NULL ? IDLE_MS : OWNERLESS_IDLE_MS));
}

static void
forget_launch (AgsKeptLink *self)
{
  self->mode = AGS_KEEPING_RESUME;
  ags_wire_buffer_clear (&self->launch);
  put_launch (&self->launch, &(AgsLaunch){ 0 });
}

static gboolean
greet (AgsKeptLink *self)
{
  AgsWireBuffer *out =
      ags_kept_channel_begin_request (self->channel, AGS_KEEPING_HELLO, self->host, self->owner);

  ags_wire_put_string (out, self->name);
  ags_wire_put_string (out, self->client);
  ags_wire_put_number (out, ++self->attempt);
  ags_wire_put_number (out, self->mode);
  ags_wire_put_number (out, self->wants_end);
  ags_wire_put_number (out, ags_kept_output_get_next (self->output));
  ags_wire_put_number (out, ags_kept_output_get_past_end (self->output));
  ags_wire_put_number (out, AGS_KEPT_ROOM
                                - MIN (AGS_KEPT_ROOM, ags_kept_output_get_held (self->output)));
  ags_wire_put_number (out, self->tie != NULL);
  ags_wire_buffer_append (out, ags_wire_buffer_get_data (&self->launch),
                          ags_wire_buffer_get_size (&self->launch));

  /* What we hold beyond our room gives none back when it goes. */
  self->acked = ags_kept_output_get_drained (self->output)
                + MAX (ags_kept_output_get_held (self->output), AGS_KEPT_ROOM) - AGS_KEPT_ROOM;
  return ags_kept_channel_send (self->channel);
}

static guint64
get_unacked (AgsKeptLink *self)
{
  return MAX (ags_kept_output_get_drained (self->output), self->acked) - self->acked;
}

static void
acknowledge (gpointer data)
{
  AgsKeptLink *self = data;
  AgsWireBuffer *out = ags_kept_channel_begin (self->channel, AGS_KEEPING_ACK);

  g_clear_handle_id (&self->ack_id, g_source_remove);
  ags_wire_put_number (out, ags_kept_output_get_position (self->output));
  ags_wire_put_number (out, get_unacked (self));
  ags_kept_channel_send (self->channel);
  self->acked += get_unacked (self);
}

static void
drained_cb (AgsKeptLink *self)
{
  if (self->channel == NULL || self->is_left)
    return;

  if (get_unacked (self) >= self->ack_size)
    acknowledge (self);
  else if (self->ack_id == 0)
    self->ack_id = g_timeout_add_once (ACK_DELAY_MS, acknowledge, self);
}

static void
drop_channel (AgsKeptLink *self)
{
  g_clear_handle_id (&self->retry_id, g_source_remove);
  g_clear_handle_id (&self->ack_id, g_source_remove);
  g_clear_pointer (&self->channel, ags_kept_channel_close);
  self->is_welcome = FALSE;
}

static void
retry_cb (gpointer data)
{
  g_autoptr (AgsKeptLink) self = g_object_ref (data);

  self->retry_id = 0;
  reopen (self);
}

static void
retry_later (AgsKeptLink *self, const GError *error)
{
  int delay = ags_kept_get_retry_delay (self->n_failures++);

  if (self->is_stopped || !ags_host_is_reached (self->host))
    return;

  if (delay >= 0)
    self->retry_id = g_timeout_add_once (delay, retry_cb, self);
  else
    g_signal_emit (self, signals[FAILED], 0,
                   error != NULL ? error->message : _ ("The relay did not answer."));
}

static void
broken_cb (AgsKeptLink *self, const GError *error)
{
  drop_channel (self);
  retry_later (self, error);
  g_signal_emit (self, signals[CLOSED], 0, NULL);
}

/* Returns whether we can speak to it. */
static gboolean
take_welcome (AgsKeptLink *self, AgsWireFrame frame)
{
  guint64 version = ags_wire_get_number (&frame), oldest = ags_wire_get_number (&frame);
  guint64 journal_end, journal_size;

  ags_wire_get_number (&frame);
  journal_end = ags_wire_get_number (&frame);
  ags_wire_get_number (&frame);
  journal_size = ags_wire_get_number (&frame);

  self->n_unanswered_starts -= self->mode == AGS_KEEPING_START;
  forget_launch (self);
  if (frame.is_malformed || version < AGS_KEEPING_OLDEST_VERSION || oldest > AGS_KEEPING_VERSION)
    return FALSE;

  self->is_welcome = TRUE;
  self->n_failures = 0;
  self->ack_size = MIN (AGS_KEPT_ROOM, journal_size) / 4;
  ags_kept_output_set_journal_end (self->output, journal_end);
  /* The last one may have gone down with its channel. */
  if (!self->is_left)
    acknowledge (self);
  return TRUE;
}

/* The relay may be short of something for a moment, which is no reason to give up what runs. */
static GError *
get_passing_failure (AgsKeptLink *self, AgsWireFrame frame)
{
  gboolean is_first_start = self->mode == AGS_KEEPING_START && self->n_unanswered_starts == 1;

  if (frame.type != AGS_KEEPING_REFUSED || is_first_start
      || ags_wire_get_number (&frame) != AGS_KEEPING_FAILED)
    return NULL;
  return g_error_new_literal (G_IO_ERROR, G_IO_ERROR_FAILED,
                              g_strerror ((int) ags_wire_get_number (&frame)));
}

static void
frame_cb (AgsKeptLink *self, AgsWireFrame *frame)
{
  g_autoptr (GError) failure = get_passing_failure (self, *frame);

  if (frame->type == AGS_KEEPING_EXIT)
    g_clear_handle_id (&self->end_id, g_source_remove);

  if (failure != NULL)
    broken_cb (self, failure);
  else if (frame->type == AGS_KEEPING_WELCOME && !take_welcome (self, *frame))
    g_signal_emit (self, signals[FAILED], 0,
                   _ ("It is kept by a relay of another version of Agent Shell."));
  else if (self->is_welcome || frame->type == AGS_KEEPING_REFUSED)
    g_signal_emit (self, signals[FRAME], 0, frame);
}

static gboolean
open_channel (AgsKeptLink *self, GError **error)
{
  /* By then the relay may have forgotten that it has started it. */
  if (self->n_unanswered_starts > 0
      && g_get_real_time () - self->started_at > AGS_KEEPING_START_SECONDS * G_USEC_PER_SEC)
    forget_launch (self);

  self->channel =
      ags_kept_channel_open (self->host, "attach", self->mode == AGS_KEEPING_START, error);
  if (self->channel == NULL)
    return FALSE;

  if (!greet (self))
    {
      drop_channel (self);
      g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_FAILED, g_strerror (E2BIG));
      return FALSE;
    }

  if (self->mode == AGS_KEEPING_START && self->n_unanswered_starts++ == 0)
    self->started_at = g_get_real_time ();

  AGS_WATCH (self, self->channel, "frame", frame_cb);
  AGS_WATCH (self, self->channel, "broken", broken_cb);
  g_signal_emit (self, signals[OPENED], 0);
  return TRUE;
}

static void
reopen (AgsKeptLink *self)
{
  g_autoptr (GError) error = NULL;

  drop_channel (self);
  if (!self->is_stopped && ags_host_is_reached (self->host) && !open_channel (self, &error))
    retry_later (self, error);
}

static void
lost_cb (AgsKeptLink *self, const GError *error)
{
  drop_channel (self);
  self->n_failures = 0;
  g_signal_emit (self, signals[CLOSED], 0, error);
}

static void
reached_cb (AgsKeptLink *self)
{
  if (self->channel == NULL)
    reopen (self);
}

/* A bridge that is greeted with the wish kills a keeper that does not answer. */
static void
insist_cb (gpointer data)
{
  g_autoptr (AgsKeptLink) self = g_object_ref (data);

  self->end_id = 0;
  reopen (self);
}

static void
ags_kept_link_finalize (GObject *object)
{
  AgsKeptLink *self = AGS_KEPT_LINK (object);

  g_object_unref (self->host);
  g_free (self->owner);
  g_free (self->name);
  g_free (self->client);
  g_object_unref (self->output);
  ags_wire_buffer_clear (&self->launch);

  G_OBJECT_CLASS (ags_kept_link_parent_class)->finalize (object);
}

static void
ags_kept_link_class_init (AgsKeptLinkClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_kept_link_finalize;

  signals[OPENED] = AGS_SIGNAL (klass, "opened", 0);
  signals[FRAME] = AGS_SIGNAL (klass, "frame", 1, G_TYPE_POINTER);
  signals[CLOSED] = AGS_SIGNAL (klass, "closed", 1, G_TYPE_ERROR);
  signals[FAILED] = AGS_SIGNAL (klass, "failed", 1, G_TYPE_STRING);
}

static void
ags_kept_link_init (AgsKeptLink *self)
{
  self->client = g_uuid_string_random ();
  self->ack_size = AGS_KEPT_ROOM;
}

AgsKeptLink *
ags_kept_link_new (AgsHost *host, const char *owner, const char *name, const AgsLaunch *launch,
                   AgsKeptOutput *output)
{
  AgsKeptLink *self = g_object_new (AGS_TYPE_KEPT_LINK, NULL);

  self->host = g_object_ref (host);
  self->owner = g_strdup (owner ?: AGS_KEEPING_NO_OWNER);
  self->name = g_strdup (name);
  self->output = g_object_ref (output);
  self->mode = launch != NULL ? AGS_KEEPING_START : AGS_KEEPING_ADOPT;
  put_launch (&self->launch, launch ?: &(AgsLaunch){ 0 });
  ags_kept_set_ours (name, TRUE);

  AGS_WATCH (self, output, "drained", drained_cb);
  AGS_WATCH (self, host, "reached", reached_cb);
  AGS_WATCH (self, host, "lost", lost_cb);
  return self;
}

gboolean
ags_kept_link_open (AgsKeptLink *self, GError **error)
{
  if (ags_host_get_name (self->host) != NULL)
    {
      reopen (self);
      return TRUE;
    }

  self->tie = ags_kept_tie_new (self->client, error);
  return self->tie != NULL && open_channel (self, error);
}

AgsKeptChannel *
ags_kept_link_get_channel (AgsKeptLink *self)
{
  /* Only the welcome tells an adopter how the input is counted. */
  return self->mode != AGS_KEEPING_ADOPT ? self->channel : NULL;
}

void
ags_kept_link_end (AgsKeptLink *self)
{
  if (self->wants_end || self->is_stopped)
    return;

  self->wants_end = TRUE;
  if (self->channel == NULL)
    return;

  ags_kept_channel_begin (self->channel, AGS_KEEPING_END);
  ags_kept_channel_send (self->channel);
  self->end_id = g_timeout_add_once (END_PATIENCE_MS, insist_cb, self);
}

void
ags_kept_link_leave (AgsKeptLink *self)
{
  self->is_left = TRUE;
  g_clear_handle_id (&self->ack_id, g_source_remove);
  g_clear_pointer (&self->tie, ags_kept_tie_undo);
  ags_kept_set_ours (self->name, FALSE);
}

void
ags_kept_link_stop (AgsKeptLink *self)
{
  self->is_stopped = TRUE;
  g_clear_handle_id (&self->retry_id, g_source_remove);
  g_clear_handle_id (&self->end_id, g_source_remove);
}

void
ags_kept_link_close (AgsKeptLink *self)
{
  /* A keeper that holds the tie needs no more than that. */
  if (self->tie != NULL && self->is_welcome)
    g_clear_pointer (&self->tie, ags_kept_tie_break);
  else if (!self->is_left && (self->attempt > 0 || self->mode == AGS_KEEPING_ADOPT))
    ags_kept_delete (self->host, self->owner, self->name,
                     self->mode != AGS_KEEPING_ADOPT ? self->client : NULL,
                     self->n_unanswered_starts > 0);

  g_clear_pointer (&self->tie, ags_kept_tie_undo);
  ags_kept_link_stop (self);
  drop_channel (self);
  g_object_unref (self);
}
