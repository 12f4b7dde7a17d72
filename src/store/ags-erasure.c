/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "store/ags-erasure.h"

#include <glib/gi18n.h>

#include "store/ags-index.h"

static gboolean
empty_journal (AgsSql *sql, GError **error)
{
  sqlite3_stmt *row = ags_sql_query (sql, "PRAGMA wal_checkpoint (TRUNCATE)", NULL);
  gboolean is_blocked = FALSE;

  while (ags_sql_next (sql, row))
    is_blocked = sqlite3_column_int (row, 0) != 0;
  if (!is_blocked)
    return ags_sql_check (sql, error);

  g_set_error_literal (error, AGS_STORE_ERROR, AGS_STORE_ERROR_LOCKED,
                       _ ("Another program is reading the saved history."));
  return FALSE;
}

static gboolean
take_step (AgsDatabase *database, AgsSql *sql, AgsErasureStep step, GError **error)
{
  switch (step)
    {
    case AGS_ERASURE_REWRITE:
      ags_index_purge (sql);
      ags_sql_run_script (sql, "VACUUM");
      ags_sql_run (sql, "INSERT OR IGNORE INTO erasure VALUES (?1)",
                   g_variant_new ("(u)", AGS_ERASURE_EMPTY_JOURNAL));
      return ags_sql_check (sql, error);
    case AGS_ERASURE_EMPTY_JOURNAL:
      return empty_journal (sql, error);
    case AGS_ERASURE_DELETE_SET_ASIDE:
      return ags_database_delete_set_aside (database, error);
    default:
      return TRUE;
    }
}

static gint64
get_next_step (AgsSql *sql)
{
  return ags_sql_query_number (sql, "SELECT min(step) FROM erasure", NULL);
}

gboolean
ags_erasure_is_pending (AgsSql *sql)
{
  gboolean has_step = get_next_step (sql) != 0;

  return !ags_sql_check (sql, NULL) || has_step;
}

gboolean
ags_erasure_finish (AgsDatabase *database, AgsSql *sql, GError **error)
{
  for (gint64 step; (step = get_next_step (sql)) != 0;)
    {
      if (!take_step (database, sql, step, error))
        return FALSE;
      ags_sql_run (sql, "DELETE FROM erasure WHERE step = ?1", g_variant_new ("(x)", step));
    }

  return ags_sql_check (sql, error);
}
