/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Requests to a server of either generation, for fibers. */

#pragma once

#include "backends/ags-backend.h"
#include "net/ags-http.h"

G_BEGIN_DECLS

/* The parameter that names a folder, in the routes under /api. */
#define AGS_OPENCODE_LOCATION "location[directory]"

/* Starts a request. Takes @path. A @deadline_ms of 0 is the usual one. */
AgsFuture *ags_opencode_start (AgsBackend *backend, const char *method, char *path,
                               JsonObject *body, guint deadline_ms);
/* The same, with the arguments of ags_http_format_path (). */
#define AGS_OPENCODE_GET(backend, ...)                                                             \
  ags_opencode_start (backend, "GET", ags_http_format_path (__VA_ARGS__), NULL, 0)
#define AGS_OPENCODE_SEND(backend, method, body, ...)                                              \
  ags_opencode_start (backend, method, ags_http_format_path (__VA_ARGS__), body, 0)

/* For a request that travels alone. Each takes its future, waits, and gives a reference. */
gboolean ags_opencode_finish (AgsFuture *future, GError **error);
JsonObject *ags_opencode_finish_object (AgsFuture *future, GError **error);
JsonArray *ags_opencode_finish_array (AgsFuture *future, GError **error);

/* Like ags_error_excuse (), for routes that answer 500 about some things that are not there. */
gboolean ags_opencode_excuse_failing (GError **error);
/* Makes it an error after which the request may have been carried out, in the same words. */
void ags_opencode_make_doubtful (GError **error);

/* Each sets AGS_ERROR_REFUSED, and returns FALSE. */
gboolean ags_opencode_refuse (GError **error, const char *message);
gboolean ags_opencode_refuse_folder (GError **error, const char *folder);
gboolean ags_opencode_refuse_busy (GError **error);

G_END_DECLS
