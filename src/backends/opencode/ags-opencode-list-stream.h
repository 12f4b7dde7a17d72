/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The session list, followed through the events of all folders. */

#pragma once

#include "backends/ags-http-backend.h"

G_BEGIN_DECLS

#define AGS_TYPE_OPENCODE_LIST_STREAM (ags_opencode_list_stream_get_type ())
G_DECLARE_FINAL_TYPE (AgsOpencodeListStream, ags_opencode_list_stream, AGS, OPENCODE_LIST_STREAM,
                      AgsStream)

AgsStream *ags_opencode_list_stream_new (AgsBackend *backend);

G_END_DECLS
