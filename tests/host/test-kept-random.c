/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Thousands of random faults between us and a program that echoes: no byte is lost or repeated, in
 * either direction. --seed repeats a run's choices. */

#include "config.h"

#include "ags-test-kept.h"

#define N_ROUNDS 8
/* Each fault starts a relay, which a sanitizer makes slow. */
#ifdef __SANITIZE_ADDRESS__
#define N_FAULTS_A_ROUND 16
#else
#define N_FAULTS_A_ROUND 250
#endif

typedef struct
{
  AgsHost *host;
  AgsKeptProcess *process;
  GString *told;  /* all that the program is to get */
  GString *heard; /* all that came back */
  guint n_lines;
  guint n_marks;
} Run;

static int
pick (int limit)
{
  return g_test_rand_int_range (0, limit);
}

/* Mostly within a frame or two. */
static gsize
pick_size (void)
{
  return pick (pick (8) == 0 ? 200000 : 400);
}

static void
tell (Run *run)
{
  gsize start = run->told->len, size = pick_size ();

  g_string_append_printf (run->told, "%u ", run->n_lines++);
  for (gsize i = 0; i < size; i++)
    g_string_append_c (run->told, 'a' + (start + i) % 23);
  g_string_append_c (run->told, '\n');

  if (pick (10) == 0)
    add_memo (run->process, "memo");
  say (run->process, run->told->str + start);
}

static void
listen_in (Run *run)
{
  GInputStream *output = ags_process_get_stdout (AGS_PROCESS (run->process));
  static char bytes[1 << 16];
  gssize size;

  while ((size = g_pollable_stream_read (output, bytes, sizeof bytes, FALSE, NULL, NULL)) > 0)
    g_string_append_len (run->heard, bytes, size);
  g_assert_cmpint (size, <, 0);
}

static void
assert_begins (const GString *whole, const char *part, gsize size)
{
  g_assert_cmpuint (size, <=, whole->len);
  g_assert_true (memcmp (whole->str, part, size) == 0);
}

static void
catch_up (Run *run)
{
  ags_test_link_mend (run->host);
  AWAIT_THAT ((listen_in (run), run->heard->len >= run->told->len));
  assert_begins (run->told, run->heard->str, run->heard->len);
}

/* As a later run of the app would. What had not reached the journal by then never does. */
static void
adopt (Run *run)
{
  g_autoptr (AgsKeptProcess) old = run->process;
  g_autofree char *mark = g_strdup_printf ("mark %u\n", run->n_marks++);
  gsize n_arrived;

  ags_test_link_cut (run->host);
  ags_kept_process_leave (old);
  run->process = ags_kept_process_adopt (run->host, OWNER, ags_kept_process_get_name (old),
                                         ags_kept_process_get_position (old));
  say (run->process, mark);
  ags_test_link_mend (run->host);

  for (AgsEntry *entry; (entry = ags_kept_process_read_past (run->process, NULL)) != NULL;)
    {
      if (entry->kind == AGS_ENTRY_OUTPUT)
        g_string_append_len (run->heard, g_bytes_get_data (entry->bytes, NULL),
                             g_bytes_get_size (entry->bytes));
      ags_entry_free (entry);
    }

  ags_test_link_settle (run->host, TRUE);
  AWAIT_THAT ((listen_in (run), g_str_has_suffix (run->heard->str, mark)));
  n_arrived = run->heard->len - strlen (mark);
  assert_begins (run->told, run->heard->str, n_arrived);
  g_assert_true (n_arrived == 0 || run->told->str[n_arrived - 1] == '\n');
  g_string_append (g_string_truncate (run->told, n_arrived), mark);
}

static void
make_fault (Run *run)
{
  int fault = pick (20);

  if (pick (2) == 0)
    ags_test_link_silence (run->host, pick (2) ? pick_size () : G_MAXSIZE, pick_size ());
  for (int i = pick (3); i > 0; i--)
    tell (run);
  ags_fiber_sleep (pick (6), NULL);
  if (pick (4) != 0)
    listen_in (run);

  if (fault == 0)
    adopt (run);
  else if (fault < 6)
    ags_test_link_kill_bridges (run->host);
  else
    ags_test_link_cut (run->host);

  ags_test_link_mend (run->host);
  if (pick (2) == 0)
    ags_test_link_settle (run->host, pick (2));
}

/* What it got, and what came back, are then how it all began. */
static void
kill_keeper (Run *run)
{
  g_autofree char *path = g_build_filename (g_get_home_dir (), "got", NULL);
  g_autoptr (GString) rest = NULL;
  g_autofree char *got = NULL;
  gsize n_sure, size;

  catch_up (run);
  n_sure = run->heard->len;
  for (int i = 0; i < 20; i++)
    tell (run);
  ags_fiber_sleep (pick (6), NULL);
  kill (find_keeper (run->process), SIGKILL);

  rest = read_rest (run->process);
  g_string_append_len (run->heard, rest->str, rest->len);
  assert_begins (run->told, run->heard->str, run->heard->len);
  g_assert_cmpint (await_status (run->process), ==, AGS_EXIT_VANISHED);

  g_assert_true (g_file_get_contents (path, &got, &size, NULL));
  assert_begins (run->told, got, size);
  g_assert_cmpuint (size + (1 << 16), >=, n_sure);
}

static void
test_faults (AgsHost *host)
{
  g_setenv ("AGS_KEEPER_JOURNAL_SIZE", "1000000", TRUE);

  for (int round = 0; round < N_ROUNDS; round++)
    {
      g_autoptr (GString) told = g_string_new (NULL);
      g_autoptr (GString) heard = g_string_new (NULL);
      Run run = { host, start_script (host, "exec tee got"), told, heard };

      /* The start itself meets a fault. */
      tell (&run);
      ags_test_link_silence (host, pick (4000), pick (100));
      ags_fiber_sleep (pick (6), NULL);
      ags_test_link_cut (host);
      catch_up (&run);

      for (int i = 0; i < N_FAULTS_A_ROUND * (g_test_thorough () ? 10 : 1); i++)
        {
          make_fault (&run);
          if (i % 8 == 7)
            catch_up (&run);
        }

      kill_keeper (&run);
      g_object_unref (run.process);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);

  add_kept_test ("/kept/random-faults", test_faults, NULL);

  return g_test_run ();
}
