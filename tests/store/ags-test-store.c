/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ags-test-store.h"

void
ags_test_keep_result (GObject *source, GAsyncResult *result, gpointer slot)
{
  *(GAsyncResult **) slot = g_object_ref (result);
}

GAsyncResult *
ags_test_wait (GAsyncResult **slot)
{
  while (*slot == NULL)
    g_main_context_iteration (NULL, TRUE);

  return *slot;
}

gpointer
ags_test_finish (AgsStore *store, GAsyncResult **slot)
{
  g_autoptr (GError) error = NULL;
  gpointer value = ags_store_run_finish (store, ags_test_wait (slot), &error);

  g_assert_no_error (error);
  return value;
}

gboolean
ags_test_commit (AgsStore *store, AgsWrite *write, GError **error)
{
  g_autoptr (GAsyncResult) result = NULL;

  ags_write_commit_once (write, store, NULL, ags_test_keep_result, &result);
  return ags_write_commit_finish (store, ags_test_wait (&result), error);
}

AgsStoredServers *
ags_test_read_servers (AgsStore *store)
{
  g_autoptr (GAsyncResult) result = NULL;

  ags_read_servers_async (store, NULL, ags_test_keep_result, &result);
  return ags_test_finish (store, &result);
}

AgsStoredSession *
ags_test_read_session (AgsStore *store, AgsSession *session)
{
  g_autoptr (GAsyncResult) result = NULL;

  ags_read_session_async (store, session, NULL, ags_test_keep_result, &result);
  return ags_test_finish (store, &result);
}

void
ags_test_settle (AgsStore *store)
{
  ags_store_catch_up (store);
  while (ags_store_is_busy (store))
    g_main_context_iteration (NULL, TRUE);
}

static gpointer
run_script (AgsSql *sql, gpointer script)
{
  ags_sql_run_script (sql, script);
  return NULL;
}

void
ags_test_set_disk_full (AgsStore *store, gboolean full)
{
  g_autoptr (GAsyncResult) result = NULL;
  const char *script = full ? "PRAGMA max_page_count = 1" : "PRAGMA max_page_count = 1000000";

  ags_store_run_async (store, run_script, (char *) script, NULL, NULL, AGS_JOB_READS, NULL,
                       ags_test_keep_result, &result);
  ags_test_finish (store, &result);
  ags_test_settle (store);
}
