/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "backends/acp/ags-acp-session.h"

G_BEGIN_DECLS

/* Follows one session. Nothing lies between it and the agent that could fail by itself. */

AgsStream *ags_acp_session_stream_new (AgsAcpSession *session, AgsAcpAgent *agent,
                                       const char *cursor);

G_END_DECLS
