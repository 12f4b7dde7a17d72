/* SPDX-License-Identifier: GPL-3.0-or-later */

/* `opencode serve`, through its classic routes. The newer /api ones keep a history of their own,
 * which neither its terminal nor its web page shows. */

#pragma once

#include "backends/ags-http-backend.h"

G_BEGIN_DECLS

#define AGS_TYPE_OPENCODE_BACKEND (ags_opencode_backend_get_type ())
G_DECLARE_FINAL_TYPE (AgsOpencodeBackend, ags_opencode_backend, AGS, OPENCODE_BACKEND,
                      AgsHttpBackend)

extern const AgsProtocol ags_opencode_protocol;

G_END_DECLS
