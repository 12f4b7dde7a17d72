/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/acp/ags-acp-turn.h"

#include <glib/gi18n.h>

#include "backends/acp/ags-acp-calls.h"
#include "backends/acp/ags-acp-forms.h"
#include "backends/acp/ags-acp-proposals.h"
#include "backends/acp/ags-acp-prose.h"
#include "backends/acp/ags-acp-tools.h"
#include "base/ags-util.h"
#include "net/ags-json.h"

#define MAX_ECHO_SIZE 4096
#define DOCUMENT_ID "plan-document"

struct _AgsAcpTurn
{
  char *id;
  char *folder;
  GRegex *noise;
  AgsAcpClockFunc read_clock; /* NULL if it has no times */
  gpointer clock;

  AgsAcpProse prose;
  char *message_id; /* of the latest text */
  char *echo;       /* that text, if it came whole: Codex gives an error as a reply first */
  /* Agents give a plan that they put to the user as a document too, before or after that. */
  char *plan;
  AgsAcpCalls *calls;
  GHashTable *sub_agents; /* their sessions' ids */
  guint n_others;         /* parts that have no id of the agent's */
};

static gint64
read_own_clock (gpointer clock)
{
  return g_get_real_time () / 1000;
}

static AgsPartRecord
new_part (AgsAcpTurn *self, AgsPartKind kind)
{
  return (AgsPartRecord){ .execution_id = self->id,
                          .kind = kind,
                          .started_at = self->read_clock ? self->read_clock (self->clock) : 0 };
}

static void
end_text (AgsAcpTurn *self, AgsBatch *batch)
{
  ags_acp_prose_end (&self->prose, new_part (self, AGS_PART_UNKNOWN), batch);
}

/* One with no id gets a new one. */
static void
put_whole (AgsAcpTurn *self, AgsPartRecord part, AgsBatch *batch)
{
  g_autofree char *id = g_strdup_printf ("part-%u", ++self->n_others);

  part.id = part.id ?: id;
  part.state = AGS_PART_STATE_DONE;
  ags_batch_put_part (batch, &part);
}

static void
read_block (AgsAcpTurn *self, AgsPartKind kind, JsonObject *block, AgsBatch *batch)
{
  AgsPartRecord part = new_part (self, kind);
  g_autofree char *clean = NULL;

  part.text = ags_json_string (block, "text");
  if (part.text == NULL)
    {
      ags_acp_turn_put_file (self, block, batch);
      return;
    }

  if (self->noise != NULL)
    part.text = clean = g_regex_replace_literal (self->noise, part.text, -1, 0, "", 0, NULL);
  /* Gemini CLI sends each thought whole, under a heading. */
  if (kind == AGS_PART_REASONING && self->message_id == NULL
      && g_regex_match_simple ("^\\*\\*.+\\*\\*\\n", part.text ?: "", 0, 0))
    end_text (self, batch);

  g_clear_pointer (&self->echo, g_free);
  if (ags_acp_prose_add (&self->prose, part, batch) && strlen (part.text) < MAX_ECHO_SIZE)
    self->echo = g_strstrip (g_strdup (part.text));
}

static void
remove_text (AgsAcpTurn *self, AgsBatch *batch)
{
  g_autofree char *id = ags_acp_prose_dup_id (&self->prose);

  ags_batch_remove_part (batch, self->id, id);
  self->prose.kind = AGS_PART_UNKNOWN;
}

static void
read_text (AgsAcpTurn *self, AgsPartKind kind, JsonObject *update, AgsBatch *batch)
{
  JsonArray *replacement = ags_json_array (update, "content");

  if (ags_set_string (&self->message_id, ags_json_string (update, "messageId")))
    end_text (self, batch);
  else if (replacement != NULL && self->prose.kind == kind)
    remove_text (self, batch);

  if (ags_json_object (update, "content") != NULL)
    read_block (self, kind, ags_json_object (update, "content"), batch);
  for (guint i = 0; i < ags_json_length (replacement); i++)
    read_block (self, kind, ags_json_object_at (replacement, i), batch);
}

static void
read_reply (AgsAcpTurn *self, JsonObject *update, AgsBatch *batch)
{
  read_text (self, AGS_PART_TEXT, update, batch);
}

static void
read_thought (AgsAcpTurn *self, JsonObject *update, AgsBatch *batch)
{
  read_text (self, AGS_PART_REASONING, update, batch);
}

static void
read_tool (AgsAcpTurn *self, JsonObject *update, AgsBatch *batch)
{
  /* Text may flow on beside a call that runs. */
  if (ags_json_has (update, "title"))
    end_text (self, batch);
  ags_acp_calls_update (self->calls, new_part (self, AGS_PART_TOOL), update, batch);
}

static void
read_terminal (AgsAcpTurn *self, JsonObject *update, AgsBatch *batch)
{
  ags_acp_calls_update_terminal (self->calls, new_part (self, AGS_PART_TOOL), update, batch);
}

static void
read_plan (AgsAcpTurn *self, JsonObject *update, AgsBatch *batch)
{
  AgsPartRecord document = new_part (self, AGS_PART_TEXT);

  end_text (self, batch);
  document.id = DOCUMENT_ID;
  document.text = ags_json_string (update, "plan.content");
  if (document.text != NULL)
    {
      if (ags_set_string (&self->plan, document.text))
        put_whole (self, document, batch);
    }
  else
    ags_acp_put_plan (batch, new_part (self, AGS_PART_PLAN),
                      ags_json_object (update, "plan") ?: update);
}

static void
read_notice (AgsAcpTurn *self, JsonObject *update, AgsBatch *batch)
{
  g_autofree char *text = g_strjoin ("\n", ags_json_string (update, "title"),
                                     ags_json_string (update, "description"), NULL);

  if (*text != '\0')
    ags_acp_turn_put_remark (self, AGS_PART_NOTICE, text, NULL, batch);
}

static void
read_compaction (AgsAcpTurn *self, JsonObject *update, AgsBatch *batch)
{
  AgsPartRecord part = new_part (self, AGS_PART_NOTICE);

  part.id = ags_json_string (update, "compactionId");
  if (ags_json_is (update, "status", "in_progress"))
    part.text = _ ("Summing up the conversation…");
  else if (ags_json_is (update, "status", "completed"))
    part.text = _ ("The conversation was summed up to free context.");
  else if (ags_json_has (update, "status"))
    part.text = ags_json_string (update, "error") ?: _ ("The conversation was not summed up.");
  else
    return;

  end_text (self, batch);
  put_whole (self, part, batch);
}

static void
read_sub_agent (AgsAcpTurn *self, JsonObject *update, AgsBatch *batch)
{
  AgsPartRecord part = new_part (self, AGS_PART_TOOL);
  g_autofree char *title = ags_acp_make_title (ags_json_string (update, "title"));

  part.id = ags_json_string (update, "sessionId");
  if (part.id == NULL)
    return;

  if (ags_json_is (update, "state.state", "idle"))
    {
      part.state = ags_json_is (update, "state.stopReason", "error")       ? AGS_PART_STATE_FAILED
                   : ags_json_is (update, "state.stopReason", "cancelled") ? AGS_PART_STATE_CUT
                                                                           : AGS_PART_STATE_DONE;
      part.ended_at = part.started_at;
    }

  if (g_hash_table_contains (self->sub_agents, part.id))
    part.started_at = 0;
  /* This is the last word on one of an earlier turn. */
  else if (title == NULL && ags_json_node (update, "capabilities.cancel") != NULL
           && !ags_json_has (update, "capabilities.cancel"))
    return;
  else
    end_text (self, batch);

  g_hash_table_add (self->sub_agents, g_strdup (part.id));
  part.tool = AGS_TOOL_AGENT;
  part.title = title;
  ags_batch_put_part (batch, &part);
}

/* The task goes one way, and the result the other. */
static void
read_sub_agent_message (AgsAcpTurn *self, JsonObject *update, AgsBatch *batch)
{
  const char *text =
      ags_json_string (ags_json_object_at (ags_json_array (update, "content"), 0), "text");

  ags_batch_put_part (batch, &(AgsPartRecord){ .id = ags_json_string (update, "recipientSessionId"),
                                               .execution_id = self->id,
                                               .input = text });
  ags_batch_put_part (batch, &(AgsPartRecord){ .id = ags_json_string (update, "senderSessionId"),
                                               .execution_id = self->id,
                                               .text = text });
}

static const struct
{
  const char *kind;
  void (*read) (AgsAcpTurn *self, JsonObject *update, AgsBatch *batch);
} readers[] = {
  { "agent_message_chunk", read_reply },
  { "agent_message", read_reply },
  { "agent_thought_chunk", read_thought },
  { "agent_thought", read_thought },
  { "tool_call", read_tool },
  { "tool_call_update", read_tool },
  { "tool_call_content_chunk", read_tool },
  { "terminal_update", read_terminal },
  { "terminal_output_chunk", read_terminal },
  { "plan", read_plan },
  { "plan_update", read_plan },
  { "notice", read_notice },
  { "compaction_update", read_compaction },
  { "subagent_update", read_sub_agent },
  { "session_message", read_sub_agent_message },
};

/* The call that a request for permission is about, as an update. */
static JsonObject *
dup_subject (JsonObject *params, const char *request_id)
{
  JsonObject *call =
      ags_json_object (params, "subject.toolCall") ?: ags_json_object (params, "toolCall");

  if (ags_json_string (call, "toolCallId") != NULL)
    return json_object_ref (call);

  call = json_object_new ();
  ags_json_set_string (call, "toolCallId",
                       ags_json_string (params, "subject.toolCallId") ?: request_id);
  ags_json_set_string (call, "title", ags_json_string (params, "title"));
  ags_json_set_string (call, "rawInput.command", ags_json_string (params, "subject.command"));
  ags_json_set_string (call, "rawInput.cwd", ags_json_string (params, "subject.cwd"));
  if (ags_json_has (params, "subject.command"))
    ags_json_set_string (call, "kind", "execute");
  return call;
}

AgsAcpTurn *
ags_acp_turn_new (const char *id, const char *folder, GRegex *noise, gboolean is_live)
{
  AgsAcpTurn *self = g_new (AgsAcpTurn, 1);

  *self =
      (AgsAcpTurn){ g_strdup (id),
                    g_strdup (folder),
                    noise != NULL ? g_regex_ref (noise) : NULL,
                    is_live ? read_own_clock : NULL,
                    .calls = ags_acp_calls_new (folder),
                    .sub_agents = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL) };
  return self;
}

void
ags_acp_turn_free (AgsAcpTurn *self)
{
  g_free (self->id);
  g_free (self->folder);
  g_clear_pointer (&self->noise, g_regex_unref);
  g_free (self->message_id);
  g_free (self->echo);
  g_free (self->plan);
  ags_acp_calls_free (self->calls);
  g_hash_table_unref (self->sub_agents);
  g_free (self);
}

void
ags_acp_turn_set_clock (AgsAcpTurn *self, AgsAcpClockFunc read, gpointer clock)
{
  self->read_clock = read;
  self->clock = clock;
}

void
ags_acp_turn_skip (AgsAcpTurn *self)
{
  self->n_others = g_random_int_range (G_MAXINT32 / 2, G_MAXINT32);
  self->prose = (AgsAcpProse){ self->n_others };
}

const char *
ags_acp_turn_get_id (AgsAcpTurn *self)
{
  return self->id;
}

gboolean
ags_acp_turn_ends_in_reply (AgsAcpTurn *self)
{
  return self->prose.kind == AGS_PART_TEXT;
}

gboolean
ags_acp_turn_has_running_tool (AgsAcpTurn *self)
{
  return !ags_acp_calls_are_over (self->calls);
}

void
ags_acp_turn_put_prompt (AgsAcpTurn *self, const char *text, GVariant *attachments, AgsBatch *batch)
{
  AgsPartRecord prompt = new_part (self, AGS_PART_PROMPT);

  prompt.text = text;
  put_whole (self, prompt, batch);

  for (gsize i = 0; attachments != NULL && i < g_variant_n_children (attachments); i++)
    {
      AgsPartRecord file = new_part (self, AGS_PART_FILE);
      g_autoptr (GVariant) bytes = NULL;
      g_autofree char *base64 = NULL;

      g_variant_get_child (attachments, i, "(&s&s@ay)", &file.title, &file.name, &bytes);
      if (g_str_has_prefix (file.name, "image/"))
        file.input = base64 =
            g_base64_encode (g_variant_get_data (bytes), g_variant_get_size (bytes));
      put_whole (self, file, batch);
    }
}

void
ags_acp_turn_put_file (AgsAcpTurn *self, JsonObject *block, AgsBatch *batch)
{
  AgsPartRecord part = new_part (self, AGS_PART_FILE);
  g_autofree char *title = ags_acp_make_title (ags_json_string (block, "name")
                                                   ?: ags_json_string (block, "resource.uri"));

  part.title = title;
  part.name = ags_json_string (block, "mimeType") ?: ags_json_string (block, "resource.mimeType") ?: "application/octet-stream";
  part.input = ags_json_is (block, "type", "image") ? ags_json_string (block, "data") : NULL;
  if (part.title == NULL && part.input == NULL)
    return;

  end_text (self, batch);
  put_whole (self, part, batch);
}

void
ags_acp_turn_put_remark (AgsAcpTurn *self, AgsPartKind kind, const char *text, const char *log,
                         AgsBatch *batch)
{
  AgsPartRecord part = new_part (self, kind);

  if (kind == AGS_PART_ERROR && self->prose.kind == AGS_PART_TEXT
      && g_strcmp0 (self->echo, text) == 0)
    remove_text (self, batch);

  part.text = text;
  part.input = ags_is_empty (log) ? NULL : log;
  put_whole (self, part, batch);
}

void
ags_acp_turn_read (AgsAcpTurn *self, JsonObject *update, AgsBatch *batch)
{
  const char *kind = ags_json_string (update, "sessionUpdate");

  /* Qwen Code's sub-agents speak in their parent's session. */
  if (ags_json_has (update, "_meta.parentToolCallId"))
    {
      ags_acp_turn_overhear (self, update, batch);
      return;
    }

  for (gsize i = 0; i < G_N_ELEMENTS (readers); i++)
    if (g_strcmp0 (kind, readers[i].kind) == 0)
      readers[i].read (self, update, batch);
}

void
ags_acp_turn_overhear (AgsAcpTurn *self, JsonObject *update, AgsBatch *batch)
{
  ags_acp_calls_update (self->calls, new_part (self, AGS_PART_UNKNOWN), update, batch);
}

void
ags_acp_turn_open_request (AgsAcpTurn *self, const char *id, JsonObject *request, AgsBatch *batch)
{
  JsonObject *params = ags_json_object (request, "params");
  AgsPartRecord part = new_part (self, AGS_PART_QUESTION);
  g_autoptr (JsonObject) subject = NULL;
  JsonObject *call;

  end_text (self, batch);
  part.id = id;
  if (ags_json_is (request, "method", "elicitation/create"))
    {
      part.state = AGS_PART_STATE_ACTIVE;
      part.link = ags_json_string (params, "toolCallId");
      part.details = ags_acp_form_read (params);
      ags_batch_put_part (batch, &part);
      return;
    }

  subject = dup_subject (params, id);
  call = ags_acp_calls_update (self->calls, new_part (self, AGS_PART_TOOL), subject, batch);
  ags_acp_put_request (batch, part, params, call, TRUE, self->folder);
  if (ags_acp_is_proposal (call) && ags_json_has (call, "rawInput.plan")
      && !ags_set_string (&self->plan, ags_json_string (call, "rawInput.plan")))
    ags_batch_remove_part (batch, self->id, DOCUMENT_ID);
}

void
ags_acp_turn_close_request (AgsAcpTurn *self, const char *id, JsonObject *request,
                            AgsPartState state, AgsBatch *batch)
{
  AgsPartRecord now = new_part (self, AGS_PART_UNKNOWN);
  g_autoptr (JsonObject) subject = dup_subject (ags_json_object (request, "params"), id);

  ags_batch_put_part (
      batch, &(AgsPartRecord){
                 .id = id, .execution_id = self->id, .state = state, .ended_at = now.started_at });
  if (state == AGS_PART_STATE_FAILED)
    ags_acp_calls_reject (self->calls, now, ags_json_string (subject, "toolCallId"), batch);
}
