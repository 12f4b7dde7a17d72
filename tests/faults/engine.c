/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The app with no window: `engine DATA-FOLDER [--hurried]` reads one JSON command a line, and
 * answers each with a line that holds "result" or "error". tests/support/engine.py is the other
 * end. */

#include "config.h"

#include "../backends/view.h"
#include "base/ags-fiber.h"
#include "hurried-clock.h"
#include "net/ags-http.h"
#include "net/ags-json.h"
#include "sync/ags-agents.h"
#include "sync/ags-machines.h"

#include <gio/gunixinputstream.h>
#include <stdio.h>
#include <unistd.h>

typedef struct
{
  AgsClock *clock;
  AgsEngine *engine;
  AgsServer *server;
  AgsConversation *conversation;
  GAsyncResult *result;

  /* Of the command in hand. */
  JsonObject *arguments;
  JsonObject *reply;
  GError *error;
} Driver;

static void
done_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  Driver *self = user_data;

  g_set_object (&self->result, result);
}

/* Call straight after starting something that reports to done_cb (). */
static GAsyncResult *
wait_for_result (Driver *self)
{
  g_clear_object (&self->result);
  while (self->result == NULL)
    g_main_context_iteration (NULL, TRUE);

  return self->result;
}

static const char *
argument (Driver *self, const char *name)
{
  return ags_json_string (self->arguments, name);
}

static void
close_conversation (Driver *self)
{
  if (self->conversation != NULL)
    ags_engine_close (self->engine, g_steal_pointer (&self->conversation));
}

static void
do_connect (Driver *self)
{
  AgsAccess access = { .secret = (char *) argument (self, "secret") };

  ags_engine_connect_async (self->engine, argument (self, "address"), &access, 0, NULL, done_cb,
                            self);
  self->server =
      ags_engine_connect_finish (self->engine, wait_for_result (self), NULL, &self->error);
}

/* Takes @session, which may be NULL. */
static void
show (Driver *self, AgsSession *session)
{
  if (session == NULL)
    return;

  close_conversation (self);
  self->conversation = ags_engine_open (self->engine, session);
  g_set_object (&self->server, ags_conversation_get_server (self->conversation));
  g_object_unref (session);
  while (!ags_conversation_is_restored (self->conversation))
    g_main_context_iteration (NULL, TRUE);
}

static void
do_open (Driver *self)
{
  ags_engine_find_session_async (self->engine, self->server, argument (self, "session"), NULL,
                                 done_cb, self);
  show (self, ags_engine_find_session_finish (self->engine, wait_for_result (self), &self->error));
}

static void
do_open_last (Driver *self)
{
  AgsSession *session = ags_engine_get_last_session (self->engine);

  ags_json_set_boolean (self->reply, "result", session != NULL);
  show (self, session != NULL ? g_object_ref (session) : NULL);
}

static void
do_start_agent (Driver *self)
{
  AgsLocalAgent *agent =
      ags_engine_find_agent (self->engine, argument (self, "machine"), argument (self, "name"));

  ags_engine_start_local_async (self->engine, agent, argument (self, "folder"), FALSE, NULL,
                                done_cb, self);
  show (self, ags_engine_start_finish (self->engine, wait_for_result (self), &self->error));
}

static void
run_in_fiber (Driver *self, AgsFiberTaskFunc func)
{
  ags_fiber_run_async (self->engine, func, self, NULL, NULL, done_cb, self);
  ags_fiber_run_finish (self->engine, wait_for_result (self), &self->error);
}

/* Agrees to all, and counts the questions for a secret. */
static char *
answer_ssh (const AgsSshQuestion *question, gpointer user_data)
{
  Driver *self = user_data;

  if (question->kind != AGS_SSH_ASK_PASSWORD)
    return g_strdup ("yes");

  ags_json_set_int (self->reply, "result", ags_json_int (self->reply, "result", 0) + 1);
  return g_strdup (argument (self, "secret"));
}

static gpointer
add_machine (gpointer engine, gpointer self, GError **error)
{
  AgsMachine *machine =
      ags_engine_add_machine (engine, argument (self, "machine"), answer_ssh, self, error);

  g_clear_object (&machine);
  return NULL;
}

static void
do_add_machine (Driver *self)
{
  run_in_fiber (self, add_machine);
}

static gpointer
remove_machine (gpointer engine, gpointer data, GError **error)
{
  Driver *self = data;
  AgsMachine *machine = ags_engine_find_machine (engine, argument (self, "machine"));
  g_auto (GStrv) left = NULL;

  if (!ags_machine_reach (machine, NULL, NULL, error)
      || !ags_engine_clear_machine (engine, machine, &left, error))
    return NULL;

  for (GStrv sentence = left; *sentence != NULL; sentence++)
    json_array_add_string_element (ags_json_ensure_array (self->reply, "result"), *sentence);
  ags_engine_remove_machine (engine, machine);
  return NULL;
}

static void
do_remove_machine (Driver *self)
{
  ags_json_ensure_array (self->reply, "result");
  run_in_fiber (self, remove_machine);
  close_conversation (self);
}

static void
do_is_reached (Driver *self)
{
  ags_json_set_boolean (self->reply, "result",
                        ags_host_is_reached (ags_get_host (argument (self, "machine"))));
}

static void
do_wake (Driver *self)
{
  ags_engine_wake (self->engine);
}

static void
do_attach (Driver *self)
{
  AgsDraft *draft = ags_conversation_get_draft (self->conversation);
  g_autoptr (GFile) file = g_file_new_for_path (argument (self, "path"));

  ags_draft_attach_files_async (draft, &(GSList){ file }, done_cb, self);
  ags_draft_attach_finish (draft, wait_for_result (self), &self->error);
}

/* A page of them, if there are any. */
static void
do_load_older (Driver *self)
{
  gboolean has_older =
      ags_transcript_get_has_older (ags_conversation_get_transcript (self->conversation));

  ags_json_set_boolean (self->reply, "result", has_older);
  if (has_older)
    ags_history_load_older (ags_conversation_get_history (self->conversation));
}

static void
do_send (Driver *self)
{
  ags_conversation_send_async (self->conversation, argument (self, "text"), FALSE, done_cb, self);
  ags_conversation_send_finish (self->conversation, wait_for_result (self), &self->error);
}

static void
do_resend (Driver *self)
{
  AgsKeyedList *outbox = ags_outbox_get_prompts (ags_conversation_get_outbox (self->conversation));

  ags_outbox_resend (ags_conversation_get_outbox (self->conversation),
                     ags_keyed_list_lookup (outbox, argument (self, "prompt")));
}

static void
do_approve (Driver *self)
{
  AgsExecution *execution =
      ags_conversation_find_execution (self->conversation, argument (self, "execution"));
  AgsPart *request =
      ags_keyed_list_lookup (ags_execution_get_parts (execution), argument (self, "request"));

  /* It may have gone since the test saw it. */
  if (request == NULL)
    return;

  ags_controls_answer (
      ags_conversation_get_controls (self->conversation), request,
      &(AgsAnswer){ .choice = argument (self, "choice"), .reason = argument (self, "reason") });
}

static void
do_stop (Driver *self)
{
  ags_conversation_stop (self->conversation);
}

static void
do_retry (Driver *self)
{
  ags_conversation_retry (self->conversation);
}

static void
do_hurry (Driver *self)
{
  hurried_clock_set_hurrying (HURRIED_CLOCK (self->clock),
                              ags_json_boolean (self->arguments, "on"));
}

static void
do_get_sessions (Driver *self)
{
  AgsKeyedList *sessions = ags_server_get_sessions (self->server);

  ags_json_ensure_array (self->reply, "result");
  for (guint i = 0; i < ags_keyed_list_get_size (sessions); i++)
    {
      AgsSession *session = ags_keyed_list_get (sessions, i);
      JsonObject *object = ags_json_append_object (self->reply, "result");

      ags_json_set_string (object, "title", ags_session_get_title (session));
      ags_json_set_int (object, "status", ags_session_get_status (session));
    }
}

static void
do_get_notice (Driver *self)
{
  const AgsNotice *notice = ags_conversation_get_notice (self->conversation);

  ags_json_set_int (self->reply, "result.kind", notice->kind);
  ags_json_set_int (self->reply, "result.attempt", notice->attempt);
  ags_json_set_string (self->reply, "result.cause", notice->advice ?: notice->cause);
}

static void
describe_execution (JsonObject *object, AgsExecution *execution)
{
  AgsKeyedList *parts = ags_execution_get_parts (execution);

  ags_json_set_string (object, "id", ags_execution_get_id (execution));
  ags_json_set_int (object, "phase", ags_execution_get_phase (execution));
  ags_json_ensure_array (object, "parts");
  for (guint i = 0; i < ags_keyed_list_get_size (parts); i++)
    describe_part (ags_json_append_object (object, "parts"), ags_keyed_list_get (parts, i));
}

static void
describe_outgoing (JsonObject *object, AgsOutgoing *outgoing)
{
  const AgsOutgoingRecord *record = ags_outgoing_get_record (outgoing);

  ags_json_set_string (object, "id", record->id);
  ags_json_set_string (object, "text", ags_outgoing_get_echoed (outgoing) ? "" : record->text);
  ags_json_set_int (object, "state", record->state);
  ags_json_set_string (object, "problem", record->problem);
}

static void
do_get_conversation (Driver *self)
{
  AgsTranscript *transcript = ags_conversation_get_transcript (self->conversation);
  AgsKeyedList *executions = ags_transcript_get_executions (transcript);
  AgsKeyedList *outbox = ags_outbox_get_prompts (ags_conversation_get_outbox (self->conversation));
  JsonObject *object = json_object_new ();

  json_object_set_object_member (self->reply, "result", object);
  ags_json_set_string (object, "session",
                       ags_session_get_id (ags_conversation_get_session (self->conversation)));
  ags_json_set_boolean (object, "is_current", ags_conversation_is_current (self->conversation));
  ags_json_set_boolean (object, "is_live", ags_transcript_get_live (transcript) != NULL);

  ags_json_ensure_array (object, "executions");
  for (guint i = 0; i < ags_keyed_list_get_size (executions); i++)
    describe_execution (ags_json_append_object (object, "executions"),
                        ags_keyed_list_get (executions, i));

  ags_json_ensure_array (object, "outbox");
  for (guint i = 0; i < ags_keyed_list_get_size (outbox); i++)
    describe_outgoing (ags_json_append_object (object, "outbox"), ags_keyed_list_get (outbox, i));
}

static const struct
{
  const char *name;
  void (*run) (Driver *self);
} commands[] = {
  { "connect", do_connect },
  { "open", do_open },
  { "open_last", do_open_last },
  { "start_agent", do_start_agent },
  { "add_machine", do_add_machine },
  { "remove_machine", do_remove_machine },
  { "is_reached", do_is_reached },
  { "wake", do_wake },
  { "attach", do_attach },
  { "load_older", do_load_older },
  { "send", do_send },
  { "resend", do_resend },
  { "approve", do_approve },
  { "stop", do_stop },
  { "retry", do_retry },
  { "hurry", do_hurry },
  { "get_sessions", do_get_sessions },
  { "get_notice", do_get_notice },
  { "get_conversation", do_get_conversation },
};

static void
run_command (Driver *self, const char *line)
{
  g_autoptr (JsonObject) arguments = ags_json_parse_object (line, -1, NULL);
  g_autoptr (JsonObject) reply = json_object_new ();
  g_autofree char *text = NULL;
  gsize i = 0;

  self->arguments = arguments;
  self->reply = reply;
  while (!ags_json_is (arguments, "do", commands[i].name))
    if (++i == G_N_ELEMENTS (commands))
      g_error ("Unknown command: %s", line);
  commands[i].run (self);

  if (self->error != NULL)
    json_object_set_object_member (reply, "error", describe_error (self->error));
  g_clear_error (&self->error);

  text = ags_json_object_to_string (reply, FALSE);
  puts (text);
  fflush (stdout);
}

int
main (int argc, char **argv)
{
  g_autoptr (GInputStream) input = NULL;
  g_autoptr (GDataInputStream) lines = NULL;
  Driver self = { 0 };

  ags_http_set_up ();
  if (argc < 2)
    g_error ("Usage: engine DATA-FOLDER [--hurried]");

  input = g_unix_input_stream_new (STDIN_FILENO, FALSE);
  lines = g_data_input_stream_new (input);
  self.clock = g_strcmp0 (argv[2], "--hurried") == 0 ? hurried_clock_new () : ags_clock_new ();
  self.engine = ags_engine_new_with_clock (argv[1], self.clock);
  ags_engine_load_async (self.engine, done_cb, &self);
  ags_engine_load_finish (self.engine, wait_for_result (&self));

  for (;;)
    {
      g_autofree char *line = NULL;

      g_data_input_stream_read_line_async (lines, G_PRIORITY_DEFAULT, NULL, done_cb, &self);
      line = g_data_input_stream_read_line_finish (lines, wait_for_result (&self), NULL, NULL);
      if (line == NULL)
        break;

      run_command (&self, line);
    }

  close_conversation (&self);
  ags_engine_shut_down (self.engine);
  g_clear_object (&self.server);
  g_object_unref (self.engine);
  g_object_unref (self.clock);
  g_object_unref (self.result);
  return 0;
}
