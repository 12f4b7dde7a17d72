/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/ags-opencode-round.h"

struct _AgsOpencodeRound
{
  GTask *task;
  AgsOpencodeStep next;
  GHashTable *answers;
  guint n_waiting;
  gboolean failed;
};

typedef struct
{
  AgsOpencodeRound *round;
  char *name;
  gboolean is_list;
  guint do_without;
} Waiter;

static void
stop_waiting (AgsOpencodeRound *self)
{
  if (--self->n_waiting > 0)
    return;

  if (!self->failed)
    self->next (self->task, self);

  g_hash_table_unref (self->answers);
  g_object_unref (self->task);
  g_free (self);
}

static gboolean
is_as_expected (const Waiter *waiter, AgsHttpResponse *response)
{
  return waiter->is_list ? ags_http_response_get_array (response) != NULL
                         : ags_http_response_get_object (response) != NULL;
}

static void
answered_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autofree Waiter *waiter = user_data;
  g_autoptr (GError) error = NULL;
  g_autoptr (AgsHttpResponse) response = ags_http_send_finish (AGS_HTTP (source), result, &error);
  AgsOpencodeRound *self = waiter->round;

  if (response != NULL && waiter->name != NULL)
    {
      if (is_as_expected (waiter, response))
        g_hash_table_insert (self->answers, g_steal_pointer (&waiter->name),
                             g_steal_pointer (&response));
      else
        error = ags_error_new_unreadable ();
    }

  if (error != NULL && !self->failed
      && !(error->domain == AGS_ERROR && (waiter->do_without & 1u << error->code)))
    {
      self->failed = TRUE;
      g_task_return_error (self->task, g_steal_pointer (&error));
    }

  g_free (waiter->name);
  stop_waiting (self);
}

AgsOpencodeRound *
ags_opencode_round_new (GTask *task)
{
  AgsOpencodeRound *self = g_new0 (AgsOpencodeRound, 1);

  self->task = g_object_ref (task);
  self->answers = g_hash_table_new_full (g_str_hash, g_str_equal, g_free,
                                         (GDestroyNotify) ags_http_response_unref);
  self->n_waiting = 1; /* for the next step to be named */
  return self;
}

void
ags_opencode_round_add (AgsOpencodeRound *self, const AgsOpencodeCall *call)
{
  g_autofree char *path = call->path;
  Waiter *waiter = g_new (Waiter, 1);
  /* The server keeps a connection for seconds only, and most requests follow an outage. */
  AgsHttpRequest request = {
    .method = call->method,
    .path = path,
    .body = call->body,
    .flags = AGS_HTTP_FRESH_CONNECTION,
    .deadline_ms = call->deadline_ms,
  };

  *waiter = (Waiter){ self, g_strdup (call->name), call->is_list, call->do_without };
  self->n_waiting++;
  ags_http_send_async (ags_backend_get_http (g_task_get_source_object (self->task)), &request,
                       g_task_get_cancellable (self->task), answered_cb, waiter);
}

void
ags_opencode_round_then (AgsOpencodeRound *self, AgsOpencodeStep next)
{
  self->next = next;
  stop_waiting (self);
}

void
ags_opencode_call (GTask *task, const AgsOpencodeCall *call, AgsOpencodeStep next)
{
  AgsOpencodeRound *round = ags_opencode_round_new (task);

  ags_opencode_round_add (round, call);
  ags_opencode_round_then (round, next);
}

void
ags_opencode_return_true (GTask *task, AgsOpencodeRound *answers)
{
  g_task_return_boolean (task, TRUE);
}

JsonObject *
ags_opencode_round_get_object (AgsOpencodeRound *self, const char *name)
{
  AgsHttpResponse *response = g_hash_table_lookup (self->answers, name);

  return response != NULL ? ags_http_response_get_object (response) : NULL;
}

JsonArray *
ags_opencode_round_get_array (AgsOpencodeRound *self, const char *name)
{
  AgsHttpResponse *response = g_hash_table_lookup (self->answers, name);

  return response != NULL ? ags_http_response_get_array (response) : NULL;
}

const char *
ags_opencode_round_get_cursor (AgsOpencodeRound *self, const char *name)
{
  AgsHttpResponse *response = g_hash_table_lookup (self->answers, name);

  return response != NULL ? ags_http_response_get_header (response, "X-Next-Cursor") : NULL;
}
