/* SPDX-License-Identifier: GPL-3.0-or-later */

#include <glib/gstdio.h>

#include "ags-test-machine.h"
#include "ags-test-store.h"
#include "net/ags-error.h"
#include "store/ags-salvage.h"
#include "store/ags-schema.h"
#include "sync/ags-agents.h"
#include "sync/ags-engine-private.h"
#include "sync/ags-machines.h"

static AgsTestMachine *
new_unreachable (const char *name)
{
  AgsTestMachine *machine = ags_test_machine_new (name, NULL);

  machine->error = g_error_new_literal (AGS_ERROR, AGS_ERROR_UNREACHABLE, "No route.");
  return machine;
}

static AgsEngine *
load (void)
{
  AgsEngine *engine = ags_engine_new (g_get_user_data_dir ());
  g_autoptr (GAsyncResult) result = NULL;

  ags_engine_load_async (engine, ags_test_keep_result, &result);
  ags_engine_load_finish (engine, ags_test_wait (&result));
  return engine;
}

static void
unload (AgsEngine *engine)
{
  ags_test_settle (ags_engine_get_store (engine));
  ags_engine_shut_down (engine);
  while (g_main_context_iteration (NULL, FALSE))
    continue;
  g_object_unref (engine);
}

static AgsEngine *
reload (AgsEngine *engine)
{
  unload (engine);
  return load ();
}

static AgsEngine *
load_with_box (void)
{
  AgsEngine *engine = load ();
  AgsWrite *write = ags_write_new ();

  ags_write_machine (write, "ada@box", "/home/ada");
  g_assert_true (ags_test_commit (ags_engine_get_store (engine), write, NULL));
  return reload (engine);
}

/* No reference. */
static AgsServer *
add_server (AgsEngine *engine, const char *machine, const char *command, const char *folder)
{
  g_autoptr (AgsConnection) connection = ags_engine_new_connection (
      engine, &(AgsServerRecord){ .kind = (char *) (command != NULL ? "acp" : "claude"),
                                  .name = (char *) (command ?: "Claude Code"),
                                  .origin = AGS_ORIGIN_LOCAL,
                                  .address = (char *) command,
                                  .folder = (char *) folder,
                                  .machine = (char *) machine });

  ags_engine_adopt (engine, connection);
  return ags_connection_get_server (connection);
}

static AgsSession *
add_session (AgsServer *server, const char *folder, gint64 time)
{
  g_autoptr (AgsSession) session =
      ags_session_new (ags_server_get_id (server),
                       &(AgsSessionRecord){ .id = folder, .folder = folder, .updated_at = time });

  ags_keyed_list_append (ags_server_get_sessions (server), session);
  return session;
}

static void
test_a_machine_is_kept_until_it_is_removed (void)
{
  G_GNUC_UNUSED g_autoptr (AgsTestMachine) away = new_unreachable ("ada@box");
  AgsEngine *engine = load_with_box ();
  AgsMachine *box = ags_engine_find_machine (engine, "ada@box");
  AgsServer *server = add_server (engine, "ada@box", NULL, "/loom");
  g_autofree char *id = g_strdup (ags_server_get_id (server));

  g_assert_cmpstr (ags_machine_get_home (box), ==, "/home/ada");
  g_assert_cmpstr (ags_server_get_home (server), ==, "/home/ada");
  add_server (engine, NULL, NULL, "/loom");

  ags_engine_remove_machine (engine, box);
  engine = reload (engine);
  g_assert_cmpuint (ags_keyed_list_get_size (ags_engine_get_machines (engine)), ==, 0);
  g_assert_cmpuint (ags_keyed_list_get_size (ags_engine_get_servers (engine)), ==, 1);

  ags_engine_restore_machine (engine, "ada@box", NULL);
  g_assert_cmpstr (ags_server_get_id (add_server (engine, "ada@box", NULL, "/loom")), ==, id);

  /* Its server brings back one whose row has been lost. */
  engine = reload (engine);
  g_assert_nonnull (ags_engine_find_machine (engine, "ada@box"));
  unload (engine);
}

static void
test_salvage_keeps_machines (void)
{
  G_GNUC_UNUSED g_autoptr (AgsTestMachine) away = new_unreachable ("ada@box");
  g_autofree char *path = g_build_filename (g_get_user_data_dir (), "store.db", NULL);
  g_autoptr (AgsSql) fresh = ags_sql_open (":memory:", SQLITE_OPEN_READWRITE);

  unload (load_with_box ());
  g_assert_true (ags_schema_migrate (fresh, NULL));
  g_assert_cmpuint (ags_salvage (fresh, path), ==, 0);
  g_assert_cmpint (
      ags_sql_query_number (fresh, "SELECT count(*) FROM machines WHERE home = '/home/ada'", NULL),
      ==, 1);
}

static void
test_each_machine_has_its_own_agents (void)
{
  G_GNUC_UNUSED g_autoptr (AgsTestMachine) away = new_unreachable ("ada@box");
  AgsEngine *engine = load_with_box ();
  AgsServer *here = add_server (engine, NULL, NULL, "/loom");
  AgsServer *there = add_server (engine, "ada@box", NULL, "/mill");
  AgsLocalAgent *agent = ags_engine_find_agent (engine, "ada@box", "claude");
  AgsServerRecord record = ags_local_agent_describe (agent, "/loom");
  AgsSession *latest = add_session (there, "/both", 2);
  g_auto (GStrv) folders = NULL;

  g_assert_true (ags_engine_get_agent_of (engine, there) == agent);
  g_assert_true (ags_engine_get_agent_of (engine, here) != agent);
  g_assert_true (ags_connection_get_server (ags_engine_find_connection (engine, &record)) == there);

  add_server (engine, "ada@box", "weaver", "/home/ada");
  g_assert_nonnull (ags_engine_find_agent (engine, "ada@box", "weaver"));
  g_assert_null (ags_engine_find_agent (engine, NULL, "weaver"));

  add_session (here, "/both", 1);
  add_session (here, "/only-here", 3);
  g_assert_true (ags_engine_find_last_server (engine, NULL, "/both") == here);
  g_assert_true (ags_engine_find_last_server (engine, "ada@box", "/both") == there);
  g_assert_true (
      ags_engine_find_last_session_on (engine, ags_engine_find_machine (engine, "ada@box"))
      == latest);
  folders = ags_engine_list_local_folders (engine, "ada@box", here);
  g_assert_cmpstrv (folders, ((const char *[]){ "/both", "/mill", NULL }));

  ags_defaults_set (ags_engine_get_defaults (engine), here, "/both", AGS_OPTION_ASKING, "never");
  g_assert_null (
      ags_defaults_get (ags_engine_get_defaults (engine), there, "/both", AGS_OPTION_ASKING));
  unload (engine);
}

static char *
refuse (const AgsSshQuestion *question, gpointer user_data)
{
  return NULL;
}

static void
fail_to_reach (gpointer engine)
{
  G_GNUC_UNUSED g_autoptr (AgsTestMachine) other = new_unreachable ("other");
  AgsMachine *box = ags_engine_find_machine (engine, "ada@box");
  AgsServer *server = add_server (engine, "ada@box", NULL, "/loom");
  AgsLocalAgent *agent = ags_engine_get_agent_of (engine, server);
  g_autoptr (AgsSession) session = NULL;
  g_autoptr (GError) error = NULL;

  g_assert_null (ags_engine_add_machine (engine, "other", refuse, NULL, &error));
  g_assert_true (ags_error_is_transport (error));
  g_clear_error (&error);

  g_assert_null (ags_engine_start_finish (
      engine, AGS_AWAIT (ags_engine_start_local_async, engine, agent, "/", FALSE), &error));
  g_assert_true (ags_error_is_transport (error));
  g_assert_cmpuint (ags_machine_get_state (box), ==, AGS_MACHINE_FAILED);
  g_assert_cmpstr (ags_machine_get_problem (box), ==, error->message);

  ags_local_agent_check (agent);
  while (ags_local_agent_get_state (agent) == AGS_AGENT_UNKNOWN)
    ags_fiber_sleep (1, NULL);
  g_assert_cmpuint (ags_local_agent_get_state (agent), ==, AGS_AGENT_OUT_OF_REACH);

  /* A prompt can be written for later, in a folder that is known. */
  add_session (server, "/loom", 1);
  session = ags_engine_new_session_finish (
      engine, AGS_AWAIT (ags_engine_new_session_async, engine, server, "/loom", FALSE), NULL);
  g_assert_nonnull (session);
}

static void
test_out_of_reach (void)
{
  G_GNUC_UNUSED g_autoptr (AgsTestMachine) away = new_unreachable ("ada@box");
  AgsEngine *engine = load_with_box ();

  ags_test_run_fiber (fail_to_reach, engine);
  engine = reload (engine);
  g_assert_null (ags_engine_find_machine (engine, "other"));
  unload (engine);
}

static char *
answer (const AgsSshQuestion *question, gpointer user_data)
{
  return g_strdup ("secret");
}

static void
add_and_lose (gpointer engine)
{
  g_autoptr (AgsTestMachine) there = ags_test_machine_new ("ada@there", NULL);
  g_autoptr (AgsMachine) machine = NULL, again = NULL;
  g_autoptr (GError) error = NULL;

  there->needs_asking = TRUE;
  g_assert_null (ags_engine_add_machine (engine, "ada@there", refuse, NULL, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  g_assert_null (ags_engine_find_machine (engine, "ada@there"));

  machine = ags_engine_add_machine (engine, "ssh -l ada there", answer, NULL, NULL);
  again = ags_engine_add_machine (engine, "ada@there", refuse, NULL, NULL);
  g_assert_true (machine != NULL && again == machine);
  g_assert_cmpuint (ags_machine_get_state (machine), ==, AGS_MACHINE_ONLINE);

  ags_test_machine_cut (there);
  while (ags_machine_get_state (machine) == AGS_MACHINE_ONLINE)
    ags_fiber_sleep (1, NULL);
  g_assert_false (ags_machine_reach (machine, NULL, NULL, NULL));
  g_assert_cmpuint (ags_machine_get_state (machine), ==, AGS_MACHINE_SIGNED_OUT);
}

static void
test_a_machine_is_stored_once_it_is_reached (void)
{
  AgsEngine *engine = load ();
  g_autoptr (AgsStoredServers) stored = NULL;

  ags_test_run_fiber (add_and_lose, engine);
  stored = ags_test_read_servers (ags_engine_get_store (engine));

  g_assert_cmpuint (stored->machines->len, ==, 1);
  g_assert_cmpstrv (stored->machines->pdata[0],
                    ((const char *[]){ "ada@there", g_get_home_dir (), NULL }));
  unload (engine);
}

static void
list_odd_folders (gpointer data)
{
  static const char *const names[] = { "a b'$(touch x)", "-n", "*", "two\nlines", ".a", "..b" };
  G_GNUC_UNUSED g_autoptr (AgsTestMachine) there = ags_test_machine_new ("there", NULL);
  g_autoptr (AgsMachine) machine = ags_machine_new ("there", NULL);
  g_autofree char *top = g_build_filename (g_get_home_dir (), names[0], NULL);
  g_autofree char *file = g_build_filename (top, "file", NULL);
  g_autofree char *no_text = g_build_filename (top, "\xff", NULL);
  g_autoptr (GError) error = NULL;
  g_auto (GStrv) none = NULL, found = NULL;

  g_assert_no_errno (g_mkdir_with_parents (top, 0700));
  none = ags_machine_list_folders (machine, top, NULL);
  g_assert_cmpuint (g_strv_length (none), ==, 0);

  g_assert_true (g_file_set_contents (file, "", 0, NULL));
  g_assert_no_errno (g_mkdir (no_text, 0700));
  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    {
      g_autofree char *path = g_build_filename (top, names[i], NULL);

      g_assert_no_errno (g_mkdir (path, 0700));
    }

  found = ags_machine_list_folders (machine, top, NULL);
  g_assert_cmpuint (g_strv_length (found), ==, G_N_ELEMENTS (names));
  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    g_assert_true (g_strv_contains ((const char *const *) found, names[i]));

  g_assert_null (ags_machine_list_folders (machine, file, &error));
  g_assert_error (error, AGS_ERROR, AGS_ERROR_GONE);
}

static void
test_odd_folders_are_listed_as_they_are (void)
{
  ags_test_run_fiber (list_odd_folders, NULL);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);

  g_test_add_func ("/machines/kept-until-removed", test_a_machine_is_kept_until_it_is_removed);
  g_test_add_func ("/machines/stored-once-reached", test_a_machine_is_stored_once_it_is_reached);
  g_test_add_func ("/machines/salvage", test_salvage_keeps_machines);
  g_test_add_func ("/machines/own-agents", test_each_machine_has_its_own_agents);
  g_test_add_func ("/machines/out-of-reach", test_out_of_reach);
  g_test_add_func ("/machines/odd-folders", test_odd_folders_are_listed_as_they_are);

  return g_test_run ();
}
