/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ags-fake-backend.h"
#include "ags-fake-clock.h"
#include "ags-test-store.h"
#include "sync/ags-engine-private.h"

static AgsServer *
add_server (AgsEngine *engine, const char *address, const char *folder)
{
  g_autoptr (AgsConnection) connection = ags_engine_new_connection (
      engine, &(AgsServerRecord){ .kind = (char *) ags_fake_protocol.kind,
                                  .name = (char *) "Fake",
                                  .origin = address != NULL ? AGS_ORIGIN_REMOTE : AGS_ORIGIN_LOCAL,
                                  .address = (char *) address,
                                  .folder = (char *) folder });

  ags_engine_adopt (engine, connection);
  return g_object_ref (ags_connection_get_server (connection));
}

static void
stop_asking (AgsEngine *engine, AgsServer *server, const char *project)
{
  ags_defaults_set (ags_engine_get_defaults (engine), server, project, AGS_OPTION_ASKING, "never");
}

static void
assert_projects (AgsEngine *engine, const char *expected)
{
  g_autoptr (GString) found = g_string_new (NULL);
  g_autoptr (GVariant) projects = NULL;
  const char *project;
  GVariantIter iter;

  g_object_get (ags_engine_get_defaults (engine), "projects", &projects, NULL);
  g_variant_iter_init (&iter, projects);
  while (g_variant_iter_next (&iter, "(&s&s@a{ss})", NULL, &project, NULL))
    g_string_append (found, project);
  g_assert_cmpstr (found->str, ==, expected);
}

static void
erase_in_turn (AgsEngine *engine)
{
  g_autoptr (AgsServer) remote = add_server (engine, "http://host.invalid", NULL);
  g_autoptr (AgsServer) loom = add_server (engine, NULL, "/loom");
  g_autoptr (AgsServer) kept = add_server (engine, NULL, "/kept");
  g_autoptr (AgsServer) tree = add_server (engine, NULL, "/trees/1");
  g_autoptr (AgsSession) session = ags_session_new (
      ags_server_get_id (tree), &(AgsSessionRecord){ .id = "s", .folder = "/trees/1" });

  ags_session_set_place (session, g_variant_new ("(ssuu)", "/mill", "", 0, 0));
  ags_keyed_list_append (ags_server_get_sessions (tree), session);
  stop_asking (engine, remote, "/srv");
  stop_asking (engine, loom, "/loom");
  stop_asking (engine, kept, "/kept");
  stop_asking (engine, tree, "/mill");

  ags_engine_remove_server (engine, kept, FALSE);
  assert_projects (engine, "/srv/loom/kept/mill");
  ags_engine_remove_server (engine, loom, TRUE);
  assert_projects (engine, "/srv/kept/mill");
  ags_engine_remove_server (engine, remote, TRUE);
  assert_projects (engine, "/kept/mill");
  ags_engine_remove_server (engine, tree, TRUE);
  assert_projects (engine, "/kept");
}

static void
test_defaults_go_with_their_server (void)
{
  g_autoptr (AgsClock) clock = ags_fake_clock_new ();
  g_autoptr (AgsEngine) engine = ags_engine_new_with_clock (g_get_user_data_dir (), clock);
  g_autoptr (GAsyncResult) result = NULL;

  ags_fake_clock_set_store (clock, ags_engine_get_store (engine));
  ags_engine_load_async (engine, ags_test_keep_result, &result);
  ags_engine_load_finish (engine, ags_test_wait (&result));
  ags_fake_clock_advance (clock, 0);

  erase_in_turn (engine);

  ags_fake_clock_advance (clock, 0);
  ags_engine_shut_down (engine);
  ags_fake_clock_advance (clock, 0);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  ags_protocols_add (&ags_fake_protocol, ags_fake_backend_get_type ());

  g_test_add_func ("/erasing/defaults-go-with-their-server", test_defaults_go_with_their_server);

  return g_test_run ();
}
