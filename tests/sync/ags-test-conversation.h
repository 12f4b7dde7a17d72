/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A conversation with the fake backend, on a real store and the fake clock. */

#pragma once

#include "ags-fake-backend.h"
#include "ags-fake-clock.h"
#include "ags-test-store.h"
#include "sync/ags-connection.h"

#define PASS(milliseconds) pass_time (f, milliseconds)
#define OUTCOME(call) f->fake->outcomes[AGS_FAKE_##call]
#define EXPECT_LOG(words) g_assert_cmpstr (f->fake->log->str, ==, words)
#define EXPECT_OUTBOX(n)                                                                           \
  g_assert_cmpuint (ags_keyed_list_get_size (                                                      \
                        ags_outbox_get_prompts (ags_conversation_get_outbox (f->conversation))),   \
                    ==, n)
#define EXPECT_PROMPT(index, name)                                                                 \
  g_assert_cmpint (ags_outgoing_get_record (get_prompt (f, index))->state, ==, AGS_OUTGOING_##name)
#define EXPECT_TRANSCRIPT(words)                                                                   \
  ags_test_assert_transcript (ags_conversation_get_transcript (f->conversation), words)

typedef struct
{
  AgsClock *clock;
  AgsFakeBackend *fake;
  AgsStore *store;
  AgsServer *server;
  AgsSession *session;
  AgsConnection *connection;
  AgsConversation *conversation;
  guint n_problems;
} Fixture;

/* Then checks that each property of the conversation and its parts has notified of its value. */
void pass_time (Fixture *f, gint64 milliseconds);
void view (Fixture *f, const char *id);
void launch (Fixture *f);
void crash (Fixture *f);
void set_up (Fixture *f, gconstpointer data);
void tear_down (Fixture *f, gconstpointer data);
gboolean try_to_send (Fixture *f, const char *text, GError **error);
void submit (Fixture *f, const char *text);
void emit (Fixture *f, const char *words);
AgsOutgoing *get_prompt (Fixture *f, guint index);
