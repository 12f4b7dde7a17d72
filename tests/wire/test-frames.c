/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include <glib.h>
#include <stdlib.h>

#include "wire/ags-wire.h"

static const char *const words[] = { "", "a b", "\n\xff", NULL };

static void
put_sample (AgsWireBuffer *out, guint8 type)
{
  g_autofree char *bytes = g_malloc0 (type + 1);
  size_t beginning = ags_wire_begin (out, type);

  ags_wire_put_number (out, G_MAXUINT64 - type);
  ags_wire_put_bytes (out, bytes, type);
  ags_wire_put_strings (out, words);
  g_assert_true (ags_wire_end (out, beginning));
}

/* Returns whether all of it was there. */
static gboolean
read_sample (AgsWireFrame *frame)
{
  guint64 number = ags_wire_get_number (frame);
  size_t size;
  char **strings;

  ags_wire_get_bytes (frame, &size);
  strings = ags_wire_dup_strings (frame);
  if (!frame->is_malformed)
    {
      g_assert_cmpuint (number, ==, G_MAXUINT64 - frame->type);
      g_assert_cmpuint (size, ==, frame->type);
      g_assert_cmpstrv (strings, words);
    }

  ags_wire_free_strings (strings);
  return !frame->is_malformed;
}

/* Journals on other machines hold it. */
static void
test_layout (void)
{
  static const char expected[] = "\x07\0\0\0\x0e"
                                 "\0\0\0\0\0\0\x01\x02"
                                 "\0\0\0\x02hi";
  AgsWireBuffer out = { 0 };
  size_t beginning = ags_wire_begin (&out, 7);

  ags_wire_put_number (&out, 0x102);
  ags_wire_put_string (&out, "hi");
  ags_wire_end (&out, beginning);
  g_assert_cmpmem (ags_wire_buffer_get_data (&out), ags_wire_buffer_get_size (&out), expected,
                   sizeof expected - 1);
  ags_wire_buffer_clear (&out);
}

static void
test_any_split (void)
{
  for (int most = 1; most < 2000; most *= 3)
    {
      AgsWireBuffer out = { 0 }, in = { 0 };
      AgsWireFrame frame;
      int n_put = 0, n_taken = 0;

      while (n_taken < 256)
        {
          size_t size = g_test_rand_int_range (0, most + 1);

          if (n_put < 256 && g_test_rand_bit ())
            put_sample (&out, n_put++);

          size = MIN (size, ags_wire_buffer_get_size (&out));
          ags_wire_buffer_append (&in, ags_wire_buffer_get_data (&out), size);
          ags_wire_buffer_consume (&out, size);
          while (ags_wire_take (&in, &frame) == AGS_WIRE_FRAME)
            {
              g_assert_cmpint (frame.type, ==, n_taken++);
              g_assert_true (read_sample (&frame));
              g_assert_cmpuint (frame.n_left, ==, 0);
            }
        }

      g_assert_cmpuint (ags_wire_buffer_get_size (&in), ==, 0);
      ags_wire_buffer_clear (&out);
      ags_wire_buffer_clear (&in);
    }
}

static void
test_short_frames_are_malformed (void)
{
  AgsWireBuffer out = { 0 };
  AgsWireFrame whole;

  put_sample (&out, 9);
  ags_wire_take (&out, &whole);
  for (size_t size = 1; size < whole.n_left; size++)
    {
      g_autofree guint8 *copy = g_memdup2 (whole.rest, size);

      g_assert_false (read_sample (&(AgsWireFrame){ 9, copy, size }));
    }
  ags_wire_buffer_clear (&out);
}

static void
test_false_counts_are_malformed (void)
{
  AgsWireFrame many = { 0, (const guint8 *) "\xff\xff\xff\xff\xff\xff\xff\xff\0\0\0\0", 12 };
  AgsWireFrame nul = { 0, (const guint8 *) "\0\0\0\3a\0b", 7 };
  char **strings = ags_wire_dup_strings (&many);
  char *string = ags_wire_dup_string (&nul);

  g_assert_true (many.is_malformed && nul.is_malformed);
  g_assert_null (strings[0]);
  g_assert_cmpstr (string, ==, "");
  ags_wire_free_strings (strings);
  free (string);
}

static void
test_limit (void)
{
  size_t most = AGS_WIRE_MAX_FRAME_SIZE - 4, beginning;
  g_autofree char *bytes = g_malloc0 (most + 1);
  AgsWireBuffer out = { 0 };
  AgsWireFrame frame;

  for (size_t size = most; size <= most + 1; size++)
    {
      beginning = ags_wire_begin (&out, 1);
      ags_wire_put_bytes (&out, bytes, size);
      g_assert_cmpint (ags_wire_end (&out, beginning), ==, size == most);
    }

  g_assert_cmpint (ags_wire_take (&out, &frame), ==, AGS_WIRE_FRAME);
  g_assert_cmpuint (ags_wire_buffer_get_size (&out), ==, 0);

  ags_wire_buffer_append (&out, "\1\0\x40\0\1", AGS_WIRE_HEADER_SIZE);
  g_assert_cmpint (ags_wire_take (&out, &frame), ==, AGS_WIRE_TOO_LARGE);
  ags_wire_buffer_clear (&out);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  g_test_add_func ("/frames/layout", test_layout);
  g_test_add_func ("/frames/any-split", test_any_split);
  g_test_add_func ("/frames/short-ones-are-malformed", test_short_frames_are_malformed);
  g_test_add_func ("/frames/false-counts-are-malformed", test_false_counts_are_malformed);
  g_test_add_func ("/frames/limit", test_limit);

  return g_test_run ();
}
