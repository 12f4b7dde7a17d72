/* SPDX-License-Identifier: GPL-3.0-or-later */

/* One session and its sub-agents, picked out of the events of their folder. */

#pragma once

#include "backends/opencode/ags-opencode-follower.h"

G_BEGIN_DECLS

#define AGS_TYPE_OPENCODE1_SESSION_STREAM (ags_opencode1_session_stream_get_type ())
G_DECLARE_FINAL_TYPE (AgsOpencode1SessionStream, ags_opencode1_session_stream, AGS,
                      OPENCODE1_SESSION_STREAM, AgsOpencodeFollower)

G_END_DECLS
