/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The database file: its tables, their versions, and what to do when it cannot be used. */

#pragma once

#include "store/ags-sql.h"

G_BEGIN_DECLS

/* Always gives a connection at the current version: to the file at @path; to a fresh one, if that
 * was damaged; or else to memory. In the last two cases @problem says so. */
AgsSql *ags_schema_open (const char *path, GError **problem);

/* Likewise, for a file that turned out to be damaged while in use. Close it first. */
AgsSql *ags_schema_replace_damaged (const char *path, GError **problem);

G_END_DECLS
