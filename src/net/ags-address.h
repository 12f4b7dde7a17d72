/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* Reads a server's address as people type or paste it, or fails with AGS_ERROR_BAD_ADDRESS.
 *
 * The result is http or https, with a lower-case ASCII host, no default port and no trailing
 * slash. Its path, query and fragment stay percent-encoded. A "user:password@" is never part of it:
 * it is decoded into @user and @password, which are optional and otherwise set to NULL. */
GUri *ags_address_parse (const char *text, char **user, char **password, GError **error);

/* Scheme, host, port and path. The query and fragment, which may hold a token, are left out. */
char *ags_address_to_base_url (GUri *address);

/* Whether both have the same scheme, host and port. */
gboolean ags_address_has_same_origin (GUri *address, GUri *other);
gboolean ags_address_is_loopback (GUri *address);
/* Whether a credential sent there would cross a network unencrypted. */
gboolean ags_address_is_in_the_clear (GUri *address);

G_END_DECLS
