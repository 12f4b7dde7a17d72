/* SPDX-License-Identifier: GPL-3.0-or-later */

/* An SQLite connection for one thread. The first failure sticks, and later calls do nothing, so a
 * run of statements needs one check at its end. */

#pragma once

#include <gio/gio.h>
#include <sqlite3.h>

G_BEGIN_DECLS

#define AGS_STORE_ERROR (ags_store_error_quark ())

typedef enum
{
  AGS_STORE_ERROR_FAILED,
  AGS_STORE_ERROR_FULL,
  AGS_STORE_ERROR_DAMAGED,
  AGS_STORE_ERROR_TOO_NEW,
  AGS_STORE_ERROR_LOCKED,  /* by another program, for now */
  AGS_STORE_ERROR_TAKEN,   /* another Agent Shell owns the store */
  AGS_STORE_ERROR_INVALID, /* the statement itself can never succeed */
} AgsStoreError;

typedef struct _AgsSql AgsSql;

GQuark ags_store_error_quark (void);

AgsSql *ags_sql_open (const char *path, int flags);
void ags_sql_close (AgsSql *self);

/* Whether it waits a moment for a lock, as it does at first. */
void ags_sql_set_patient (AgsSql *self, gboolean is_patient);
/* For statements that are not literals. */
sqlite3 *ags_sql_get_handle (AgsSql *self);
/* Takes the result of a call on that handle as that of one of its own. */
gboolean ags_sql_succeeds (AgsSql *self, int code);

/* What writers are to mask: see ags_conceal_text (). The array must outlast its use. */
const char *const *ags_sql_get_secrets (AgsSql *self);
void ags_sql_set_secrets (AgsSql *self, const char *const *secrets);

/* Reports and forgets the failure, if there was one. */
gboolean ags_sql_check (AgsSql *self, GError **error);

void ags_sql_run_script (AgsSql *self, const char *script);
/* @statement must be a literal. @parameters is a tuple, taken if floating, or NULL. */
void ags_sql_run (AgsSql *self, const char *statement, GVariant *parameters);
/* Follow with ags_sql_next () until that returns FALSE. */
sqlite3_stmt *ags_sql_query (AgsSql *self, const char *statement, GVariant *parameters);
gboolean ags_sql_next (AgsSql *self, sqlite3_stmt *row);
gint64 ags_sql_query_number (AgsSql *self, const char *statement, GVariant *parameters);

/* Valid UTF-8 or NULL, until the next row. */
const char *ags_sql_get_text (AgsSql *self, sqlite3_stmt *row, int column);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AgsSql, ags_sql_close)

G_END_DECLS
