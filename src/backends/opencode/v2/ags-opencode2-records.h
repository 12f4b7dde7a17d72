/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The server's messages as our parts, one at a time. What we do not know is left out. */

#pragma once

#include "backends/opencode/ags-opencode-tools.h"

#include <json-glib/json-glib.h>

G_BEGIN_DECLS

/* A prompt or a herald. */
void ags_opencode2_put_prompt (const AgsOpencodePlace *place, JsonObject *message);
void ags_opencode2_put_files (const AgsOpencodePlace *place, JsonObject *message);
/* A step without its content, and one item of that. */
void ags_opencode2_put_step (const AgsOpencodePlace *place, JsonObject *step);
void ags_opencode2_put_item (const AgsOpencodePlace *place, JsonObject *step, guint index);
/* Whatever else comes between the steps. */
void ags_opencode2_put_aside (const AgsOpencodePlace *place, JsonObject *message);
void ags_opencode2_put_error (const AgsOpencodePlace *place, JsonObject *error);

/* Whether it is how the server ends a call or a step that was stopped. */
gboolean ags_opencode2_error_is_abort (JsonObject *error);
/* Whether somebody would not let this call run. */
gboolean ags_opencode2_item_is_rejected (JsonObject *item);

G_END_DECLS
