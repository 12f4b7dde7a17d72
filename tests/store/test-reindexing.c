/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Stores whose index tells accents apart. Each holds “Die Größe des Résumés, żółć”. */

#include "fixture.h"
#include "store/ags-index.h"
#include "store/ags-schema.h"
#include "store/ags-search.h"

#define HAS_RETIRED "SELECT count(*) > 0 FROM sqlite_schema WHERE name LIKE 'retired%'"

/* Migrates, and leaves the index to the caller. */
static AgsSql *
open_copy (Fixture *f, const char *name)
{
  g_autofree char *path = g_build_filename (STORES_DIR, name, NULL);
  g_autofree char *contents = NULL;
  gsize length;
  AgsSql *sql;

  g_assert_true (g_file_get_contents (path, &contents, &length, NULL));
  g_mkdir_with_parents (f->directory, 0700);
  g_assert_true (g_file_set_contents (f->path, contents, length, NULL));
  sql = ags_sql_open (f->path, SQLITE_OPEN_READWRITE);
  g_assert_true (ags_schema_migrate (sql, NULL));
  return sql;
}

static gint64
ask (AgsSql *sql, const char *statement)
{
  gint64 number = ags_sql_query_number (sql, statement, NULL);

  g_assert_true (ags_sql_check (sql, NULL));
  return number;
}

static gint64
count_indexed (AgsSql *sql, const char *query)
{
  g_autofree char *match = ags_index_build_query (query);

  return ags_sql_query_number (sql, "SELECT count(*) FROM search WHERE search MATCH ?1",
                               g_variant_new ("(s)", match));
}

static void
test_finds_at_once (Fixture *f, gconstpointer name)
{
  g_autoptr (GAsyncResult) result = NULL;
  g_autoptr (GPtrArray) hits = NULL;
  AgsHit *hit;

  ags_sql_close (open_copy (f, name));
  ags_search_async (f->store, "grosse des resume", 10, NULL, ags_test_keep_result, &result);
  hits = ags_test_finish (f->store, &result);
  g_assert_cmpuint (hits->len, ==, 1);
  hit = hits->pdata[0];
  g_assert_cmpmem (hit->snippet + hit->match_start, hit->match_end - hit->match_start,
                   "Größe des Résumé", strlen ("Größe des Résumé"));
}

static void
test_indexes_in_spare_time (Fixture *f, gconstpointer name)
{
  g_autoptr (AgsSql) sql = open_copy (f, name);

  /* Opening has neither read the parts nor freed the old index. */
  g_assert_cmpint (ask (sql, "SELECT count(*) FROM unindexed"), ==, 5);
  g_assert_true (ask (sql, HAS_RETIRED));

  /* Writes go on meanwhile, and so may a quit. */
  ask (sql, "DELETE FROM parts WHERE id = 'a'");
  g_assert_true (ags_index_advance (sql));
  ags_sql_close (sql);
  sql = ags_sql_open (f->path, SQLITE_OPEN_READWRITE);
  g_assert_true (ags_schema_migrate (sql, NULL));
  while (ags_index_advance (sql))
    continue;

  g_assert_false (ask (sql, HAS_RETIRED));
  g_assert_cmpint (ask (sql, "SELECT count(*) FROM unindexed"), ==, 0);
  g_assert_cmpint (ask (sql, "SELECT count(*) FROM parts"), ==, 4);
  g_assert_true (ask (sql, "SELECT integrity_check = 'ok' FROM pragma_integrity_check"));
  g_assert_cmpint (count_indexed (sql, "GROSSE des resumes, zolc"), ==, 1);
  g_assert_cmpint (count_indexed (sql, "緑茶"), ==, 1);
  g_assert_cmpint (count_indexed (sql, "How long"), ==, 0);

  ask (sql, "DELETE FROM parts WHERE id = 'd'");
  g_assert_cmpint (count_indexed (sql, "grosse"), ==, 0);
}

static void
test_erasing_takes_the_old_index (Fixture *f, gconstpointer name)
{
  g_autoptr (AgsSql) sql = open_copy (f, name);

  ags_index_purge (sql);
  g_assert_false (ask (sql, HAS_RETIRED));
}

#define ADD(path, name, test)                                                                      \
  g_test_add ("/reindexing/" path, Fixture, name, fixture_set_up, test, fixture_tear_down)

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);

  ADD ("2/finds-at-once", "accents-2.db", test_finds_at_once);
  ADD ("5/finds-at-once", "accents-5.db", test_finds_at_once);
  ADD ("2/indexes-in-spare-time", "accents-2.db", test_indexes_in_spare_time);
  ADD ("5/indexes-in-spare-time", "accents-5.db", test_indexes_in_spare_time);
  ADD ("erasing-takes-the-old-index", "accents-5.db", test_erasing_takes_the_old_index);

  return g_test_run ();
}
