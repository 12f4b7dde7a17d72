/* SPDX-License-Identifier: GPL-3.0-or-later */

/* One WebSocket that carries JSON objects. It never reconnects.
 *
 * Signals, none of which comes before ags_web_socket_new () has returned:
 *   message (JsonObject *)  In the order of their arrival.
 *   ended (GError *)        Once, and last. Always an AgsError.
 *
 * A handler may close the socket and drop its last reference. */

#pragma once

#include "net/ags-http.h"

G_BEGIN_DECLS

#define AGS_WEB_SOCKET_MAX_MESSAGE_MIB 32

#define AGS_TYPE_WEB_SOCKET (ags_web_socket_get_type ())
G_DECLARE_FINAL_TYPE (AgsWebSocket, ags_web_socket, AGS, WEB_SOCKET, GObject)

AgsWebSocket *ags_web_socket_new (AgsHttp *http, const char *path);

/* One that carries any text. In place of "message" it emits "text" (GBytes *), and it drops binary
 * frames. */
AgsWebSocket *ags_web_socket_new_for_text (AgsHttp *http, const char *path);
void ags_web_socket_send_text (AgsWebSocket *self, const char *text);

/* Whether the handshake is done. What is sent before that waits for it. */
gboolean ags_web_socket_has_opened (AgsWebSocket *self);
void ags_web_socket_send (AgsWebSocket *self, JsonObject *message);
/* When the last byte came, on the monotonic clock, be it of a message that is not yet whole. */
gint64 ags_web_socket_get_life_time (AgsWebSocket *self);

/* Whether part of a message has come, and the rest has not. */
gboolean ags_web_socket_is_receiving (AgsWebSocket *self);

/* Emits nothing more. What has not left this computer never will. */
void ags_web_socket_close (AgsWebSocket *self);

G_END_DECLS
