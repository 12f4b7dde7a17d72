/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Follows a workflow. The paged log brings what is there already, and has the last word: the
 * server's stream of events can end short, and neither tells every change of phase nor always ends.
 */

#pragma once

#include "backends/ags-http-backend.h"

G_BEGIN_DECLS

#define AGS_TYPE_STIGMER_LOG_STREAM (ags_stigmer_log_stream_get_type ())
G_DECLARE_FINAL_TYPE (AgsStigmerLogStream, ags_stigmer_log_stream, AGS, STIGMER_LOG_STREAM,
                      AgsStream)

AgsStream *ags_stigmer_log_stream_new (AgsBackend *backend, const char *workflow,
                                       const char *cursor);

G_END_DECLS
