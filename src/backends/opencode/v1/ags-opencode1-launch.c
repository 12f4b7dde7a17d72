/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/v1/ags-opencode1-launch.h"

#include "backends/opencode/ags-opencode-http.h"
#include "backends/opencode/v1/ags-opencode1-message.h"
#include "backends/opencode/v1/ags-opencode1-routes.h"

#define FIRST_LOOK_MS 40
#define SLOWEST_LOOK_MS 1000
/* A command's template may run programs first. */
#define DEADLINE_MS 600000

typedef struct
{
  AgsBackend *backend;
  const AgsTopic *topic;
  const char *route;
  JsonObject *body;
  const char *command_id;
  gboolean has_begun;
} Launch;

/* Whichever of the two fibers finds out first ends the other. */
static gboolean
succeed (Launch *self)
{
  self->has_begun = TRUE;
  g_cancellable_cancel (ags_fiber_get_cancellable ());
  return TRUE;
}

static gboolean
post (gpointer data, GError **error)
{
  Launch *self = data;
  char *path = ags_http_format_path ("/session/%s/%s", self->topic->id, self->route);

  return ags_opencode_finish (
             ags_opencode_start (self->backend, "POST", path, self->body, DEADLINE_MS), error)
         && succeed (self);
}

static gboolean
is_at_work (Launch *self, GError **error)
{
  g_autoptr (AgsFuture) asked = ags_opencode1_get_statuses (self->backend, self->topic->folder);
  g_autoptr (JsonObject) message = NULL;
  JsonObject *statuses;

  if (self->command_id != NULL)
    {
      message = ags_opencode_finish_object (
          ags_opencode1_get_message (self->backend, self->topic->id, self->command_id), error);
      if (message == NULL)
        return FALSE;
    }

  statuses = ags_http_await_object (asked, error);
  return statuses != NULL && json_object_has_member (statuses, self->topic->id)
         && !ags_opencode1_message_awaits_expansion (message);
}

static gboolean
watch (gpointer data, GError **error)
{
  for (guint wait = FIRST_LOOK_MS; *error == NULL; wait = MIN (wait * 2, SLOWEST_LOOK_MS))
    if (ags_fiber_sleep (wait, error) && is_at_work (data, error))
      return succeed (data);

  /* The request may have been carried out, whatever went wrong with looking. */
  ags_opencode_make_doubtful (error);
  return FALSE;
}

gboolean
ags_opencode1_launch (AgsBackend *backend, const AgsTopic *topic, const char *route,
                      JsonObject *body, const char *command_id, GError **error)
{
  Launch self = { backend, topic, route, body, command_id };
  AgsFiberGroup *group = ags_fiber_group_new ();

  ags_fiber_group_spawn (group, post, &self);
  ags_fiber_group_spawn (group, watch, &self);
  if (!ags_fiber_group_join (group, error) && self.has_begun)
    g_clear_error (error);

  return self.has_begun;
}
