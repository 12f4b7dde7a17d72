/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The relay's end of a trunk. Its lanes say back what they hear, and run nothing. */

#include "ags-fuzz.h"
#include "relay/ags-serve-request.h"
#include "wire/ags-trunk-mux.h"

static bool
frame_cb (void *lanes, AgsLane *lane, AgsWireFrame *frame)
{
  AgsServeRequest request;

  if (frame->type != AGS_TRUNK_OPEN)
    return true;

  if (!ags_serve_request_read (&request, frame))
    {
      ags_lane_release (lane, AGS_TRUNK_CANNOT_RUN);
    }
  else
    {
      if (request.kind == AGS_LANE_PORT)
        g_assert_true (request.address.any.sa_family == AF_INET
                           ? *(guint8 *) &request.address.v4.sin_addr == IN_LOOPBACKNET
                           : IN6_IS_ADDR_LOOPBACK (&request.address.v6.sin6_addr));
      g_ptr_array_add (lanes, lane);
    }

  ags_serve_request_clear (&request);
  return true;
}

/* Returns false once it has been released. */
static gboolean
echo (AgsLane *lane)
{
  gsize held = ags_wire_buffer_get_size (&lane->in), size = MIN (held, ags_lane_get_room (lane));

  g_assert_cmpuint (held, <=, AGS_TRUNK_LANE_WINDOW);
  ags_lane_send (lane, AGS_TRUNK_DATA, ags_wire_buffer_get_data (&lane->in), size);
  ags_lane_consume (lane, size);
  if (!lane->is_closed && !lane->has_ended)
    return TRUE;

  ags_lane_release (lane, 0);
  return FALSE;
}

static void
check_output (AgsMux *mux, gint64 now)
{
  AgsWireBuffer *out = ags_mux_get_output (mux, now);
  AgsWireFrame frame;

  while (ags_wire_take (out, &frame) == AGS_WIRE_FRAME)
    continue;
  g_assert_cmpuint (ags_wire_buffer_get_size (out), ==, 0);
  g_assert_cmpuint (mux->pace.n_arrived, <=, mux->pace.n_sent);
}

static void
serve (const char *bytes, gsize length, gsize step)
{
  g_autoptr (GPtrArray) lanes = g_ptr_array_new ();
  AgsMux mux;

  ags_mux_init (&mux, frame_cb, lanes);
  for (gsize at = 0;
       at < length && ags_mux_receive (&mux, bytes + at, MIN (step, length - at), (gint64) at);
       at += step)
    {
      for (guint i = lanes->len; i-- > 0;)
        if (!echo (lanes->pdata[i]))
          g_ptr_array_remove_index_fast (lanes, i);
      check_output (&mux, (gint64) at);
    }
  ags_mux_clear (&mux);
}

void
ags_fuzz_trunk (const char *bytes, gsize length)
{
  serve (bytes, length, 7);
  serve (bytes, length, length);
}
