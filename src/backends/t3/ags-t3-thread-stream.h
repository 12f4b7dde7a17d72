/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "backends/ags-backend.h"

G_BEGIN_DECLS

AgsStream *ags_t3_thread_stream_new (AgsBackend *backend, const AgsTopic *topic,
                                     const char *cursor);

G_END_DECLS
