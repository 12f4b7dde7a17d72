/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

/* Makes @store hold @wanted, which repeats no item, by moving as few items as possible. A list
 * view loses its scroll position and its focus with the rows that are taken out, even if they are
 * put back at once. */
void ags_list_store_update (GListStore *store, GPtrArray *wanted);

G_END_DECLS
