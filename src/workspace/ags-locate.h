/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "backends/ags-backend.h"
#include "model/ags-server.h"
#include "workspace/ags-checkout.h"

G_BEGIN_DECLS

/* Whether a server’s folders are on a host of ours. An address does not show that: a port may be
 * forwarded to another computer, with a folder of the same name. */

/* The one that they are on, if they are on any. */
AgsHost *ags_server_get_host (AgsServer *server);

/* Whether its agent is one that we run, with the means to run more. */
gboolean ags_server_is_ours (AgsServer *server);
/* Whether it is, or is worth asking. */
gboolean ags_server_may_be_here (AgsServer *server, AgsBackend *backend);

/* For fibers. As ags_checkout_open (); a server that is not ours must first read back a file that
 * we have put there. G_IO_ERROR_NOT_SUPPORTED if it cannot be shown to be here. */
AgsCheckout *ags_server_open_checkout (AgsServer *server, AgsBackend *backend, AgsStore *store,
                                       const char *folder, char **prefix, GError **error);

G_END_DECLS
