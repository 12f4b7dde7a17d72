/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "host/ags-host.h"
#include "store/ags-store.h"

G_BEGIN_DECLS

/* For fibers, once the servers of a machine have been ended. Ends all that the app still runs on
 * @host, and deletes all that it put there, but for unsaved work and what another computer needs.
 * @left gets a sentence for each thing that stays. It fails only with the link or the store, and
 * can then be tried again. */
gboolean ags_sweep_host (AgsStore *store, AgsHost *host, GStrv *left, GError **error);

G_END_DECLS
