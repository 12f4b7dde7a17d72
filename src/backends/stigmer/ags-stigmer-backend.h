/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Stigmer, in the generation that speaks Connect and has agent and workflow executions. */

#pragma once

#include "backends/stigmer/ags-stigmer-client.h"

G_BEGIN_DECLS

#define AGS_TYPE_STIGMER_BACKEND (ags_stigmer_backend_get_type ())
G_DECLARE_FINAL_TYPE (AgsStigmerBackend, ags_stigmer_backend, AGS, STIGMER_BACKEND,
                      AgsStigmerClient)

extern const AgsProtocol ags_stigmer_protocol;

G_END_DECLS
