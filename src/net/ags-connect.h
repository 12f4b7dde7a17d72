/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The Connect protocol, in JSON over HTTP/1.1. A method is "package.Service/method". */

#pragma once

#include "net/ags-http.h"

G_BEGIN_DECLS

/* For fibers. The answer belongs to the future. Errors are AgsErrors, classified by Connect's code,
 * which their body holds as "code". A method that the server does not know is AGS_ERROR_FOREIGN
 * with status 404. */
AgsFuture *ags_connect_start (AgsHttp *http, const char *method, JsonObject *request);
JsonObject *ags_connect_await (AgsFuture *future, GError **error);

/* For an error that a server describes as {"code": …, "message": …}. */
GError *ags_connect_error_new (JsonObject *failure);

G_END_DECLS
