/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Each case confines a process of its own, and tries it on files and sockets that it has made. */

#include "config.h"

#include <fcntl.h>
#include <gio/gio.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/ags-drawing-protocol.h"
#include "renderer/ags-confinement.h"
#include "renderer/ags-limits.h"

#define SKIPPED 77
#define MEGABYTE (1 << 20)

typedef struct
{
  char *folder;
  char *font;
  char *secret;
  char *fresh;
} Fixture;

static void
set_up (Fixture *fixture, gconstpointer data)
{
  fixture->folder = g_dir_make_tmp (NULL, NULL);
  fixture->font = g_build_filename (fixture->folder, "font", NULL);
  fixture->secret = g_build_filename (fixture->folder, "secret", NULL);
  fixture->fresh = g_build_filename (fixture->folder, "fresh", NULL);
  g_assert_true (g_file_set_contents (fixture->font, "font", -1, NULL));
  g_assert_true (g_file_set_contents (fixture->secret, "secret", -1, NULL));
}

static void
tear_down (Fixture *fixture, gconstpointer data)
{
  g_assert_cmpint (g_remove (fixture->font), ==, 0);
  g_assert_cmpint (g_remove (fixture->secret), ==, 0);
  g_assert_cmpint (g_rmdir (fixture->folder), ==, 0);
  g_free (fixture->folder);
  g_free (fixture->font);
  g_free (fixture->secret);
  g_free (fixture->fresh);
}

/* Forks. The parent waits for the child to end with @expected. */
static gboolean
is_child (int expected)
{
  pid_t child = fork ();
  int status;

  if (child == 0)
    return TRUE;

  g_assert_cmpint (waitpid (child, &status, 0), ==, child);
  g_assert_true (WIFEXITED (status));
  if (WEXITSTATUS (status) == SKIPPED)
    g_test_skip ("This kernel has no Landlock");
  else
    g_assert_cmpint (WEXITSTATUS (status), ==, expected);
  return FALSE;
}

/* A confined process cannot abort, so it ends with the number of the line. */
#define CHECK(condition) ((condition) ? (void) 0 : _exit (__LINE__ % 256))

static void
test_files (Fixture *fixture, gconstpointer has_landlock)
{
  if (!is_child (0))
    return;

  if (has_landlock && !ags_confine_files ((const char *[]){ fixture->font, NULL }))
    _exit (SKIPPED);
  CHECK (ags_confine_calls (has_landlock != NULL));

  CHECK ((open (fixture->font, O_RDONLY) >= 0) == (has_landlock != NULL));
  CHECK (open (fixture->font, O_WRONLY) < 0);
  CHECK (open (fixture->font, O_RDONLY | O_TRUNC) < 0);
  CHECK (open (fixture->secret, O_RDONLY) < 0);
  CHECK (open (fixture->folder, O_RDONLY | O_DIRECTORY) < 0);
  CHECK (open (fixture->fresh, O_WRONLY | O_CREAT, 0600) < 0);
  CHECK (truncate (fixture->secret, 0) < 0);
  CHECK (chmod (fixture->secret, 0777) < 0);
  CHECK (rename (fixture->secret, fixture->fresh) < 0);
  CHECK (unlink (fixture->secret) < 0);
  _exit (0);
}

static void
test_network (void)
{
  g_autoptr (GSocket) listener = g_socket_new (G_SOCKET_FAMILY_IPV4, G_SOCKET_TYPE_STREAM, 0, NULL);
  g_autoptr (GSocketAddress) any_port = g_inet_socket_address_new_from_string ("127.0.0.1", 0);
  g_autoptr (GSocketAddress) address = NULL;
  struct sockaddr_storage native;

  g_assert_true (g_socket_bind (listener, any_port, FALSE, NULL)
                 && g_socket_listen (listener, NULL));
  address = g_socket_get_local_address (listener, NULL);
  g_assert_true (g_socket_address_to_native (address, &native, sizeof native, NULL));

  if (is_child (0))
    {
      int before = socket (AF_INET, SOCK_STREAM, 0), after = socket (AF_INET, SOCK_STREAM, 0);

      CHECK (connect (before, (struct sockaddr *) &native, sizeof native) == 0);
      CHECK (ags_confine_calls (TRUE));
      CHECK (connect (after, (struct sockaddr *) &native, sizeof native) < 0);
      CHECK (socket (AF_INET, SOCK_DGRAM, 0) < 0);
      CHECK (socket (AF_UNIX, SOCK_STREAM, 0) < 0);
      _exit (0);
    }
}

static gpointer
try_socket (gpointer queue)
{
  g_async_queue_push (((GAsyncQueue **) queue)[0], queue);
  g_async_queue_pop (((GAsyncQueue **) queue)[1]);
  return GINT_TO_POINTER (socket (AF_UNIX, SOCK_STREAM, 0));
}

static void
test_processes (void)
{
  pid_t parent = getpid ();

  if (is_child (0))
    {
      GAsyncQueue *queues[] = { g_async_queue_new (), g_async_queue_new () };
      GThread *earlier = g_thread_new (NULL, try_socket, queues);

      g_async_queue_pop (queues[0]);
      CHECK (ags_confine_calls (TRUE));
      g_async_queue_push (queues[1], queues);
      CHECK (GPOINTER_TO_INT (g_thread_join (earlier)) < 0);

      CHECK (fork () < 0);
      CHECK (kill (parent, 0) < 0);
      CHECK (tgkill (parent, parent, 0) < 0);
      execl ("/bin/false", "false", NULL);
      _exit (0);
    }
}

static gpointer
spin (gpointer limits)
{
  ags_limits_begin_job (limits);
  for (;;)
    g_thread_yield ();
  return NULL;
}

static gpointer
hoard (gpointer limits)
{
  static char *volatile last;

  ags_limits_begin_job (limits);
  for (guint i = 0; i < 1000; i++, g_usleep (G_TIME_SPAN_MILLISECOND))
    last = memset (g_malloc (MEGABYTE), 1, MEGABYTE);
  _exit (last == NULL);
}

static gpointer
work_between_jobs (gpointer limits)
{
  ags_limits_begin_job (limits);
  ags_limits_end_job (limits);
  while (clock () < CLOCKS_PER_SEC / 4)
    ;
  _exit (AGS_DRAWING_DONE);
}

static void
assert_ends (GThreadFunc job, double seconds, AgsDrawingStatus expected)
{
  if (is_child (expected))
    {
      AgsLimits *limits = ags_limits_new (seconds, 200 * MEGABYTE);

      CHECK (ags_confine_calls (FALSE));
      ags_limits_run (limits, job, limits);
    }
}

static void
test_limits (void)
{
  assert_ends (spin, 0.1, AGS_DRAWING_TOO_SLOW);
  assert_ends (hoard, 100, AGS_DRAWING_TOO_LARGE);
  assert_ends (work_between_jobs, 0.1, AGS_DRAWING_DONE);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add ("/guard/files/only-fonts", Fixture, "", set_up, test_files, tear_down);
  g_test_add ("/guard/files/none", Fixture, NULL, set_up, test_files, tear_down);
  g_test_add_func ("/guard/network", test_network);
  g_test_add_func ("/guard/processes", test_processes);
  g_test_add_func ("/guard/limits", test_limits);

  return g_test_run ();
}
