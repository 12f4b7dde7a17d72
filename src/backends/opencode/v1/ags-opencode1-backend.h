/* SPDX-License-Identifier: GPL-3.0-or-later */

/* `opencode serve`, through its classic routes. The newer /api ones keep a history of their own,
 * which neither its terminal nor its web page shows. */

#pragma once

#include "backends/opencode/ags-opencode-backend.h"

G_BEGIN_DECLS

#define AGS_TYPE_OPENCODE1_BACKEND (ags_opencode1_backend_get_type ())
G_DECLARE_FINAL_TYPE (AgsOpencode1Backend, ags_opencode1_backend, AGS, OPENCODE1_BACKEND,
                      AgsOpencodeBackend)

G_END_DECLS
