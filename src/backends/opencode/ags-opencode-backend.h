/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What the backends of all generations of `opencode serve` have in common. */

#pragma once

#include "backends/ags-http-backend.h"

G_BEGIN_DECLS

#define AGS_OPENCODE_USUAL_USER "opencode"
/* From version 2 on. */
#define AGS_OPENCODE_INFO_PATH "/api/info"

#define AGS_TYPE_OPENCODE_BACKEND (ags_opencode_backend_get_type ())
G_DECLARE_DERIVABLE_TYPE (AgsOpencodeBackend, ags_opencode_backend, AGS, OPENCODE_BACKEND,
                          AgsHttpBackend)

struct _AgsOpencodeBackendClass
{
  AgsHttpBackendClass parent_class;
};

/* The Authorization header for a secret. */
char *ags_opencode_authorize (const char *secret);

/* For a ping that something else has answered. Replaces any error, and returns FALSE. */
gboolean ags_opencode_deny (guint status, GError **error);

G_END_DECLS
