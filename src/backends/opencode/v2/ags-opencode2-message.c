/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/v2/ags-opencode2-message.h"

#include "net/ags-json.h"

static const struct
{
  const char *event;
  const char *type;
  const char *outcome;
} projections[] = {
  { "session.execution.succeeded", "idle", "succeeded" },
  { "session.execution.failed", "idle", "failed" },
  { "session.execution.interrupted", "idle", "interrupted" },
  { "session.compaction.started", "compaction" },
  { "session.shell.started", "shell" },
  { "session.skill.activated", "skill" },
  { "session.synthetic", "synthetic" },
};

static JsonObject *
new_message (const char *id, const char *type, gint64 time)
{
  JsonObject *message = json_object_new ();

  ags_json_set_string (message, "id", id);
  ags_json_set_string (message, "type", type);
  ags_json_set_int (message, "time.created", time);
  return message;
}

gboolean
ags_opencode2_message_is (JsonObject *message, const char *type)
{
  return ags_json_is (message, "type", type);
}

gboolean
ags_opencode2_message_is_herald (JsonObject *message)
{
  return ags_opencode2_message_is (message, "synthetic")
         && ags_json_string (message, AGS_OPENCODE2_MARK_TYPED) != NULL;
}

gboolean
ags_opencode2_message_may_be_expansion (JsonObject *message)
{
  return ags_opencode2_message_is (message, "user")
         && !ags_json_has (message, AGS_OPENCODE2_MARK_CHECKSUM);
}

gboolean
ags_opencode2_message_opens_turn (JsonObject *message)
{
  return ags_opencode2_message_is (message, "user") || ags_opencode2_message_is_herald (message)
         || (ags_opencode2_message_is (message, "compaction")
             && ags_json_is (message, "reason", "manual"));
}

/* Nothing says so, but the server's own work leaves more behind. */
gboolean
ags_opencode2_message_is_migrated (JsonObject *message)
{
  if (ags_opencode2_message_is (message, "compaction"))
    return ags_json_is (message, "status", "completed") && !ags_json_has (message, "model")
           && !ags_json_has (message, "tokens");

  return ags_opencode2_message_is (message, "assistant") && ags_json_has (message, "tokens")
         && !ags_json_has (message, "time.streamed");
}

JsonObject *
ags_opencode2_message_new_for_item (const char *id, JsonObject *item, gint64 time)
{
  JsonObject *message = new_message (id, ags_json_string (item, "type"), time);

  ags_opencode2_copy_members (message, ags_json_object (item, "payload"),
                              (const char *[]){ "text", "files", "description", "metadata", NULL });
  return message;
}

JsonObject *
ags_opencode2_message_new_for_event (JsonObject *event)
{
  JsonObject *data = ags_json_object (event, "data");
  /* The message takes the event's id, under its own prefix. */
  g_autofree char *id =
      g_strconcat ("msg", strchr (ags_json_string (event, "id") ?: "", '_'), NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (projections); i++)
    if (ags_json_is (event, "type", projections[i].event))
      {
        JsonObject *message = new_message (ags_json_string (data, "inputID") ?: id,
                                           projections[i].type, ags_json_int (event, "created", 0));

        ags_opencode2_copy_members (
            message, data,
            (const char *[]){ "error", "reason", "name", "description", "metadata", NULL });
        ags_json_set_string (message, "outcome", projections[i].outcome);
        ags_json_set_string (message, "status", "running");
        ags_json_set_string (message, "shellID", ags_json_string (data, "shell.id"));
        ags_json_set_string (message, "command", ags_json_string (data, "shell.command"));
        return message;
      }

  return NULL;
}

const char *
ags_opencode2_session_get_undone (JsonObject *session)
{
  return ags_json_has (session, "revert.partID") ? NULL
                                                 : ags_json_string (session, "revert.messageID");
}

void
ags_opencode2_copy_members (JsonObject *target, JsonObject *source, const char *const *names)
{
  for (; *names != NULL; names++)
    if (ags_json_has (source, *names))
      json_object_set_member (target, *names, json_object_dup_member (source, *names));
}
