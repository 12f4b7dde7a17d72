/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/v1/ags-opencode1-walk.h"

#include "backends/opencode/ags-opencode-http.h"
#include "backends/opencode/ags-opencode-tools.h"
#include "backends/opencode/v1/ags-opencode1-routes.h"
#include "backends/opencode/v1/ags-opencode1-tracker.h"
#include "net/ags-json.h"

/* Many walks end at once. */
#define FIRST_PAGE 4
#define LARGEST_PAGE 256

/* Returns whether there are more messages. */
static gboolean
turn_page (AgsOpencode1Walk *self, GError **error)
{
  if (self->page != NULL
      && !ags_pager_advance (&self->pager, ags_opencode1_get_cursor (self->page)))
    return FALSE;

  g_clear_pointer (&self->page, ags_future_unref);
  self->page_size = CLAMP (self->page_size * 4, FIRST_PAGE, LARGEST_PAGE);
  self->page = ags_opencode1_get_messages (self->backend, self->session_id, self->page_size,
                                           self->pager.cursor);
  if (self->session == NULL)
    {
      self->session = ags_opencode_finish_object (
          ags_opencode1_get_session (self->backend, self->session_id), error);
      if (self->session == NULL)
        return FALSE;
      self->undone = ags_opencode1_session_get_undone (self->session);
    }

  self->messages = ags_http_await_array (self->page, error);
  self->n_left = ags_json_length (self->messages);
  return self->n_left > 0;
}

JsonObject *
ags_opencode1_walk_next (AgsOpencode1Walk *self, GError **error)
{
  while (self->n_left > 0 || turn_page (self, error))
    {
      JsonObject *message = ags_json_object_at (self->messages, --self->n_left);

      if (self->undone == NULL && message != NULL)
        return message;
      if (ags_json_is (message, "info.id", self->undone))
        self->undone = NULL;
    }

  return NULL;
}

void
ags_opencode1_walk_clear (AgsOpencode1Walk *self)
{
  g_clear_pointer (&self->session, json_object_unref);
  g_clear_pointer (&self->page, ags_future_unref);
  ags_pager_clear (&self->pager);
}

gboolean
ags_opencode1_message_is_untracked (JsonObject *message)
{
  JsonArray *parts = ags_json_array (message, "parts");
  gboolean lacks_snapshot = FALSE, may_write = FALSE;

  for (guint i = 0; i < ags_json_length (parts); i++)
    {
      JsonObject *part = ags_json_object_at (parts, i);

      lacks_snapshot |=
          ags_json_is (part, "type", "step-start") && !ags_json_has (part, "snapshot");
      may_write |= ags_opencode_tool_may_write (ags_json_string (part, "tool"));
    }

  return lacks_snapshot && may_write;
}
