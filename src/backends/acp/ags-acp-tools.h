/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <json-glib/json-glib.h>

#include "backends/ags-backend.h"

G_BEGIN_DECLS

/* Tool calls, requests and plans as parts, for agents on pipes and for Qwen Code’s server, which
 * passes the same updates on. Each function completes @part, in which the caller has set the
 * execution and what else only it knows, and puts it in @batch. */

/* Qwen Code asks its questions as requests with these options. */
#define AGS_QWEN_OPTION_ALLOW "proceed_once"
#define AGS_QWEN_OPTION_REJECT "cancel"

/* An update names only some of a call’s members. One that @is_whole has all the earlier ones too.
 */
void ags_acp_put_tool (AgsBatch *batch, AgsPartRecord part, JsonObject *call, gboolean is_whole,
                       const char *folder);
/* Likewise for @call, which the request is about. The caller sets the id too. */
void ags_acp_put_request (AgsBatch *batch, AgsPartRecord part, JsonObject *request,
                          JsonObject *call, gboolean is_whole, const char *folder);
void ags_acp_put_plan (AgsBatch *batch, AgsPartRecord part, JsonObject *plan);

/* The answer to such a request. */
JsonObject *ags_acp_new_decision (const AgsAnswer *answer);

/* @path itself if it is not in @folder. */
const char *ags_acp_make_relative (const char *path, const char *folder);
/* One line of a sensible length. NULL gives NULL. */
char *ags_acp_make_title (const char *text);

G_END_DECLS
