/* SPDX-License-Identifier: GPL-3.0-or-later */

/* One server's secret and headers: in memory, and in the keyring as far as that allows.
 *
 * Signals:
 *   read ()                  The keyring has answered, or has been waited for long enough.
 *   problem (const char *)   It could not be read or written. */

#pragma once

#include "base/ags-clock.h"
#include "model/ags-server.h"
#include "net/ags-access.h"
#include "store/ags-store.h"

G_BEGIN_DECLS

#define AGS_TYPE_CREDENTIALS (ags_credentials_get_type ())
G_DECLARE_FINAL_TYPE (AgsCredentials, ags_credentials, AGS, CREDENTIALS, GObject)

AgsCredentials *ags_credentials_new (AgsServer *server, AgsStore *store, AgsClock *clock);

/* Overwrites @access with what is known so far, and the server's certificate. */
void ags_credentials_get (AgsCredentials *self, AgsAccess *access);

/* Asks the keyring for what it holds and we do not. */
void ags_credentials_read (AgsCredentials *self);
/* Whether requests had better wait for "read". */
gboolean ags_credentials_are_awaited (AgsCredentials *self);

/* Unless it is to be remembered, the keyring keeps what it has. */
void ags_credentials_set_secret (AgsCredentials *self, const char *secret, gboolean remember);
void ags_credentials_set_headers (AgsCredentials *self, const AgsAccess *access);
/* Drops both, and never reads what the keyring may keep of them. For a server that moves. */
void ags_credentials_disown (AgsCredentials *self);
/* Likewise, for one that is removed: nothing more is written to the store. */
void ags_credentials_end (AgsCredentials *self);

G_END_DECLS
