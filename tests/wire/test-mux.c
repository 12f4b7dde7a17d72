/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Both ends of a trunk, over a simulated link whose buffers have no limit. Time is simulated too.
 */

#include "config.h"

#include <glib.h>

#include "relay/ags-serve-request.h"
#include "wire/ags-trunk-mux.h"

#define MAX_FLOWS 16
#define MIB ((gsize) 1 << 20)
#define FAST 12500 /* bytes a millisecond */
#define SLOW 50
#define PACKET_SIZE 32768

typedef struct
{
  gint64 time;
  gsize size;
} Arrival;

/* One way. */
typedef struct
{
  AgsMux from;
  AgsWireBuffer bytes;
  GQueue packets; /* the sizes of those that have not passed the narrow part */
  gsize n_passed; /* of the first */
  GQueue arrivals;
  gint64 heard_at;
  gint64 longest_silence;
} Way;

typedef struct
{
  AgsLane *writer;
  AgsLane *reader;
  gsize size;
  gsize n_written;
  gsize n_read;
  gboolean is_stalled;
  gint64 written_at;
  gint64 longest_wait; /* between two writes */
} Flow;

typedef struct
{
  Way up, down;
  gint64 now;
  gint64 delay;
  gsize rate;
  gboolean splits; /* otherwise, as with ssh, what is written together arrives together */
  Flow flows[MAX_FLOWS];
  guint n_flows;
} Link;

static void run (Link *link, gint64 milliseconds);

static bool
opened_cb (void *user_data, AgsLane *lane, AgsWireFrame *frame)
{
  Link *link = user_data;
  Flow *flow = &link->flows[lane->id - 1];

  *(flow->writer == NULL ? &flow->writer : &flow->reader) = lane;
  return true;
}

static Link *
link_new (gsize rate, gint64 round_trip)
{
  Link *link = g_new (Link, 1);

  *link = (Link){ .rate = rate, .delay = round_trip / 2 };
  ags_mux_init (&link->up.from, NULL, NULL);
  ags_mux_init (&link->down.from, opened_cb, link);

  /* As the greeting and the first commands do. */
  ags_mux_ping (&link->up.from, 0);
  ags_mux_ping (&link->down.from, 0);
  run (link, round_trip + 5);
  return link;
}

static void
link_free (Link *link)
{
  for (Way *way = &link->up; way != NULL; way = way == &link->up ? &link->down : NULL)
    {
      ags_mux_clear (&way->from);
      ags_wire_buffer_clear (&way->bytes);
      g_queue_clear (&way->packets);
      g_queue_clear_full (&way->arrivals, g_free);
    }
  g_free (link);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Link, link_free)

static Flow *
add_flow (Link *link, gsize size, gboolean is_upward)
{
  Flow *flow = &link->flows[link->n_flows++];

  *flow = (Flow){ .size = size, .written_at = link->now };
  *(is_upward ? &flow->writer : &flow->reader) =
      ags_mux_open (&link->up.from, AGS_LANE_RELAY, 0, NULL);
  return flow;
}

/* No frame's size is a multiple of its period, so a frame that is lost or misplaced shows. */
static const guint8 *
get_content (gsize offset)
{
  static guint8 content[AGS_TRUNK_LANE_WINDOW + 251];

  for (gsize i = content[1] == 0 ? 0 : sizeof content; i < sizeof content; i++)
    content[i] = i % 251;
  return content + offset % 251;
}

static void
move_flow (Link *link, Flow *flow)
{
  gsize size = flow->writer != NULL ? ags_lane_get_room (flow->writer) : 0;

  size = MIN (size, flow->size - flow->n_written);
  if (size > 0)
    {
      ags_lane_send (flow->writer, AGS_TRUNK_DATA, get_content (flow->n_written), size);
      flow->n_written += size;
      flow->longest_wait = MAX (flow->longest_wait, link->now - flow->written_at);
      flow->written_at = link->now;
    }

  if (flow->reader == NULL || flow->is_stalled)
    return;

  size = ags_wire_buffer_get_size (&flow->reader->in);
  g_assert_cmpmem (ags_wire_buffer_get_data (&flow->reader->in), size, get_content (flow->n_read),
                   size);
  ags_lane_consume (flow->reader, size);
  flow->n_read += size;
}

/* Returns how much is through. */
static gsize
pass_narrows (Link *link, Way *way, gsize n_written)
{
  gsize n_through = 0;

  for (gsize size; n_written > 0; n_written -= size)
    {
      size = MIN (n_written, link->splits ? 1 : PACKET_SIZE);
      g_queue_push_tail (&way->packets, GSIZE_TO_POINTER (size));
    }

  way->n_passed += link->rate;
  while (way->packets.length > 0
         && GPOINTER_TO_SIZE (way->packets.head->data) <= way->n_passed - n_through)
    n_through += GPOINTER_TO_SIZE (g_queue_pop_head (&way->packets));
  way->n_passed = way->packets.length > 0 ? way->n_passed - n_through : 0;
  return n_through;
}

static void
move_way (Link *link, Way *way, AgsMux *to)
{
  AgsWireBuffer *out;
  Arrival *arrival;
  gsize size, n_written = 0;

  while (out = ags_mux_get_output (&way->from, link->now),
         (size = ags_wire_buffer_get_size (out)) > 0)
    {
      ags_wire_buffer_append (&way->bytes, ags_wire_buffer_get_data (out), size);
      ags_wire_buffer_consume (out, size);
      n_written += size;
    }

  size = pass_narrows (link, way, n_written);
  if (size > 0)
    g_queue_push_tail (&way->arrivals,
                       g_memdup2 (&(Arrival){ link->now + link->delay, size }, sizeof (Arrival)));

  while ((arrival = g_queue_peek_head (&way->arrivals)) != NULL && arrival->time <= link->now)
    {
      g_assert_true (
          ags_mux_receive (to, ags_wire_buffer_get_data (&way->bytes), arrival->size, link->now));
      ags_wire_buffer_consume (&way->bytes, arrival->size);
      way->longest_silence = MAX (way->longest_silence, link->now - way->heard_at);
      way->heard_at = link->now;
      g_free (g_queue_pop_head (&way->arrivals));
    }
}

static void
run (Link *link, gint64 milliseconds)
{
  for (gint64 end = link->now + milliseconds; link->now < end; link->now++)
    {
      for (guint i = 0; i < link->n_flows; i++)
        move_flow (link, &link->flows[i]);
      move_way (link, &link->up, &link->down.from);
      move_way (link, &link->down, &link->up.from);
    }
}

/* Returns how long that took. */
static gint64
finish (Link *link, Flow *flow)
{
  gint64 start = link->now;

  while (flow->n_read < flow->size)
    {
      run (link, 1);
      g_assert_cmpint (link->now - start, <, 600000);
    }

  g_test_message ("%" G_GSIZE_FORMAT " bytes in %d ms", flow->size, (int) (link->now - start));
  return link->now - start;
}

static void
test_any_split (void)
{
  g_autoptr (Link) link = link_new (1, 10);

  link->splits = TRUE;
  for (guint i = 0; i < MAX_FLOWS; i++)
    add_flow (link, g_test_rand_int_range (1, 100000), i % 2);
  for (guint i = 0; i < MAX_FLOWS; i++)
    while (link->flows[i].n_read < link->flows[i].size)
      {
        link->rate = g_test_rand_int_range (0, 1 << g_test_rand_int_range (1, 13));
        run (link, 1);
      }

  /* Receipts bring no receipts. */
  link->rate = FAST;
  run (link, 100);
  g_assert_cmpuint (link->up.from.pace.n_arrived, ==, link->up.from.pace.n_sent);
  g_assert_cmpuint (link->down.from.pace.n_arrived, ==, link->down.from.pace.n_sent);
  g_assert_cmpint (MAX (link->up.heard_at, link->down.heard_at), <, link->now - 50);
}

static void
test_first_words_need_no_answer (void)
{
  g_autoptr (Link) link = link_new (FAST, 150);

  g_assert_cmpint (finish (link, add_flow (link, 12000, TRUE)), <, 150);
}

static void
test_stall_is_bounded_and_alone (void)
{
  g_autoptr (Link) link = link_new (FAST, 2);
  Flow *stalled = add_flow (link, 5 * MIB, FALSE);

  stalled->is_stalled = TRUE;
  finish (link, add_flow (link, 10 * MIB, FALSE));
  g_assert_cmpuint (stalled->n_written, ==, AGS_TRUNK_LANE_WINDOW);
  stalled->is_stalled = FALSE;
  finish (link, stalled);
}

static void
test_slow_upload_is_steady (void)
{
  g_autoptr (Link) link = link_new (SLOW, 150);
  Flow *upload = add_flow (link, 1000000, TRUE);

  g_assert_cmpint (finish (link, upload), <, 21500);
  g_assert_cmpint (upload->longest_wait, <, 1000);
  g_assert_cmpint (link->now - upload->written_at, <, 1500);
  g_assert_cmpint (link->down.longest_silence, <, 600);
}

static void
test_long_frame_is_answered (void)
{
  g_autoptr (Link) link = link_new (SLOW, 150);
  g_autofree char *word = g_strnfill (200000, 'w');

  ags_mux_open (&link->up.from, AGS_LANE_COMMAND, 0, (const char *[]){ word, NULL });
  run (link, 3000);
  g_assert_cmpint (link->down.heard_at, >, 2000);
}

static void
test_far_link_is_used (void)
{
  g_autoptr (Link) link = link_new (FAST, 150);

  g_assert_cmpint (finish (link, add_flow (link, 20 * MIB, TRUE)), <, 4000);
  g_assert_cmpint (finish (link, add_flow (link, 20 * MIB, FALSE)), <, 4000);
}

/* As the journal of a turn that ended while the app was away. */
static void
test_far_link_starts_soon (void)
{
  g_autoptr (Link) link = link_new (FAST, 150);

  g_assert_cmpint (finish (link, add_flow (link, 640000, FALSE)), <, 900);
}

static void
test_brief_goes_first (void)
{
  static const gsize rates[] = { SLOW, 1000, FAST };

  for (guint i = 0; i < 4 * G_N_ELEMENTS (rates); i++)
    {
      g_autoptr (Link) link = link_new (rates[i / 4], i % 2 ? 150 : 2);
      gsize least = G_MAXSIZE, most = 0;

      for (int n = 0; n < 12; n++)
        add_flow (link, G_MAXSIZE, i % 4 < 2);

      for (int n = 0; n < 4; n++)
        {
          run (link, 770);
          g_assert_cmpint (finish (link, add_flow (link, 600, TRUE)) - link->delay, <, 200);
        }

      for (int n = 0; n < 12; n++)
        {
          least = MIN (least, link->flows[n].n_read);
          most = MAX (most, link->flows[n].n_read);
        }
      g_assert_cmpuint (most - least, <=, most / 4 + 8 * AGS_TRUNK_PIECE_SIZE);
    }
}

static void
test_follows_changing_link (void)
{
  g_autoptr (Link) link = link_new (1000, 2);
  Flow *upload = add_flow (link, G_MAXSIZE, TRUE);
  gsize before;

  run (link, 2000);
  link->rate = SLOW;
  run (link, 8000);
  g_assert_cmpint (finish (link, add_flow (link, 600, TRUE)), <, 200);

  link->rate = 1000;
  link->delay = 300;
  run (link, 12000);
  before = upload->n_read;
  run (link, 3000);
  g_assert_cmpuint (upload->n_read - before, >, 2500 * link->rate);
}

static void
test_forgets_fast_link (void)
{
  g_autoptr (Link) link = link_new (FAST, 150);

  finish (link, add_flow (link, 10 * MIB, TRUE));
  run (link, 1000);
  link->rate = SLOW;
  add_flow (link, MIB, TRUE);
  run (link, 1000);
  g_assert_cmpint (finish (link, add_flow (link, 600, TRUE)) - link->delay, <, 200);
}

static void
test_closing_and_reset (void)
{
  g_autoptr (Link) link = link_new (FAST, 10);
  Flow *closed = add_flow (link, 0, TRUE), *cut = add_flow (link, 0, TRUE);

  run (link, 20);
  ags_lane_release (g_steal_pointer (&closed->reader), 3);
  run (link, 20);
  ags_mux_reset (&link->up.from, link->now);
  run (link, 20);

  g_assert_true (closed->writer->has_ended && !closed->writer->is_cut);
  g_assert_cmpint (closed->writer->status, ==, 3);
  g_assert_true (cut->writer->is_cut && cut->reader->is_cut && !cut->reader->has_ended);
  g_assert_cmpuint (link->down.from.n_lanes, ==, 1);
  finish (link, add_flow (link, MIB, TRUE));
}

/* Whether the relay's end takes that frame, with lane 1 open. */
static gboolean
is_taken (guint8 type, guint64 first, guint64 second, gsize n_bytes)
{
  g_autoptr (Link) link = link_new (FAST, 0);
  AgsWireBuffer *out = &link->up.bytes;
  size_t beginning;

  add_flow (link, 0, TRUE);
  run (link, 2);

  beginning = ags_wire_begin (out, type);
  ags_wire_put_number (out, first);
  if (n_bytes > 0)
    ags_wire_put_bytes (out, get_content (0), n_bytes);
  else
    ags_wire_put_number (out, second);
  ags_wire_end (out, beginning);
  return ags_mux_receive (&link->down.from, ags_wire_buffer_get_data (out),
                          ags_wire_buffer_get_size (out), 0);
}

static void
test_refuses_nonsense (void)
{
  g_assert_true (is_taken (AGS_TRUNK_DATA, 1, 0, AGS_TRUNK_LANE_WINDOW));
  g_assert_true (is_taken (AGS_TRUNK_DATA, 2, 0, 1));
  g_assert_true (is_taken (200, 1, 0, 0));

  g_assert_false (is_taken (AGS_TRUNK_DATA, 1, 0, AGS_TRUNK_LANE_WINDOW + 1));
  g_assert_false (is_taken (AGS_TRUNK_DATA, 1, G_MAXUINT64, 0));
  g_assert_false (is_taken (AGS_TRUNK_CREDIT, 1, 1, 0));
  g_assert_false (is_taken (AGS_TRUNK_RECEIPT, 1, 0, 0));
  g_assert_false (is_taken (AGS_TRUNK_OPEN, 1, 0, 0));
}

static gboolean
is_granted (guint64 kind, guint64 number, const char *word)
{
  AgsWireBuffer out = { 0 };
  size_t beginning = ags_wire_begin (&out, AGS_TRUNK_OPEN);
  AgsServeRequest request;
  AgsWireFrame frame;
  gboolean is_valid;

  ags_wire_put_number (&out, kind);
  ags_wire_put_number (&out, number);
  ags_wire_put_strings (&out, (const char *[]){ word, NULL });
  ags_wire_end (&out, beginning);
  ags_wire_take (&out, &frame);
  is_valid = ags_serve_request_read (&request, &frame);
  ags_serve_request_clear (&request);
  ags_wire_buffer_clear (&out);
  return is_valid;
}

/* These are only read: nothing is connected to. */
static void
test_grants_only_loopback (void)
{
  static const char *const refused[] = { "192.0.2.1", "0.0.0.0", "::", "::ffff:192.0.2.1",
                                         "localhost", "127.1",   "" };

  g_assert_true (is_granted (AGS_LANE_PORT, 65535, "127.0.0.2"));
  g_assert_true (is_granted (AGS_LANE_PORT, 1, "::1"));
  for (gsize i = 0; i < G_N_ELEMENTS (refused); i++)
    g_assert_false (is_granted (AGS_LANE_PORT, 1, refused[i]));

  g_assert_false (is_granted (AGS_LANE_PORT, 0, "::1"));
  g_assert_false (is_granted (AGS_LANE_PORT, 65536, "::1"));
  g_assert_false (is_granted (AGS_LANE_COMMAND, 0, NULL));
  g_assert_false (is_granted (AGS_N_LANE_KINDS, 0, "true"));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  g_test_add_func ("/mux/any-split", test_any_split);
  g_test_add_func ("/mux/first-words-need-no-answer", test_first_words_need_no_answer);
  g_test_add_func ("/mux/stall-is-bounded-and-alone", test_stall_is_bounded_and_alone);
  g_test_add_func ("/mux/closing-and-reset", test_closing_and_reset);
  g_test_add_func ("/mux/refuses-nonsense", test_refuses_nonsense);
  g_test_add_func ("/pace/slow-upload-is-steady", test_slow_upload_is_steady);
  g_test_add_func ("/pace/long-frame-is-answered", test_long_frame_is_answered);
  g_test_add_func ("/pace/far-link-is-used", test_far_link_is_used);
  g_test_add_func ("/pace/far-link-starts-soon", test_far_link_starts_soon);
  g_test_add_func ("/pace/brief-goes-first", test_brief_goes_first);
  g_test_add_func ("/pace/follows-changing-link", test_follows_changing_link);
  g_test_add_func ("/pace/forgets-fast-link", test_forgets_fast_link);
  g_test_add_func ("/request/grants-only-loopback", test_grants_only_loopback);

  return g_test_run ();
}
