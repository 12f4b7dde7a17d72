/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ags-test-subscription.h"

static gboolean
apply (AgsBatch *batch, gpointer user_data)
{
  return ags_transcript_apply (((Fixture *) user_data)->transcript, batch);
}

static void
note_notice (Fixture *f)
{
  f->notices_seen |= 1U << get_notice (f).kind;
}

void
set_up (Fixture *f, gconstpointer data)
{
  f->clock = ags_fake_clock_new ();
  f->policy = ags_policy_new ();
  f->server = ags_fake_backend_new (f->clock);
  f->supervisor = ags_supervisor_new (AGS_BACKEND (f->server), f->clock, f->policy);
  f->transcript = ags_transcript_new ();
  f->subscription = subscribe (f, &(AgsTopic){ "s" });
  g_signal_connect_swapped (f->subscription, "changed", G_CALLBACK (note_notice), f);
}

void
tear_down (Fixture *f, gconstpointer data)
{
  g_signal_handlers_disconnect_by_data (f->subscription, f);
  g_assert_finalize_object (f->subscription);
  g_assert_finalize_object (f->supervisor);
  ags_fake_backend_close (f->server);
  PASS (0);
  g_assert_finalize_object (f->server);
  g_object_unref (f->transcript);
  g_object_unref (f->policy);
  g_assert_finalize_object (f->clock);
}

AgsSubscription *
subscribe (Fixture *f, const AgsTopic *topic)
{
  return ags_subscription_new (f->supervisor, topic, apply, f);
}

void
start (Fixture *f, AgsActivity activity)
{
  ags_subscription_set_activity (f->subscription, activity);
  ags_subscription_start (f->subscription);
  PASS (0);
}

AgsNotice
get_notice (Fixture *f)
{
  AgsNotice notice;

  ags_subscription_get_notice (f->subscription, &notice);
  return notice;
}
