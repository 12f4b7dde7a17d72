/* SPDX-License-Identifier: GPL-3.0-or-later */

/* One session and its sub-agents, picked out of the events of their folder. */

#pragma once

#include "backends/ags-http-backend.h"

G_BEGIN_DECLS

#define AGS_TYPE_OPENCODE_SESSION_STREAM (ags_opencode_session_stream_get_type ())
G_DECLARE_FINAL_TYPE (AgsOpencodeSessionStream, ags_opencode_session_stream, AGS,
                      OPENCODE_SESSION_STREAM, AgsStream)

AgsStream *ags_opencode_session_stream_new (AgsBackend *backend, const AgsTopic *topic);

G_END_DECLS
