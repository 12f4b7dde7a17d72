/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Only executions have streams, so this follows a session's live ones in turn, and then ends. */

#pragma once

#include "backends/ags-http-backend.h"

G_BEGIN_DECLS

#define AGS_TYPE_STIGMER_SESSION_STREAM (ags_stigmer_session_stream_get_type ())
G_DECLARE_FINAL_TYPE (AgsStigmerSessionStream, ags_stigmer_session_stream, AGS,
                      STIGMER_SESSION_STREAM, AgsStream)

AgsStream *ags_stigmer_session_stream_new (AgsBackend *backend, const char *name);

G_END_DECLS
