/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Stigmer, in the generation that speaks Connect and has agent and workflow executions. */

#pragma once

#include "backends/ags-http-backend.h"

G_BEGIN_DECLS

#define AGS_TYPE_STIGMER_BACKEND (ags_stigmer_backend_get_type ())
G_DECLARE_FINAL_TYPE (AgsStigmerBackend, ags_stigmer_backend, AGS, STIGMER_BACKEND, AgsHttpBackend)

extern const AgsProtocol ags_stigmer_protocol;

/* The server's id for each session, by the name that we know it by. */
GHashTable *ags_stigmer_backend_get_ids (AgsStigmerBackend *self);

G_END_DECLS
