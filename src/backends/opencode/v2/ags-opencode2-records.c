/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/v2/ags-opencode2-records.h"

#include "backends/opencode/ags-opencode-fields.h"
#include "backends/opencode/v2/ags-opencode2-message.h"
#include "backends/opencode/v2/ags-opencode2-step.h"
#include "base/ags-util.h"
#include "net/ags-json.h"

#include <glib/gi18n.h>

static void
put_text (const AgsOpencodePlace *place, const char *id, AgsPartKind kind, const char *text,
          gint64 time)
{
  ags_batch_put_part (place->batch, &(AgsPartRecord){ .id = id,
                                                      .execution_id = place->execution_id,
                                                      .kind = kind,
                                                      .state = AGS_PART_STATE_DONE,
                                                      .text = text,
                                                      .started_at = time });
}

static void
put_prose (const AgsOpencodePlace *place, const char *id, JsonObject *item)
{
  gboolean is_open = ags_opencode2_item_is_open (item);
  gboolean is_text = ags_json_is (item, "type", "text");

  /* The event that opens a part is followed by all its deltas. Its empty text therefore rightly
   * clears the gap mark of a snapshot that overtook it. */
  ags_batch_put_part (place->batch,
                      &(AgsPartRecord){
                          .id = id,
                          .execution_id = place->execution_id,
                          .kind = is_text ? AGS_PART_TEXT : AGS_PART_REASONING,
                          .state = is_open ? AGS_PART_STATE_ACTIVE : AGS_PART_STATE_DONE,
                          .text = ags_json_string (item, "text") ?: "",
                          .text_withheld = is_open && place->batch->kind != AGS_BATCH_LIVE,
                          .started_at = ags_json_int (item, "time.created", 0),
                          .ended_at = ags_json_int (item, "time.completed", 0),
                      });
}

static AgsPartState
read_state (JsonObject *item)
{
  JsonObject *state = ags_json_object (item, "state");

  if (ags_opencode2_item_is_open (item))
    return AGS_PART_STATE_ACTIVE;
  if (ags_opencode2_item_is_rejected (item))
    return AGS_PART_STATE_REJECTED;
  if (ags_opencode2_error_is_abort (ags_json_object (state, "error"))
      || ags_json_boolean (state, "metadata.interrupted"))
    return AGS_PART_STATE_CUT;
  if (ags_json_has (state, "error") || ags_json_has (state, "metadata.signal")
      || ags_json_boolean (state, "metadata.timeout"))
    return AGS_PART_STATE_FAILED;

  return AGS_PART_STATE_DONE;
}

/* NULL if there is none, so that what a stopped command had printed stays. */
static char *
read_output (JsonObject *state)
{
  JsonArray *content = ags_json_array (state, "content");
  GString *text = g_string_new (NULL);

  if (!ags_opencode2_error_is_abort (ags_json_object (state, "error")))
    g_string_append (text, ags_json_string (state, "error.message") ?: "");

  for (guint i = 0; i < ags_json_length (content); i++)
    {
      const char *piece = ags_json_string (ags_json_object_at (content, i), "text");

      /* The exit code has a place of its own. */
      if (piece != NULL && !(i > 0 && g_str_has_prefix (piece, "Exited with code")))
        g_string_append_printf (text, "%s%s", text->len > 0 ? "\n" : "", piece);
    }

  return g_string_free (text, text->len == 0);
}

static void
put_call (const AgsOpencodePlace *place, const char *id, JsonObject *item)
{
  JsonObject *state = ags_json_object (item, "state");
  JsonArray *content = ags_json_array (state, "content");
  g_autofree char *output = read_output (state);
  AgsPartRecord record = {
    .id = id,
    .state = read_state (item),
    .name = ags_json_string (item, "name"),
    .title =
        ags_json_string (ags_json_object_at (ags_json_array (state, "metadata.files"), 0), "file")
            ?: ags_json_string (
                ags_json_object_at (ags_json_array (state, "metadata.toolCalls"), 0), "tool"),
    .text = output,
    .link = ags_json_string (state, "metadata.sessionID")
                ?: ags_json_string (state, "metadata.sessionId"),
    .started_at = ags_json_int (
        item, "time.ran",
        ags_opencode2_item_is_open (item) ? 0 : ags_json_int (item, "time.created", 0)),
    .ended_at = ags_json_int (item, "time.completed", 0),
  };

  ags_opencode_put_call (place, record, ags_json_object (state, "input"),
                         ags_json_object (state, "metadata"));
  for (guint i = 0; i < ags_json_length (content); i++)
    {
      JsonObject *file = ags_json_object_at (content, i);
      g_autofree char *file_id = g_strdup_printf ("%s-file-%u", id, i);
      const char *path = ags_json_string (file, "name");
      g_autofree char *name = path != NULL ? g_path_get_basename (path) : NULL;

      if (ags_json_is (file, "type", "file"))
        ags_opencode_put_file (place, file_id, name, ags_json_string (file, "mime"),
                               ags_opencode_find_base64 (ags_json_string (file, "uri")));
    }
}

/* One that the user ran from another client. */
static void
put_shell (const AgsOpencodePlace *place, JsonObject *message)
{
  g_autoptr (JsonObject) arguments = json_object_new ();
  AgsPartRecord record = {
    .id = ags_json_string (message, "shellID"),
    .state =
        ags_json_is (message, "status", "running") ? AGS_PART_STATE_ACTIVE : AGS_PART_STATE_DONE,
    .name = "shell",
    .text = ags_json_string (message, "output.output"),
  };

  ags_json_set_string (arguments, "command", ags_json_string (message, "command"));
  ags_opencode_put_call (place, record, arguments, message);
}

static void
put_compaction (const AgsOpencodePlace *place, JsonObject *message)
{
  g_autofree char *summary_id = g_strconcat (ags_json_string (message, "id"), "-summary", NULL);

  put_text (place, ags_json_string (message, "id"), AGS_PART_NOTICE,
            _ ("The agent summarizes the conversation so far, to make room for more."), 0);
  if (ags_opencode2_message_opens_turn (message)
      && !ags_is_empty (ags_json_string (message, "summary")))
    put_text (place, summary_id, AGS_PART_TEXT, ags_json_string (message, "summary"), 0);
}

/* NULL for a remark that is only meant for the model. */
static char *
describe_remark (JsonObject *message)
{
  const char *description = ags_json_string (message, "description");

  if (ags_json_is (message, "metadata.notice", "restart"))
    return g_strdup (_ ("The agent restarted, and took this turn up again."));
  if (description != NULL
      && (ags_json_has (message, "metadata.jobID") || ags_json_has (message, "metadata.childID")))
    /* Translators: %s is a command, or the task of a sub-agent. */
    return g_strdup_printf (_ ("Ended in the background: %s"), description);

  return ags_json_is (message, "metadata.source", "shell") ? NULL : g_strdup (description);
}

void
ags_opencode2_put_prompt (const AgsOpencodePlace *place, JsonObject *message)
{
  put_text (place, "prompt", AGS_PART_PROMPT,
            ags_json_string (message, AGS_OPENCODE2_MARK_TYPED)
                ?: ags_json_string (message, "text"),
            ags_json_int (message, "time.created", 0));
  ags_opencode2_put_files (place, message);
}

void
ags_opencode2_put_files (const AgsOpencodePlace *place, JsonObject *message)
{
  JsonArray *files = ags_json_array (message, "files");

  for (guint i = 0; i < ags_json_length (files); i++)
    {
      JsonObject *file = ags_json_object_at (files, i);
      g_autofree char *id = g_strdup_printf ("file-%u", i);

      ags_opencode_put_file (place, id, ags_json_string (file, "name"),
                             ags_json_string (file, "mime"), ags_json_string (file, "data"));
    }
}

void
ags_opencode2_put_step (const AgsOpencodePlace *place, JsonObject *step)
{
  gint64 ended_at = ags_json_int (step, "time.streamed", ags_json_int (step, "time.completed", 0));
  gboolean has_failed = ags_json_has (step, "error")
                        && !ags_opencode2_error_is_abort (ags_json_object (step, "error"));

  ags_batch_put_part (place->batch, &(AgsPartRecord){
                                        .id = ags_json_string (step, "id"),
                                        .execution_id = place->execution_id,
                                        .kind = AGS_PART_STEP,
                                        .state = has_failed     ? AGS_PART_STATE_FAILED
                                                 : ended_at > 0 ? AGS_PART_STATE_DONE
                                                                : AGS_PART_STATE_ACTIVE,
                                        .title = ags_json_string (step, "model.id"),
                                        .started_at = ags_json_int (step, "time.created", 0),
                                        .ended_at = ended_at,
                                    });
}

void
ags_opencode2_put_item (const AgsOpencodePlace *place, JsonObject *step, guint index)
{
  JsonObject *item = ags_opencode2_step_get_item (step, index);
  g_autofree char *id = ags_opencode2_step_dup_item_id (step, index);

  if (ags_json_is (item, "type", "tool"))
    put_call (place, id, item);
  else if (ags_json_is (item, "type", "text") || ags_json_is (item, "type", "reasoning"))
    put_prose (place, id, item);
}

void
ags_opencode2_put_aside (const AgsOpencodePlace *place, JsonObject *message)
{
  g_autofree char *notice = NULL;

  if (ags_opencode2_message_is (message, "shell"))
    put_shell (place, message);
  else if (ags_opencode2_message_is (message, "compaction"))
    put_compaction (place, message);
  else if (ags_opencode2_message_is (message, "synthetic"))
    notice = describe_remark (message);
  else if (ags_opencode2_message_is (message, "skill"))
    /* Translators: %s is the name of a set of instructions for the agent. */
    notice = g_strdup_printf (_ ("Skill: %s"), ags_json_string (message, "name") ?: "");

  if (notice != NULL)
    put_text (place, ags_json_string (message, "id"), AGS_PART_NOTICE, notice, 0);
}

/* The error also holds the provider's whole answer, which may repeat a key. */
void
ags_opencode2_put_error (const AgsOpencodePlace *place, JsonObject *error)
{
  const char *type = ags_json_string (error, "type") ?: "";
  AgsOpencodeFailure failure = g_str_equal (type, "provider.auth") ? AGS_OPENCODE_FAILURE_TO_SIGN_IN
                               : g_str_has_prefix (type, "provider.")
                                   ? AGS_OPENCODE_FAILURE_OF_MODEL
                                   : AGS_OPENCODE_FAILURE_OF_AGENT;
  g_autofree char *text = ags_opencode_describe_failure (failure, ags_json_int (error, "status", 0),
                                                         ags_json_string (error, "message"));

  put_text (place, "error", AGS_PART_ERROR, text, 0);
}

gboolean
ags_opencode2_error_is_abort (JsonObject *error)
{
  return ags_json_is (error, "type", "aborted") || ags_json_is (error, "type", "tool.interrupted");
}

/* A rule's denial has the same type as a person's. The last words are those of version 1. */
gboolean
ags_opencode2_item_is_rejected (JsonObject *item)
{
  const char *words = ags_json_string (item, "state.error.message") ?: "";

  if (ags_json_is (item, "state.error.type", "permission.rejected"))
    return !g_str_has_prefix (words, "Permission denied");

  return g_str_has_prefix (words, "The user declined")
         || g_str_has_prefix (words, "The user rejected");
}
