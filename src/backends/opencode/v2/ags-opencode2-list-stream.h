/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The session list, followed through the events of the whole server. */

#pragma once

#include "backends/opencode/ags-opencode-follower.h"

G_BEGIN_DECLS

#define AGS_TYPE_OPENCODE2_LIST_STREAM (ags_opencode2_list_stream_get_type ())
G_DECLARE_FINAL_TYPE (AgsOpencode2ListStream, ags_opencode2_list_stream, AGS, OPENCODE2_LIST_STREAM,
                      AgsOpencodeFollower)

G_END_DECLS
