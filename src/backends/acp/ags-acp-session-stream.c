/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/acp/ags-acp-session-stream.h"

#include "base/ags-property.h"
#include "net/ags-error.h"

#define PULSE_SECONDS 2

#define AGS_TYPE_ACP_SESSION_STREAM (ags_acp_session_stream_get_type ())
G_DECLARE_FINAL_TYPE (AgsAcpSessionStream, ags_acp_session_stream, AGS, ACP_SESSION_STREAM,
                      AgsStream)

struct _AgsAcpSessionStream
{
  AgsStream parent_instance;

  AgsAcpSession *session;
  AgsAcpAgent *agent;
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

  ags_acp_session_catch_up (session, &error);
}

static void
catch_up_if_behind (AgsAcpSessionStream *self)
{
  if (!ags_stream_is_closed (AGS_STREAM (self)) && ags_acp_session_is_behind (self->session))
    ags_fiber_start (NULL, catch_up, self->session);
}

static gboolean
show_life_cb (gpointer stream)
{
  ags_stream_emit_alive (stream);
  return G_SOURCE_CONTINUE;
}

/* An agent may take long to start, and is ended if it stops answering. In a folder that is not
 * trusted yet, the history may have to wait for the first prompt. */
static gboolean
read_first (AgsAcpSessionStream *self, GError **error)
{
  guint pulse = g_timeout_add_seconds (PULSE_SECONDS, show_life_cb, self);

  ags_acp_session_catch_up (self->session, error);
  g_source_remove (pulse);
  return *error == NULL || ags_error_excuse (error, AGS_ERROR_UNASKED);
}

static gboolean
follow (AgsStream *stream, GError **error)
{
  AgsAcpSessionStream *self = AGS_ACP_SESSION_STREAM (stream);

  ags_fiber_leave_starter ();
  if (ags_stream_is_closed (stream))
    return TRUE;

  AGS_WATCH (self, self->session, "batch", ags_stream_emit_batch);
  AGS_WATCH (self, self->session, "failed", ags_stream_end);
  AGS_WATCH (self, self->agent, "listed", catch_up_if_behind);
  self->is_watching = TRUE;
  ags_acp_session_add_watcher (self->session);

  if (ags_acp_session_get_loss (self->session) != NULL)
    {
      g_propagate_error (error, g_error_copy (ags_acp_session_get_loss (self->session)));
      return FALSE;
    }

  if (ags_acp_session_is_unseen (self->session) && !read_first (self, error))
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
    ags_acp_session_remove_watcher (self->session);
}

/* An agent that hangs is ended, and so its turn is: that is no fault of the stream's. */
static gboolean
check (AgsStream *stream, gboolean *behind, GError **error)
{
  AgsAcpRun *run = ags_acp_session_get_working_run (AGS_ACP_SESSION_STREAM (stream)->session);

  if (run != NULL)
    ags_acp_run_probe (run);
  return TRUE;
}

static void
ags_acp_session_stream_finalize (GObject *object)
{
  g_object_unref (AGS_ACP_SESSION_STREAM (object)->session);
  g_object_unref (AGS_ACP_SESSION_STREAM (object)->agent);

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
ags_acp_session_stream_new (AgsAcpSession *session, AgsAcpAgent *agent, const char *cursor)
{
  AgsAcpSessionStream *self = g_object_new (AGS_TYPE_ACP_SESSION_STREAM, NULL);

  self->session = g_object_ref (session);
  self->agent = g_object_ref (agent);
  ags_acp_session_restore (session, cursor);
  ags_stream_run (AGS_STREAM (self), follow);
  return AGS_STREAM (self);
}
