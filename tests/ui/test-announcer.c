/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ags-fake-conversation.h"
#include "ags-test-turns.h"
#include "ui/chat/ags-announcer.h"

typedef struct
{
  AgsConversation *conversation;
  AgsAnnouncer *announcer;
  GString *heard;
} Fixture;

static void
hear (GString *heard, const char *message)
{
  g_string_append_printf (heard, "[%s]", message);
}

static void
set_up (Fixture *self, gconstpointer data)
{
  self->conversation = ags_fake_conversation_new (AGS_ORIGIN_REMOTE);
  self->announcer = ags_announcer_new (self->conversation);
  self->heard = g_string_new (NULL);
  g_signal_connect_swapped (self->announcer, "announce", G_CALLBACK (hear), self->heard);
}

static void
tear_down (Fixture *self, gconstpointer data)
{
  g_object_unref (self->announcer);
  g_object_unref (self->conversation);
  g_string_free (self->heard, TRUE);
}

static void
assert_hears (Fixture *self, const char *expected)
{
  ags_fake_conversation_changed (self->conversation);
  ags_fake_conversation_changed (self->conversation);
  g_assert_cmpstr (self->heard->str, ==, expected);
  g_string_truncate (self->heard, 0);
}

static void
test_turn (Fixture *self, gconstpointer data)
{
  AgsTranscript *transcript = self->conversation->transcript;

  ags_test_put_turn (transcript, "turn", AGS_PHASE_RUNNING);
  PUT_PART (transcript, .id = "text", .kind = AGS_PART_TEXT, .text = "Half");
  assert_hears (self, "");

  PUT_PART (transcript, .id = "ask", .kind = AGS_PART_APPROVAL, .tool = AGS_TOOL_COMMAND,
            .title = "ls", .state = AGS_PART_STATE_ACTIVE);
  assert_hears (self, "[Run this command?\nls]");

  PUT_PART (transcript, .id = "ask", .state = AGS_PART_STATE_DONE);
  PUT_PART (transcript, .id = "text", .text = "Half and half");
  assert_hears (self, "");

  ags_test_put_turn (transcript, "turn", AGS_PHASE_COMPLETED);
  assert_hears (self, "[The agent has finished\nHalf and half]");
}

static void
test_stored_turn (Fixture *self, gconstpointer data)
{
  self->conversation->is_current = FALSE;
  ags_test_put_turn (self->conversation->transcript, "turn", AGS_PHASE_RUNNING);
  assert_hears (self, "");

  self->conversation->is_current = TRUE;
  ags_test_put_turn (self->conversation->transcript, "turn", AGS_PHASE_COMPLETED);
  assert_hears (self, "");
}

static void
test_connection (Fixture *self, gconstpointer data)
{
  self->conversation->is_current = FALSE;
  self->conversation->notice = (AgsNotice){ AGS_NOTICE_RECONNECTING, .attempt = 1 };
  assert_hears (self, "[Reconnecting…]");
  self->conversation->notice.attempt++;
  assert_hears (self, "");

  self->conversation->notice.kind = AGS_NOTICE_NONE;
  assert_hears (self, "");
  self->conversation->is_current = TRUE;
  assert_hears (self, "[Connected]");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  g_test_add ("/announcer/request-and-reply-once", Fixture, NULL, set_up, test_turn, tear_down);
  g_test_add ("/announcer/nothing-about-a-stored-turn", Fixture, NULL, set_up, test_stored_turn,
              tear_down);
  g_test_add ("/announcer/each-change-of-connection-once", Fixture, NULL, set_up, test_connection,
              tear_down);

  return g_test_run ();
}
