/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/v1/ags-opencode1-probe.h"

#include "backends/opencode/ags-opencode-http.h"
#include "backends/opencode/ags-opencode-listener.h"
#include "backends/opencode/v1/ags-opencode1-activity.h"
#include "backends/opencode/v1/ags-opencode1-memory.h"
#include "backends/opencode/v1/ags-opencode1-routes.h"

/* The running step, and a prompt or two that wait for it. */
#define N_NEWEST 3

gboolean
ags_opencode1_probe (AgsBackend *backend, const AgsTopic *topic, AgsOpencode1Tracker *tracker,
                     GError **error)
{
  g_autoptr (AgsOpencodeActivity) activity = ags_opencode_activity_new ();
  g_autoptr (AgsFuture) messages = NULL;
  g_autoptr (JsonObject) session = NULL;
  g_autofree char *path = ags_opencode1_locate_events (topic->folder);
  JsonArray *newest;

  if (!ags_opencode1_activity_load (activity, backend, topic->folder, error))
    return FALSE;

  messages = ags_opencode1_get_messages (backend, topic->id, N_NEWEST, NULL);
  session = ags_opencode_finish_object (ags_opencode1_get_session (backend, topic->id), error);
  newest = session != NULL ? ags_http_await_array (messages, error) : NULL;
  if (newest == NULL)
    return FALSE;

  if (ags_opencode1_tracker_is_behind (tracker, session, newest, activity,
                                       ags_opencode1_is_starting (backend, topic->id)))
    return TRUE;

  return ags_opencode_activity_summarize (activity, topic->id) == AGS_STATUS_WORKING
         && ags_opencode_hears_news (backend, path, topic->id, activity, error);
}
