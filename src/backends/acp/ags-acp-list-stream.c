/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/acp/ags-acp-list-stream.h"

#include "base/ags-property.h"

#define AGS_TYPE_ACP_LIST_STREAM (ags_acp_list_stream_get_type ())
G_DECLARE_FINAL_TYPE (AgsAcpListStream, ags_acp_list_stream, AGS, ACP_LIST_STREAM, AgsStream)

struct _AgsAcpListStream
{
  AgsStream parent_instance;

  AgsAcpRoster *roster;
};

G_DEFINE_FINAL_TYPE (AgsAcpListStream, ags_acp_list_stream, AGS_TYPE_STREAM)

static gboolean
follow (AgsStream *stream, GError **error)
{
  AgsAcpRoster *roster = AGS_ACP_LIST_STREAM (stream)->roster;
  g_autoptr (AgsBatch) batch = NULL;
  AgsHost *host;

  ags_fiber_leave_starter ();
  host = ags_acp_agent_get_host (ags_acp_roster_get_agent (roster));
  if (host != NULL)
    AGS_WATCH (stream, host, "lost", ags_stream_end);
  if (!ags_acp_agent_is_in_reach (ags_acp_roster_get_agent (roster), error)
      || !ags_acp_roster_recall (roster, error))
    return FALSE;

  batch = ags_acp_roster_make_snapshot (roster);
  AGS_WATCH (stream, roster, "batch", ags_stream_emit_batch);
  ags_stream_emit_batch (stream, batch);
  ags_stream_emit_synced (stream);
  /* A new one is opened at each wake-up. */
  ags_acp_roster_refresh (roster);
  return TRUE;
}

static void
ags_acp_list_stream_close (AgsStream *stream)
{
  g_signal_handlers_disconnect_by_data (AGS_ACP_LIST_STREAM (stream)->roster, stream);
}

static gboolean
check (AgsStream *stream, gboolean *behind, GError **error)
{
  AgsHost *host =
      ags_acp_agent_get_host (ags_acp_roster_get_agent (AGS_ACP_LIST_STREAM (stream)->roster));

  return host == NULL || ags_host_check (host, error);
}

static void
ags_acp_list_stream_finalize (GObject *object)
{
  g_object_unref (AGS_ACP_LIST_STREAM (object)->roster);

  G_OBJECT_CLASS (ags_acp_list_stream_parent_class)->finalize (object);
}

static void
ags_acp_list_stream_class_init (AgsAcpListStreamClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_acp_list_stream_finalize;
  AGS_STREAM_CLASS (klass)->close = ags_acp_list_stream_close;
  AGS_STREAM_CLASS (klass)->check = check;
}

static void
ags_acp_list_stream_init (AgsAcpListStream *self)
{
}

AgsStream *
ags_acp_list_stream_new (AgsAcpRoster *roster)
{
  AgsAcpListStream *stream = g_object_new (AGS_TYPE_ACP_LIST_STREAM, NULL);

  stream->roster = g_object_ref (roster);
  ags_stream_run (AGS_STREAM (stream), follow);
  return AGS_STREAM (stream);
}
