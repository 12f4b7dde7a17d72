/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ags-test-kept.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/socket.h>
#include <sys/un.h>

#include "ags-test-machine.h"

typedef struct
{
  void (*run) (AgsHost *host);
  AgsHost *host;
} Test;

static void
run_in_fiber (gpointer data)
{
  const Test *test = data;
  g_autoptr (AgsHost) host = test->host != NULL ? g_object_ref (test->host) : ags_test_link_new ();

  test->run (host);
  if (test->host == NULL)
    {
      ags_test_link_set_program (host, NULL);
      ags_test_link_settle (host, FALSE);
      ags_test_link_mend (host);
    }

  g_assert_true (ags_kept_end_all (host, OWNER, NULL));
  /* Deletions that are under way hold it. */
  AWAIT_THAT (test->host != NULL || G_OBJECT (host)->ref_count == 1);
}

static void
run_test (gconstpointer test)
{
  /* So that a test which fails leaves nothing running for long. */
  g_setenv ("AGS_KEEPER_IDLE_MS", "90000", TRUE);
  g_unsetenv ("AGS_KEEPER_JOURNAL_SIZE");
  g_assert_no_errno (g_mkdir_with_parents (g_get_home_dir (), 0700));
  ags_test_run_fiber (run_in_fiber, (gpointer) test);
}

void
add_kept_test (const char *path, void (*test) (AgsHost *host), AgsHost *host)
{
  g_test_add_data_func_full (path, g_memdup2 (&(Test){ test, host }, sizeof (Test)), run_test,
                             g_free);
}

AgsKeptProcess *
start_launch (AgsHost *host, const char *script, AgsLaunch launch)
{
  const char *argv[] = { "sh", "-c", script, NULL };
  const char *folders[] = { g_get_home_dir (), NULL };
  g_autoptr (GError) error = NULL;
  AgsProcess *process;

  launch.argv = launch.argv ?: (GStrv) argv;
  launch.folders = launch.folders ?: (GStrv) folders;
  process = ags_host_spawn (host, &launch, &error);
  g_assert_no_error (error);
  return AGS_KEPT_PROCESS (process);
}

AgsKeptProcess *
start_script (AgsHost *host, const char *script)
{
  return start_launch (host, script, (AgsLaunch){ .takes_input = TRUE, .owner = (char *) OWNER });
}

void
say (gpointer process, const char *text)
{
  g_assert_true (g_output_stream_write_all (ags_process_get_stdin (process), text, strlen (text),
                                            NULL, NULL, NULL));
}

void
add_memo (AgsKeptProcess *process, const char *text)
{
  g_autoptr (GBytes) memo = g_bytes_new (text, strlen (text));

  ags_kept_process_add_memo (process, memo);
}

void
flush (AgsKeptProcess *process)
{
  g_autoptr (GError) error = NULL;

  ags_kept_process_flush (process, &error);
  g_assert_no_error (error);
}

static gsize
read_some (gpointer process, char *bytes, gsize size)
{
  GInputStream *output = ags_process_get_stdout (process);
  gssize length = g_input_stream_read_finish (
      output, AGS_AWAIT (g_input_stream_read_async, output, bytes, size, G_PRIORITY_DEFAULT), NULL);

  g_assert_cmpint (length, >=, 0);
  return length;
}

char *
read_line (gpointer process)
{
  GString *line = g_string_new (NULL);
  char byte = '\0';

  while (read_some (process, &byte, 1) > 0 && byte != '\n')
    g_string_append_c (line, byte);
  return g_string_free (line, byte == '\0');
}

void
expect_line (gpointer process, const char *line)
{
  g_autofree char *found = read_line (process);

  g_assert_cmpstr (found, ==, line);
}

GPid
read_pid (gpointer process)
{
  g_autofree char *line = read_line (process);

  g_assert_cmpint (atoi (line), >, 1);
  return atoi (line);
}

GString *
read_rest (gpointer process)
{
  g_autofree char *bytes = g_malloc (1 << 16);
  GString *rest = g_string_new (NULL);

  for (gsize size; (size = read_some (process, bytes, 1 << 16)) > 0;)
    g_string_append_len (rest, bytes, size);
  return rest;
}

int
await_status (gpointer process)
{
  int status = -1;

  g_assert_true (ags_process_await_exit (process, &status, NULL));
  return status;
}

char *
read_past (AgsKeptProcess *process)
{
  static const char *const marks[][2] = {
    [AGS_ENTRY_OUTPUT] = { "", "" },
    [AGS_ENTRY_INPUT] = { "<", ">" },
    [AGS_ENTRY_MEMO] = { "[", "]" },
    [AGS_ENTRY_GAP] = { "…", "" },
  };
  GString *past = g_string_new (NULL);
  g_autoptr (GError) error = NULL;

  for (AgsEntry *entry; (entry = ags_kept_process_read_past (process, &error)) != NULL;)
    {
      g_string_append (past, marks[entry->kind][0]);
      g_string_append_len (past, g_bytes_get_data (entry->bytes, NULL),
                           g_bytes_get_size (entry->bytes));
      g_string_append (past, marks[entry->kind][1]);
      ags_entry_free (entry);
    }

  g_assert_no_error (error);
  return g_string_free (past, FALSE);
}

void
expect_past (AgsKeptProcess *process, const char *past)
{
  g_autofree char *found = read_past (process);

  g_assert_cmpstr (found, ==, past);
}

gboolean
is_alive (GPid pid)
{
  g_autofree char *path = g_strdup_printf ("/proc/%d/stat", pid);
  g_autofree char *stat = NULL;

  return g_file_get_contents (path, &stat, NULL, NULL) && strstr (stat, ") Z ") == NULL;
}

gboolean
is_in_home (const char *name)
{
  g_autofree char *path = g_build_filename (g_get_home_dir (), name, NULL);

  return g_file_test (path, G_FILE_TEST_EXISTS);
}

char *
find_kept_folder (const char *name)
{
  g_autofree char *path =
      g_build_filename (g_get_user_cache_dir (), "agent-shell-relay", "kept", OWNER, NULL);
  g_autoptr (GDir) folder = g_dir_open (path, 0, NULL);

  for (const char *entry; folder != NULL && (entry = g_dir_read_name (folder)) != NULL;)
    if (g_str_has_prefix (entry, name))
      return g_build_filename (path, entry, NULL);
  return NULL;
}

gboolean
has_journal (const char *name)
{
  g_autofree char *path = find_kept_folder (name);

  return path != NULL;
}

gsize
measure_journal (AgsKeptProcess *process)
{
  g_autofree char *path = find_kept_folder (ags_kept_process_get_name (process));
  g_autoptr (GDir) folder = path != NULL ? g_dir_open (path, 0, NULL) : NULL;
  gsize size = 0;

  for (const char *entry; folder != NULL && (entry = g_dir_read_name (folder)) != NULL;)
    {
      g_autofree char *file = g_build_filename (path, entry, NULL);
      GStatBuf info;

      size += g_stat (file, &info) == 0 ? info.st_size : 0;
    }

  return size;
}

int
connect_to_keeper (AgsKeptProcess *process)
{
  g_autofree char *path = find_kept_folder (ags_kept_process_get_name (process));
  int folder = open (path, O_RDONLY | O_CLOEXEC);
  int fd = socket (AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  struct sockaddr_un address = { AF_UNIX };

  g_snprintf (address.sun_path, sizeof address.sun_path, "/proc/self/fd/%d/socket", folder);
  g_assert_no_errno (connect (fd, (struct sockaddr *) &address, sizeof address));
  close (folder);
  return fd;
}

GPid
find_keeper (AgsKeptProcess *process)
{
  int fd = connect_to_keeper (process);
  struct ucred peer;

  g_assert_no_errno (getsockopt (fd, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){ sizeof peer }));
  close (fd);
  return peer.pid;
}
