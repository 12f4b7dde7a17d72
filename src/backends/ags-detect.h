/* SPDX-License-Identifier: GPL-3.0-or-later */

/* From an address to the kind of server behind it. */

#pragma once

#include "backends/ags-backend.h"

G_BEGIN_DECLS

/* Like ags_address_parse (), but a link that only names a server gives that server's address. */
GUri *ags_detect_parse_address (const char *text, char **user, char **password, GError **error);

/* For fibers. A backend of the protocol and generation that answer at @address and accept @access.
 * Without a secret, the link's is used. The secret of its endpoint is the one that works: it names
 * @user if the server wants that, and a code for pairing has been used up to get it. */
AgsBackend *ags_detect (GUri *address, const char *user, const AgsAccess *access, GError **error);

G_END_DECLS
