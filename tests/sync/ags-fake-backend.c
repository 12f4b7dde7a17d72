/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ags-fake-backend.h"

#define HEARTBEAT 10000
#define TURNS_A_PAGE 30

G_DECLARE_FINAL_TYPE (AgsFakeStream, ags_fake_stream, AGS, FAKE_STREAM, AgsStream)

struct _AgsFakeStream
{
  AgsStream parent_instance;

  AgsFakeBackend *backend;
  int outcome;
  guint opening;
};

G_DEFINE_FINAL_TYPE (AgsFakeStream, ags_fake_stream, AGS_TYPE_STREAM)
G_DEFINE_TYPE (AgsFakeBackend, ags_fake_backend, AGS_TYPE_HTTP_BACKEND)

AgsCapabilities ags_fake_backend_capabilities;

const AgsProtocol ags_fake_protocol = { .kind = "fake", .name = "Fake" };

static GError *
new_error (AgsFakeBackend *self, int code)
{
  GError *error = g_error_new (AGS_ERROR, code, "Fault %d", code);

  ags_error_set_retry_after (error, self->retry_after);
  return error;
}

static int
note_call (AgsFakeBackend *self, AgsFakeCall call)
{
  gint64 now = ags_clock_get_time (self->clock);

  g_array_append_val (self->times[call], now);
  return self->outcomes[call];
}

static void
note (AgsFakeBackend *self, const char *verb, const char *object)
{
  g_string_append_printf (self->log, "%s%s:%s", self->log->len > 0 ? " " : "", verb, object);
}

static gboolean
works (gpointer backend, AgsFakeCall call, GError **error)
{
  AgsFakeBackend *self = backend;
  int outcome = note_call (self, call);

  if (outcome == AGS_FAKE_HANGS)
    return ags_future_await (self->never, NULL, error);
  if (outcome != AGS_FAKE_WORKS)
    g_propagate_error (error, new_error (self, outcome));

  return outcome == AGS_FAKE_WORKS;
}

static AgsBatch *
new_batch (AgsFakeBackend *self, AgsBatchKind kind, const char *words)
{
  g_autoptr (GString) whole = g_string_new (words);

  g_string_replace (whole, "%p", self->last_prompt_id != NULL ? self->last_prompt_id : "", 0);
  return ags_test_batch (kind, whole->str);
}

static GPtrArray *
hold_streams (AgsFakeBackend *self)
{
  GPtrArray *streams = g_ptr_array_copy (self->streams, (GCopyFunc) (GCallback) g_object_ref, NULL);

  g_ptr_array_set_free_func (streams, g_object_unref);
  return streams;
}

static gboolean
finish_opening (gpointer user_data)
{
  g_autoptr (AgsFakeStream) self = g_object_ref (user_data);
  g_autoptr (AgsBatch) snapshot = NULL;
  g_autoptr (GError) error = NULL;

  self->opening = 0;
  if (self->outcome != AGS_FAKE_WORKS)
    {
      error = new_error (self->backend, self->outcome);
      ags_stream_end (AGS_STREAM (self), error);
      return G_SOURCE_REMOVE;
    }

  self->backend->silent = self->backend->behind = FALSE;
  if (self->backend->snapshot != NULL)
    {
      snapshot = new_batch (self->backend, AGS_BATCH_SNAPSHOT, self->backend->snapshot);
      ags_stream_emit_batch (AGS_STREAM (self), snapshot);
    }
  ags_stream_emit_synced (AGS_STREAM (self));
  return G_SOURCE_REMOVE;
}

static void
close_stream (AgsStream *stream)
{
  AgsFakeStream *self = AGS_FAKE_STREAM (stream);

  g_clear_handle_id (&self->opening, g_source_remove);
  g_ptr_array_remove (self->backend->streams, self);
}

static gboolean
check_stream (AgsStream *stream, gboolean *behind, GError **error)
{
  AgsFakeBackend *backend = AGS_FAKE_STREAM (stream)->backend;

  *behind = backend->behind;
  return works (backend, AGS_FAKE_CHECK, error);
}

static void
ags_fake_stream_class_init (AgsFakeStreamClass *klass)
{
  AGS_STREAM_CLASS (klass)->close = close_stream;
  AGS_STREAM_CLASS (klass)->check = check_stream;
}

static void
ags_fake_stream_init (AgsFakeStream *self)
{
}

static AgsStream *
open_stream (AgsBackend *backend, const AgsTopic *topic, const char *cursor)
{
  AgsFakeBackend *self = AGS_FAKE_BACKEND (backend);
  AgsFakeStream *stream = g_object_new (ags_fake_stream_get_type (), NULL);

  self->followed = g_intern_string (topic != NULL ? topic->id : NULL);
  stream->backend = self;
  stream->outcome = note_call (self, AGS_FAKE_OPEN);
  if (stream->outcome != AGS_FAKE_HANGS)
    stream->opening = g_idle_add (finish_opening, stream);
  if (cursor != NULL)
    note (self, "resume", cursor);

  ags_stream_set_retry_hint (AGS_STREAM (stream), self->retry_hint);
  g_ptr_array_add (self->streams, stream);
  return AGS_STREAM (stream);
}

AgsBatch *
ags_fake_backend_new_page (AgsBatchKind kind, guint last)
{
  guint n_before = MAX (last, TURNS_A_PAGE) - TURNS_A_PAGE;
  g_autofree char *older = n_before > 0 ? g_strdup_printf ("%u", n_before) : NULL;

  return ags_test_turns (kind, n_before + 1, last, older);
}

static AgsBatch *
fetch (AgsBackend *backend, const AgsTopic *topic, const char *older, GError **error)
{
  AgsFakeBackend *self = AGS_FAKE_BACKEND (backend);
  g_auto (GStrv) ids = g_strsplit (self->session_ids, " ", -1);
  AgsBatch *batch;

  if (!works (self, topic != NULL ? AGS_FAKE_FETCH : AGS_FAKE_LIST, error))
    return NULL;

  if (older != NULL)
    return ags_fake_backend_new_page (AGS_BATCH_PAGE, g_ascii_strtoull (older, NULL, 10));

  batch =
      new_batch (self, AGS_BATCH_SNAPSHOT, topic != NULL && self->snapshot ? self->snapshot : "");
  for (guint i = 0; topic == NULL && ids[i] != NULL; i++)
    ags_batch_put_session (batch,
                           &(AgsSessionRecord){ .id = ids[i], .status = self->listed_status });
  if (topic != NULL)
    ags_batch_set_cursor (batch, "fetched");
  return batch;
}

static gboolean
ping (AgsBackend *backend, GError **error)
{
  return works (backend, AGS_FAKE_PING, error);
}

static char *
create_session (AgsBackend *backend, const AgsTopic *topic, GError **error)
{
  const char *id = AGS_FAKE_BACKEND (backend)->chosen_id ?: topic->id;

  return works (backend, AGS_FAKE_CREATE, error) ? g_strdup (id) : NULL;
}

static gboolean
stop (AgsBackend *backend, const AgsTopic *topic, const char *execution_id, GError **error)
{
  note (AGS_FAKE_BACKEND (backend), "stop", execution_id);
  return works (backend, AGS_FAKE_STOP, error);
}

static gboolean
answer (AgsBackend *backend, const AgsTopic *topic, const AgsAnswer *given, GError **error)
{
  note (AGS_FAKE_BACKEND (backend), "answer", given->request_id);
  return works (backend, AGS_FAKE_ANSWER, error);
}

static char *
send_prompt (AgsBackend *backend, const AgsTopic *topic, const AgsPromptRecord *prompt,
             GError **error)
{
  AgsFakeBackend *self = AGS_FAKE_BACKEND (backend);

  note (self, prompt->steers ? "steer" : "send", prompt->text);
  for (gsize i = 0; prompt->attachments != NULL && i < g_variant_n_children (prompt->attachments);
       i++)
    {
      g_autoptr (GVariant) bytes = NULL;
      g_autofree char *name = NULL;

      g_variant_get_child (prompt->attachments, i, "(ss@ay)", &name, NULL, &bytes);
      note (self, name, "");
      g_string_append_len (self->log, g_variant_get_data (bytes),
                           (gssize) g_variant_get_size (bytes));
    }

  self->sent_to = g_intern_string (topic->id);
  g_free (self->last_prompt_id);
  self->last_prompt_id = g_strdup (prompt->id);
  return works (self, AGS_FAKE_SEND, error) ? g_strdup (self->receipt ?: prompt->id) : NULL;
}

static gboolean
find_prompt (AgsBackend *backend, const AgsTopic *topic, const AgsPromptRecord *prompt,
             AgsArrival *arrival, GError **error)
{

  note (AGS_FAKE_BACKEND (backend), "find", prompt->text);
  *arrival = AGS_FAKE_BACKEND (backend)->arrival;
  return works (backend, AGS_FAKE_FIND, error);
}

static AgsSetup *
describe (AgsBackend *backend, const AgsTopic *topic, GError **error)
{
  const char *mode = AGS_FAKE_BACKEND (backend)->mode;
  AgsSetup *setup = g_new0 (AgsSetup, 1);

  if (AGS_FAKE_BACKEND (backend)->has_levels)
    setup->options = g_variant_ref_sink (
        g_variant_new_parsed ("[('asking', 'Ask', 'always', [('always', ''), ('never', '')])]"));
  else if (mode != NULL)
    setup->options =
        g_variant_ref_sink (g_variant_new_parsed ("[('mode', 'Mode', %s, @a(ss) [])]", mode));
  return setup;
}

/* The context grows by one token with each call. */
static gboolean
measure (AgsBackend *backend, const AgsTopic *topic, AgsUsage *usage, GError **error)
{
  usage->context_used = ags_fake_backend_count (AGS_FAKE_BACKEND (backend), AGS_FAKE_MEASURE) + 1;
  return works (backend, AGS_FAKE_MEASURE, error);
}

static void
beat (gpointer user_data)
{
  AgsFakeBackend *self = user_data;

  for (guint i = 0; !self->silent && i < self->streams->len; i++)
    if (AGS_FAKE_STREAM (self->streams->pdata[i])->outcome == AGS_FAKE_WORKS)
      ags_stream_emit_alive (self->streams->pdata[i]);

  ags_timer_start (&self->heartbeat, HEARTBEAT);
}

static void
ags_fake_backend_finalize (GObject *object)
{
  AgsFakeBackend *self = AGS_FAKE_BACKEND (object);

  ags_timer_stop (&self->heartbeat);
  for (guint i = 0; i < AGS_FAKE_N_CALLS; i++)
    g_array_unref (self->times[i]);
  g_string_free (self->log, TRUE);
  g_free (self->last_prompt_id);
  g_ptr_array_unref (self->streams);
  ags_future_unref (self->never);
  g_clear_object (&self->clock);

  G_OBJECT_CLASS (ags_fake_backend_parent_class)->finalize (object);
}

static void
ags_fake_backend_class_init (AgsFakeBackendClass *klass)
{
  AgsBackendClass *backend_class = AGS_BACKEND_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ags_fake_backend_finalize;

  AGS_HTTP_BACKEND_CLASS (klass)->authorize = g_strdup;
  backend_class->ping = ping;
  backend_class->open_stream = open_stream;
  backend_class->fetch = fetch;
  backend_class->describe = describe;
  backend_class->create_session = create_session;
  backend_class->send = send_prompt;
  backend_class->find_prompt = find_prompt;
  backend_class->stop = stop;
  backend_class->answer = answer;
  backend_class->measure = measure;
}

static void
ags_fake_backend_init (AgsFakeBackend *self)
{
  for (guint i = 0; i < AGS_FAKE_N_CALLS; i++)
    self->times[i] = g_array_new (FALSE, FALSE, sizeof (gint64));
  self->log = g_string_new (NULL);
  self->streams = g_ptr_array_new ();
  self->never = ags_future_new (NULL, NULL);
  ags_backend_set_traits (AGS_BACKEND (self),
                          &(AgsTraits){ ags_fake_backend_capabilities, HEARTBEAT });
  self->session_ids = "s";
  self->listed_status = AGS_STATUS_IDLE;
  ags_fake_backend_set_down (self, FALSE);
}

AgsFakeBackend *
ags_fake_backend_new (AgsClock *clock)
{
  AgsFakeBackend *self =
      AGS_FAKE_BACKEND (ags_backend_new (ags_fake_backend_get_type (), &ags_fake_protocol));

  ags_fake_backend_start (self, clock);
  return self;
}

void
ags_fake_backend_start (AgsFakeBackend *self, AgsClock *clock)
{
  self->clock = g_object_ref (clock);
  ags_timer_init (&self->heartbeat, clock, beat, self);
  ags_timer_start (&self->heartbeat, HEARTBEAT);
}

void
ags_fake_backend_release (AgsFakeBackend *self, GError *error)
{
  g_autoptr (AgsFuture) awaited = self->never;

  self->never = ags_future_new (NULL, NULL);
  ags_future_settle (awaited, NULL, error);
}

void
ags_fake_backend_close (AgsFakeBackend *self)
{
  ags_fake_backend_release (self, new_error (self, AGS_ERROR_TIMED_OUT));
}

guint
ags_fake_backend_count (AgsFakeBackend *self, AgsFakeCall call)
{
  return self->times[call]->len;
}

char *
ags_fake_backend_describe_waits (AgsFakeBackend *self, AgsFakeCall call, guint first)
{
  GArray *times = self->times[call];
  GString *waits = g_string_new (NULL);

  for (guint i = first + 1; i < times->len; i++)
    g_string_append_printf (waits, "%s%" G_GINT64_FORMAT, waits->len > 0 ? " " : "",
                            g_array_index (times, gint64, i)
                                - g_array_index (times, gint64, i - 1));

  return g_string_free (waits, FALSE);
}

void
ags_fake_backend_emit (AgsFakeBackend *self, const char *words, const char *cursor)
{
  g_autoptr (GPtrArray) streams = hold_streams (self);
  g_autoptr (AgsBatch) batch = new_batch (self, AGS_BATCH_LIVE, words);

  ags_batch_set_cursor (batch, cursor);
  for (guint i = 0; i < streams->len; i++)
    ags_stream_emit_batch (streams->pdata[i], batch);
}

void
ags_fake_backend_end_streams (AgsFakeBackend *self, AgsError code)
{
  g_autoptr (GPtrArray) streams = hold_streams (self);
  g_autoptr (GError) error = new_error (self, code);

  for (guint i = 0; i < streams->len; i++)
    ags_stream_end (streams->pdata[i], error);
}

void
ags_fake_backend_set_down (AgsFakeBackend *self, gboolean down)
{
  for (guint i = 0; i < AGS_FAKE_N_CALLS; i++)
    self->outcomes[i] = down ? AGS_ERROR_UNREACHABLE : AGS_FAKE_WORKS;

  if (down)
    ags_fake_backend_end_streams (self, AGS_ERROR_DROPPED);
}
