/* SPDX-License-Identifier: GPL-3.0-or-later */

/* `opencode serve`, version 2. */

#pragma once

#include "backends/opencode/ags-opencode-backend.h"

G_BEGIN_DECLS

#define AGS_TYPE_OPENCODE2_BACKEND (ags_opencode2_backend_get_type ())
G_DECLARE_FINAL_TYPE (AgsOpencode2Backend, ags_opencode2_backend, AGS, OPENCODE2_BACKEND,
                      AgsOpencodeBackend)

G_END_DECLS
