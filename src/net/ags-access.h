/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What it takes to be let in by a server, beside its address. */

#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* Any member may be NULL. */
typedef struct
{
  char *secret;
  GStrv headers;     /* for a gateway: name, value, name, value… */
  char *certificate; /* a self-signed one that the user trusts, as PEM */
} AgsAccess;

/* Overwrites @self, which then owns its members. */
void ags_access_copy (AgsAccess *self, const AgsAccess *source);
void ags_access_clear (AgsAccess *self);

gboolean ags_access_has_headers (const AgsAccess *self);
gboolean ags_access_has_same_headers (const AgsAccess *self, const AgsAccess *other);
/* Whether the secret or the value of any header is one of @other's too. */
gboolean ags_access_shares_credential (const AgsAccess *self, const AgsAccess *other);

/* Fails with G_IO_ERROR_INVALID_ARGUMENT if a header cannot be sent. The message holds no value. */
gboolean ags_access_check_headers (const AgsAccess *self, GError **error);

/* A password that goes with a user name is kept as one secret: the name, this, and the password. */
#define AGS_USER_SEPARATOR "\x1f"
char *ags_secret_name_user (const char *secret, const char *user);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (AgsAccess, ags_access_clear)

G_END_DECLS
