/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "sync/ags-machine.h"
#include "ui/sidebar/ags-sidebar-model.h"
#include "ui/widgets/ags-list-update.h"

typedef struct
{
  AgsKeyedList *servers;
  AgsKeyedList *machines;
  AgsServer *server;
  AgsSidebarModel *model;
  guint n_removed;
  guint n_added;
} Fixture;

static void
count_cb (Fixture *fixture, guint position, guint n_removed, guint n_added)
{
  fixture->n_removed += n_removed;
  fixture->n_added += n_added;
}

static AgsServer *
add_server (Fixture *fixture, const char *id)
{
  g_autoptr (AgsServer) server = ags_server_new (&(AgsServerRecord){ .id = (char *) id });

  ags_keyed_list_append (fixture->servers, server);
  return server;
}

static AgsSession *
add_session (AgsServer *server, const char *id, const char *folder, gint64 updated_at)
{
  AgsSessionRecord record = { .id = id, .folder = folder, .updated_at = updated_at };
  g_autoptr (AgsSession) session = ags_session_new (ags_server_get_id (server), &record);

  ags_keyed_list_append (ags_server_get_sessions (server), session);
  return session;
}

static void
settle (void)
{
  while (g_main_context_iteration (NULL, FALSE))
    continue;
}

/* Servers are in brackets, and the selected session has a star. */
static void
assert_rows (Fixture *fixture, const char *expected)
{
  g_autoptr (GString) rows = g_string_new (NULL);

  settle ();
  for (guint i = 0; i < g_list_model_get_n_items (G_LIST_MODEL (fixture->model)); i++)
    {
      g_autoptr (GObject) row = g_list_model_get_item (G_LIST_MODEL (fixture->model), i);

      if (AGS_IS_SESSION (row))
        g_string_append (rows, ags_session_get_id (AGS_SESSION (row)));
      else if (ags_heading_get_folder (AGS_HEADING (row)) != NULL)
        g_string_append_printf (rows, "%s:", ags_heading_get_folder (AGS_HEADING (row)));
      else
        g_string_append_printf (rows, "[%s]",
                                ags_server_get_id (ags_heading_get_server (AGS_HEADING (row))));

      g_string_append (
          rows,
          gtk_selection_model_is_selected (GTK_SELECTION_MODEL (fixture->model), i) ? "* " : " ");
    }

  g_assert_cmpstr (g_strchomp (rows->str), ==, expected);
}

static void
set_up (Fixture *fixture, gconstpointer data)
{
  fixture->servers = ags_keyed_list_new (AGS_TYPE_SERVER, (AgsKeyFunc) ags_server_get_id);
  fixture->server = add_server (fixture, "one");
  add_session (fixture->server, "a", "/x", 10);
  add_session (fixture->server, "b", "/y", 20);
  add_session (fixture->server, "c", "/x", 30);
  fixture->machines =
      ags_keyed_list_new (AGS_TYPE_MACHINE, (AgsKeyFunc) ags_machine_get_destination);
  fixture->model = ags_sidebar_model_new (fixture->servers, fixture->machines);
  g_signal_connect_swapped (fixture->model, "items-changed", G_CALLBACK (count_cb), fixture);
}

static void
tear_down (Fixture *fixture, gconstpointer data)
{
  g_assert_finalize_object (fixture->model);
  g_assert_finalize_object (fixture->servers);
  g_assert_finalize_object (fixture->machines);
}

static AgsSession *
get_session (Fixture *fixture, const char *id)
{
  return ags_keyed_list_lookup (ags_server_get_sessions (fixture->server), id);
}

static void
test_order (Fixture *fixture, gconstpointer data)
{
  AgsServer *other;

  assert_rows (fixture, "[one] /x: c a /y: b");

  other = add_server (fixture, "two");
  add_session (other, "d", NULL, 99);
  ags_session_update (get_session (fixture, "b"), &(AgsSessionRecord){ .updated_at = 40 });
  assert_rows (fixture, "[one] /x: c a /y: b [two] : d");

  ags_keyed_list_remove (ags_server_get_sessions (fixture->server), get_session (fixture, "b"));
  ags_keyed_list_remove (fixture->servers, other);
  assert_rows (fixture, "[one] /x: c a");
}

static void
test_folders_go_by_name (Fixture *fixture, gconstpointer data)
{
  add_session (fixture->server, "d", "/z/App10", 40);
  add_session (fixture->server, "e", "/zz/app9", 5);
  assert_rows (fixture, "[one] /zz/app9: e /z/App10: d /x: c a /y: b");
}

static void
test_a_turn_keeps_its_place (Fixture *fixture, gconstpointer data)
{
  AgsSession *session = get_session (fixture, "a");

  ags_session_set_status (session, AGS_STATUS_WORKING);
  ags_session_update (session, &(AgsSessionRecord){ .updated_at = 40 });
  ags_session_set_status (session, AGS_STATUS_NEEDS_YOU);
  ags_session_set_status (session, AGS_STATUS_UNKNOWN);
  assert_rows (fixture, "[one] /x: c a /y: b");

  ags_session_set_status (session, AGS_STATUS_IDLE);
  assert_rows (fixture, "[one] /x: a c /y: b");
}

static void
test_selection_follows (Fixture *fixture, gconstpointer data)
{
  ags_sidebar_model_set_selected (fixture->model, get_session (fixture, "a"));
  assert_rows (fixture, "[one] /x: c a* /y: b");

  ags_session_update (get_session (fixture, "a"), &(AgsSessionRecord){ .updated_at = 40 });
  assert_rows (fixture, "[one] /x: a* c /y: b");
}

static void
test_neighbors (Fixture *fixture, gconstpointer data)
{
  g_assert_true (ags_sidebar_model_get_neighbor (fixture->model, 1) == get_session (fixture, "c"));
  g_assert_true (ags_sidebar_model_get_neighbor (fixture->model, -1) == get_session (fixture, "b"));

  ags_sidebar_model_set_selected (fixture->model, get_session (fixture, "b"));
  g_assert_true (ags_sidebar_model_get_neighbor (fixture->model, 1) == get_session (fixture, "c"));
  g_assert_true (ags_sidebar_model_get_neighbor (fixture->model, -1) == get_session (fixture, "a"));
}

static void
test_folding (Fixture *fixture, gconstpointer data)
{
  g_autoptr (AgsHeading) server = g_list_model_get_item (G_LIST_MODEL (fixture->model), 0);
  g_autoptr (AgsHeading) folder = g_list_model_get_item (G_LIST_MODEL (fixture->model), 1);

  ags_heading_set_expanded (folder, FALSE);
  assert_rows (fixture, "[one] /x: /y: b");
  ags_heading_set_expanded (server, FALSE);
  assert_rows (fixture, "[one]");

  ags_sidebar_model_set_selected (fixture->model, get_session (fixture, "a"));
  assert_rows (fixture, "[one] /x: c a* /y: b");
}

static void
test_one_row_moves (Fixture *fixture, gconstpointer data)
{
  for (int i = 0; i < 10000; i++)
    {
      g_autofree char *id = g_strdup_printf ("s%d", i);

      add_session (fixture->server, id, "/x", 100 + i);
    }
  settle ();
  fixture->n_removed = fixture->n_added = 0;

  ags_session_set_status (get_session (fixture, "s7"), AGS_STATUS_WORKING);
  ags_session_update (get_session (fixture, "s42"), &(AgsSessionRecord){ .updated_at = 99999 });
  settle ();

  g_assert_cmpuint (fixture->n_removed, ==, 1);
  g_assert_cmpuint (fixture->n_added, ==, 1);
  ags_sidebar_model_set_selected (fixture->model, get_session (fixture, "s42"));
  g_assert_cmpuint (ags_sidebar_model_get_selected (fixture->model), ==, 2);
}

static void
test_any_update (void)
{
  g_autoptr (GListStore) store = g_list_store_new (G_TYPE_OBJECT);
  g_autoptr (GPtrArray) items = g_ptr_array_new_with_free_func (g_object_unref);

  for (int i = 0; i < 12; i++)
    g_ptr_array_add (items, g_object_new (G_TYPE_OBJECT, NULL));

  for (int round = 0; round < 2000; round++)
    {
      g_autoptr (GPtrArray) wanted = g_ptr_array_new ();
      int rarity = g_test_rand_int_range (1, 8);

      for (guint i = 0; i < items->len; i++)
        if (g_test_rand_int_range (0, rarity) == 0)
          g_ptr_array_insert (wanted, g_test_rand_int_range (0, wanted->len + 1), items->pdata[i]);

      ags_list_store_update (store, wanted);

      g_assert_cmpuint (g_list_model_get_n_items (G_LIST_MODEL (store)), ==, wanted->len);
      for (guint i = 0; i < wanted->len; i++)
        {
          g_autoptr (GObject) item = g_list_model_get_item (G_LIST_MODEL (store), i);

          g_assert_true (item == wanted->pdata[i]);
        }
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  g_test_add ("/sidebar/order", Fixture, NULL, set_up, test_order, tear_down);
  g_test_add ("/sidebar/folders", Fixture, NULL, set_up, test_folders_go_by_name, tear_down);
  g_test_add ("/sidebar/turn", Fixture, NULL, set_up, test_a_turn_keeps_its_place, tear_down);
  g_test_add ("/sidebar/selection-follows", Fixture, NULL, set_up, test_selection_follows,
              tear_down);
  g_test_add ("/sidebar/neighbors", Fixture, NULL, set_up, test_neighbors, tear_down);
  g_test_add ("/sidebar/folding", Fixture, NULL, set_up, test_folding, tear_down);
  g_test_add ("/sidebar/one-row-moves", Fixture, NULL, set_up, test_one_row_moves, tear_down);
  g_test_add_func ("/sidebar/any-update", test_any_update);

  return g_test_run ();
}
