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

/* One that a tool gave, or that came with a prompt. Only an image keeps its bytes. */
void ags_opencode_put_file (const AgsOpencodePlace *place, const char *id, const char *name,
                            const char *media_type, const char *base64);
/* The bytes in a “data:” address, or NULL. */
const char *ags_opencode_find_base64 (const char *address);

/* Each fills in the rest of @record, and puts it. That of a call has its id, name, state, times and
 * output, and may have a title to fall back on and a sub-agent's session as its link. */
void ags_opencode_put_call (const AgsOpencodePlace *place, AgsPartRecord record,
                            JsonObject *arguments, JsonObject *metadata);
/* That of an approval has its id, name, choices, link and time, and any command as its input. */
void ags_opencode_put_approval (const AgsOpencodePlace *place, AgsPartRecord record,
                                JsonArray *resources, JsonObject *metadata, JsonObject *arguments);

/* Whether the tool of that name can change files. */
gboolean ags_opencode_tool_may_write (const char *name);

G_END_DECLS
