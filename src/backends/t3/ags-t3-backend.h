/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "backends/t3/ags-t3-client.h"

G_BEGIN_DECLS

#define AGS_TYPE_T3_BACKEND (ags_t3_backend_get_type ())
G_DECLARE_FINAL_TYPE (AgsT3Backend, ags_t3_backend, AGS, T3_BACKEND, AgsT3Client)

extern const AgsProtocol ags_t3_protocol;

G_END_DECLS
