/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "fixture.h"

void
fixture_set_up (Fixture *f, gconstpointer data)
{
  f->directory = g_build_filename (g_get_user_data_dir (), "agent-shell", NULL);
  f->path = g_build_filename (f->directory, "store.db", NULL);
  f->store = ags_store_new (f->directory);
  f->server = ags_server_new (&(AgsServerRecord){ (char *) "s", (char *) "kind", (char *) "Name" });
  f->session = ags_session_new (
      "s", &(AgsSessionRecord){ "one", "'); DROP TABLE sessions; --", "/f", .updated_at = 5 });
  f->transcript = ags_transcript_new ();
}

void
fixture_tear_down (Fixture *f, gconstpointer data)
{
  g_assert_finalize_object (f->store);
  g_object_unref (f->server);
  g_object_unref (f->session);
  g_object_unref (f->transcript);
  g_free (f->directory);
  g_free (f->path);
}

void
fixture_reopen (Fixture *f)
{
  g_object_unref (f->store);
  f->store = ags_store_new (f->directory);
}

void
fixture_damage_parts (Fixture *f)
{
  AgsSql *sql = ags_sql_open (f->path, SQLITE_OPEN_READWRITE);
  gint64 page_size = ags_sql_query_number (sql, "PRAGMA page_size", NULL);
  sqlite3_stmt *row = ags_sql_query (
      sql, "SELECT rootpage FROM sqlite_master WHERE tbl_name = 'parts' AND rootpage > 0", NULL);
  g_autofree char *contents = NULL;
  gsize length;

  g_file_get_contents (f->path, &contents, &length, NULL);
  while (ags_sql_next (sql, row))
    memset (contents + (sqlite3_column_int64 (row, 0) - 1) * page_size, 0xff, page_size);
  ags_sql_close (sql);
  g_file_set_contents (f->path, contents, length, NULL);
}
