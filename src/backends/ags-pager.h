/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Follows a server's cursors from page to page:
 *
 *   g_auto (AgsPager) pager = { 0 };
 *
 *   do
 *     page = fetch (pager.cursor);
 *   while (ags_pager_advance (&pager, cursor_of (page)));
 */

#pragma once

#include <glib.h>

G_BEGIN_DECLS

typedef struct
{
  const char *cursor; /* NULL for the first page */
  GHashTable *seen;
} AgsPager;

/* FALSE if @next is NULL or empty, or has been followed before: a server cannot make us loop. */
gboolean ags_pager_advance (AgsPager *self, const char *next);
void ags_pager_clear (AgsPager *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (AgsPager, ags_pager_clear)

G_END_DECLS
