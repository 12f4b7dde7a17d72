/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Recognizing the server, and being let in. */

#pragma once

#include "backends/ags-http-backend.h"

G_BEGIN_DECLS

gboolean ags_t3_parse_link (GUri *address, AgsLink *link);
GUri *ags_t3_follow_link (GUri *address);
char *ags_t3_read_pairing_code (const char *secret);
char *ags_t3_pair (AgsBackend *backend, const char *code, GError **error);
gboolean ags_t3_ping (AgsBackend *backend, GError **error);

G_END_DECLS
