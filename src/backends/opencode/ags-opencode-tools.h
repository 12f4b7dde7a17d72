/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What the server's tools do, as calls and as approvals. */

#pragma once

#include "model/ags-batch.h"

#include <json-glib/json-glib.h>

G_BEGIN_DECLS

/* Where a part goes, and the folder that its paths are shown relative to. */
typedef struct
{
  AgsBatch *batch;
  const char *execution_id;
  const char *folder;
} AgsOpencodePlace;

/* One that a tool gave, or that came with a prompt. */
void ags_opencode_put_file (const AgsOpencodePlace *place, JsonObject *part);
void ags_opencode_put_tool (const AgsOpencodePlace *place, JsonObject *part);
/* Fills in the rest of @record from a request for permission, and puts it. */
void ags_opencode_put_approval (const AgsOpencodePlace *place, JsonObject *request,
                                JsonObject *arguments, AgsPartRecord record);
/* Whether @part is a call that can change files. */
gboolean ags_opencode_tool_may_write (JsonObject *part);

G_END_DECLS
