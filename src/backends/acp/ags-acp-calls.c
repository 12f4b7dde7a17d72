/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/acp/ags-acp-calls.h"

#include "backends/acp/ags-acp-proposals.h"
#include "backends/acp/ags-acp-tools.h"
#include "base/ags-util.h"
#include "net/ags-json.h"

typedef struct
{
  char *id;
  JsonObject *members;
  gboolean has_row;
  guint number; /* in the order of their starts */
  gboolean is_rejected;
  gboolean is_streaming; /* its last update was a chunk of text */
} Call;

typedef struct
{
  Call *call;            /* or NULL, until one names it */
  GString *bytes;        /* that have not been shown */
  gboolean has_replaced; /* what was shown before them is void */
  gint64 exit_code;
} Terminal;

struct _AgsAcpCalls
{
  char *folder;
  GHashTable *calls;     /* by id */
  GHashTable *terminals; /* by id */
};

static void
call_free (gpointer data)
{
  Call *call = data;

  g_free (call->id);
  json_object_unref (call->members);
  g_free (call);
}

static void
terminal_free (gpointer data)
{
  g_string_free (((Terminal *) data)->bytes, TRUE);
  g_free (data);
}

static Terminal *
ensure_terminal (AgsAcpCalls *self, const char *id)
{
  if (!g_hash_table_contains (self->terminals, id))
    g_hash_table_insert (
        self->terminals, g_strdup (id),
        g_memdup2 (&(Terminal){ .bytes = g_string_new (NULL) }, sizeof (Terminal)));
  return g_hash_table_lookup (self->terminals, id);
}

static gboolean
is_over (Call *call)
{
  return call->is_rejected || ags_json_is (call->members, "status", "completed")
         || ags_json_is (call->members, "status", "failed")
         || ags_json_is (call->members, "status", "cancelled");
}

/* The rest may be the start of a character or of a line's end. */
static gsize
measure_whole_text (GString *bytes)
{
  const char *end = bytes->str + bytes->len;
  const char *last = g_utf8_find_prev_char (bytes->str, end);

  if (last != NULL
      && (*last == '\r'
          || (*last != '\0' && g_utf8_get_char_validated (last, end - last) == (gunichar) -2)))
    return last - bytes->str;
  return bytes->len;
}

static void
show_output (Terminal *terminal, const char *execution_id, gboolean is_last, AgsBatch *batch)
{
  gsize size = is_last ? terminal->bytes->len : measure_whole_text (terminal->bytes);
  AgsPartRecord part = { .execution_id = execution_id };
  g_autofree char *valid = NULL;
  char *end;

  if (terminal->call == NULL)
    return;

  end = valid = g_utf8_make_valid (terminal->bytes->str, (gssize) size);
  for (const char *c = valid; *c != '\0'; c++)
    if (c[0] != '\r' || c[1] != '\n')
      *end++ = *c;
  *end = '\0';
  g_string_erase (terminal->bytes, 0, (gssize) size);

  part.id = terminal->call->id;
  part.text = terminal->has_replaced ? valid : NULL;
  if (terminal->exit_code != 0)
    part.details = g_variant_new_int64 (terminal->exit_code);
  if (part.text != NULL || part.details != NULL)
    ags_batch_put_part (batch, &part);
  if (part.text == NULL)
    ags_batch_append_text (batch, execution_id, part.id, valid);
  terminal->has_replaced = FALSE;
}

static void
merge_member (JsonObject *update, const char *name, JsonNode *value, gpointer members)
{
  if (JSON_NODE_HOLDS_NULL (value))
    return;

  /* A later one may lack the tool's name. */
  if (!g_str_equal (name, "_meta") || !ags_json_has (members, "_meta.toolName")
      || ags_json_has (update, "_meta.qwenQuestions"))
    json_object_set_member (members, name, json_node_copy (value));
}

static void
merge (Call *call, JsonObject *update)
{
  if (!ags_json_is (update, "sessionUpdate", "tool_call_content_chunk"))
    json_object_foreach_member (update, merge_member, call->members);
  else if (ags_json_object (update, "content") != NULL)
    json_array_add_object_element (ags_json_ensure_array (call->members, "content"),
                                   json_object_ref (ags_json_object (update, "content")));
}

/* Whether it only adds to the text of the one before, so that the rest need not be read again. */
static gboolean
follows_on (Call *call, JsonObject *update)
{
  gboolean was_streaming = call->is_streaming;

  call->is_streaming = ags_json_is (update, "sessionUpdate", "tool_call_content_chunk")
                       && !ags_is_empty (ags_json_string (update, "content.content.text"));
  return was_streaming && call->is_streaming;
}

/* What the latest edit of this turn left in that file, or NULL. */
static const char *
find_written_text (AgsAcpCalls *self, const char *path)
{
  const char *text = NULL;
  GHashTableIter iter;
  guint latest = 0;
  Call *call;

  g_hash_table_iter_init (&iter, self->calls);
  while (g_hash_table_iter_next (&iter, NULL, (gpointer *) &call))
    {
      JsonObject *edit = ags_json_find (ags_json_array (call->members, "content"), "path", path);

      if (edit != NULL && call->number >= latest
          && ags_json_is (call->members, "status", "completed"))
        {
          latest = call->number;
          text = ags_json_string (edit, "newText");
        }
    }

  return text;
}

/* Claude Code leaves a plan that is in no file out of its request, and Gemini CLI only names one.
 */
static void
complete_proposal (AgsAcpCalls *self, Call *call, const char *earlier_plan)
{
  const char *path = ags_acp_proposal_get_path (call->members);

  if (!ags_json_has (call->members, "rawInput.plan"))
    ags_json_set_string (call->members, "rawInput.plan",
                         earlier_plan
                             ?: path != NULL ? find_written_text (self, path)
                                             : NULL);
}

AgsAcpCalls *
ags_acp_calls_new (const char *folder)
{
  AgsAcpCalls *self = g_new (AgsAcpCalls, 1);

  *self = (AgsAcpCalls){ g_strdup (folder),
                         g_hash_table_new_full (g_str_hash, g_str_equal, NULL, call_free),
                         g_hash_table_new_full (g_str_hash, g_str_equal, g_free, terminal_free) };
  return self;
}

void
ags_acp_calls_free (AgsAcpCalls *self)
{
  g_free (self->folder);
  g_hash_table_unref (self->terminals);
  g_hash_table_unref (self->calls);
  g_free (self);
}

JsonObject *
ags_acp_calls_update (AgsAcpCalls *self, AgsPartRecord part, JsonObject *update, AgsBatch *batch)
{
  const char *id = ags_json_string (update, "toolCallId");
  Call *call = id != NULL ? g_hash_table_lookup (self->calls, id) : NULL;
  g_autofree char *plan = NULL;
  const char *terminal_id;
  Terminal *terminal = NULL;

  if (id == NULL)
    return NULL;

  part.ended_at = part.started_at;
  if (call != NULL)
    part.started_at = 0;
  else
    {
      call = g_memdup2 (&(Call){ g_strdup (id), json_object_new (), part.kind == AGS_PART_TOOL,
                                 g_hash_table_size (self->calls) },
                        sizeof (Call));
      g_hash_table_insert (self->calls, call->id, call);
    }

  plan = g_strdup (ags_json_string (call->members, "rawInput.plan"));
  merge (call, update);
  if (ags_acp_is_proposal (call->members))
    complete_proposal (self, call, plan);
  if (!call->has_row || call->is_rejected)
    return call->members;

  if (follows_on (call, update))
    {
      ags_batch_append_text (batch, part.execution_id, id, "\n");
      ags_batch_append_text (batch, part.execution_id, id,
                             ags_json_string (update, "content.content.text"));
      return call->members;
    }

  terminal_id = ags_json_string (
      ags_json_find (ags_json_array (call->members, "content"), "type", "terminal"), "terminalId");
  ags_acp_put_tool (batch, part, call->members, TRUE, self->folder);
  if (terminal_id == NULL)
    return call->members;

  terminal = ensure_terminal (self, terminal_id);
  /* A replay gives the output first, and then a call that has ended and takes no more. */
  terminal->has_replaced |= terminal->call == NULL && terminal->bytes->len > 0;
  terminal->call = call;
  show_output (terminal, part.execution_id, is_over (call), batch);
  return call->members;
}

void
ags_acp_calls_update_terminal (AgsAcpCalls *self, AgsPartRecord part, JsonObject *update,
                               AgsBatch *batch)
{
  Terminal *terminal = ensure_terminal (self, ags_json_string (update, "terminalId") ?: "");
  const char *whole = ags_json_string (update, "output.data");
  gsize size;
  g_autofree guchar *bytes = g_base64_decode (whole ?: ags_json_string (update, "data") ?: "", &size);

  if (whole != NULL)
    {
      g_string_truncate (terminal->bytes, 0);
      terminal->has_replaced = TRUE;
    }
  g_string_append_len (terminal->bytes, (const char *) bytes, (gssize) size);
  terminal->exit_code = ags_json_int (update, "exitStatus.exitCode", terminal->exit_code);
  show_output (terminal, part.execution_id, ags_json_has (update, "exitStatus"), batch);
}

void
ags_acp_calls_reject (AgsAcpCalls *self, AgsPartRecord part, const char *id, AgsBatch *batch)
{
  Call *call = id != NULL ? g_hash_table_lookup (self->calls, id) : NULL;

  if (call == NULL)
    return;

  call->is_rejected = TRUE;
  ags_batch_put_part (batch, &(AgsPartRecord){ .id = id,
                                               .execution_id = part.execution_id,
                                               .state = AGS_PART_STATE_REJECTED,
                                               .ended_at = part.started_at });
}

gboolean
ags_acp_calls_are_over (AgsAcpCalls *self)
{
  GHashTableIter iter;
  gpointer call;

  g_hash_table_iter_init (&iter, self->calls);
  while (g_hash_table_iter_next (&iter, NULL, &call))
    if (!is_over (call))
      return FALSE;

  return TRUE;
}
