/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The session list, followed through the events of all folders. */

#pragma once

#include "backends/ags-backend.h"

G_BEGIN_DECLS

#define AGS_TYPE_OPENCODE1_LIST_STREAM (ags_opencode1_list_stream_get_type ())
G_DECLARE_FINAL_TYPE (AgsOpencode1ListStream, ags_opencode1_list_stream, AGS, OPENCODE1_LIST_STREAM,
                      AgsStream)

AgsStream *ags_opencode1_list_stream_new (AgsBackend *backend);

G_END_DECLS
