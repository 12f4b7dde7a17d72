/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "backends/acp/ags-acp-roster.h"

G_BEGIN_DECLS

/* Follows an agent’s list of sessions. It starts no agent that has not been used. */

AgsStream *ags_acp_list_stream_new (AgsAcpRoster *roster);

G_END_DECLS
