/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "net/ags-http.h"

#include <libsoup/soup.h>

G_BEGIN_DECLS

SoupMessage *ags_http_create_message (AgsHttp *self, const AgsHttpRequest *request, GError **error);
/* Those that @message was made with, or NULL. */
const char *const *ags_http_message_get_secrets (SoupMessage *message);
/* The name of the machine that it is forwarded to, or NULL. */
const char *ags_http_message_get_machine (SoupMessage *message);
SoupSession *ags_http_get_session (AgsHttp *self, gboolean for_stream);

/* Whether a connection to the present base URL has ever been made. */
gboolean ags_http_get_reached (AgsHttp *self);
void ags_http_set_reached (AgsHttp *self);
/* Of an answer that came promptly. */
void ags_http_note_date (AgsHttp *self, SoupMessage *message);

AgsHttpResponse *ags_http_response_new (SoupMessage *message, JsonNode *json, GBytes *bytes);

G_END_DECLS
