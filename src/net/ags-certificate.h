/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Certificates that no authority vouches for, and that the user may trust by their fingerprint. */

#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

gboolean ags_certificate_is_self_signed (GTlsCertificate *certificate);
/* Whether it is self-signed, and valid today. Its names do not matter: it is trusted for one
 * address only. */
gboolean ags_certificate_can_be_pinned (GTlsCertificate *certificate);
/* Whether it is the one in @pem, which may be NULL. */
gboolean ags_certificate_matches (GTlsCertificate *certificate, const char *pem);

/* The SHA-256 digest as OpenSSL prints it: “AB:01:…”. NULL if @pem cannot be read. */
char *ags_certificate_dup_fingerprint (const char *pem);

G_END_DECLS
