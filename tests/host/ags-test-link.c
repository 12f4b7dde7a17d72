/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ags-test-link.h"

#include <errno.h>
#include <sys/socket.h>

#include "host/ags-kept-process.h"
#include "host/ags-programs.h"
#include "net/ags-error.h"

typedef struct
{
  GByteArray *held;
  gboolean has_ended;
} Way;

typedef struct
{
  int app;
  int relay;
  GSubprocess *process;
  Way there;
  Way back;
  gboolean is_cut;
  gboolean is_settling;
} Stream;

struct _AgsTestLink
{
  AgsHost parent_instance;

  gboolean is_reached;
  GPtrArray *streams;
  gsize n_there;
  gsize n_back;
  gsize n_bytes_back;
  GBytes *answer;
  const char *program;
  guint tick_id;
};

G_DEFINE_FINAL_TYPE (AgsTestLink, ags_test_link, AGS_TYPE_HOST)

static void
stream_free (gpointer data)
{
  Stream *stream = data;

  close (stream->app);
  close (stream->relay);
  g_clear_object (&stream->process);
  g_byte_array_unref (stream->there.held);
  g_byte_array_unref (stream->back.held);
  g_free (stream);
}

/* Returns whether all has been carried, the end too. */
static gboolean
carry (Way *way, int from, int to, gsize *allowance)
{
  static guint8 bytes[1 << 18];
  gssize size;

  while ((size = read (from, bytes, sizeof bytes)) > 0)
    g_byte_array_append (way->held, bytes, size);
  way->has_ended |= size == 0 || errno != EAGAIN;

  size = send (to, way->held->data, MIN (way->held->len, *allowance), MSG_NOSIGNAL);
  if (size < 0 && errno != EAGAIN)
    g_byte_array_set_size (way->held, 0);
  else if (size > 0)
    {
      g_byte_array_remove_range (way->held, 0, size);
      *allowance -= size;
    }

  return way->has_ended && way->held->len == 0 && *allowance > 0;
}

static gboolean
is_finished (AgsTestLink *self, Stream *stream)
{
  gsize n_back = self->n_back;
  gboolean has_ended;

  if (stream->is_cut)
    return stream->is_settling
           && carry (&stream->there, stream->app, stream->relay, &(gsize){ G_MAXSIZE });

  has_ended = carry (&stream->there, stream->app, stream->relay, &self->n_there)
              || carry (&stream->back, stream->relay, stream->app, &self->n_back);
  self->n_bytes_back += n_back - self->n_back;
  return has_ended;
}

static gboolean
tick_cb (gpointer data)
{
  AgsTestLink *self = data;

  for (guint i = self->streams->len; i-- > 0;)
    if (is_finished (self, self->streams->pdata[i]))
      g_ptr_array_remove_index (self->streams, i);
  return G_SOURCE_CONTINUE;
}

static GSubprocess *
run_relay (AgsTestLink *self, const char *subcommand, int fd)
{
  g_autoptr (GSubprocessLauncher) launcher = g_subprocess_launcher_new (G_SUBPROCESS_FLAGS_NONE);
  g_autofree char *relay = ags_find_helper ("agent-shell-relay");

  g_subprocess_launcher_setenv (launcher, "XDG_CACHE_HOME", g_get_user_cache_dir (), TRUE);
  g_subprocess_launcher_take_stdin_fd (launcher, dup (fd));
  g_subprocess_launcher_take_stdout_fd (launcher, dup (fd));
  return g_subprocess_launcher_spawn (launcher, NULL, self->program ?: relay, subcommand, NULL);
}

static GIOStream *
open_relay (AgsHost *host, const char *const *arguments, gboolean needs_login, GError **error)
{
  AgsTestLink *self = AGS_TEST_LINK (host);
  g_autoptr (GBytes) answer = g_steal_pointer (&self->answer);
  g_autoptr (GSocket) socket = NULL;
  Stream *stream;
  int near[2], far[2];

  if (!self->is_reached)
    {
      ags_host_fail_as_unreached (host, error);
      return NULL;
    }

  g_assert_no_errno (socketpair (AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0, near));
  g_assert_no_errno (socketpair (AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0, far));
  stream = g_new (Stream, 1);
  *stream = (Stream){ near[1], far[0], NULL, { g_byte_array_new () }, { g_byte_array_new () } };
  g_ptr_array_add (self->streams, stream);

  if (answer != NULL)
    g_byte_array_append (stream->back.held, g_bytes_get_data (answer, NULL),
                         g_bytes_get_size (answer));
  else
    stream->process = run_relay (self, arguments[0], far[1]);
  close (far[1]);

  socket = g_socket_new_from_fd (near[0], NULL);
  return G_IO_STREAM (g_socket_connection_factory_create_connection (socket));
}

static AgsProcess *
spawn (AgsHost *host, const AgsLaunch *launch, GError **error)
{
  return ags_kept_process_start (host, launch);
}

static gboolean
is_reached (AgsHost *host)
{
  return AGS_TEST_LINK (host)->is_reached;
}

static const char *
get_name (AgsHost *host)
{
  return "there";
}

static void
ags_test_link_finalize (GObject *object)
{
  AgsTestLink *self = AGS_TEST_LINK (object);

  g_source_remove (self->tick_id);
  g_ptr_array_unref (self->streams);

  G_OBJECT_CLASS (ags_test_link_parent_class)->finalize (object);
}

static void
ags_test_link_class_init (AgsTestLinkClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_test_link_finalize;
  AGS_HOST_CLASS (klass)->spawn = spawn;
  AGS_HOST_CLASS (klass)->open_relay = open_relay;
  AGS_HOST_CLASS (klass)->is_reached = is_reached;
  AGS_HOST_CLASS (klass)->get_name = get_name;
}

static void
ags_test_link_init (AgsTestLink *self)
{
  self->is_reached = TRUE;
  self->streams = g_ptr_array_new_with_free_func (stream_free);
  self->n_there = self->n_back = G_MAXSIZE;
  self->tick_id = g_timeout_add (1, tick_cb, self);
}

AgsHost *
ags_test_link_new (void)
{
  return g_object_new (AGS_TYPE_TEST_LINK, NULL);
}

void
ags_test_link_silence (AgsHost *host, gsize n_there, gsize n_back)
{
  AGS_TEST_LINK (host)->n_there = n_there;
  AGS_TEST_LINK (host)->n_back = n_back;
}

void
ags_test_link_cut (AgsHost *host)
{
  AgsTestLink *self = AGS_TEST_LINK (host);
  g_autoptr (GError) error = g_error_new_literal (AGS_ERROR, AGS_ERROR_DROPPED, "Cut");

  for (guint i = 0; i < self->streams->len; i++)
    {
      Stream *stream = self->streams->pdata[i];

      stream->is_cut = TRUE;
      shutdown (stream->app, SHUT_RDWR);
    }

  self->is_reached = FALSE;
  g_signal_emit_by_name (self, "lost", error);
}

void
ags_test_link_mend (AgsHost *host)
{
  AgsTestLink *self = AGS_TEST_LINK (host);

  ags_test_link_silence (host, G_MAXSIZE, G_MAXSIZE);
  if (self->is_reached)
    return;

  self->is_reached = TRUE;
  g_signal_emit_by_name (self, "reached");
}

void
ags_test_link_settle (AgsHost *host, gboolean arrives)
{
  GPtrArray *streams = AGS_TEST_LINK (host)->streams;

  for (guint i = streams->len; i-- > 0;)
    {
      Stream *stream = streams->pdata[i];

      stream->is_settling = stream->is_cut;
      if (stream->is_cut && !arrives)
        g_ptr_array_remove_index (streams, i);
    }
}

void
ags_test_link_kill_bridges (AgsHost *host)
{
  GPtrArray *streams = AGS_TEST_LINK (host)->streams;

  for (guint i = 0; i < streams->len; i++)
    g_subprocess_force_exit (((Stream *) streams->pdata[i])->process);
}

void
ags_test_link_play (AgsHost *host, GBytes *answer)
{
  AGS_TEST_LINK (host)->answer = g_bytes_ref (answer);
}

void
ags_test_link_set_program (AgsHost *host, const char *program)
{
  AGS_TEST_LINK (host)->program = program;
}

gsize
ags_test_link_count_bytes_back (AgsHost *host)
{
  return AGS_TEST_LINK (host)->n_bytes_back;
}
