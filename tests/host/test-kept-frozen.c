/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Keepers and journals outlive an upgrade. The files in relay-1/ are what version 1 says and
 * stores, with some frames and fields that nobody knows; they are never to be made afresh. */

#include "config.h"

#include <glib/gstdio.h>

#include "ags-test-kept.h"
#include "wire/ags-wire.h"

#define LAST_FILE "0000000000000005"
#define PAST "[first]<one\n>one\n[memo]"

static GBytes *
load (const char *name)
{
  g_autofree char *path = g_build_filename (FROZEN_DIR, name, NULL);
  char *bytes;
  gsize size;

  g_assert_true (g_file_get_contents (path, &bytes, &size, NULL));
  return g_bytes_new_take (bytes, size);
}

static void
put (const char *folder, const char *name, const void *bytes, gsize size)
{
  g_autofree char *path = g_build_filename (folder, name, NULL);

  g_assert_true (g_file_set_contents_full (path, bytes, size, 0, 0600, NULL));
}

/* Only the relay knows how a folder's name ends on this machine. */
static char *
name_folder (AgsHost *host)
{
  g_autoptr (AgsKeptProcess) process = start_script (host, "true");
  g_autofree char *path = NULL;

  await_status (process);
  path = find_kept_folder ("");
  return g_strdup_printf ("%.*s/frozen%s", (int) (strrchr (path, '/') - path), path,
                          strrchr (path, '.'));
}

/* Cuts that many bytes off its end. */
static void
thaw_journal (const char *folder, gsize n_torn)
{
  static const char *const names[] = { "lock", "errors", "0000000000000000", LAST_FILE };

  g_assert_no_errno (g_mkdir_with_parents (folder, 0700));
  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    {
      g_autofree char *name = g_build_filename ("journal", names[i], NULL);
      g_autoptr (GBytes) file = load (name);

      put (folder, names[i], g_bytes_get_data (file, NULL),
           g_bytes_get_size (file) - (g_str_equal (names[i], LAST_FILE) ? n_torn : 0));
    }
}

static void
expect_journal (AgsHost *host, const char *past, int status)
{
  g_autoptr (GPtrArray) all = ags_kept_list (host, OWNER, NULL);
  g_autoptr (AgsKeptProcess) process = ags_kept_process_adopt (host, OWNER, "frozen", 0);
  g_autofree char *words = NULL;
  const AgsKept *kept;

  g_assert_cmpuint (all->len, ==, 1);
  kept = all->pdata[0];
  g_assert_false (kept->is_running);
  g_assert_cmpmem (g_bytes_get_data (kept->memo, NULL), g_bytes_get_size (kept->memo), "memo", 4);
  g_assert_cmpuint (kept->memo_from, ==, 4);

  expect_past (process, past);
  g_assert_cmpint (await_status (process), ==, status);
  words = ags_process_dup_last_words (AGS_PROCESS (process));
  g_assert_cmpstr (words, ==, "why");

  ags_kept_process_leave (process);
  g_assert_true (ags_kept_end_all (host, OWNER, NULL));
}

static void
test_reads_journal (AgsHost *host)
{
  g_autofree char *folder = name_folder (host);

  thaw_journal (folder, 0);
  expect_journal (host, PAST "two\n", 3);
}

static void
test_reads_torn_journal (AgsHost *host)
{
  g_autoptr (GBytes) last = load ("journal/" LAST_FILE);
  g_autoptr (GBytes) first = load ("journal/0000000000000000");
  g_autofree char *folder = name_folder (host);
  g_autofree char *damaged = g_memdup2 (g_bytes_get_data (first, NULL), g_bytes_get_size (first));
  const gsize after_output = 2 * 49;

  for (gsize n_torn = 1; n_torn <= g_bytes_get_size (last); n_torn += 7)
    {
      thaw_journal (folder, n_torn);
      expect_journal (host, n_torn <= after_output ? PAST "two\n" : PAST, AGS_EXIT_VANISHED);
    }

  thaw_journal (folder, 0);
  *(char *) memmem (damaged, g_bytes_get_size (first), "one\n", 4) = '\0';
  put (folder, "0000000000000000", damaged, g_bytes_get_size (first));
  expect_journal (host, "[first]<one\n>…two\n", 3);
}

static void
test_speaks_to_keeper (AgsHost *host)
{
  g_autoptr (GBytes) keeper = load ("keeper");
  g_autoptr (AgsKeptProcess) process = NULL;
  g_autofree char *words = NULL;
  gint64 start = g_get_real_time () / 1000;

  ags_test_link_play (host, keeper);
  process = ags_kept_process_adopt (host, OWNER, "frozen", 0);
  say (process, "three\n");
  flush (process);
  expect_past (process, "…[memo]<one\n>");
  expect_line (process, "two");
  /* Its clock is years behind ours. */
  g_assert_cmpint (ags_kept_process_get_read_time (process), >=, start);
  g_assert_cmpint (await_status (process), ==, 3);
  words = ags_process_dup_last_words (AGS_PROCESS (process));
  g_assert_cmpstr (words, ==, "why");
}

static void
test_ends_a_stranger (AgsHost *host)
{
  g_autoptr (GBytes) stranger = load ("stranger");
  g_autoptr (AgsKeptProcess) process = start_script (host, "echo $$; exec cat");
  GPid agent = read_pid (process);
  g_autofree char *words = NULL;

  ags_test_link_cut (host);
  ags_test_link_play (host, stranger);
  ags_test_link_mend (host);
  g_assert_cmpint (await_status (process), ==, AGS_EXIT_VANISHED);
  words = ags_process_dup_last_words (AGS_PROCESS (process));
  g_assert_nonnull (strstr (words, "another version"));

  g_clear_object (&process);
  AWAIT_THAT (!is_alive (agent));
}

/* Today's keeper against an app of that version, which is also what today's app must go on saying
 * to a keeper of that version. */
static void
test_answers_app (AgsHost *host)
{
  g_autoptr (GBytes) app = load ("app");
  g_autoptr (GIOStream) relay =
      ags_host_open_relay (host, (const char *[]){ "attach", NULL }, TRUE, NULL);
  GInputStream *input = g_io_stream_get_input_stream (relay);
  g_autoptr (GString) output = g_string_new (NULL);
  AgsWireFrame frame = { 0 };
  AgsWireBuffer in = { 0 };
  guint64 n_entered = 0;

  g_assert_true (g_output_stream_write_all (g_io_stream_get_output_stream (relay),
                                            g_bytes_get_data (app, NULL), g_bytes_get_size (app),
                                            NULL, NULL, NULL));
  while (frame.type != 41)
    {
      const guint8 *text;
      char bytes[256];
      gsize size;

      if (ags_wire_take (&in, &frame) != AGS_WIRE_FRAME)
        {
          gssize length = g_input_stream_read_finish (
              input, AGS_AWAIT (g_input_stream_read_async, input, bytes, sizeof bytes, 0), NULL);

          g_assert_cmpint (length, >, 0);
          ags_wire_buffer_append (&in, bytes, length);
        }
      else if (frame.type == 37)
        n_entered = ags_wire_get_number (&frame);
      else if (frame.type == 34)
        {
          for (int i = 0; i < 4; i++)
            ags_wire_get_number (&frame);
          text = ags_wire_get_bytes (&frame, &size);
          g_string_append_len (output, (const char *) text, size);
        }
    }

  g_assert_cmpuint (ags_wire_get_number (&frame), ==, 3);
  g_assert_cmpuint (n_entered, ==, 3);
  g_assert_cmpstr (output->str, ==, "hib\n");
  ags_wire_buffer_clear (&in);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);

  add_kept_test ("/frozen/reads-journal", test_reads_journal, NULL);
  add_kept_test ("/frozen/reads-torn-journal", test_reads_torn_journal, NULL);
  add_kept_test ("/frozen/speaks-to-keeper", test_speaks_to_keeper, NULL);
  add_kept_test ("/frozen/ends-a-stranger", test_ends_a_stranger, NULL);
  add_kept_test ("/frozen/answers-app", test_answers_app, NULL);

  return g_test_run ();
}
