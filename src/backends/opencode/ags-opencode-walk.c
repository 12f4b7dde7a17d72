/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/ags-opencode-walk.h"

#include "backends/opencode/ags-opencode-tools.h"
#include "backends/opencode/ags-opencode-tracker.h"
#include "base/ags-util.h"
#include "net/ags-json.h"

#include <glib/gi18n.h>

/* Many walks end at once. */
#define FIRST_PAGE 4
#define LARGEST_PAGE 256

typedef struct
{
  GTask *task;
  AgsOpencodeVisit visit;
  AgsOpencodeVisited next;

  char *session_id;
  JsonObject *session;
  const char *undone; /* until it has been passed */
  char *before;
  guint page_size;
} Walk;

static void
free_walk (gpointer data)
{
  Walk *walk = data;

  g_object_unref (walk->task);
  g_free (walk->session_id);
  g_clear_pointer (&walk->session, json_object_unref);
  g_free (walk->before);
  g_free (walk);
}

static void
got_page (GTask *task, AgsOpencodeRound *answers)
{
  Walk *walk = g_task_get_task_data (task);
  JsonArray *page = ags_opencode_round_get_array (answers, "messages");
  const char *cursor = ags_opencode_round_get_cursor (answers, "messages");
  gboolean goes_on = ags_json_length (page) > 0;

  if (walk->session == NULL)
    {
      walk->session = json_object_ref (ags_opencode_round_get_object (answers, "session"));
      walk->undone = ags_opencode_session_get_undone (walk->session);
    }

  for (guint i = ags_json_length (page); i > 0 && goes_on; i--)
    {
      JsonObject *message = ags_json_object_at (page, i - 1);

      if (walk->undone == NULL)
        goes_on = walk->visit (walk->task, message);
      else if (ags_json_is (message, "info.id", walk->undone))
        walk->undone = NULL;
    }

  walk->page_size = MIN (walk->page_size * 4, LARGEST_PAGE);
  if (goes_on && cursor != NULL && ags_set_string (&walk->before, cursor))
    ags_opencode_call (task, AGS_OPENCODE_GET_OLDER (walk->session_id, walk->page_size, cursor),
                       got_page);
  else
    g_task_return_boolean (task, TRUE);
}

static void
walked_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  Walk *walk = user_data;
  GError *error = NULL;

  if (g_task_propagate_boolean (G_TASK (result), &error))
    walk->next (walk->task, walk->session);
  else
    g_task_return_error (walk->task, error);
}

void
ags_opencode_walk (GTask *task, const char *session_id, AgsOpencodeVisit visit,
                   AgsOpencodeVisited next)
{
  Walk *walk = g_new (Walk, 1);
  g_autoptr (GTask) walking =
      g_task_new (g_task_get_source_object (task), g_task_get_cancellable (task), walked_cb, walk);
  AgsOpencodeRound *round = ags_opencode_round_new (walking);

  *walk =
      (Walk){ g_object_ref (task), visit, next, g_strdup (session_id), .page_size = FIRST_PAGE };
  g_task_set_task_data (walking, walk, free_walk);
  ags_opencode_round_add (round, AGS_OPENCODE_GET_SESSION (session_id));
  ags_opencode_round_add (round, AGS_OPENCODE_GET_NEWEST (session_id, FIRST_PAGE));
  ags_opencode_round_then (round, got_page);
}

gboolean
ags_opencode_message_is_untracked (JsonObject *message)
{
  JsonArray *parts = ags_json_array (message, "parts");
  gboolean lacks_snapshot = FALSE, may_write = FALSE;

  for (guint i = 0; i < ags_json_length (parts); i++)
    {
      JsonObject *part = ags_json_object_at (parts, i);

      lacks_snapshot |=
          ags_json_is (part, "type", "step-start") && !ags_json_has (part, "snapshot");
      may_write |= ags_opencode_tool_may_write (part);
    }

  return lacks_snapshot && may_write;
}

GError *
ags_opencode_new_untracked_error (void)
{
  return g_error_new_literal (AGS_ERROR, AGS_ERROR_UNSUPPORTED,
                              _ ("OpenCode kept no record of these changes. It does so only in a "
                                 "Git repository, with its snapshots turned on."));
}
