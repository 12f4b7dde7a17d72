/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include <fcntl.h>
#include <sys/socket.h>

#include "ui/drawings/ags-renderer.h"

#include "host/ags-programs.h"

#define PROGRAM "agent-shell-renderer"
#define IDLE_SECONDS 15
/* For one that is stuck without using the processor, which its own limit counts. */
#define PATIENCE_SECONDS 60
/* The libraries keep a little of every job. */
#define MAX_JOBS_PER_PROCESS 1000
#define MAX_EMS 2000

typedef struct
{
  AgsDrawingRequest request;
  char *source;
  AgsDrawingReply reply;
  char *payload;
} Job;

static struct
{
  GQueue waiting;
  GTask *running;
  GSubprocess *process;
  GIOStream *connection;
  guint n_jobs;
  guint timeout_id;
} renderer;

G_DEFINE_QUARK (ags_renderer_error, ags_renderer_error)

static void run_next (void);

static void
job_free (gpointer data)
{
  Job *job = data;

  g_free (job->source);
  g_free (job->payload);
  g_free (job);
}

/* Only what finds its libraries and fonts: the rest may hold secrets. */
static GStrv
get_environment (void)
{
  static const char *const names[] = {
    "HOME", "LANG", "LANGUAGE", "LC_*", "LD_LIBRARY_PATH", "FONTCONFIG_*", "XDG_*"
  };
  g_auto (GStrv) all = g_listenv ();
  GStrv environment = g_new0 (char *, 1);

  for (guint i = 0; all[i] != NULL; i++)
    for (guint j = 0; j < G_N_ELEMENTS (names); j++)
      if (g_pattern_match_simple (names[j], all[i]))
        environment = g_environ_setenv (environment, all[i], g_getenv (all[i]), TRUE);

  return environment;
}

static gboolean
start (const char *font_family)
{
  g_autoptr (GSubprocessLauncher) launcher =
      g_subprocess_launcher_new (G_SUBPROCESS_FLAGS_STDERR_SILENCE);
  g_auto (GStrv) environment = get_environment ();
  g_autofree char *program = ags_find_helper (PROGRAM);
  g_autoptr (GSocket) socket = NULL;
  int ends[2];

  if (socketpair (AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
    return FALSE;

  socket = g_socket_new_from_fd (ends[0], NULL);
  g_subprocess_launcher_take_stdin_fd (launcher, ends[1]);
  g_subprocess_launcher_take_stdout_fd (launcher, fcntl (ends[1], F_DUPFD_CLOEXEC, 0));
  g_subprocess_launcher_set_environ (launcher, environment);
  if (socket != NULL)
    renderer.process = g_subprocess_launcher_spawn (launcher, NULL, program, font_family, NULL);
  if (renderer.process == NULL)
    return FALSE;

  renderer.connection = G_IO_STREAM (g_socket_connection_factory_create_connection (socket));
  renderer.n_jobs = 0;
  return TRUE;
}

static void
stop (void)
{
  if (renderer.process != NULL)
    g_subprocess_force_exit (renderer.process);
  g_clear_object (&renderer.process);
  g_clear_object (&renderer.connection);
}

static void
timeout_cb (gpointer data)
{
  renderer.timeout_id = 0;
  if (renderer.running != NULL)
    g_subprocess_force_exit (renderer.process);
  else
    stop ();
}

static void
set_timeout (guint seconds)
{
  g_clear_handle_id (&renderer.timeout_id, g_source_remove);
  renderer.timeout_id = g_timeout_add_once (seconds * 1000, timeout_cb, NULL);
}

static void
finish (AgsDrawingStatus status, const char *detail)
{
  g_autoptr (GTask) task = g_steal_pointer (&renderer.running);

  if (++renderer.n_jobs >= MAX_JOBS_PER_PROCESS)
    stop ();
  run_next ();

  if (status == AGS_DRAWING_DONE)
    g_task_return_boolean (task, TRUE);
  else
    g_task_return_error (task, g_error_new_literal (AGS_RENDERER_ERROR, status, detail));
}

static void
exited_cb (GObject *object, GAsyncResult *result, gpointer data)
{
  GSubprocess *process = G_SUBPROCESS (object);
  int status = g_subprocess_get_if_exited (process) ? g_subprocess_get_exit_status (process) : 0;

  stop ();
  /* Only time is counted for each job. Any other end may be the doing of the jobs before. */
  if (status != AGS_DRAWING_TOO_SLOW && renderer.n_jobs > 0)
    {
      g_queue_push_head (&renderer.waiting, g_steal_pointer (&renderer.running));
      run_next ();
    }
  else if (status == AGS_DRAWING_TOO_LARGE || status == AGS_DRAWING_TOO_SLOW)
    finish (status, "");
  else
    finish (AGS_DRAWING_FAILED, "");
}

/* One that is on its way out keeps its status. */
static void
give_up (void)
{
  g_subprocess_force_exit (renderer.process);
  g_subprocess_wait_async (renderer.process, NULL, exited_cb, NULL);
}

static gboolean
has_read (GObject *stream, GAsyncResult *result, gsize expected)
{
  gsize length;

  return g_input_stream_read_all_finish (G_INPUT_STREAM (stream), result, &length, NULL)
         && length == expected;
}

static void
payload_cb (GObject *stream, GAsyncResult *result, gpointer data)
{
  Job *job = data;
  g_autofree char *detail = NULL;

  if (!has_read (stream, result, job->reply.length))
    {
      give_up ();
      return;
    }

  if (job->reply.status != AGS_DRAWING_DONE)
    detail = g_utf8_make_valid (job->payload, -1);
  else if (!(job->reply.size.width > 0 && job->reply.size.height > 0))
    job->reply.status = AGS_DRAWING_INVALID;
  else if (!(job->reply.size.width < MAX_EMS && job->reply.size.height < MAX_EMS
             && ABS (job->reply.size.depth) < MAX_EMS))
    job->reply.status = AGS_DRAWING_TOO_LARGE;

  finish (job->reply.status, detail != NULL ? detail : "");
}

/* It has read what a model wrote, so its word is not taken for anything. */
static void
reply_cb (GObject *stream, GAsyncResult *result, gpointer data)
{
  Job *job = data;
  const AgsDrawingReply *reply = &job->reply;

  if (!has_read (stream, result, sizeof *reply) || reply->status > AGS_DRAWING_TOO_SLOW
      || (reply->status == AGS_DRAWING_DONE
              ? reply->length != job->request.canvas.columns * job->request.canvas.rows * 4
              : reply->length > AGS_DRAWING_MAX_DETAIL))
    {
      give_up ();
      return;
    }

  job->payload = g_malloc0 (reply->length + 1);
  g_input_stream_read_all_async (G_INPUT_STREAM (stream), job->payload, reply->length,
                                 G_PRIORITY_DEFAULT, NULL, payload_cb, job);
}

/* If the writing failed, so will the reading. */
static void
sent_cb (GObject *stream, GAsyncResult *result, gpointer message)
{
  Job *job = g_task_get_task_data (renderer.running);

  g_byte_array_unref (message);
  g_input_stream_read_all_async (g_io_stream_get_input_stream (renderer.connection), &job->reply,
                                 sizeof job->reply, G_PRIORITY_DEFAULT, NULL, reply_cb, job);
}

static void
send_job (Job *job)
{
  GByteArray *message = g_byte_array_new ();

  g_byte_array_append (message, (guint8 *) &job->request, sizeof job->request);
  g_byte_array_append (message, (guint8 *) job->source, job->request.length);
  g_output_stream_write_all_async (g_io_stream_get_output_stream (renderer.connection),
                                   message->data, message->len, G_PRIORITY_DEFAULT, NULL, sent_cb,
                                   message);
}

static void
run_next (void)
{
  while (renderer.running == NULL && !g_queue_is_empty (&renderer.waiting))
    {
      g_autoptr (GTask) task = g_queue_pop_head (&renderer.waiting);
      Job *job = g_task_get_task_data (task);

      if (g_cancellable_is_cancelled (g_task_get_cancellable (task)))
        g_task_return_error_if_cancelled (task);
      else if (renderer.process == NULL && !start (job->request.font_family))
        g_task_return_error (task,
                             g_error_new_literal (AGS_RENDERER_ERROR, AGS_DRAWING_FAILED, ""));
      else
        {
          renderer.running = g_steal_pointer (&task);
          send_job (job);
          set_timeout (PATIENCE_SECONDS);
        }
    }

  if (renderer.running == NULL)
    set_timeout (IDLE_SECONDS);
}

gboolean
ags_renderer_is_installed (void)
{
  static int is_installed = -1;

  if (is_installed < 0)
    {
      g_autofree char *program = ags_find_helper (PROGRAM);

      is_installed = g_file_test (program, G_FILE_TEST_IS_EXECUTABLE);
    }

  return is_installed;
}

void
ags_renderer_draw_async (gpointer source_object, AgsDrawingKind kind, const char *source,
                         const char *font_family, const AgsDrawingCanvas *canvas,
                         GCancellable *cancellable, GAsyncReadyCallback callback,
                         gpointer user_data)
{
  GTask *task = g_task_new (source_object, cancellable, callback, user_data);
  Job *job = g_new0 (Job, 1);

  job->request = (AgsDrawingRequest){ .kind = kind, .length = strlen (source), .canvas = *canvas };
  g_strlcpy (job->request.font_family, font_family, sizeof job->request.font_family);
  job->source = g_strdup (source);

  g_task_set_source_tag (task, ags_renderer_draw_async);
  g_task_set_task_data (task, job, job_free);
  /* What has been worked out is worth keeping. */
  g_task_set_check_cancellable (task, FALSE);

  g_queue_push_head (&renderer.waiting, task);
  run_next ();
}

gboolean
ags_renderer_draw_finish (GAsyncResult *result, AgsDrawingSize *size, GdkTexture **texture,
                          GError **error)
{
  Job *job = g_task_get_task_data (G_TASK (result));
  const AgsDrawingCanvas *canvas = &job->request.canvas;
  g_autoptr (GBytes) pixels = NULL;

  if (!g_task_propagate_boolean (G_TASK (result), error))
    return FALSE;

  if (size != NULL)
    *size = job->reply.size;
  if (canvas->columns > 0)
    {
      pixels = g_bytes_new_take (g_steal_pointer (&job->payload), job->reply.length);
      *texture = gdk_memory_texture_new (canvas->columns, canvas->rows, GDK_MEMORY_DEFAULT, pixels,
                                         canvas->columns * 4);
    }

  return TRUE;
}
