/* SPDX-License-Identifier: GPL-3.0-or-later */

/* dial DESTINATION
 *
 * One AgsSshDialer, for test_dialer.py. It takes a command on each line of its input, and prints
 * what happens, both as JSON. */

#include "config.h"

#include <gio/gunixinputstream.h>
#include <locale.h>
#include <stdio.h>

#include "base/ags-fiber.h"
#include "host/ags-ssh-destination.h"
#include "host/ags-ssh-dialer.h"
#include "net/ags-error.h"
#include "net/ags-json.h"

static AgsSshDialer *dialer;
static GCancellable *cancellable;
static AgsFuture *answer;
static GIOStream *stream;
static guint n_dials;
static gboolean has_input = TRUE;

static JsonObject *
new_event (const char *name)
{
  JsonObject *event = json_object_new ();

  json_object_set_string_member (event, "event", name);
  return event;
}

static void
print_event (JsonObject *event)
{
  g_autoptr (JsonNode) node = json_node_new (JSON_NODE_OBJECT);
  g_autofree char *line = NULL;

  json_node_take_object (node, event);
  line = json_to_string (node, FALSE);
  puts (line);
  fflush (stdout);
}

static char *
ask (const AgsSshQuestion *question, gpointer user_data)
{
  g_autoptr (AgsFuture) future = ags_future_new (NULL, g_free);
  JsonObject *event = new_event ("question");
  gpointer text = NULL;

  json_object_set_int_member (event, "kind", question->kind);
  json_object_set_string_member (event, "prompt", question->prompt);
  json_object_set_string_member (event, "subject", question->subject);
  json_object_set_string_member (event, "host", question->host);
  json_object_set_boolean_member (event, "is_repeat", question->is_repeat);
  print_event (event);

  answer = future;
  if (!ags_future_await (future, &text, NULL))
    print_event (new_event ("lapsed"));
  if (answer == future)
    answer = NULL;
  return g_strdup (text);
}

static void
dial (gpointer asks)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GIOStream) dialed = NULL;
  AgsSshStep step = AGS_SSH_N_STEPS;
  JsonObject *event = new_event ("outcome");
  guint8 first = 0;

  n_dials++;
  dialed = ags_ssh_dialer_dial (dialer, asks != NULL ? ask : NULL, NULL, &step, &error);
  if (dialed != NULL)
    {
      GInputStream *input = g_io_stream_get_input_stream (dialed);

      g_input_stream_read_finish (
          input, AGS_AWAIT (g_input_stream_read_async, input, &first, 1, G_PRIORITY_DEFAULT), NULL);
      json_object_set_int_member (event, "first_byte", first);
      g_set_object (&stream, dialed);
    }
  else
    {
      json_object_set_int_member (event, "code", error->domain == AGS_ERROR ? error->code : -1);
      json_object_set_boolean_member (event, "is_cancelled",
                                      g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED));
      json_object_set_int_member (event, "step", step);
      json_object_set_string_member (event, "message", error->message);
    }

  print_event (event);
  n_dials--;
}

static void
obey (JsonObject *command)
{
  const char *verb = ags_json_string (command, "do");

  if (g_str_equal (verb, "dial"))
    ags_fiber_start (cancellable, dial,
                     GINT_TO_POINTER (json_object_get_boolean_member (command, "asks")));
  else if (g_str_equal (verb, "answer"))
    ags_future_settle (answer, g_strdup (ags_json_string (command, "text")), NULL);
  else if (g_str_equal (verb, "cancel"))
    g_cancellable_cancel (cancellable);
  else if (g_str_equal (verb, "close"))
    g_io_stream_close (stream, NULL, NULL);
  else if (g_str_equal (verb, "drop"))
    g_clear_object (&stream);
  else if (g_str_equal (verb, "consent"))
    ags_ssh_dialer_set_may_copy (dialer, TRUE);
  else if (g_str_equal (verb, "forget"))
    ags_ssh_dialer_forget_secrets (dialer);
  else if (g_str_equal (verb, "deadline"))
    ags_ssh_dialer_set_deadline (dialer, (guint) json_object_get_int_member (command, "ms"));
  else if (g_str_equal (verb, "is_copying"))
    print_event (new_event (ags_ssh_dialer_is_copying (dialer) ? "copying" : "not copying"));
  else
    g_error ("Unknown command: %s", verb);
}

static void
read_commands (gpointer data)
{
  g_autoptr (GInputStream) pipe = g_unix_input_stream_new (STDIN_FILENO, FALSE);
  g_autoptr (GDataInputStream) lines = g_data_input_stream_new (pipe);

  while (has_input)
    {
      g_autofree char *line = g_data_input_stream_read_line_finish (
          lines, AGS_AWAIT (g_data_input_stream_read_line_async, lines, G_PRIORITY_DEFAULT), NULL,
          NULL);
      g_autoptr (JsonNode) command = line != NULL ? json_from_string (line, NULL) : NULL;

      has_input = command != NULL;
      if (has_input)
        obey (json_node_get_object (command));
    }

  g_cancellable_cancel (cancellable);
}

int
main (int argc, char **argv)
{
  g_autofree char *destination = ags_ssh_destination_parse (argv[1], NULL);

  setlocale (LC_ALL, "");
  g_log_set_always_fatal (G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
  dialer = ags_ssh_dialer_new (destination ?: argv[1]);
  cancellable = g_cancellable_new ();

  ags_fiber_start (NULL, read_commands, NULL);
  while (has_input || n_dials > 0)
    g_main_context_iteration (NULL, TRUE);

  g_clear_object (&stream);
  g_object_unref (cancellable);
  g_object_unref (dialer);
  return EXIT_SUCCESS;
}
