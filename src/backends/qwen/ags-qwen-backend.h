/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Qwen Code's daemon, `qwen serve`. */

#pragma once

#include "backends/qwen/ags-qwen-client.h"

G_BEGIN_DECLS

#define AGS_TYPE_QWEN_BACKEND (ags_qwen_backend_get_type ())
G_DECLARE_FINAL_TYPE (AgsQwenBackend, ags_qwen_backend, AGS, QWEN_BACKEND, AgsQwenClient)

extern const AgsProtocol ags_qwen_protocol;

G_END_DECLS
