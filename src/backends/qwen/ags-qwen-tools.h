/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Tool calls, requests and plans as parts. Each function completes @part, in which the caller has
 * set the execution and what else only it knows, and puts it in @batch. */

#pragma once

#include "model/ags-batch.h"
#include "net/ags-json.h"

G_BEGIN_DECLS

#define AGS_QWEN_OPTION_ALLOW "proceed_once"
#define AGS_QWEN_OPTION_REJECT "cancel"

void ags_qwen_put_tool (AgsBatch *batch, AgsPartRecord part, JsonObject *call, const char *folder);
void ags_qwen_put_request (AgsBatch *batch, AgsPartRecord part, JsonObject *request,
                           const char *folder);
void ags_qwen_put_plan (AgsBatch *batch, AgsPartRecord part, JsonObject *plan);

G_END_DECLS
