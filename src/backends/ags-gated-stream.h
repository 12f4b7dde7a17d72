/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "backends/ags-backend.h"

G_BEGIN_DECLS

/* A session's stream, which is opened only once its folder has passed the backend's gate. */

AgsStream *ags_gated_stream_new (AgsBackend *backend, const AgsTopic *topic, const char *cursor);

G_END_DECLS
