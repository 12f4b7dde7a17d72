/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/ags-protocols.h"
#include "backends/qwen/ags-qwen-history.h"
#include "backends/qwen/ags-qwen-translator.h"
#include "model/ags-transcript.h"
#include "net/ags-address.h"

/* JSON is written with single quotes here. */
#define EVENT(type, turn, data) "{'type':'" type "','promptId':'" turn "','data':{" data "}}"
#define UPDATE(turn, kind, members)                                                                \
  EVENT ("session_update", turn, "'update':{'sessionUpdate':'" kind "'," members "}")
#define TEXT(text) "'content':{'type':'text','text':'" text "'}"
#define PROMPT(turn, text) UPDATE (turn, "user_message_chunk", TEXT (text))
#define SAY(turn, text) UPDATE (turn, "agent_message_chunk", TEXT (text))
#define END(turn) EVENT ("turn_complete", turn, "'stopReason':'end_turn'")
#define STORED(kind, record, text, meta)                                                           \
  "{'type':'session_update','data':{'sessionUpdate':'" kind                                        \
  "'," TEXT (text) ",'_meta':{" meta "'qwen.session.recordId':'" record "'}}}"

static const AgsSessionRecord session = { .id = "s", .folder = "/work" };

static const char *const rich_turn[] = {
  UPDATE ("p", "user_message_chunk",
          "'content':{'text':'Look','_meta':{'agentShellPromptId':'k'}}"),
  UPDATE ("p", "agent_thought_chunk", TEXT ("Hm")),
  SAY ("p", "One, "),
  EVENT ("permission_request", "p",
         "'requestId':'r','options':[{'optionId':'cancel','kind':'reject_once','name':'Reject'}],"
         "'toolCall':{'toolCallId':'t','kind':'edit','status':'pending',"
         "'rawInput':{'file_path':'/work/a'},"
         "'content':[{'type':'diff','path':'/work/a','oldText':'x\\n','newText':'y\\n'}]}"),
  SAY ("p", "two"),
  EVENT ("permission_resolved", "p",
         "'requestId':'r','outcome':{'outcome':'selected','optionId':'cancel'}"),
  UPDATE ("p", "tool_call_update", "'toolCallId':'t','status':'failed'"),
  UPDATE ("p", "agent_message_chunk", TEXT ("Inner") ",'_meta':{'parentToolCallId':'t'}"),
  UPDATE ("p", "plan", "'entries':[{'content':'Act','status':'in_progress'}]"),
  EVENT ("permission_request", "p",
         "'requestId':'q','toolCall':{'toolCallId':'inner','_meta':{'qwenQuestions':"
         "[{'question':'Which?','multiSelect':true,'options':[{'label':'A'}]}]}}"),
  EVENT ("turn_complete", "withdrawn", "'stopReason':'cancelled'"),
  UPDATE ("p", "agent_message_chunk", TEXT ("Three") ",'_meta':{'usage':{'outputTokens':7}}"),
  END ("p"),
};

#define RICH_OUTLINE                                                                               \
  "p completed: prompt-1=Look thought-2=Hm text-3=One, two t= r= plan= q= text-4=Three\n"

static JsonObject *
parse (const char *text)
{
  g_autofree char *json = g_strdelimit (g_strdup (text), "'", '"');
  JsonObject *object = ags_json_parse_object (json, -1, NULL);

  g_assert_nonnull (object);
  return object;
}

static void
follow (AgsQwenTranslator *translator, AgsTranscript *transcript, const char *text)
{
  g_autoptr (JsonObject) event = parse (text);
  g_autoptr (AgsBatch) batch = ags_qwen_translator_follow (
      translator, ags_qwen_translator_get_event_id (translator) + 1, event);

  ags_transcript_apply (transcript, batch);
}

static AgsTranscript *
play (const char *const *events, gsize n_events)
{
  g_autoptr (AgsQwenTranslator) translator = ags_qwen_translator_new (&session, "e", 0);
  AgsTranscript *transcript = ags_transcript_new ();

  for (gsize i = 0; i < n_events; i++)
    follow (translator, transcript, events[i]);

  return transcript;
}

static void
assert_outline (AgsTranscript *transcript, const char *expected)
{
  static const char *const phases[] = {
    [AGS_PHASE_RUNNING] = "running",     [AGS_PHASE_WAITING] = "waiting",
    [AGS_PHASE_COMPLETED] = "completed", [AGS_PHASE_FAILED] = "failed",
    [AGS_PHASE_CANCELLED] = "cancelled", [AGS_PHASE_INTERRUPTED] = "interrupted",
  };
  AgsKeyedList *executions = ags_transcript_get_executions (transcript);
  g_autoptr (GString) outline = g_string_new (NULL);

  for (guint i = 0; i < ags_keyed_list_get_size (executions); i++)
    {
      AgsExecution *execution = ags_keyed_list_get (executions, i);
      AgsKeyedList *parts = ags_execution_get_parts (execution);

      g_string_append_printf (outline, "%s %s:", ags_execution_get_id (execution),
                              phases[ags_execution_get_phase (execution)]);
      for (guint j = 0; j < ags_keyed_list_get_size (parts); j++)
        {
          const AgsPartRecord *part = ags_part_get_record (ags_keyed_list_get (parts, j));

          if (part->kind != AGS_PART_STEP)
            g_string_append_printf (outline, " %s=%s", part->id, part->text);
        }
      g_string_append_c (outline, '\n');
    }

  g_assert_cmpstr (outline->str, ==, expected);
}

static AgsExecution *
get_last (AgsTranscript *transcript)
{
  return ags_keyed_list_get_last (ags_transcript_get_executions (transcript));
}

static const AgsPartRecord *
get_part (AgsTranscript *transcript, const char *id)
{
  return ags_part_get_record (
      ags_keyed_list_lookup (ags_execution_get_parts (get_last (transcript)), id));
}

static void
assert_details (const AgsPartRecord *part, const char *expected)
{
  g_autofree char *details = g_variant_print (part->details, FALSE);

  g_assert_cmpstr (details, ==, expected);
}

static void
test_turn (void)
{
  g_autoptr (AgsTranscript) transcript = play (rich_turn, G_N_ELEMENTS (rich_turn));
  const AgsPartRecord *approval = get_part (transcript, "r");

  assert_outline (transcript, RICH_OUTLINE);
  g_assert_cmpstr (ags_execution_get_record (get_last (transcript))->prompt_id, ==, "k");
  g_assert_cmpint (ags_execution_get_record (get_last (transcript))->output_tokens, ==, 7);
  g_assert_cmpint (approval->state, ==, AGS_PART_STATE_FAILED);
  g_assert_cmpstr (approval->title, ==, "a");
  g_assert_cmpstr (approval->link, ==, "t");
  g_assert_cmpstr (approval->diff, ==, "--- a\n+++ a\n@@ -1,1 +1,1 @@\n-x\n+y\n");
  assert_details (approval, "[('cancel', '', '', 2)]");
  assert_details (get_part (transcript, "plan"), "[('Act', 1)]");
  assert_details (get_part (transcript, "q"), "[('', 'Which?', true, true, [('A', '')])]");
}

static void
test_cursor_resumes_anywhere (void)
{
  g_autoptr (AgsTranscript) transcript = ags_transcript_new ();
  g_autoptr (AgsQwenTranslator) first = ags_qwen_translator_new (&session, "e 'x'", 0);
  g_autofree char *cursor = ags_qwen_translator_dup_cursor (first);

  for (gsize i = 0; i < G_N_ELEMENTS (rich_turn); i++)
    {
      g_autoptr (AgsQwenTranslator) next = ags_qwen_translator_new_from_cursor (&session, cursor);

      g_assert_cmpstr (ags_qwen_translator_get_epoch (next), ==, "e 'x'");
      g_assert_null (ags_qwen_translator_follow (next, i, NULL));
      follow (next, transcript, rich_turn[i]);
      g_free (cursor);
      cursor = ags_qwen_translator_dup_cursor (next);
    }

  assert_outline (transcript, RICH_OUTLINE);
  g_assert_null (ags_qwen_translator_new_from_cursor (&session, "('e', 1)"));
}

static void
test_endings (void)
{
  static const char *const events[] = {
    PROMPT ("a", "A"),
    EVENT ("turn_error", "a", "'message':'No quota'"),
    PROMPT ("b", "B"),
    EVENT ("prompt_cancelled", "b", ""),
    SAY ("b", "Half"),
    EVENT ("turn_complete", "b", "'stopReason':'cancelled'"),
    PROMPT ("c", "C"),
    UPDATE ("c", "user_message_chunk", "'content':{'type':'image','attachmentId':'p.png'}"),
    EVENT ("turn_error", "c", "'message':'Bye','code':'daemon_shutdown'"),
    EVENT ("permission_request", "c", "'requestId':'late'"),
  };
  g_autoptr (AgsTranscript) transcript = play (events, G_N_ELEMENTS (events));

  assert_outline (transcript, "a failed: prompt-1=A error=No quota\n"
                              "b cancelled: prompt-1=B text-2=Half\n"
                              "c interrupted: prompt-1=C upload-1/p.png=\n"
                              "late waiting: late=\n");
}

/* Puts @value in place of the member or element that is the @index-th in reading order. */
static void
spoil (JsonNode *node, int *index, JsonNode *value)
{
  JsonObject *object = ags_json_as_object (node);
  JsonArray *array = ags_json_as_array (node);
  g_autoptr (GList) names = object != NULL ? json_object_get_members (object) : NULL;

  for (GList *name = names; name != NULL && *index >= 0; name = name->next)
    {
      g_autofree char *key = g_strdup (name->data);

      if ((*index)-- > 0)
        spoil (json_object_get_member (object, key), index, value);
      else
        json_object_set_member (object, key, json_node_copy (value));
    }

  for (guint i = 0; i < ags_json_length (array) && *index >= 0; i++)
    if ((*index)-- > 0)
      spoil (json_array_get_element (array, i), index, value);
    else
      {
        json_array_remove_element (array, i);
        json_array_add_element (array, json_node_copy (value));
      }
}

/* Returns FALSE once @index is past the event's last member. */
static gboolean
play_spoiled (gsize victim, int index, JsonNode *value)
{
  g_autoptr (AgsQwenTranslator) translator = ags_qwen_translator_new (&session, "e", 0);
  g_autoptr (AgsTranscript) transcript = ags_transcript_new ();
  g_autoptr (JsonObject) loaded = json_object_new ();
  g_autoptr (AgsQwenHistory) history = NULL;
  g_autoptr (AgsBatch) snapshot = NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (rich_turn); i++)
    {
      g_autoptr (JsonObject) event = parse (rich_turn[i]);
      JsonNode *node = json_node_init_object (json_node_alloc (), event);
      g_autoptr (AgsBatch) batch = NULL;

      if (i == victim)
        spoil (node, &index, value);
      json_array_add_element (ags_json_ensure_array (loaded, "liveJournal"), node);
      batch = ags_qwen_translator_follow (translator, i + 1, event);
      ags_transcript_apply (transcript, batch);
    }

  follow (translator, transcript, SAY ("next", "Still here"));
  g_assert_cmpstr (get_part (transcript, "text-1")->text, ==, "Still here");

  history = ags_qwen_history_new ("s", loaded, NULL);
  snapshot = ags_qwen_history_translate (history);
  ags_transcript_apply (transcript, snapshot);
  return index < 0;
}

static void
test_wrong_types (void)
{
  g_autoptr (JsonObject) values = parse ("{'a':[null,9223372036854775807,-1,'',[],[1,null],{}]}");
  JsonArray *array = ags_json_array (values, "a");

  for (gsize victim = 0; victim < G_N_ELEMENTS (rich_turn); victim++)
    for (guint i = 0; i < ags_json_length (array); i++)
      for (int index = 0; play_spoiled (victim, index, json_array_get_element (array, i)); index++)
        continue;
}

static void
test_unreadable_event_moves_the_cursor (void)
{
  g_autoptr (AgsQwenTranslator) translator = ags_qwen_translator_new (&session, "e", 0);
  g_autoptr (AgsBatch) batch = ags_qwen_translator_follow (translator, 5, NULL);
  g_autoptr (AgsQwenTranslator) next =
      ags_qwen_translator_new_from_cursor (&session, batch->cursor);

  g_assert_cmpuint (batch->changes->len, ==, 0);
  g_assert_cmpint (ags_qwen_translator_get_event_id (next), ==, 5);
}

static void
add_page (AgsQwenHistory *history, const char *expected_query, const char *text)
{
  g_autofree char *path = ags_qwen_history_dup_page_path (history);
  g_autoptr (JsonObject) page = parse (text);

  g_assert_true (ags_qwen_history_wants_page (history, NULL));
  g_assert_cmpstr (strchr (path, '&') + 1, ==, expected_query);
  ags_qwen_history_add_page (history, page);
}

static void
test_history_joins_disk_and_memory (void)
{
  /* clang-format off */
  g_autoptr (JsonObject) loaded = parse (
      "{'promptTerminals':[{'promptId':'b','terminal':'cancelled'}],'liveJournal':["
      UPDATE ("c", "user_message_chunk", TEXT ("C") ",'_meta':{'timestamp':30}") ","
      SAY ("c", "So far") "]}");
  const char *newest = "{'hasMore':true,'nextCursor':'x/y','events':["
      STORED ("agent_message_chunk", "4", "Half", "") ","
      STORED ("user_message_chunk", "5", "C", "'promptId':'c','timestamp':31,") "]}";
  const char *oldest = "{'hasMore':true,'nextCursor':'x/y','events':["
      STORED ("user_message_chunk", "1", "Typed", "") ","
      STORED ("agent_message_chunk", "2", "Reply", "") ","
      STORED ("user_message_chunk", "3", "B", "'promptId':'b',") "]}";
  /* clang-format on */
  g_autoptr (AgsQwenHistory) history = ags_qwen_history_new ("s", loaded, NULL);
  g_autoptr (AgsTranscript) transcript = ags_transcript_new ();
  g_autoptr (AgsBatch) batch = NULL;

  add_page (history, "direction=backward", newest);
  add_page (history, "cursor=x%2Fy", oldest);
  g_assert_false (ags_qwen_history_wants_page (history, NULL));

  batch = ags_qwen_history_translate (history);
  ags_transcript_apply (transcript, batch);
  assert_outline (transcript, "1 completed: prompt-1=Typed text-2=Reply\n"
                              "b cancelled: prompt-1=B text-2=Half\n"
                              "c running: prompt-1=C text-2=So far\n");
}

static void
test_links (void)
{
#define UUID "0234aaaa-bbbb-4ccc-8ddd-eeeeeeeeeeee"
  static const char *const cases[][4] = {
    { "http://h:1/session/" UUID "#token=a%2Bb", "http://h:1", UUID, "a+b" },
    { "https://h/qwen/session/" UUID "/?theme=dark", "https://h/qwen", UUID, NULL },
    { "http://h/qwen/#token=t", "http://h/qwen", NULL, "t" },
    { "http://h/L3dvcms/session/ses_1", NULL, NULL, NULL },
    { "http://h/#other", NULL, NULL, NULL },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GUri) address = ags_address_parse (cases[i][0], NULL, NULL, NULL);
      g_auto (AgsLink) link = { 0 };

      g_assert_cmpint (ags_protocols_find ("qwen")->parse_link (address, &link), ==,
                       cases[i][1] != NULL);
      g_assert_cmpstr (link.base_url, ==, cases[i][1]);
      g_assert_cmpstr (link.session_id, ==, cases[i][2]);
      g_assert_cmpstr (link.secret, ==, cases[i][3]);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  g_test_add_func ("/qwen/translator/turn", test_turn);
  g_test_add_func ("/qwen/translator/cursor-resumes-anywhere", test_cursor_resumes_anywhere);
  g_test_add_func ("/qwen/translator/endings", test_endings);
  g_test_add_func ("/qwen/translator/wrong-types", test_wrong_types);
  g_test_add_func ("/qwen/translator/unreadable-event", test_unreadable_event_moves_the_cursor);
  g_test_add_func ("/qwen/history/joins-disk-and-memory", test_history_joins_disk_and_memory);
  g_test_add_func ("/qwen/links", test_links);

  return g_test_run ();
}
