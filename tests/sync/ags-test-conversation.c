/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ags-test-conversation.h"

static void
count (guint *n)
{
  (*n)++;
}

static char *
print_property (GObject *object, GParamSpec *pspec)
{
  g_auto (GValue) value = G_VALUE_INIT;

  g_object_get_property (object, pspec->name, &value);
  if (G_VALUE_HOLDS_VARIANT (&value) && g_value_get_variant (&value) != NULL)
    return g_variant_print (g_value_get_variant (&value), FALSE);
  return g_strdup_value_contents (&value);
}

static void
note_property (GObject *object, GParamSpec *pspec)
{
  char *now = print_property (object, pspec);

  /* What a pointer leads to may have changed. */
  if (!G_IS_PARAM_SPEC_POINTER (pspec)
      && g_strcmp0 (now, g_object_get_data (object, pspec->name)) == 0)
    g_error ("“%s” notified, but is still %s", pspec->name, now);
  g_object_set_data_full (object, pspec->name, now, g_free);
}

/* The first call begins to follow them. */
static void
check_properties (GObject *object)
{
  guint n;
  g_autofree GParamSpec **pspecs = g_object_class_list_properties (G_OBJECT_GET_CLASS (object), &n);
  gboolean is_new = g_object_get_data (object, pspecs[0]->name) == NULL;

  if (is_new)
    g_signal_connect (object, "notify", G_CALLBACK (note_property), NULL);

  for (guint i = 0; i < n; i++)
    {
      g_autofree char *now = print_property (object, pspecs[i]);

      if (is_new)
        note_property (object, pspecs[i]);
      else if (!g_str_equal (now, g_object_get_data (object, pspecs[i]->name)))
        g_error ("“%s” became %s, but did not notify", pspecs[i]->name, now);
    }
}

void
pass_time (Fixture *f, gint64 milliseconds)
{
  ags_fake_clock_advance (f->clock, milliseconds);
  if (f->conversation == NULL)
    return;

  check_properties (G_OBJECT (f->conversation));
  check_properties (G_OBJECT (ags_conversation_get_draft (f->conversation)));
  check_properties (G_OBJECT (ags_conversation_get_setup (f->conversation)));
  check_properties (G_OBJECT (ags_conversation_get_controls (f->conversation)));
  check_properties (G_OBJECT (ags_conversation_get_permissions (f->conversation)));
}

void
view (Fixture *f, const char *id)
{
  if (f->conversation != NULL)
    ags_connection_close (f->connection, f->conversation);

  f->session = ags_keyed_list_lookup (ags_server_get_sessions (f->server), id);
  f->conversation = ags_connection_open (f->connection, f->session);
  g_signal_connect_swapped (f->conversation, "problem", G_CALLBACK (count), &f->n_problems);
  PASS (0);
}

void
launch (Fixture *f)
{
  g_autoptr (AgsStoredServers) stored = ags_test_read_servers (f->store);
  g_autoptr (AgsPolicy) policy = ags_policy_new ();

  f->server = stored->servers->pdata[0];
  f->connection = ags_connection_new (f->server, AGS_BACKEND (f->fake), f->store, f->clock, policy);
  view (f, "s");
}

/* Nothing is saved on the way out. */
void
crash (Fixture *f)
{
  ags_connection_end (f->connection, FALSE);
  g_assert_finalize_object (g_steal_pointer (&f->conversation));
  g_assert_finalize_object (f->connection);
  ags_fake_backend_close (f->fake);
  PASS (0);
}

void
set_up (Fixture *f, gconstpointer data)
{
  g_autoptr (AgsServer) server =
      ags_server_new (&(AgsServerRecord){ (char *) "x", (char *) "fake", (char *) "Fake" });
  g_autoptr (AgsSession) session = ags_session_new ("x", &(AgsSessionRecord){ .id = "s" });
  AgsWrite *write = ags_write_new ();

  f->clock = ags_fake_clock_new ();
  f->fake = ags_fake_backend_new (f->clock);
  f->store = ags_store_new (g_get_user_data_dir ());
  ags_fake_clock_set_store (f->clock, f->store);

  ags_write_server (write, server);
  ags_write_session (write, session);
  g_assert_true (ags_test_commit (f->store, write, NULL));
  launch (f);
  PASS (2000);
}

void
tear_down (Fixture *f, gconstpointer data)
{
  crash (f);
  ags_store_close (f->store);
  PASS (0);
  g_assert_finalize_object (f->store);
  g_assert_finalize_object (f->fake);
  g_assert_finalize_object (f->clock);
}

gboolean
try_to_send (Fixture *f, const char *text, GError **error)
{
  g_autoptr (GAsyncResult) result = NULL;

  ags_conversation_send_async (f->conversation, text, FALSE, ags_test_keep_result, &result);
  return ags_conversation_send_finish (f->conversation, ags_test_wait (&result), error);
}

void
submit (Fixture *f, const char *text)
{
  g_assert_true (try_to_send (f, text, NULL));
  PASS (0);
}

void
emit (Fixture *f, const char *words)
{
  ags_fake_backend_emit (f->fake, words, NULL);
  PASS (0);
}

AgsOutgoing *
get_prompt (Fixture *f, guint index)
{
  AgsOutgoing *prompt = ags_keyed_list_get (
      ags_outbox_get_prompts (ags_conversation_get_outbox (f->conversation)), index);

  g_assert_nonnull (prompt);
  return prompt;
}
