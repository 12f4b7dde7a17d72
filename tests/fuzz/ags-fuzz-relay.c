/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ags-fuzz.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

#include "relay/ags-keeper-client.h"
#include "relay/ags-keeper-input.h"
#include "relay/ags-shelf.h"

#define JOURNAL_BOUND 2000
#define CHECKSUM_SIZE 8

typedef struct
{
  char *path;
  int fd;
} Folder;

static Folder
make_folder (void)
{
  char *path = g_dir_make_tmp ("ags-fuzz-XXXXXX", NULL);

  return (Folder){ path, open (path, O_RDONLY | O_DIRECTORY | O_CLOEXEC) };
}

static void
delete_folder (Folder folder)
{
  char **names = ags_folder_list (folder.fd);

  for (char **name = names; *name != NULL; name++)
    unlinkat (folder.fd, *name, 0);
  ags_wire_free_strings (names);
  close (folder.fd);
  g_assert_no_errno (rmdir (folder.path));
  g_free (folder.path);
}

/* Returns the other end. */
static int
welcome (AgsKeeperClient **client, const AgsHello *hello, const AgsKeptJournal *journal,
         const AgsNews *news)
{
  int ends[2];

  g_assert_no_errno (socketpair (AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends));
  *client = ags_keeper_client_new (ends[0], &(AgsWireBuffer){ 0 }, hello, journal, news, false);
  return ends[1];
}

/* Whatever it is told comes in whole frames, and entries in order. Returns the last frame's type.
 */
static guint8
listen_to (AgsKeeperClient *client, int socket, const AgsKeptJournal *journal, const AgsNews *news)
{
  AgsWireFrame frame = { 0 };
  AgsWireBuffer in = { 0 };
  guint64 next = 0;
  gboolean has_more;
  gsize size;

  do
    {
      size = ags_wire_buffer_get_size (&in);
      has_more = ags_keeper_client_tell (client, journal, news);
      g_assert_true (ags_read_some (socket, &in));
    }
  while (has_more || ags_wire_buffer_get_size (&in) > size);

  while (ags_wire_take (&in, &frame) == AGS_WIRE_FRAME)
    if (frame.type == AGS_KEEPING_ENTRY)
      {
        guint64 number = (ags_wire_get_number (&frame), ags_wire_get_number (&frame));

        g_assert_cmpuint (number, >=, next);
        next = number + 1;
      }

  g_assert_cmpuint (ags_wire_buffer_get_size (&in), ==, 0);
  ags_wire_buffer_clear (&in);
  return frame.type;
}

static void
serve (const AgsHello *hello, AgsWireBuffer *in)
{
  Folder folder = make_folder ();
  AgsNews news = { .status = -1 };
  AgsKeptJournal journal, loaded;
  AgsKeeperClient *client;
  AgsKeeperInput input;
  AgsWireFrame frame;
  int socket, agent[2];

  g_assert_no_errno (pipe2 (agent, O_NONBLOCK));
  g_assert_true (ags_kept_journal_create (&journal, folder.fd, JOURNAL_BOUND));
  ags_keeper_input_init (&input, &journal, folder.fd);
  socket = welcome (&client, hello, &journal, &news);

  while (ags_wire_take (in, &frame) == AGS_WIRE_FRAME)
    {
      char fed[1 << 16];
      gssize size;

      if (frame.type == AGS_KEEPING_INPUT)
        ags_keeper_input_take (&input, &frame, ags_keeper_client_get_acked (client));
      else if (frame.type == AGS_KEEPING_ACK)
        ags_keeper_client_take_ack (client, &frame);

      /* The agent gets only whole lines. It echoes them. */
      ags_keeper_input_feed (&input, &agent[1]);
      size = read (agent[0], fed, sizeof fed);
      g_assert_true (size <= 0 || size == sizeof fed || fed[size - 1] == '\n');
      if (size > 0)
        ags_kept_journal_append (&journal,
                                 (AgsRecord){ AGS_KEEPING_KIND_OUTPUT, 0, (guint8 *) fed, size });

      news.n_inputs = input.count;
      listen_to (client, socket, &journal, &news);
      ags_kept_journal_trim (&journal, ags_keeper_client_get_acked (client),
                             ags_keeper_input_get_fed (&input));
    }

  /* What is on disk is what it knew. */
  ags_kept_journal_load (&loaded, folder.fd);
  g_assert_cmpuint (loaded.next, ==, journal.next);
  g_assert_cmpuint (loaded.n_inputs, ==, journal.n_inputs);
  g_assert_cmpint (loaded.has_memo, ==, journal.has_memo);
  g_assert_cmpuint (loaded.memo_from, ==, journal.memo_from);
  g_assert_cmpmem (loaded.memo.memory, loaded.memo.end, journal.memo.memory, journal.memo.end);

  ags_kept_journal_clear (&loaded);
  ags_keeper_client_free (client);
  ags_keeper_input_clear (&input);
  ags_kept_journal_clear (&journal);
  close (socket);
  close (agent[0]);
  if (agent[1] >= 0)
    close (agent[1]);
  delete_folder (folder);
}

void
ags_fuzz_keeper (const char *bytes, gsize length)
{
  AgsWireBuffer in = { (guint8 *) bytes, 0, length, length };
  AgsHello hello = { 0 };
  AgsWireFrame frame;

  if (ags_wire_take (&in, &frame) == AGS_WIRE_FRAME && ags_hello_parse (&hello, &frame))
    {
      /* These become paths. */
      g_assert_null (strpbrk (hello.owner, "./") ?: strpbrk (hello.name, "./") ?: strpbrk (hello.client, "./"));
      serve (&hello, &in);
    }

  ags_hello_clear (&hello);
}

static void
write_file (Folder folder, guint64 first, const guint8 *bytes, gsize size)
{
  g_autofree char *name = g_strdup_printf ("%016" G_GINT64_MODIFIER "x", first);
  int fd = ags_folder_open_file (folder.fd, name, O_WRONLY | O_CREAT);

  g_assert_true (ags_file_write_at (fd, bytes, size, 0));
  close (fd);
}

/* Each head begins a file. Checksums are put right, or nothing would get past them; but one in
 * sixteen is left as it is. */
static void
write_files (Folder folder, guint8 *bytes, gsize length)
{
  AgsWireBuffer in = { bytes, 0, length, length };
  const guint8 *start = bytes;
  AgsWireFrame frame;
  guint64 first = 0;

  while (ags_wire_take (&in, &frame) == AGS_WIRE_FRAME)
    {
      guint8 *fields = (guint8 *) frame.rest;
      gboolean is_left_alone = ags_wire_get_number (&frame) % 16 == 1 || frame.is_malformed;
      guint64 sum = GUINT64_TO_BE (ags_checksum (frame.type, frame.rest, frame.n_left));

      if (!is_left_alone)
        memcpy (fields, &sum, CHECKSUM_SIZE);
      if (frame.type == AGS_KEEPING_KIND_HEAD)
        {
          write_file (folder, first, start, fields - AGS_WIRE_HEADER_SIZE - start);
          start = fields - AGS_WIRE_HEADER_SIZE;
          first = ags_wire_get_number (&frame);
        }
    }

  write_file (folder, first, start, bytes + length - start);
}

void
ags_fuzz_journal (const char *bytes, gsize length)
{
  g_autofree guint8 *copy = g_memdup2 (bytes, length);
  AgsNews news = { .is_whole = true };
  Folder folder = make_folder ();
  AgsKeptJournal journal;

  write_files (folder, copy, length);
  ags_kept_journal_load (&journal, folder.fd);

  /* From wherever it is read, it has an end. */
  for (guint64 from = 0; from < 8; from += 3)
    {
      AgsHello hello = { .from = from, .past_end = G_MAXUINT64, .room = G_MAXUINT64 };
      AgsKeeperClient *client;
      int socket = welcome (&client, &hello, &journal, &news);

      g_assert_cmpuint (listen_to (client, socket, &journal, &news), ==, AGS_KEEPING_EXIT);
      ags_keeper_client_free (client);
      close (socket);
    }

  ags_kept_journal_clear (&journal);
  delete_folder (folder);
}
