/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "wire/ags-trunk-mux.h"

#include <stdlib.h>
#include <sys/param.h>

/* What a lane takes ahead of its turns. It is little, so that a writer's progress is the link's. */
#define QUEUE_SIZE ((size_t) 32 << 10)
#define BATCH_SIZE ((size_t) 64 << 10)
#define CREDIT_STEP (AGS_TRUNK_LANE_WINDOW / 8)
/* A buffer that has grown beyond this is freed when it is empty. */
#define KEPT_CAPACITY ((size_t) 256 << 10)
#define MAX_STATUS 255

static void
shrink (AgsWireBuffer *buffer)
{
  if (ags_wire_buffer_get_size (buffer) == 0 && buffer->capacity > KEPT_CAPACITY)
    ags_wire_buffer_clear (buffer);
}

static size_t
begin (AgsLane *self, uint8_t type)
{
  size_t beginning = ags_wire_begin (&self->queue, type);

  ags_wire_put_number (&self->queue, self->id);
  return beginning;
}

size_t
ags_lane_get_room (const AgsLane *self)
{
  size_t queued = ags_wire_buffer_get_size (&self->queue);

  /* In halves, or a writer would be woken for each frame. */
  return self->is_closed || queued > QUEUE_SIZE / 2 ? 0 : MIN (self->credit, QUEUE_SIZE - queued);
}

void
ags_lane_send (AgsLane *self, uint8_t type, const void *data, size_t size)
{
  self->credit -= size;
  for (size_t done = 0; done < size; done += AGS_TRUNK_PIECE_SIZE)
    {
      size_t beginning = begin (self, type);

      ags_wire_put_bytes (&self->queue, (const uint8_t *) data + done,
                          MIN (size - done, AGS_TRUNK_PIECE_SIZE));
      ags_wire_end (&self->queue, beginning);
    }
}

void
ags_lane_resize (AgsLane *self, uint64_t n_columns, uint64_t n_rows)
{
  size_t beginning;

  if (self->is_closed)
    return;

  beginning = begin (self, AGS_TRUNK_RESIZE);
  ags_wire_put_number (&self->queue, n_columns);
  ags_wire_put_number (&self->queue, n_rows);
  ags_wire_end (&self->queue, beginning);
}

void
ags_lane_end (AgsLane *self)
{
  if (!self->is_closed)
    ags_wire_end (&self->queue, begin (self, AGS_TRUNK_END));
}

void
ags_lane_consume (AgsLane *self, size_t size)
{
  ags_wire_buffer_consume (&self->in, size);
  shrink (&self->in);
  self->n_consumed += size;
}

void
ags_lane_withdraw (AgsLane *self)
{
  ags_wire_buffer_clear (&self->queue);
}

void
ags_lane_release (AgsLane *self, int status)
{
  size_t beginning;

  self->is_released = true;
  ags_wire_buffer_clear (&self->in);
  if (self->is_closed)
    return;

  beginning = begin (self, AGS_TRUNK_CLOSE);
  ags_wire_put_number (&self->queue, status);
  ags_wire_end (&self->queue, beginning);
}

static AgsLane *
add_lane (AgsMux *self, uint64_t id)
{
  AgsLane *lane = malloc (sizeof *lane);

  if (lane == NULL)
    abort ();

  *lane = (AgsLane){ .id = id, .next = self->lanes, .credit = AGS_TRUNK_LANE_WINDOW };
  self->lanes = lane;
  self->n_lanes++;
  self->last_id = id;
  return lane;
}

static void
remove_lane (AgsMux *self, AgsLane **link)
{
  AgsLane *lane = *link;

  *link = lane->next;
  self->n_lanes--;
  ags_wire_buffer_clear (&lane->in);
  ags_wire_buffer_clear (&lane->queue);
  free (lane);
}

static void
remove_spent_lanes (AgsMux *self)
{
  for (AgsLane **link = &self->lanes; *link != NULL;)
    if ((*link)->is_released && ags_wire_buffer_get_size (&(*link)->queue) == 0)
      remove_lane (self, link);
    else
      link = &(*link)->next;
}

static void
close_lane (AgsLane *lane, int status)
{
  lane->is_closed = true;
  lane->status = status;
  ags_lane_withdraw (lane);
}

static void
cut_lanes (AgsMux *self)
{
  for (AgsLane *lane = self->lanes; lane != NULL; lane = lane->next)
    if (!lane->is_closed)
      {
        close_lane (lane, 0);
        lane->is_cut = true;
      }
}

void
ags_mux_init (AgsMux *self, AgsMuxFunc func, void *user_data)
{
  *self = (AgsMux){ .func = func, .user_data = user_data };
  ags_pace_init (&self->pace);
}

void
ags_mux_clear (AgsMux *self)
{
  while (self->lanes != NULL)
    remove_lane (self, &self->lanes);
  ags_wire_buffer_clear (&self->in);
  ags_wire_buffer_clear (&self->out);
}

AgsLane *
ags_mux_open (AgsMux *self, AgsLaneKind kind, uint64_t number, const char *const *words)
{
  AgsLane *lane;
  size_t beginning;

  remove_spent_lanes (self);
  if (self->n_lanes >= AGS_TRUNK_MAX_LANES)
    return NULL;

  lane = add_lane (self, self->last_id + 1);
  beginning = begin (lane, AGS_TRUNK_OPEN);
  ags_wire_put_number (&lane->queue, kind);
  ags_wire_put_number (&lane->queue, number);
  ags_wire_put_strings (&lane->queue, words);
  if (ags_wire_end (&lane->queue, beginning))
    return lane;

  remove_lane (self, &self->lanes);
  return NULL;
}

/* For a frame that has been put straight into the output. */
static void
end_at_once (AgsMux *self, size_t beginning, int64_t now)
{
  ags_wire_end (&self->out, beginning);
  ags_pace_note_sent (&self->pace, ags_wire_buffer_get_size (&self->out) - beginning, now);
}

void
ags_mux_greet (AgsMux *self, const AgsGreeting *greeting, int64_t now)
{
  size_t beginning = ags_wire_begin (&self->out, AGS_TRUNK_HELLO);

  ags_wire_put_number (&self->out, AGS_TRUNK_VERSION);
  ags_wire_put_number (&self->out, greeting->identity);
  ags_wire_put_string (&self->out, greeting->home);
  ags_wire_put_string (&self->out, greeting->data_folder);
  ags_wire_put_string (&self->out, greeting->relay_folder);
  end_at_once (self, beginning, now);
}

void
ags_mux_dismiss (AgsMux *self, uint64_t identity, int64_t now)
{
  size_t beginning = ags_wire_begin (&self->out, AGS_TRUNK_DISMISS);

  ags_wire_put_number (&self->out, identity);
  end_at_once (self, beginning, now);
}

uint64_t
ags_mux_ping (AgsMux *self, int64_t now)
{
  end_at_once (self, ags_wire_begin (&self->out, AGS_TRUNK_PING), now);
  return self->pace.n_sent;
}

void
ags_mux_reset (AgsMux *self, int64_t now)
{
  cut_lanes (self);
  end_at_once (self, ags_wire_begin (&self->out, AGS_TRUNK_RESET), now);
}

static bool
take_bytes (AgsMux *self, AgsLane *lane, AgsWireFrame *frame)
{
  AgsWireFrame whole = *frame;
  size_t size;
  const uint8_t *data = ags_wire_get_bytes (frame, &size);

  if (frame->is_malformed || lane->has_ended || size > AGS_TRUNK_LANE_WINDOW - lane->n_owed)
    return false;

  lane->n_owed += size;
  if (frame->type == AGS_TRUNK_ERRORS)
    {
      lane->n_consumed += size;
      return self->func (self->user_data, lane, &whole);
    }

  ags_wire_buffer_append (&lane->in, data, size);
  return true;
}

static bool
take_credit (AgsLane *lane, uint64_t more)
{
  if (more > AGS_TRUNK_LANE_WINDOW - lane->credit)
    return false;

  lane->credit += more;
  return true;
}

static bool
take_for_lane (AgsMux *self, AgsWireFrame *frame)
{
  uint64_t id = ags_wire_get_number (frame);
  AgsLane *lane = self->lanes;

  while (lane != NULL && lane->id != id)
    lane = lane->next;

  /* A lane that the app has closed may still be delivering here, so there can be more. */
  if (frame->type == AGS_TRUNK_OPEN)
    return lane == NULL && self->n_lanes < 2 * AGS_TRUNK_MAX_LANES
           && self->func (self->user_data, add_lane (self, id), frame);

  /* It crossed our closing. */
  if (lane == NULL || lane->is_closed || (lane->is_released && frame->type != AGS_TRUNK_CLOSE))
    return true;

  switch (frame->type)
    {
    case AGS_TRUNK_DATA:
    case AGS_TRUNK_ERRORS:
      return take_bytes (self, lane, frame);
    case AGS_TRUNK_CREDIT:
      return take_credit (lane, ags_wire_get_number (frame));
    case AGS_TRUNK_RESIZE:
      return self->func (self->user_data, lane, frame);
    case AGS_TRUNK_END:
      lane->has_ended = true;
      return true;
    default:
      close_lane (lane, (int) (ags_wire_get_number (frame) & MAX_STATUS));
      lane->has_ended = true;
      return true;
    }
}

static bool
take (AgsMux *self, AgsWireFrame *frame, int64_t now)
{
  if (frame->type == AGS_TRUNK_RECEIPT)
    return ags_pace_note_receipt (&self->pace, ags_wire_get_number (frame), now);

  self->n_taken += AGS_WIRE_HEADER_SIZE + frame->n_left;
  if (frame->type == AGS_TRUNK_HELLO || frame->type == AGS_TRUNK_DISMISS)
    return self->func (self->user_data, NULL, frame);
  if (frame->type == AGS_TRUNK_RESET)
    cut_lanes (self);
  return frame->type < AGS_TRUNK_OPEN || frame->type > AGS_TRUNK_CLOSE
         || take_for_lane (self, frame);
}

bool
ags_mux_receive (AgsMux *self, const void *data, size_t size, int64_t now)
{
  AgsWireResult result;
  AgsWireFrame frame;

  ags_wire_buffer_append (&self->in, data, size);
  while ((result = ags_wire_take (&self->in, &frame)) == AGS_WIRE_FRAME)
    if (!take (self, &frame, now) || frame.is_malformed)
      return false;

  shrink (&self->in);
  return result == AGS_WIRE_INCOMPLETE;
}

/* Part of a frame counts too, or a long one on a slow link would look unanswered. */
static void
put_receipt (AgsMux *self)
{
  size_t held = ags_wire_buffer_get_size (&self->in), beginning;
  bool counts = held > 0 && *ags_wire_buffer_get_data (&self->in) != AGS_TRUNK_RECEIPT;
  uint64_t n_arrived = self->n_taken + (counts ? held : 0);

  if (n_arrived == self->n_receipted)
    return;

  self->n_receipted = n_arrived;
  beginning = ags_wire_begin (&self->out, AGS_TRUNK_RECEIPT);
  ags_wire_put_number (&self->out, n_arrived);
  ags_wire_end (&self->out, beginning);
}

static void
put_credit (AgsMux *self, AgsLane *lane, int64_t now)
{
  size_t beginning;

  if (lane->n_consumed < CREDIT_STEP || lane->is_closed)
    return;

  beginning = ags_wire_begin (&self->out, AGS_TRUNK_CREDIT);
  ags_wire_put_number (&self->out, lane->id);
  ags_wire_put_number (&self->out, lane->n_consumed);
  end_at_once (self, beginning, now);
  lane->n_owed -= lane->n_consumed;
  lane->n_consumed = 0;
}

static void
put_next_frame (AgsMux *self, AgsLane *lane, int64_t now)
{
  const uint8_t *start = ags_wire_buffer_get_data (&lane->queue);
  AgsWireFrame frame;
  size_t size;

  ags_wire_take (&lane->queue, &frame);
  size = AGS_WIRE_HEADER_SIZE + frame.n_left;
  ags_wire_buffer_append (&self->out, start, size);
  shrink (&lane->queue);

  ags_pace_note_sent (&self->pace, size, now);
  lane->last_offset = self->pace.n_sent;
  lane->n_on_way += size;
}

/* A Stop or a keystroke waits neither for its turn nor for the window. */
static void
put_if_brief (AgsMux *self, AgsLane *lane, int64_t now)
{
  if (lane->last_offset <= self->pace.n_arrived)
    lane->n_on_way = 0;

  if (lane->n_on_way + ags_wire_buffer_get_size (&lane->queue) <= AGS_TRUNK_PIECE_SIZE)
    while (ags_wire_buffer_get_size (&lane->queue) > 0)
      put_next_frame (self, lane, now);
}

/* The first lane that has a frame sends it, and goes last. */
static bool
take_turn (AgsMux *self, int64_t now)
{
  AgsLane **link = &self->lanes, *lane;

  while (*link != NULL && ags_wire_buffer_get_size (&(*link)->queue) == 0)
    link = &(*link)->next;
  lane = *link;
  if (lane == NULL)
    return false;

  put_next_frame (self, lane, now);
  for (*link = lane->next; *link != NULL;)
    link = &(*link)->next;
  *link = lane;
  lane->next = NULL;
  return true;
}

AgsWireBuffer *
ags_mux_get_output (AgsMux *self, int64_t now)
{
  /* Until the connection has taken that, what comes up can still go first. */
  if (ags_wire_buffer_get_size (&self->out) > 0)
    return &self->out;

  shrink (&self->out);
  put_receipt (self);
  for (AgsLane *lane = self->lanes; lane != NULL; lane = lane->next)
    {
      put_credit (self, lane, now);
      put_if_brief (self, lane, now);
    }

  while (ags_wire_buffer_get_size (&self->out) < BATCH_SIZE
         && ags_pace_get_due_time (&self->pace) <= now && take_turn (self, now))
    continue;

  remove_spent_lanes (self);
  return &self->out;
}

int64_t
ags_mux_get_due_time (const AgsMux *self)
{
  if (ags_wire_buffer_get_size (&self->out) == 0)
    for (const AgsLane *lane = self->lanes; lane != NULL; lane = lane->next)
      if (ags_wire_buffer_get_size (&lane->queue) > 0)
        return ags_pace_get_due_time (&self->pace);

  return INT64_MAX;
}
