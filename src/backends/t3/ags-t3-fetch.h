/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "backends/ags-http-backend.h"

G_BEGIN_DECLS

#define AGS_T3_TURNS_PER_PAGE 20

void ags_t3_fetch (AgsBackend *backend, const AgsTopic *topic, const char *older, GTask *task);
/* Fails @task for a thread that the server did not find: it is either archived or gone. */
void ags_t3_explain_missing_thread (GTask *task, const char *id);

G_END_DECLS
