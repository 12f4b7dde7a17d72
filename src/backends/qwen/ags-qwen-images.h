/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Files as parts. An event only names an image, whose bytes are then fetched apart. */

#pragma once

#include "backends/ags-http-backend.h"
#include "net/ags-json.h"

G_BEGIN_DECLS

/* Completes @part, in which the caller has set the execution and the time, from a content block.
 * @place numbers the text that it follows. @annotation, ours of that prompt, may be NULL. */
void ags_qwen_put_file (AgsBatch *batch, AgsPartRecord part, guint place, JsonObject *block,
                        JsonObject *annotation);
/* Likewise from a tool call, if that has read an image. */
void ags_qwen_put_read_image (AgsBatch *batch, AgsPartRecord part, JsonObject *call);

gboolean ags_qwen_lacks_images (AgsBatch *batch);
/* Adds to @target, which may be @batch, the bytes that the images in @batch lack. An image that
 * cannot be had keeps only its name. */
void ags_qwen_fetch_images (AgsBackend *backend, const AgsTopic *topic, AgsBatch *batch,
                            AgsBatch *target);

G_END_DECLS
