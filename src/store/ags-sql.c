/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "store/ags-sql.h"

#include <errno.h>
#include <glib/gi18n.h>

#define BUSY_TIMEOUT_MS 2000

struct _AgsSql
{
  sqlite3 *db;
  GHashTable *statements; /* by the literal's address */
  GError *error;
  const char *const *secrets;
};

G_DEFINE_QUARK (ags - store - error, ags_store_error)

gboolean
ags_sql_succeeds (AgsSql *self, int code)
{
  int system_error;

  if (code == SQLITE_OK || code == SQLITE_ROW || code == SQLITE_DONE)
    return TRUE;
  if (self->error != NULL)
    return FALSE;

  system_error =
      code == SQLITE_IOERR || code == SQLITE_CANTOPEN ? sqlite3_system_errno (self->db) : 0;
  if (code == SQLITE_FULL || system_error == ENOSPC || system_error == EDQUOT)
    g_set_error_literal (&self->error, AGS_STORE_ERROR, AGS_STORE_ERROR_FULL,
                         _ ("The disk is full, so nothing more can be saved."));
  else if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB)
    g_set_error_literal (&self->error, AGS_STORE_ERROR, AGS_STORE_ERROR_DAMAGED,
                         _ ("The saved history is damaged."));
  else if (code == SQLITE_BUSY)
    g_set_error_literal (&self->error, AGS_STORE_ERROR, AGS_STORE_ERROR_LOCKED,
                         _ ("Another program has locked the saved history."));
  else
    g_set_error (&self->error, AGS_STORE_ERROR,
                 code == SQLITE_CONSTRAINT || code == SQLITE_TOOBIG ? AGS_STORE_ERROR_INVALID
                                                                    : AGS_STORE_ERROR_FAILED,
                 /* Translators: %s is a technical message, in English. */
                 _ ("The saved history cannot be used: %s."), sqlite3_errmsg (self->db));
  return FALSE;
}

/* SQLite copies the value, because a statement outlives its parameters. */
static int
bind (sqlite3_stmt *statement, int index, GVariant *value)
{
  g_autoptr (GVariant) inner = NULL;

  switch (g_variant_classify (value))
    {
    case G_VARIANT_CLASS_MAYBE:
      inner = g_variant_get_maybe (value);
      return inner != NULL ? bind (statement, index, inner) : sqlite3_bind_null (statement, index);
    case G_VARIANT_CLASS_STRING:
      return sqlite3_bind_text (statement, index, g_variant_get_string (value, NULL), -1,
                                SQLITE_TRANSIENT);
    case G_VARIANT_CLASS_BOOLEAN:
      return sqlite3_bind_int (statement, index, g_variant_get_boolean (value));
    case G_VARIANT_CLASS_UINT32:
      return sqlite3_bind_int64 (statement, index, g_variant_get_uint32 (value));
    case G_VARIANT_CLASS_INT64:
      return sqlite3_bind_int64 (statement, index, g_variant_get_int64 (value));
    case G_VARIANT_CLASS_DOUBLE:
      return sqlite3_bind_double (statement, index, g_variant_get_double (value));
    case G_VARIANT_CLASS_ARRAY:
      /* Of bytes. SQLite takes a null pointer for NULL. */
      return sqlite3_bind_blob64 (statement, index, g_variant_get_data (value) ?: "",
                                  g_variant_get_size (value), SQLITE_TRANSIENT);
    default:
      g_return_val_if_reached (SQLITE_MISUSE);
    }
}

static void
finalize_statement (gpointer statement)
{
  sqlite3_finalize (statement);
}

AgsSql *
ags_sql_open (const char *path, int flags)
{
  AgsSql *self = g_new0 (AgsSql, 1);
  int code = sqlite3_open_v2 (path, &self->db, flags, NULL);

  self->statements = g_hash_table_new_full (NULL, NULL, NULL, finalize_statement);
  if (ags_sql_succeeds (self, code))
    ags_sql_set_patient (self, TRUE);
  return self;
}

void
ags_sql_close (AgsSql *self)
{
  g_hash_table_unref (self->statements);
  sqlite3_close (self->db);
  g_clear_error (&self->error);
  g_free (self);
}

void
ags_sql_set_patient (AgsSql *self, gboolean is_patient)
{
  sqlite3_busy_timeout (self->db, is_patient ? BUSY_TIMEOUT_MS : 0);
}

sqlite3 *
ags_sql_get_handle (AgsSql *self)
{
  return self->db;
}

const char *const *
ags_sql_get_secrets (AgsSql *self)
{
  return self->secrets;
}

void
ags_sql_set_secrets (AgsSql *self, const char *const *secrets)
{
  self->secrets = secrets;
}

gboolean
ags_sql_check (AgsSql *self, GError **error)
{
  if (self->error == NULL)
    return TRUE;

  if (self->db != NULL && !sqlite3_get_autocommit (self->db))
    sqlite3_exec (self->db, "ROLLBACK", NULL, NULL, NULL);
  g_propagate_error (error, g_steal_pointer (&self->error));
  return FALSE;
}

void
ags_sql_run_script (AgsSql *self, const char *script)
{
  if (self->error == NULL)
    ags_sql_succeeds (self, sqlite3_exec (self->db, script, NULL, NULL, NULL));
}

sqlite3_stmt *
ags_sql_query (AgsSql *self, const char *statement, GVariant *parameters)
{
  g_autoptr (GVariant) values = parameters != NULL ? g_variant_ref_sink (parameters) : NULL;
  sqlite3_stmt *prepared = g_hash_table_lookup (self->statements, statement);

  if (self->error != NULL)
    return NULL;

  if (prepared == NULL)
    {
      if (!ags_sql_succeeds (self, sqlite3_prepare_v2 (self->db, statement, -1, &prepared, NULL)))
        return NULL;
      g_hash_table_insert (self->statements, (char *) statement, prepared);
    }

  for (gsize i = 0; values != NULL && i < g_variant_n_children (values); i++)
    {
      g_autoptr (GVariant) value = g_variant_get_child_value (values, i);

      ags_sql_succeeds (self, bind (prepared, (int) i + 1, value));
    }

  return prepared;
}

gboolean
ags_sql_next (AgsSql *self, sqlite3_stmt *row)
{
  int code;

  if (row == NULL)
    return FALSE;

  code = self->error == NULL ? sqlite3_step (row) : SQLITE_DONE;
  if (code == SQLITE_ROW)
    return TRUE;

  ags_sql_succeeds (self, code);
  sqlite3_reset (row);
  sqlite3_clear_bindings (row);
  return FALSE;
}

void
ags_sql_run (AgsSql *self, const char *statement, GVariant *parameters)
{
  ags_sql_query_number (self, statement, parameters);
}

gint64
ags_sql_query_number (AgsSql *self, const char *statement, GVariant *parameters)
{
  sqlite3_stmt *row = ags_sql_query (self, statement, parameters);
  gint64 number = 0;

  while (ags_sql_next (self, row))
    number = sqlite3_column_int64 (row, 0);

  return number;
}

const char *
ags_sql_get_text (AgsSql *self, sqlite3_stmt *row, int column)
{
  const char *text = (const char *) sqlite3_column_text (row, column);

  if (text == NULL || g_utf8_validate (text, -1, NULL))
    return text;

  /* We write nothing else. */
  ags_sql_succeeds (self, SQLITE_CORRUPT);
  return "";
}
