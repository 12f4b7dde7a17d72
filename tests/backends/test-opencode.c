/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/ags-opencode-diffs.h"
#include "backends/opencode/ags-opencode-glance.h"
#include "backends/opencode/ags-opencode-link.h"
#include "backends/opencode/v1/ags-opencode1-activity.h"
#include "backends/opencode/v1/ags-opencode1-list.h"
#include "backends/opencode/v1/ags-opencode1-tracker.h"
#include "model/ags-transcript.h"
#include "net/ags-address.h"
#include "net/ags-json.h"

/* JSON is written with single quotes here. The session is S, its prompt U, and the answer A. */
#define EVENT(type, members) "{'type':'" type "','properties':{'sessionID':'S'," members "}}"
#define STATUS(type) EVENT ("session.status", "'status':{'type':'" type "'}")
#define MESSAGE(info) EVENT ("message.updated", "'info':" info)
#define PART(part) EVENT ("message.part.updated", "'part':" part)
#define DELTA(text)                                                                                \
  EVENT ("message.part.delta", "'messageID':'A','partID':'P','field':'text','delta':'" text "'")

#define USER "{'id':'U','role':'user','time':{'created':1}}"
#define ASSISTANT(members) "{'id':'A','role':'assistant','parentID':'U'," members "}"
#define OPEN_STEP ASSISTANT ("'time':{'created':2}")
#define ENDED_STEP(members) ASSISTANT ("'time':{'created':2,'completed':9}," members)
#define OPEN_TEXT "{'id':'P','messageID':'A','type':'text','text':'','time':{'start':3}}"
#define TEXT(text)                                                                                 \
  "{'id':'P','messageID':'A','type':'text','text':'" text "','time':{'start':3,'end':4}}"
#define TOOL(name, state)                                                                          \
  "{'id':'T','messageID':'A','type':'tool','callID':'C','tool':'" name "','state':{" state "}}"
#define PROMPT "{'info':" USER ",'parts':[{'id':'Q','type':'text','text':'Hi'}]}"
#define HISTORY(step, parts) "[" PROMPT ",{'info':" step ",'parts':[" parts "]}]"
#define ASK                                                                                        \
  EVENT ("permission.asked",                                                                       \
         "'id':'R','permission':'bash','patterns':['a','b'],'always':['a *'],"                     \
         "'metadata':{'command':'a; b'},'tool':{'messageID':'A','callID':'C'}")

typedef struct
{
  AgsOpencode1Tracker *tracker;
  AgsTranscript *transcript;
} Fixture;

static JsonNode *
parse (const char *text)
{
  g_autofree char *json = g_strdelimit (g_strdup (text), "'", '"');
  g_autoptr (GError) error = NULL;
  JsonNode *node = ags_json_parse (json, -1, &error);

  g_assert_no_error (error);
  return node;
}

static void
read_history (Fixture *fixture, JsonNode *history, const char *status, gboolean is_starting)
{
  g_autoptr (JsonNode) session = parse ("{'id':'S','directory':'/work'}");
  g_autoptr (JsonNode) event = parse (status);
  g_autoptr (AgsOpencodeActivity) activity = ags_opencode_activity_new ();
  g_autoptr (GPtrArray) messages = g_ptr_array_new ();
  g_autoptr (AgsBatch) batch = NULL;

  for (guint i = 0; i < ags_json_length (ags_json_as_array (history)); i++)
    g_ptr_array_add (messages, ags_json_object_at (ags_json_as_array (history), i));
  ags_opencode1_activity_apply (activity, ags_json_as_object (event));

  g_clear_pointer (&fixture->tracker, ags_opencode1_tracker_free);
  fixture->tracker = ags_opencode1_tracker_new (ags_json_as_object (session), activity);
  batch = ags_batch_new (AGS_BATCH_SNAPSHOT);
  ags_opencode1_tracker_read_history (fixture->tracker, messages, is_starting, batch);
  ags_transcript_apply (fixture->transcript, batch);
}

static void
snapshot (Fixture *fixture, const char *history, const char *status)
{
  g_autoptr (JsonNode) node = parse (history);

  read_history (fixture, node, status, FALSE);
}

static void
apply (Fixture *fixture, JsonNode *event)
{
  g_autoptr (AgsBatch) batch =
      ags_opencode1_tracker_apply (fixture->tracker, ags_json_as_object (event), NULL);

  if (batch != NULL)
    ags_transcript_apply (fixture->transcript, batch);
}

static void
feed (Fixture *fixture, const char *event)
{
  g_autoptr (JsonNode) node = parse (event);

  apply (fixture, node);
}

static void
begin_turn (Fixture *fixture)
{
  snapshot (fixture, HISTORY (OPEN_STEP, ""), STATUS ("busy"));
}

static AgsExecution *
get_turn (Fixture *fixture)
{
  return ags_keyed_list_get_last (ags_transcript_get_executions (fixture->transcript));
}

static AgsPart *
find_part (Fixture *fixture, const char *id)
{
  return ags_keyed_list_lookup (ags_execution_get_parts (get_turn (fixture)), id);
}

static const AgsPartRecord *
get_part (Fixture *fixture, const char *id)
{
  g_assert_nonnull (find_part (fixture, id));
  return ags_part_get_record (find_part (fixture, id));
}

static gsize
count_gaps (Fixture *fixture)
{
  gsize n_gaps;

  ags_part_get_gaps (find_part (fixture, "P"), &n_gaps);
  return n_gaps;
}

#define assert_phase(phase)                                                                        \
  g_assert_cmpint (ags_execution_get_phase (get_turn (fixture)), ==, AGS_PHASE_##phase)

static void
set_up (Fixture *fixture, gconstpointer data)
{
  fixture->transcript = ags_transcript_new ();
  snapshot (fixture, "[]", STATUS ("idle"));
}

static void
tear_down (Fixture *fixture, gconstpointer data)
{
  ags_opencode1_tracker_free (fixture->tracker);
  g_object_unref (fixture->transcript);
}

static void
test_stored_prompt_is_pending (Fixture *fixture, gconstpointer data)
{
  g_autoptr (JsonNode) history = parse ("[" PROMPT "]");

  feed (fixture, MESSAGE (USER));
  feed (fixture, STATUS ("idle"));
  assert_phase (PENDING);
  read_history (fixture, history, STATUS ("idle"), TRUE);
  assert_phase (PENDING);
  read_history (fixture, history, STATUS ("idle"), FALSE);
  assert_phase (INTERRUPTED);
  feed (fixture, STATUS ("busy"));
  assert_phase (RUNNING);
}

static void
test_early_idle_waits_for_the_text (Fixture *fixture, gconstpointer data)
{
  begin_turn (fixture);
  feed (fixture, PART (OPEN_TEXT));
  feed (fixture, EVENT ("session.error", "'error':{'name':'MessageAbortedError'}"));
  feed (fixture, STATUS ("idle"));
  assert_phase (RUNNING);
  feed (fixture, PART (TEXT ("Half")));
  feed (fixture, MESSAGE (ENDED_STEP ("'error':{'name':'MessageAbortedError'}")));
  assert_phase (CANCELLED);
  g_assert_cmpstr (get_part (fixture, "P")->text, ==, "Half");
  g_assert_null (find_part (fixture, "error"));
}

static void
test_events_from_before_the_snapshot (Fixture *fixture, gconstpointer data)
{
  static const char *const events[] = {
    MESSAGE (USER), STATUS ("busy"), MESSAGE (OPEN_STEP), PART (OPEN_TEXT), DELTA ("Whole"),
  };

  snapshot (fixture, HISTORY (ENDED_STEP ("'finish':'stop'"), TEXT ("Whole")), STATUS ("idle"));
  for (gsize i = 0; i < G_N_ELEMENTS (events); i++)
    {
      feed (fixture, events[i]);
      assert_phase (COMPLETED);
      g_assert_cmpstr (get_part (fixture, "P")->text, ==, "Whole");
    }
}

static void
test_part_that_opened_after_subscribing (Fixture *fixture, gconstpointer data)
{
  snapshot (fixture, HISTORY (OPEN_STEP, OPEN_TEXT), STATUS ("busy"));
  g_assert_cmpuint (count_gaps (fixture), ==, 1);
  feed (fixture, PART (OPEN_TEXT));
  feed (fixture, DELTA ("All"));
  g_assert_cmpuint (count_gaps (fixture), ==, 0);
  g_assert_cmpstr (get_part (fixture, "P")->text, ==, "All");
}

static void
test_retry_drops_broken_text (Fixture *fixture, gconstpointer data)
{
  begin_turn (fixture);
  feed (fixture, PART (OPEN_TEXT));
  feed (fixture, DELTA ("Bro"));
  feed (fixture, EVENT ("session.status", "'status':{'type':'retry','message':'Full','next':7}"));
  g_assert_null (find_part (fixture, "P"));
  g_assert_cmpstr (get_part (fixture, "retry-7")->text, ==, "Full");
  g_assert_cmpint (get_part (fixture, "retry-7")->state, ==, AGS_PART_STATE_ACTIVE);

  snapshot (fixture, HISTORY (OPEN_STEP, OPEN_TEXT ",{'id':'X','type':'step-start'}"),
            STATUS ("busy"));
  g_assert_null (find_part (fixture, "P"));
}

static void
test_endings_in_history (Fixture *fixture, gconstpointer data)
{
  snapshot (fixture, HISTORY (ENDED_STEP ("'finish':'tool-calls'"), ""), STATUS ("busy"));
  assert_phase (RUNNING);
  snapshot (fixture, HISTORY (ENDED_STEP ("'finish':'tool-calls'"), ""), STATUS ("idle"));
  assert_phase (INTERRUPTED);
  snapshot (fixture,
            HISTORY (ENDED_STEP ("'finish':'tool-calls'"), TOOL ("bash", "'status':'error'")),
            STATUS ("idle"));
  assert_phase (COMPLETED);
}

static void
test_old_prompt_is_not_new (Fixture *fixture, gconstpointer data)
{
  feed (fixture, MESSAGE ("{'id':'old','role':'user','summary':{'diffs':[]}}"));
  g_assert_null (get_turn (fixture));
}

static void
test_error_holds_no_key (Fixture *fixture, gconstpointer data)
{
  begin_turn (fixture);
  feed (fixture, MESSAGE (ENDED_STEP (
                     "'error':{'name':'APIError','data':{'statusCode':401,'responseBody':'secret',"
                     "'message':'Bad key sk-abcdef123456\\n    at run (x.js:1)'}}")));
  g_assert_cmpstr (get_part (fixture, "error")->text, ==,
                   "The model’s provider did not accept the agent’s sign-in.\nBad key …");
}

static void
test_usage_adds_up (Fixture *fixture, gconstpointer data)
{
  const AgsExecutionRecord *record;

  begin_turn (fixture);
  for (guint i = 0; i < 2; i++)
    feed (fixture, MESSAGE (ENDED_STEP ("'cost':0.25,'tokens':{'input':10,'output':1}")));
  feed (fixture, MESSAGE ("{'id':'B','role':'assistant','parentID':'U','modelID':'m','cost':0.5,"
                          "'tokens':{'input':5,'reasoning':2,'cache':{'read':100}}}"));

  record = ags_execution_get_record (get_turn (fixture));
  g_assert_cmpint (record->input_tokens, ==, 115);
  g_assert_cmpint (record->output_tokens, ==, 3);
  g_assert_cmpfloat (record->cost, ==, 0.75);
  g_assert_cmpstr (record->model, ==, "m");
}

static void
test_request_before_its_tool (Fixture *fixture, gconstpointer data)
{
  begin_turn (fixture);
  feed (fixture, ASK);
  assert_phase (WAITING);
  g_assert_cmpstr (get_part (fixture, "R")->input, ==, "a; b");
  feed (fixture, PART (TOOL ("bash", "'status':'pending'")));
  g_assert_cmpstr (get_part (fixture, "R")->link, ==, "T");
  feed (fixture, STATUS ("idle"));
  g_assert_cmpint (get_part (fixture, "R")->state, ==, AGS_PART_STATE_CUT);
}

static void
test_paths_and_new_files (Fixture *fixture, gconstpointer data)
{
  begin_turn (fixture);
  feed (fixture, PART (TOOL ("write", "'status':'running','input':{'filePath':'/workshop/a'}")));
  g_assert_cmpstr (get_part (fixture, "T")->title, ==, "/workshop/a");
  feed (fixture, PART (TOOL ("write", "'status':'completed','metadata':{'exists':false},"
                                      "'input':{'filePath':'/work/a','content':'x\\n\\ny'}")));
  g_assert_cmpstr (get_part (fixture, "T")->diff, ==,
                   "--- /dev/null\n+++ a\n@@ -0,0 +1,3 @@\n+x\n+\n+y\n");
}

typedef void (*Visit) (Fixture *fixture, JsonNode *root);

/* Visits @root with each value below @node replaced by each kind of nonsense in turn. */
static void
spoil (Fixture *fixture, JsonNode *root, JsonNode *node, Visit visit)
{
  static const char *const nonsense[] = {
    "null", "true", "-1e300", "9223372036854775807", "''", "'U'", "'S'", "[]", "[null,1]", "{}",
  };
  g_autoptr (GList) children = NULL;

  if (JSON_NODE_HOLDS_OBJECT (node))
    children = json_object_get_values (json_node_get_object (node));
  else if (JSON_NODE_HOLDS_ARRAY (node))
    children = json_array_get_elements (json_node_get_array (node));

  for (GList *link = children; link != NULL; link = link->next)
    spoil (fixture, root, link->data, visit);

  for (gsize i = 0; i < G_N_ELEMENTS (nonsense); i++)
    {
      g_autofree char *whole = ags_json_to_string (root, FALSE);
      g_autofree char *piece = ags_json_to_string (node, FALSE);
      g_autoptr (GString) text = g_string_new (whole);
      g_autoptr (JsonNode) spoilt = NULL;

      /* Equal values elsewhere go too. A match within a name or a number is no longer JSON. */
      g_string_replace (text, piece, nonsense[i], 0);
      spoilt = ags_json_parse (g_strdelimit (text->str, "'", '"'), -1, NULL);
      if (spoilt != NULL)
        visit (fixture, spoilt);
    }
}

static void
visit_event (Fixture *fixture, JsonNode *event)
{
  g_autoptr (AgsOpencodeActivity) activity = ags_opencode_activity_new ();
  g_autoptr (AgsOpencodeRoster) roster = ags_opencode_roster_new (activity);

  ags_batch_unref (ags_opencode1_list_apply (roster, ags_json_as_object (event)));

  g_object_unref (fixture->transcript);
  fixture->transcript = ags_transcript_new ();
  begin_turn (fixture);
  apply (fixture, event);
  feed (fixture, MESSAGE ("{'id':'next','role':'user'}"));
  g_assert_cmpstr (ags_execution_get_id (get_turn (fixture)), ==, "next");
}

static void
visit_history (Fixture *fixture, JsonNode *history)
{
  g_autoptr (AgsOpencodeActivity) activity = ags_opencode_activity_new ();

  read_history (fixture, history, STATUS ("busy"), FALSE);
  read_history (fixture, history, STATUS ("idle"), FALSE);
  g_assert_null (ags_transcript_get_live (fixture->transcript));
  ags_opencode1_tracker_is_behind (fixture->tracker, NULL, ags_json_as_array (history), activity,
                                   FALSE);
}

static void
test_wrong_types (Fixture *fixture, gconstpointer data)
{
  static const char *const events[] = {
    ASK,
    DELTA ("x"),
    MESSAGE (USER),
    MESSAGE (ENDED_STEP ("'cost':5,'tokens':{'input':6,'cache':{'read':6}},"
                         "'error':{'name':'APIError','data':{'message':'m'}}")),
    PART (TEXT ("x")),
    PART ("{'id':'F','messageID':'U','type':'file','filename':'f'}"),
    PART (TOOL ("todowrite", "'status':'completed','input':{'todos':[{'content':'c'}]}")),
    PART (TOOL ("question", "'status':'completed','metadata':{'answers':[['a']]},"
                            "'input':{'questions':[{'question':'q'}]}")),
    PART (TOOL ("task", "'status':'completed','output':'<task_result>\\n</task_result>',"
                        "'metadata':{'sessionId':'K'}")),
    PART (
        TOOL ("write", "'input':{'filePath':'/work/','content':'c'},'metadata':{'exists':false}")),
    EVENT ("question.asked", "'id':'R','questions':[{'question':'q','options':[{'label':'l'}]}]"),
    EVENT ("permission.replied", "'requestID':'R','reply':'reject'"),
    EVENT ("message.removed", "'messageID':'A'"),
    EVENT ("message.part.removed", "'messageID':'U','partID':'Q'"),
    EVENT ("session.status", "'status':{'type':'retry','message':'m','next':7}"),
    EVENT ("session.error", "'error':{'name':'X'}"),
    EVENT ("session.created", "'info':{'id':'K','parentID':'S'}"),
    EVENT ("session.updated", "'info':{'id':'S','title':'t','revert':{'messageID':'A'}}"),
    EVENT ("session.deleted", "'info':{'id':'S'}"),
  };
  g_autoptr (JsonNode) history =
      parse (HISTORY (ENDED_STEP ("'finish':'stop'"), OPEN_TEXT "," TOOL ("bash", "'input':{}")));

  for (gsize i = 0; i < G_N_ELEMENTS (events); i++)
    {
      g_autoptr (JsonNode) event = parse (events[i]);

      spoil (fixture, event, event, visit_event);
    }

  spoil (fixture, history, history, visit_history);
}

static void
test_peeking (void)
{
  static const struct
  {
    const char *data, *type, *session;
  } cases[] = {
    { "{'id':'e','type':'a.b','properties':{'sessionID':'S'}}", "a.b", "S" },
    { "{'directory':'/a\\'type\\':','payload':{'type':'sync'}}", "sync", NULL },
    { "{'properties':{'part':{'type':'text','sessionID':'S'}},'type':'a.b'}", NULL, NULL },
    { "{'type':'a\\u002eb','properties':{'sessionID':'S", NULL, NULL },
    { "", NULL, NULL },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *data = g_strdelimit (g_strdup (cases[i].data), "'", '"');
      g_autofree char *type = ags_opencode_peek_type (data);
      g_autofree char *session = ags_opencode_peek_session (data);

      g_assert_cmpstr (type, ==, cases[i].type);
      g_assert_cmpstr (session, ==, cases[i].session);
    }
}

static void
test_links (void)
{
  static const struct
  {
    const char *address, *base_url, *session_id, *secret;
  } cases[] = {
    { "http://h:1/L3RtcC_DqQ/session/ses_1", "http://h:1", "ses_1" },
    { "https://h/a/b/L3RtcC_DqQ/session/", "https://h/a/b" },
    { "https://h/a/L3RtcA", "https://h/a" },
    { "http://[::1]:2/a/server/aHR0cDovL2g/session/ses_2#end", "http://[::1]:2/a", "ses_2" },
    { "http://h/?auth_token=b3BlbmNvZGU6YTpi", "http://h", NULL, "a:b" },
    { "http://h" },
    { "http://h/opencode" },
    { "http://h/session/ses_1" },
    { "http://h/agents/session/1?token=x" },
    { "http://h/%FF/session/x?auth_token=%FF" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GUri) address = ags_address_parse (cases[i].address, NULL, NULL, NULL);
      g_auto (AgsLink) link = { 0 };

      g_assert_cmpint (ags_opencode_parse_link (address, &link), ==, cases[i].base_url != NULL);
      g_assert_cmpstr (link.base_url, ==, cases[i].base_url);
      g_assert_cmpstr (link.session_id, ==, cases[i].session_id);
      g_assert_cmpstr (link.secret, ==, cases[i].secret);
    }
}

static void
test_net_changes (void)
{
  /* The newest turn first. */
  static const char *const turns[] = {
    "[{'file':'sub/a','patch':'x\\n@@ -1 +1 @@\\n-two\\n+three\\n\\\\ No newline\\n'},"
    " {'file':'sub/brief','status':'deleted','patch':'x\\n@@ -1 +0,0 @@\\n-x\\n'},"
    " {'file':'\\'sub/t\\\\tb\\'','additions':1,'patch':'x\\n'}]",
    "[{'file':'sub/a','patch':'x\\n@@ -1 +1 @@\\n-one\\n+two\\n'},"
    " {'file':'sub/brief','status':'added','patch':'x\\n@@ -0,0 +1 @@\\n+x\\n'},"
    " {'file':'sub/cut','patch':'x\\n@@ \\n\\\\\\n\\\\\\n-'}, {'patch':1}, null]",
  };
  g_autoptr (AgsNetDiff) diff = ags_net_diff_new ();
  g_autofree char *text = NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (turns); i++)
    {
      g_autofree char *json = g_strdelimit (g_strdup (turns[i]), "'", '"');
      g_autoptr (JsonNode) files = ags_json_parse (json, -1, NULL);

      ags_opencode_add_earlier_turn (diff, ags_json_as_array (files));
    }

  text = ags_net_diff_format (diff, "sub");
  g_assert_cmpstr (text, ==,
                   "diff --git a/a b/a\n--- a/a\n+++ b/a\n"
                   "@@ -1,1 +1,1 @@\n-one\n+three\n\\ No newline at end of file\n"
                   "diff --git \"a/t\\011b\" \"b/t\\011b\"\n"
                   "Withheld lines\n");
}

int
main (int argc, char **argv)
{
  static const struct
  {
    const char *path;
    void (*run) (Fixture *fixture, gconstpointer data);
  } tests[] = {
    { "/opencode/stored-prompt-is-pending", test_stored_prompt_is_pending },
    { "/opencode/early-idle-waits-for-the-text", test_early_idle_waits_for_the_text },
    { "/opencode/events-from-before-the-snapshot", test_events_from_before_the_snapshot },
    { "/opencode/part-that-opened-after-subscribing", test_part_that_opened_after_subscribing },
    { "/opencode/retry-drops-broken-text", test_retry_drops_broken_text },
    { "/opencode/endings-in-history", test_endings_in_history },
    { "/opencode/old-prompt-is-not-new", test_old_prompt_is_not_new },
    { "/opencode/error-holds-no-key", test_error_holds_no_key },
    { "/opencode/usage-adds-up", test_usage_adds_up },
    { "/opencode/request-before-its-tool", test_request_before_its_tool },
    { "/opencode/paths-and-new-files", test_paths_and_new_files },
    { "/opencode/wrong-types", test_wrong_types },
  };

  g_test_init (&argc, &argv, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (tests); i++)
    g_test_add (tests[i].path, Fixture, NULL, set_up, tests[i].run, tear_down);
  g_test_add_func ("/opencode/peeking", test_peeking);
  g_test_add_func ("/opencode/links", test_links);
  g_test_add_func ("/opencode/net-changes", test_net_changes);

  return g_test_run ();
}
