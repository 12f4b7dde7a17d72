/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "backends/ags-http-backend.h"
#include "backends/t3/ags-t3-directory.h"
#include "backends/t3/ags-t3-rpc.h"

G_BEGIN_DECLS

#define AGS_TYPE_T3_BACKEND (ags_t3_backend_get_type ())
G_DECLARE_FINAL_TYPE (AgsT3Backend, ags_t3_backend, AGS, T3_BACKEND, AgsHttpBackend)

extern const AgsProtocol ags_t3_protocol;

AgsT3Rpc *ags_t3_backend_get_rpc (AgsT3Backend *self);
AgsT3Directory *ags_t3_backend_get_directory (AgsT3Backend *self);

G_END_DECLS
