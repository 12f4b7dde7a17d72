/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Links to a server's web page, and those that pair with it. */

#pragma once

#include "backends/ags-backend.h"

G_BEGIN_DECLS

/* The members of AgsProtocol, and the method of AgsBackendClass. */
gboolean ags_opencode_parse_link (GUri *address, AgsLink *link);
char *ags_opencode_read_pairing_code (const char *secret);
char *ags_opencode_pair (AgsBackend *backend, const char *code, GError **error);

G_END_DECLS
