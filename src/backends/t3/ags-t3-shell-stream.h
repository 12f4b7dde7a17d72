/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "backends/ags-backend.h"

G_BEGIN_DECLS

/* The list of projects and threads. */
AgsStream *ags_t3_shell_stream_new (AgsBackend *backend, const char *cursor);

G_END_DECLS
