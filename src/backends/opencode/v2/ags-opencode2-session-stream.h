/* SPDX-License-Identifier: GPL-3.0-or-later */

/* One session and its sub-agents, picked out of the events of the whole server. */

#pragma once

#include "backends/opencode/ags-opencode-follower.h"

G_BEGIN_DECLS

#define AGS_TYPE_OPENCODE2_SESSION_STREAM (ags_opencode2_session_stream_get_type ())
G_DECLARE_FINAL_TYPE (AgsOpencode2SessionStream, ags_opencode2_session_stream, AGS,
                      OPENCODE2_SESSION_STREAM, AgsOpencodeFollower)

G_END_DECLS
