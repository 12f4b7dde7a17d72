/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "backends/acp/ags-acp-roster.h"

G_BEGIN_DECLS

/* Follows one session. It ends when the link to its host is lost; the session’s turn does not. */

AgsStream *ags_acp_session_stream_new (AgsAcpRoster *roster, const AgsTopic *topic,
                                       const char *cursor);

G_END_DECLS
