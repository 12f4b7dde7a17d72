/* SPDX-License-Identifier: GPL-3.0-or-later */

/* These pin the formats that docs/search.md promises. */

#include "ags-test-transcript.h"
#include "export/ags-document.h"
#include "net/ags-json.h"

#define PUT(batch, ...) ags_batch_put_part (batch, &(AgsPartRecord){ __VA_ARGS__ })

static AgsDocument *
make_document (const char *problem)
{
  g_autoptr (AgsServer) server =
      ags_server_new (&(AgsServerRecord){ (char *) "s", (char *) "kind", (char *) "Name",
                                          .address = (char *) "https://gateway.example" });
  g_autoptr (AgsSession) session =
      ags_session_new ("s", &(AgsSessionRecord){ "one", "<b>*Tea*</b>", "/f" });
  g_autoptr (AgsTranscript) transcript = ags_transcript_new ();
  g_autoptr (AgsBatch) batch = ags_batch_new (AGS_BATCH_SNAPSHOT);
  AgsExecution *execution;
  AgsDocument *document;

  ags_batch_put_execution (batch, &(AgsExecutionRecord){ "e", .phase = AGS_PHASE_CANCELLED,
                                                         .started_at = 86400005, .input_tokens = 3,
                                                         .output_tokens = 4, .cost = 0.5 });
  PUT (batch, "a", "e", AGS_PART_PROMPT, AGS_PART_STATE_DONE, .text = "Look\r\n\n```");
  PUT (batch, "b", "e", AGS_PART_FILE, AGS_PART_STATE_DONE, .name = "image/png", "a.png", "AA==");
  PUT (batch, "c", "e", AGS_PART_STEP, AGS_PART_STATE_DONE, .title = "model");
  PUT (batch, "d", "e", AGS_PART_REASONING, AGS_PART_STATE_DONE, .text = "Hm");
  PUT (batch, "e", "e", AGS_PART_TOOL, AGS_PART_STATE_FAILED, AGS_TOOL_COMMAND, "bash", "env",
       "env", "KEY=hunter22\n```\x1f");
  PUT (batch, "f", "e", AGS_PART_PLAN, AGS_PART_STATE_DONE,
       .details = g_variant_new_parsed ("[('Use hunter22', uint32 2), ('Pour', 0)]"));
  PUT (batch, "g", "e", AGS_PART_TEXT, AGS_PART_STATE_CUT, .text = "茶 so\n~~~c\nint");
  ags_transcript_apply (transcript, batch);
  execution = ags_keyed_list_get (ags_transcript_get_executions (transcript), 0);
  ags_part_set_gaps (ags_keyed_list_get_last (ags_execution_get_parts (execution)),
                     (guint32[]){ strlen ("茶 ") }, 1);

  document = ags_document_new (server, session, transcript, problem);
  document->exported_at = 1000;
  ags_document_conceal (document, (const char *[]){ "hunter22", "env", NULL });
  return document;
}

static void
test_markdown (void)
{
  g_autoptr (AgsDocument) document = make_document ("No route.");
  g_autofree char *text = ags_document_to_markdown (document);

  g_assert_cmpstr (text, ==,
                   "# \\<b\\>\\*Tea\\*\\</b\\>\n\n"
                   "- Server: Name\n- Folder: /f\n- Exported: 1970-01-01 00:00 +00:00\n\n"
                   "**Messages may be missing:** No route.\n\n"
                   "## You\n\n> Look\n>\n> ```\n\n**File:** a.png\n\n"
                   "## Agent\n\n> **Reasoning**\n>\n> Hm\n\n"
                   "**Failed tool:** bash\n\n```sh\nenv\n```\n\n"
                   "````text\nKEY=********\n```\x1f\n````\n\n"
                   "**Plan:**\n\n- [x] Use \\*\\*\\*\\*\\*\\*\\*\\*\n- [ ] Pour\n\n"
                   "茶\n\n*Some text was missed here.*\n\nso\n~~~c\nint\n~~~\n\n"
                   "*This turn was stopped.*\n");
}

static void
test_terminal_text (void)
{
  g_autoptr (AgsDocument) document = make_document (NULL);
  GArray *parts = g_array_index (document->turns, AgsDocumentTurn, 0).parts;
  AgsDocumentPart *reply = &g_array_index (parts, AgsDocumentPart, parts->len - 1);
  g_autofree char *json = NULL;
  g_autofree char *text = NULL;

  ags_part_record_update (
      &g_array_index (parts, AgsDocumentPart, 4).record,
      &(AgsPartRecord){ .input = "printf '\033c'",
                        .text = "1%\r\033[32m100%\033[0m\r\nhun\033[1mter22\033[m" });
  ags_part_record_update (&reply->record, &(AgsPartRecord){ .text = "\033[1ma\033[mb" });
  g_array_index (reply->gaps, guint32, 0) = strlen ("\033[1ma");

  json = ags_document_write (document, AGS_FORMAT_JSON, (const char *[]){ NULL });
  g_assert_nonnull (strstr (json, "1%\\r\\u001b[32m"));

  text = ags_document_write (document, AGS_FORMAT_MARKDOWN, (const char *[]){ "hunter22", NULL });
  g_assert_nonnull (strstr (text, "```sh\nprintf '␛c'\n```\n\n```text\n100%\n********\n```\n"));
  g_assert_nonnull (strstr (text, "\na\n\n*Some text was missed here.*\n\nb\n"));
}

static void
test_json (void)
{
  g_autoptr (AgsDocument) document = make_document (NULL);
  g_autofree char *text = ags_document_to_json (document);
  g_autoptr (JsonNode) parsed = ags_json_parse (text, -1, NULL);
  g_autofree char *compact = g_strdelimit (ags_json_to_string (parsed, FALSE), "\"", '\'');

  g_assert_cmpstr (
      compact, ==,
      "{'format':'agent-shell-session','version':1,'exported_at':'1970-01-01T00:00:01.000Z',"
      "'complete':true,'server':{'name':'Name','kind':'kind'},"
      "'session':{'id':'one','type':'chat','title':'<b>*Tea*</b>','folder':'/f'},"
      "'turns':[{'id':'e','state':'cancelled','started_at':'1970-01-02T00:00:00.005Z',"
      "'tokens':{'input':3,'output':4,'total':7},'cost_usd':0.5,'parts':["
      "{'id':'a','type':'prompt','state':'done','text':'Look\\r\\n\\n```'},"
      "{'id':'b','type':'file','state':'done','media_type':'image/png','title':'a.png',"
      "'base64':'AA=='},"
      "{'id':'d','type':'reasoning','state':'done','text':'Hm'},"
      "{'id':'e','type':'tool','state':'failed','action':'command','name':'bash','title':'env',"
      "'input':'env','output':'KEY=********\\n```\\u001f'},"
      "{'id':'f','type':'plan','state':'done','steps':[{'text':'Use ********','state':'done'},"
      "{'text':'Pour','state':'pending'}]},"
      "{'id':'g','type':'text','state':'unfinished','text':'茶 so\\n~~~c\\nint','gaps':[2]}]}]}");
}

static void
test_file_names (void)
{
  static const char *const names[][2] = {
    { "../../etc/passwd", "etc passwd.md" },
    { "-rf ~/*", "rf ~.md" },
    { "C:\\a\n\tb?. ", "C a b.md" },
    { "100% 绿茶 \xe2\x80\x8f%s", "100% 绿茶 %s.md" },
    { " ../ ", "Session.md" },
  };
  g_autoptr (GString) title = g_string_new (NULL);
  g_autofree char *long_name = NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    {
      g_autofree char *name = ags_document_name_file (names[i][0], AGS_FORMAT_MARKDOWN);

      g_assert_cmpstr (name, ==, names[i][1]);
    }

  while (title->len < 1000)
    g_string_append (title, "a茶");
  long_name = ags_document_name_file (title->str, AGS_FORMAT_JSON);
  g_assert_true (g_utf8_validate (long_name, -1, NULL));
  g_assert_cmpuint (strlen (long_name), <, 140);
}

int
main (int argc, char **argv)
{
  g_setenv ("TZ", "UTC", TRUE);
  g_test_init (&argc, &argv, NULL);

  g_test_add_func ("/document/markdown", test_markdown);
  g_test_add_func ("/document/terminal-text", test_terminal_text);
  g_test_add_func ("/document/json", test_json);
  g_test_add_func ("/document/file-names", test_file_names);

  return g_test_run ();
}
