/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <libsoup/soup.h>

G_BEGIN_DECLS

/* Each way for an exchange to go wrong, as an AgsError in plain words. */

/* The request never left. @reached_before is whether this server has accepted a connection. */
GError *ags_http_failure_from_connecting (SoupMessage *message, const GError *cause,
                                          gboolean reached_before);
/* NULL if it has no problems, or is the @pinned one (PEM, or NULL) and still valid. */
GError *ags_http_failure_from_certificate (SoupMessage *message, GTlsCertificate *certificate,
                                           GTlsCertificateFlags problems, const char *pinned);
/* The request may have left. With no @cause, the answer just stopped. */
GError *ags_http_failure_from_transfer (SoupMessage *message, const GError *cause);
/* The status is no success, or the body is not JSON. */
GError *ags_http_failure_from_answer (SoupMessage *message, const char *body, gsize length);
/* NULL if a successful answer is a readable stream of @media_type. */
GError *ags_http_failure_from_stream (SoupMessage *message, const char *media_type);
/* A request for a WebSocket got an ordinary answer, whose body libsoup has dropped. */
GError *ags_http_failure_from_upgrade (SoupMessage *message);

gboolean ags_http_message_has_json (SoupMessage *message);

/* @words are the server's own, or NULL. */
GError *ags_http_failure_quoting (int code, const char *sentence, const char *words);

G_END_DECLS
