/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/v2/ags-opencode2-step.h"

#include "backends/opencode/v2/ags-opencode2-message.h"
#include "base/ags-util.h"
#include "net/ags-json.h"

static gboolean
has_status (JsonObject *item, const char *status)
{
  return ags_json_is (item, "state.status", status);
}

/* Prose is known by its place among its kind, and a call by its id. */
static int
find_item (JsonObject *step, const char *type, JsonObject *data)
{
  gint64 ordinal = ags_json_int (data, "ordinal", 0);

  for (guint i = 0; i < ags_opencode2_step_get_size (step); i++)
    {
      JsonObject *item = ags_opencode2_step_get_item (step, i);

      if (ags_json_is (item, "type", type)
          && (g_str_equal (type, "tool") ? ags_json_is (item, "id", ags_json_string (data, "id"))
                                         : ordinal-- == 0))
        return i;
    }

  return -1;
}

static int
add_item (JsonObject *step, const char *type, JsonObject *event)
{
  JsonObject *item = ags_json_append_object (step, "content");

  ags_json_set_string (item, "type", type);
  ags_json_set_int (item, "time.created", ags_json_int (event, "created", 0));
  if (g_str_equal (type, "tool"))
    {
      ags_opencode2_copy_members (item, ags_json_object (event, "data"),
                                  (const char *[]){ "id", "name", NULL });
      ags_json_set_string (item, "state.status", "streaming");
    }

  return ags_opencode2_step_get_size (step) - 1;
}

static gboolean
change_call (JsonObject *item, const char *change, JsonObject *data, gint64 time)
{
  gboolean succeeds = g_str_equal (change, "success");

  if (g_str_equal (change, "called") && has_status (item, "streaming"))
    {
      ags_json_set_string (item, "state.status", "running");
      ags_json_set_int (item, "time.ran", time);
    }
  else if (succeeds || g_str_equal (change, "failed"))
    {
      ags_json_set_string (item, "state.status", succeeds ? "completed" : "error");
      ags_json_set_int (item, "time.completed", time);
    }
  else if (!g_str_equal (change, "progress"))
    return FALSE;

  ags_opencode2_copy_members (ags_json_object (item, "state"), data,
                              (const char *[]){ "input", "content", "error", "metadata", NULL });
  return TRUE;
}

static gboolean
change_prose (JsonObject *item, const char *change, JsonObject *data, gint64 time)
{
  if (!g_str_equal (change, "ended"))
    return g_str_equal (change, "started") || g_str_equal (change, "delta");

  ags_json_set_string (item, "text", ags_json_string (data, "text"));
  ags_json_set_int (item, "time.completed", time);
  return TRUE;
}

JsonObject *
ags_opencode2_step_new (JsonObject *event)
{
  JsonObject *data = ags_json_object (event, "data");
  JsonObject *step = json_object_new ();

  ags_json_set_string (step, "id", ags_json_string (data, "assistantMessageID"));
  ags_json_set_string (step, "type", "assistant");
  ags_json_set_string (step, "model.id", ags_json_string (data, "model.id"));
  ags_json_set_int (step, "time.created",
                    ags_json_int (data, "started", ags_json_int (event, "created", 0)));
  return step;
}

gboolean
ags_opencode2_step_apply (JsonObject *step, JsonObject *event)
{
  JsonObject *data = ags_json_object (event, "data");
  gint64 time = ags_json_int (event, "created", 0);

  if (ags_json_is (event, "type", "session.retry.scheduled"))
    json_object_set_object_member (step, "retry", json_object_ref (data));
  else if (ags_opencode2_step_is_finished (step))
    return FALSE;
  /* The same step starts again for each try. */
  else if (ags_json_is (event, "type", "session.step.started"))
    json_object_remove_member (step, "retry");
  else if (ags_json_is (event, "type", "session.step.streamed"))
    ags_json_set_int (step, "time.streamed", time);
  else if (ags_json_is (event, "type", "session.step.ended")
           || ags_json_is (event, "type", "session.step.failed"))
    {
      ags_json_set_string (step, "finish", "error");
      ags_json_set_int (step, "time.completed", time);
      ags_opencode2_copy_members (step, data,
                                  (const char *[]){ "finish", "error", "cost", "tokens", NULL });
    }
  else
    return FALSE;

  return TRUE;
}

int
ags_opencode2_step_apply_to_item (JsonObject *step, JsonObject *event)
{
  g_auto (GStrv) words = g_strsplit (ags_json_string (event, "type") ?: "", ".", 3);
  JsonObject *data = ags_json_object (event, "data");
  gboolean is_call;
  JsonObject *item;
  int index;

  if (g_strv_length (words) != 3
      || !g_strv_contains ((const char *[]){ "text", "reasoning", "tool", NULL }, words[1]))
    return -1;

  is_call = g_str_equal (words[1], "tool");
  index = find_item (step, words[1], data);
  if (index < 0)
    return g_str_equal (words[2], is_call ? "input.started" : "started")
               ? add_item (step, words[1], event)
               : -1;

  item = ags_opencode2_step_get_item (step, index);
  if (!ags_opencode2_item_is_open (item))
    return -1;
  return (is_call ? change_call : change_prose) (item, words[2], data,
                                                 ags_json_int (event, "created", 0))
             ? index
             : -1;
}

JsonObject *
ags_opencode2_step_get_item (JsonObject *step, guint index)
{
  return ags_json_object_at (ags_json_array (step, "content"), index);
}

guint
ags_opencode2_step_get_size (JsonObject *step)
{
  return ags_json_length (ags_json_array (step, "content"));
}

char *
ags_opencode2_step_dup_item_id (JsonObject *step, guint index)
{
  JsonObject *item = ags_opencode2_step_get_item (step, index);
  const char *type = ags_json_string (item, "type") ?: "";
  guint ordinal = 0;

  /* Some providers number their calls afresh in each step. */
  if (g_str_equal (type, "tool"))
    return g_strconcat (ags_json_string (step, "id") ?: "", "-", ags_json_string (item, "id"),
                        NULL);

  for (guint i = 0; i < index; i++)
    ordinal += ags_json_is (ags_opencode2_step_get_item (step, i), "type", type);
  return g_strdup_printf ("%s-%s-%u", ags_json_string (step, "id") ?: "", type, ordinal);
}

gboolean
ags_opencode2_item_is_open (JsonObject *item)
{
  if (ags_json_is (item, "type", "tool"))
    return has_status (item, "streaming") || has_status (item, "running");

  return (ags_json_is (item, "type", "text") || ags_json_is (item, "type", "reasoning"))
         && ags_is_empty (ags_json_string (item, "text")) && !ags_json_has (item, "time.completed");
}

gboolean
ags_opencode2_step_is_finished (JsonObject *step)
{
  return ags_json_has (step, "finish") || ags_json_has (step, "error");
}

gint64
ags_opencode2_step_measure (JsonObject *step)
{
  gint64 progress = ags_opencode2_step_is_finished (step);

  for (guint i = 0; i < ags_opencode2_step_get_size (step); i++)
    {
      JsonObject *item = ags_opencode2_step_get_item (step, i);

      if (ags_json_is (item, "type", "tool"))
        progress += has_status (item, "streaming") ? 1 : has_status (item, "running") ? 2 : 3;
      else if (ags_json_is (item, "type", "text") || ags_json_is (item, "type", "reasoning"))
        progress += ags_is_empty (ags_json_string (item, "text")) ? 1 : 2;
    }

  return progress;
}
