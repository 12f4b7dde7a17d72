/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/acp/ags-acp-session-stream.h"

#include "base/ags-property.h"
#include "net/ags-error.h"

#define PULSE_MS 2000

#define AGS_TYPE_ACP_SESSION_STREAM (ags_acp_session_stream_get_type ())
G_DECLARE_FINAL_TYPE (AgsAcpSessionStream, ags_acp_session_stream, AGS, ACP_SESSION_STREAM,
                      AgsStream)

struct _AgsAcpSessionStream
{
  AgsStream parent_instance;

  AgsAcpSession *session;
  AgsAcpRoster *roster;
  gboolean is_watching;
};

G_DEFINE_FINAL_TYPE (AgsAcpSessionStream, ags_acp_session_stream, AGS_TYPE_STREAM)

/* The user's terminal may have been at the session. What we hold is shown meanwhile, and stays if
 * the agent cannot say. */
static void
catch_up (gpointer data)
{
  g_autoptr (AgsAcpSession) session = g_object_ref (data);
  g_autoptr (GError) error = NULL;

  ags_acp_session_catch_up (session, NULL, &error);
}

static void
catch_up_if_behind (AgsAcpSessionStream *self)
{
  if (!ags_stream_is_closed (AGS_STREAM (self)) && ags_acp_session_is_behind (self->session))
    ags_fiber_start (NULL, catch_up, self->session);
}

static AgsHost *
get_host (AgsAcpSessionStream *self)
{
  return ags_acp_agent_get_host (ags_acp_roster_get_agent (self->roster));
}

static gboolean
check_link (AgsAcpSessionStream *self, GError **error)
{
  return get_host (self) == NULL || ags_host_check (get_host (self), error);
}

/* An agent may take long to start, and is ended if it stops answering; a journal may take long to
 * arrive. Neither is a fault of the stream's while the link answers. */
static void
show_life (gpointer data)
{
  g_autoptr (AgsAcpSessionStream) self = g_object_ref (data);
  g_autoptr (GError) error = NULL;

  while (ags_fiber_sleep (PULSE_MS, NULL))
    if (check_link (self, &error))
      ags_stream_emit_alive (AGS_STREAM (self));
    else
      g_clear_error (&error);
}

/* Ends any turn that our store holds as live. */
static void
interrupt_rest (AgsAcpSessionStream *self)
{
  g_autoptr (AgsBatch) cause = ags_batch_new (AGS_BATCH_LIVE);
  g_autoptr (AgsBatch) nothing_runs = ags_batch_new (AGS_BATCH_SNAPSHOT);
  const AgsAcpLedger *ledger = ags_acp_session_get_ledger (self->session);
  AgsAcpFeed *feed = ags_acp_session_get_feed (self->session);

  /* On another machine we never end a turn as we go, so its journal has been lost. */
  if (ledger->was_running && !ags_acp_session_get_receipts (self->session)->is_complete
      && get_host (self) != NULL && ags_host_get_name (get_host (self)) != NULL)
    {
      g_autofree char *text = ags_acp_explain_vanishing (get_host (self));

      ags_batch_put_part (cause, &(AgsPartRecord){ "vanished", ledger->tail_id, AGS_PART_ERROR,
                                                   AGS_PART_STATE_DONE, .text = text });
      ags_acp_feed_post (feed, cause);
    }
  ags_acp_feed_post (feed, nothing_runs);
}

static gboolean
get_in_step (AgsAcpSessionStream *self, GError **error)
{
  AgsAcpSession *session = self->session;
  AgsAcpFeed *feed = ags_acp_session_get_feed (session);

  if (!ags_acp_roster_recall (self->roster, error)
      || !ags_acp_session_await_adoption (session, NULL, error)
      || g_cancellable_set_error_if_cancelled (ags_fiber_get_cancellable (), error))
    return FALSE;

  AGS_WATCH (self, feed, "batch", ags_stream_emit_batch);
  AGS_WATCH (self, session, "failed", ags_stream_end);
  AGS_WATCH (self, ags_acp_roster_get_agent (self->roster), "listed", catch_up_if_behind);
  self->is_watching = TRUE;
  if (ags_acp_session_get_busy_worker (session) == NULL)
    interrupt_rest (self);
  ags_acp_feed_add_watcher (feed);

  if (ags_acp_session_get_loss (session) != NULL)
    {
      g_propagate_error (error, g_error_copy (ags_acp_session_get_loss (session)));
      return FALSE;
    }

  /* In a folder that is not trusted yet, the history may have to wait for the first prompt. */
  return ags_acp_session_await_flush (session, NULL, error)
         && (!ags_acp_session_is_unseen (session) || ags_acp_session_catch_up (session, NULL, error)
             || ags_error_excuse (error, AGS_ERROR_UNASKED));
}

static gboolean
follow (AgsStream *stream, GError **error)
{
  AgsAcpSessionStream *self = AGS_ACP_SESSION_STREAM (stream);
  g_autoptr (GCancellable) pulse = g_cancellable_new ();
  gboolean is_in_step;

  ags_fiber_leave_starter ();
  if (ags_stream_is_closed (stream))
    return TRUE;

  if (!ags_acp_agent_is_in_reach (ags_acp_roster_get_agent (self->roster), error))
    return FALSE;
  if (get_host (self) != NULL)
    AGS_WATCH (self, get_host (self), "lost", ags_stream_end);

  ags_fiber_start (pulse, show_life, self);
  is_in_step = get_in_step (self, error);
  g_cancellable_cancel (pulse);
  if (!is_in_step)
    return FALSE;

  catch_up_if_behind (self);
  ags_stream_emit_synced (stream);
  return TRUE;
}

static void
ags_acp_session_stream_close (AgsStream *stream)
{
  AgsAcpSessionStream *self = AGS_ACP_SESSION_STREAM (stream);

  if (self->is_watching)
    ags_acp_feed_remove_watcher (ags_acp_session_get_feed (self->session));
}

/* An agent that hangs is ended, and so its turn is: that is no fault of the stream's. */
static gboolean
check (AgsStream *stream, gboolean *behind, GError **error)
{
  AgsAcpSessionStream *self = AGS_ACP_SESSION_STREAM (stream);

  if (!check_link (self, error))
    return FALSE;

  if (ags_acp_session_get_busy_worker (self->session) != NULL
      && !ags_acp_session_is_adopting (self->session))
    ags_acp_worker_probe (ags_acp_session_get_busy_worker (self->session));
  return TRUE;
}

static void
ags_acp_session_stream_finalize (GObject *object)
{
  g_object_unref (AGS_ACP_SESSION_STREAM (object)->session);
  g_object_unref (AGS_ACP_SESSION_STREAM (object)->roster);

  G_OBJECT_CLASS (ags_acp_session_stream_parent_class)->finalize (object);
}

static void
ags_acp_session_stream_class_init (AgsAcpSessionStreamClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_acp_session_stream_finalize;
  AGS_STREAM_CLASS (klass)->close = ags_acp_session_stream_close;
  AGS_STREAM_CLASS (klass)->check = check;
}

static void
ags_acp_session_stream_init (AgsAcpSessionStream *self)
{
}

AgsStream *
ags_acp_session_stream_new (AgsAcpRoster *roster, const AgsTopic *topic, const char *cursor)
{
  AgsAcpSessionStream *self = g_object_new (AGS_TYPE_ACP_SESSION_STREAM, NULL);

  self->session = ags_acp_roster_ensure (roster, topic);
  self->roster = g_object_ref (roster);
  ags_acp_session_restore (self->session, cursor);
  ags_stream_run (AGS_STREAM (self), follow);
  return AGS_STREAM (self);
}
