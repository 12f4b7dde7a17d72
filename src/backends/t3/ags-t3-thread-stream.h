/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "backends/t3/ags-t3-backend.h"

G_BEGIN_DECLS

AgsStream *ags_t3_thread_stream_new (AgsT3Backend *backend, const AgsTopic *topic,
                                     const char *cursor);

G_END_DECLS
