/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The database's tables, and their versions. */

#pragma once

#include "store/ags-sql.h"

G_BEGIN_DECLS

/* Fails if it is from a newer release. Only reads. */
gboolean ags_schema_check_version (AgsSql *sql, GError **error);
/* Readies a connection for use, and brings its database to the current version. */
gboolean ags_schema_migrate (AgsSql *sql, GError **error);

G_END_DECLS
