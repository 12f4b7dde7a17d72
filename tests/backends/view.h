/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What a client would know of one topic after the batches so far, for tests to look at. */

#pragma once

#include "backends/ags-stream.h"
#include "model/ags-part.h"

#include <json-glib/json-glib.h>

G_BEGIN_DECLS

typedef struct _View View;

View *view_new (gboolean is_record);
void view_free (View *self);

void view_apply (View *self, AgsBatch *batch);
/* Meanwhile it gives no receipts. */
void view_set_disk_full (View *self, gboolean is_full);
/* Closes the stream that it followed before. @stream may be NULL. */
void view_follow (View *self, AgsStream *stream);
AgsStream *view_get_stream (View *self);

JsonObject *view_describe (View *self);
void describe_part (JsonObject *object, AgsPart *part);
JsonObject *describe_error (const GError *error);

G_END_DECLS
