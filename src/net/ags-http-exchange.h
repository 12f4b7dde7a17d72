/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "net/ags-http.h"

#include <libsoup/soup.h>

G_BEGIN_DECLS

/* One request and its answer, under a deadline: the part that plain requests and streams share. */
typedef struct _AgsHttpExchange AgsHttpExchange;

/* Its functions are called from the main loop, and may abandon the exchange. */
typedef struct
{
  /* The media type of a stream, whose body goes to @received with no deadline. With NULL, the body
   * is collected as JSON and only @finished is called. */
  const char *stream_type;

  void (*opened) (AgsHttpResponse *response, gpointer user_data);
  void (*received) (const char *bytes, gsize length, gpointer user_data);
  /* Called once, with one of the two. A stream always ends with an error. */
  void (*finished) (AgsHttpResponse *response, const GError *error, gpointer user_data);
  /* If set, the request asks for a WebSocket, and this is called in place of @finished if it gets
   * one. @socket is the one beneath it, or NULL. */
  void (*upgraded) (SoupMessage *message, SoupWebsocketConnection *connection, GSocket *socket,
                    gpointer user_data);
} AgsHttpReader;

/* The exchange owns itself. The result is valid until it finishes or is abandoned. */
AgsHttpExchange *ags_http_exchange_start (AgsHttp *http, const AgsHttpRequest *request,
                                          GCancellable *cancellable, const AgsHttpReader *reader,
                                          gpointer user_data);
/* From @received: reads no more until it is resumed, later. The bytes stay valid until then. */
void ags_http_exchange_pause (AgsHttpExchange *self);
void ags_http_exchange_resume (AgsHttpExchange *self);
/* Closes the connection, and tells the reader nothing more. */
void ags_http_exchange_abandon (AgsHttpExchange *self);

G_END_DECLS
