/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "backends/ags-backend.h"

G_BEGIN_DECLS

/* Any agent that speaks the Agent Client Protocol, version 1 or 2, over its pipes. There is no
 * server to be connected to: each session that has work has a process, and our store is the record.
 */

#define AGS_TYPE_ACP_BACKEND (ags_acp_backend_get_type ())
G_DECLARE_FINAL_TYPE (AgsAcpBackend, ags_acp_backend, AGS, ACP_BACKEND, AgsBackend)

G_END_DECLS
