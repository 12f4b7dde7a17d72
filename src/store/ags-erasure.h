/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Ridding the disk of what was deleted from the database. The steps that are left are rows of
 * `erasure`, so they are taken even if that has to wait for another launch. */

#pragma once

#include "store/ags-database.h"

G_BEGIN_DECLS

/* In their order. The numbers are stored. */
typedef enum
{
  AGS_ERASURE_REWRITE = 1,
  AGS_ERASURE_EMPTY_JOURNAL,
  AGS_ERASURE_DELETE_SET_ASIDE,
} AgsErasureStep;

gboolean ags_erasure_is_pending (AgsSql *sql);
/* Takes the steps that are left, as far as it can. @sql is the connection of @database. */
gboolean ags_erasure_finish (AgsDatabase *database, AgsSql *sql, GError **error);

G_END_DECLS
