/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "backends/ags-http-backend.h"

G_BEGIN_DECLS

/* The events of one session. Where the daemon cannot resume, it starts from a snapshot. */
#define AGS_TYPE_QWEN_STREAM (ags_qwen_stream_get_type ())
G_DECLARE_FINAL_TYPE (AgsQwenStream, ags_qwen_stream, AGS, QWEN_STREAM, AgsStream)

AgsStream *ags_qwen_stream_new (AgsBackend *backend, const AgsTopic *topic, const char *cursor);

G_END_DECLS
