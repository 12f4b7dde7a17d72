/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "net/ags-rpc.h"

#include <glib/gi18n.h>

#include "base/ags-property.h"
#include "base/ags-util.h"
#include "net/ags-error.h"
#include "net/ags-json.h"
#include "net/ags-line-splitter.h"

#define MAX_MESSAGE_SIZE ((gsize) 32 * 1024 * 1024)
#define READ_SIZE ((gsize) 64 * 1024)
#define MAX_QUOTED_BYTES 120

struct _AgsRpc
{
  GObject parent_instance;

  GInputStream *input;
  GOutputStream *output;
  GCancellable *cancellable;
  GQueue unwritten;   /* lines; the first is on its way */
  AgsFuture *writing; /* a lock, held while there are any */
  GHashTable *calls;  /* id → AgsFuture */
  guint last_id;
  GError *reason;

  AgsLineSplitter *splitter;
  guint64 n_bytes;
  guint64 n_lines;
  gboolean is_reading;
  gboolean lacks_start; /* the line that comes next may */

  gboolean is_in_past;
  GQueue held_back; /* JsonObject */
};

G_DEFINE_FINAL_TYPE (AgsRpc, ags_rpc, G_TYPE_OBJECT)

enum
{
  RECEIVED,
  JUNK,
  CLOSED,
  N_SIGNALS
};

static guint signals[N_SIGNALS];

/* A peer that no longer reads has ended or hangs, which its owner finds out. */
static void
write_lines (gpointer data)
{
  g_autoptr (AgsRpc) self = g_object_ref (data);
  const char *line;

  ags_fiber_lock (&self->writing, NULL);
  while ((line = g_queue_peek_head (&self->unwritten)) != NULL)
    {
      g_output_stream_write_all_finish (self->output,
                                        AGS_AWAIT (g_output_stream_write_all_async, self->output,
                                                   line, strlen (line), G_PRIORITY_DEFAULT),
                                        NULL, NULL);
      g_free (g_queue_pop_head (&self->unwritten));
    }
  ags_fiber_unlock (&self->writing);
}

static gpointer
make_line (gpointer message)
{
  g_autofree char *text = NULL;

  ags_json_set_string (message, "jsonrpc", "2.0");
  text = ags_json_object_to_string (message, FALSE);
  return g_strconcat (text, "\n", NULL);
}

/* Takes @line. */
static void
send_line (AgsRpc *self, char *line)
{
  g_queue_push_tail (&self->unwritten, line);
  if (self->unwritten.length == 1)
    ags_fiber_start (self->cancellable, write_lines, self);
}

static JsonObject *
new_message (const char *method, JsonObject *params)
{
  JsonObject *message = json_object_new ();

  ags_json_set_string (message, "method", method);
  json_object_set_object_member (message, "params",
                                 params != NULL ? json_object_ref (params) : json_object_new ());
  return message;
}

static void
settle_call (AgsRpc *self, JsonObject *answer)
{
  gint64 id = ags_json_int (answer, "id", 0);
  JsonObject *result = ags_json_object (answer, "result");
  g_autoptr (AgsFuture) future = NULL;

  if (id < 1 || id > self->last_id
      || !g_hash_table_steal_extended (self->calls, GUINT_TO_POINTER (id), NULL,
                                       (gpointer *) &future))
    return;

  if (ags_json_has (answer, "error"))
    ags_future_settle (future, NULL, ags_rpc_new_error (ags_json_object (answer, "error")));
  else
    ags_future_settle (future, result != NULL ? json_object_ref (result) : json_object_new (),
                       NULL);
}

static void
report_junk (AgsRpc *self, const char *text, gsize size)
{
  g_autofree char *quoted =
      g_strstrip (g_utf8_make_valid (text, (gssize) MIN (size, MAX_QUOTED_BYTES)));
  g_autoptr (GError) error = NULL;

  if (*quoted == '\0' || self->lacks_start)
    return;

  error = g_error_new (AGS_ERROR, AGS_ERROR_SERVER,
                       _ ("The agent wrote something that is not a message: “%s”"), quoted);
  g_signal_emit (self, signals[JUNK], 0, error);
}

static JsonNode *
parse (GBytes *line, gsize offset)
{
  gsize size = g_bytes_get_size (line) - offset;
  g_autoptr (GBytes) text = g_bytes_new_from_bytes (line, offset, size);

  if (size <= READ_SIZE)
    return ags_json_parse (g_bytes_get_data (text, NULL), (gssize) size, NULL);
  return ags_json_parse_finish (AGS_AWAIT (ags_json_parse_async, text), NULL);
}

static void
take_message (AgsRpc *self, JsonObject *message, const char *text, gsize size, const char *start)
{
  gboolean is_call = ags_json_string (message, "method") != NULL;

  if (!is_call && !ags_json_has (message, "id"))
    {
      report_junk (self, text, size);
      return;
    }

  report_junk (self, text, start - text);
  if (!is_call)
    settle_call (self, message);
  if (self->reason == NULL)
    g_signal_emit (self, signals[RECEIVED], 0, message);
}

static void
take_line (AgsRpc *self, GBytes *line)
{
  gsize size;
  const char *text = g_bytes_get_data (line, &size) ?: "";
  /* Something that was printed with no line feed must not cost the message after it. */
  const char *start = memmem (text, size, "{\"", 2) ?: memchr (text, '{', size);
  g_autoptr (JsonNode) root =
      start == text || (start != NULL && !self->lacks_start) ? parse (line, start - text) : NULL;

  self->n_lines++;
  self->is_reading = TRUE;
  if (self->reason == NULL)
    take_message (self, ags_json_as_object (root), text, size, start);
  self->is_reading = self->lacks_start = FALSE;
}

static void
take_bytes (AgsRpc *self, const char *bytes, gsize size)
{
  self->n_bytes += size;
  for (gsize taken = 0; taken < size && self->reason == NULL;)
    {
      g_autoptr (GBytes) line = NULL;
      g_autoptr (GError) error = NULL;

      taken += ags_line_splitter_feed (self->splitter, bytes + taken, size - taken, &line, &error);
      if (error != NULL)
        g_signal_emit (self, signals[JUNK], 0, error);
      else if (line != NULL)
        take_line (self, line);
    }
}

static void
read_lines (gpointer data)
{
  g_autoptr (AgsRpc) self = g_object_ref (data);
  g_autofree char *buffer = g_malloc (READ_SIZE);
  gssize size;

  /* Frames and keys come before a flood. */
  while ((size = g_input_stream_read_finish (self->input,
                                             AGS_AWAIT (g_input_stream_read_async, self->input,
                                                        buffer, READ_SIZE, G_PRIORITY_DEFAULT_IDLE),
                                             NULL))
         > 0)
    take_bytes (self, buffer, size);

  g_signal_emit (self, signals[CLOSED], 0);
}

static void
ags_rpc_finalize (GObject *object)
{
  AgsRpc *self = AGS_RPC (object);

  g_object_unref (self->input);
  g_object_unref (self->output);
  g_object_unref (self->cancellable);
  g_hash_table_unref (self->calls);
  g_clear_error (&self->reason);
  ags_line_splitter_free (self->splitter);
  g_queue_clear_full (&self->held_back, (GDestroyNotify) json_object_unref);

  G_OBJECT_CLASS (ags_rpc_parent_class)->finalize (object);
}

static void
ags_rpc_class_init (AgsRpcClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_rpc_finalize;

  signals[RECEIVED] = AGS_SIGNAL (klass, "received", 1, G_TYPE_POINTER);
  signals[JUNK] = AGS_SIGNAL (klass, "junk", 1, G_TYPE_ERROR);
  signals[CLOSED] = AGS_SIGNAL (klass, "closed", 0);
}

static void
ags_rpc_init (AgsRpc *self)
{
  self->cancellable = g_cancellable_new ();
  self->calls = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) ags_future_unref);
  self->splitter = ags_line_splitter_new (MAX_MESSAGE_SIZE);
}

AgsRpc *
ags_rpc_new (GInputStream *input, GOutputStream *output)
{
  AgsRpc *self = ags_rpc_new_for_past (input, output);

  self->lacks_start = FALSE;
  ags_rpc_go_on (self);
  return self;
}

void
ags_rpc_close (AgsRpc *rpc, const GError *reason)
{
  g_autoptr (AgsRpc) self = g_object_ref (rpc);
  g_autolist (AgsFuture) calls = NULL;

  if (self->reason != NULL)
    return;

  self->reason = g_error_copy (reason);
  g_cancellable_cancel (self->cancellable);
  calls = g_hash_table_get_values (self->calls);
  g_hash_table_steal_all (self->calls);
  for (GList *l = calls; l != NULL; l = l->next)
    ags_future_settle (l->data, NULL, g_error_copy (self->reason));
}

AgsFuture *
ags_rpc_start (AgsRpc *self, const char *method, JsonObject *params, gboolean is_large)
{
  g_autoptr (JsonObject) message = new_message (method, params);
  AgsFuture *future = ags_rpc_expect (self, self->last_id + 1);
  g_autofree char *line = NULL;

  ags_json_set_int (message, "id", self->last_id);
  line = is_large ? ags_fiber_run_in_thread (make_line, message) : make_line (message);
  if (self->reason == NULL)
    send_line (self, g_steal_pointer (&line));
  return future;
}

void
ags_rpc_notify (AgsRpc *self, const char *method, JsonObject *params)
{
  g_autoptr (JsonObject) message = new_message (method, params);

  if (!self->is_in_past)
    send_line (self, make_line (message));
}

void
ags_rpc_answer (AgsRpc *self, JsonObject *request, JsonObject *result)
{
  g_autoptr (JsonObject) message = json_object_new ();

  json_object_set_member (message, "id", json_object_dup_member (request, "id"));
  if (result != NULL)
    json_object_set_object_member (message, "result", json_object_ref (result));
  else
    {
      ags_json_set_int (message, "error.code", AGS_RPC_METHOD_NOT_FOUND);
      ags_json_set_string (message, "error.message", "Method not found");
    }

  if (self->is_in_past)
    g_queue_push_tail (&self->held_back, g_steal_pointer (&message));
  else
    send_line (self, make_line (message));
}

gboolean
ags_rpc_drain (AgsRpc *self, GError **error)
{
  return self->writing == NULL || ags_future_await (self->writing, NULL, error);
}

guint
ags_rpc_get_last_id (AgsRpc *self)
{
  return self->last_id;
}

guint64
ags_rpc_count_bytes (AgsRpc *self)
{
  return self->n_bytes;
}

guint64
ags_rpc_count_lines (AgsRpc *self)
{
  return self->n_lines;
}

gboolean
ags_rpc_is_reading (AgsRpc *self)
{
  return self->is_reading;
}

AgsRpc *
ags_rpc_new_for_past (GInputStream *input, GOutputStream *output)
{
  AgsRpc *self = g_object_new (AGS_TYPE_RPC, NULL);

  self->input = g_object_ref (input);
  self->output = g_object_ref (output);
  self->is_in_past = self->lacks_start = TRUE;
  return self;
}

void
ags_rpc_feed (AgsRpc *self, GBytes *bytes)
{
  take_bytes (self, g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes));
}

void
ags_rpc_note_gap (AgsRpc *self)
{
  ags_line_splitter_free (self->splitter);
  self->splitter = ags_line_splitter_new (MAX_MESSAGE_SIZE);
  self->lacks_start = TRUE;
}

void
ags_rpc_skip_ids (AgsRpc *self, guint id)
{
  self->last_id = MAX (self->last_id, id);
}

AgsFuture *
ags_rpc_expect (AgsRpc *self, guint id)
{
  AgsFuture *future = ags_future_new (NULL, (GDestroyNotify) json_object_unref);

  ags_rpc_skip_ids (self, id);
  if (self->reason != NULL)
    ags_future_settle (future, NULL, g_error_copy (self->reason));
  else
    g_hash_table_insert (self->calls, GUINT_TO_POINTER (id), ags_future_ref (future));
  return future;
}

gboolean
ags_rpc_drop_answer (AgsRpc *self, JsonNode *id)
{
  for (GList *l = self->held_back.head; l != NULL; l = l->next)
    if (json_node_equal (id, json_object_get_member (l->data, "id")))
      {
        json_object_unref (l->data);
        g_queue_delete_link (&self->held_back, l);
        return TRUE;
      }

  return FALSE;
}

void
ags_rpc_go_on (AgsRpc *self)
{
  self->is_in_past = FALSE;
  while (self->held_back.length > 0)
    {
      g_autoptr (JsonObject) answer = g_queue_pop_head (&self->held_back);

      send_line (self, make_line (answer));
    }
  ags_fiber_start (self->cancellable, read_lines, self);
}

GError *
ags_rpc_new_error (JsonObject *failure)
{
  const char *words = ags_json_string (failure, "data.details") ?: ags_json_string (failure, "data.message") ?: ags_json_string (failure, "message");
  GError *error =
      g_error_new_literal (AGS_ERROR, AGS_ERROR_REFUSED,
                           ags_is_empty (words) ? _ ("The agent ran into a problem.") : words);

  if (failure != NULL)
    ags_error_set_body (error, failure);
  return error;
}
