/* SPDX-License-Identifier: GPL-3.0-or-later */

/* One subscription, not yet started, to a fake server on a fake clock. */

#pragma once

#include "ags-fake-backend.h"
#include "ags-fake-clock.h"
#include "sync/link/ags-subscription.h"

typedef struct
{
  AgsClock *clock;
  AgsPolicy *policy;
  AgsFakeBackend *server;
  AgsSupervisor *supervisor;
  AgsTranscript *transcript;
  AgsSubscription *subscription;
  guint notices_seen; /* a bit for each AgsNoticeKind */
} Fixture;

void set_up (Fixture *f, gconstpointer data);
void tear_down (Fixture *f, gconstpointer data);

AgsSubscription *subscribe (Fixture *f, const AgsTopic *topic);
void start (Fixture *f, AgsActivity activity);
AgsNotice get_notice (Fixture *f);

#define PASS(milliseconds) ags_fake_clock_advance (f->clock, milliseconds)
#define OUTCOME(call) f->server->outcomes[AGS_FAKE_##call]
#define EXPECT_CALLS(call, n)                                                                      \
  g_assert_cmpuint (ags_fake_backend_count (f->server, AGS_FAKE_##call), ==, n)
#define EXPECT_STATE(state)                                                                        \
  g_assert_cmpint (ags_subscription_get_state (f->subscription), ==, AGS_SUBSCRIPTION_##state)
#define EXPECT_NOTICE(name) g_assert_cmpint (get_notice (f).kind, ==, AGS_NOTICE_##name)
#define EXPECT_NO_NOTICE_EVER() g_assert_cmpuint (f->notices_seen & ~(1U << AGS_NOTICE_NONE), ==, 0)
#define EXPECT_WAITS(call, first, expected)                                                        \
  G_STMT_START                                                                                     \
  {                                                                                                \
    g_autofree char *waits = ags_fake_backend_describe_waits (f->server, AGS_FAKE_##call, first);  \
    g_assert_cmpstr (waits, ==, expected);                                                         \
  }                                                                                                \
  G_STMT_END
