/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The database's file, for one thread: owning it, opening it, and replacing it once it is damaged.
 */

#pragma once

#include "store/ags-sql.h"

G_BEGIN_DECLS

typedef struct _AgsDatabase AgsDatabase;

AgsDatabase *ags_database_new (const char *directory);
/* Lets another process have it. */
void ags_database_free (AgsDatabase *self);

/* The connection to the file, which is opened if it has not been yet. No reference. */
AgsSql *ags_database_open (AgsDatabase *self, GError **error);
/* The same or, while the file can be read but not written, a copy of it in memory. */
AgsSql *ags_database_open_to_read (AgsDatabase *self, GError **error);
/* Why the last try to open the file failed, or NULL. */
const GError *ags_database_get_error (AgsDatabase *self);

/* Has the next opening salvage the file, and set it aside. */
void ags_database_condemn (AgsDatabase *self);
/* What became of a damaged file since the last call, or NULL. */
char *ags_database_steal_repair (AgsDatabase *self);

gboolean ags_database_has_set_aside (AgsDatabase *self);
gboolean ags_database_delete_set_aside (AgsDatabase *self, GError **error);

G_END_DECLS
