/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <json-glib/json-glib.h>

G_BEGIN_DECLS

/* A successful answer. Whatever its getters return belongs to it. */
typedef struct _AgsHttpResponse AgsHttpResponse;

AgsHttpResponse *ags_http_response_ref (AgsHttpResponse *self);
void ags_http_response_unref (AgsHttpResponse *self);

guint ags_http_response_get_status (AgsHttpResponse *self);
const char *ags_http_response_get_header (AgsHttpResponse *self, const char *name);
/* Each is NULL if the body is empty, or something else. */
JsonNode *ags_http_response_get_json (AgsHttpResponse *self);
JsonObject *ags_http_response_get_object (AgsHttpResponse *self);
JsonArray *ags_http_response_get_array (AgsHttpResponse *self);
/* With AGS_HTTP_RAW_ANSWER, in place of those. NULL if the body is empty. */
GBytes *ags_http_response_get_bytes (AgsHttpResponse *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AgsHttpResponse, ags_http_response_unref)

G_END_DECLS
