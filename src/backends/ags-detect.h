/* SPDX-License-Identifier: GPL-3.0-or-later */

/* From an address to the kind of server behind it. */

#pragma once

#include "backends/ags-backend.h"

G_BEGIN_DECLS

/* Like ags_address_parse (), but a link that only names a server gives that server's address. */
GUri *ags_detect_parse_address (const char *text, char **user, char **password, GError **error);

/* What @address names if a server of this kind is behind it. */
void ags_detect_read_link (const AgsBackendClass *klass, GUri *address, AgsLink *link);

/* Finds the kind that answers at @address and accepts @access. Without a secret, the link's is
 * used. */
void ags_detect_async (GUri *address, const char *user, const AgsAccess *access,
                       GCancellable *cancellable, GAsyncReadyCallback callback, gpointer user_data);
/* If the secret was a code for pairing, it has been used up, and @paired gets the real one. */
const AgsBackendClass *ags_detect_finish (GAsyncResult *result, char **paired, GError **error);

G_END_DECLS
