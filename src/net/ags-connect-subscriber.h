/* SPDX-License-Identifier: GPL-3.0-or-later */

/* One server stream of the Connect protocol. It never reconnects. Large messages are parsed off the
 * main thread, and still come in order.
 *
 * Signals, whose handlers may drop the last reference:
 *   alive ()                Bytes arrived.
 *   message (JsonObject *)
 *   ended (GError *)        Once, and last. NULL only for the protocol's own clean end. */

#pragma once

#include "net/ags-connect-frames.h"
#include "net/ags-http.h"

G_BEGIN_DECLS

typedef enum
{
  AGS_CONNECT_EVENTS,
  AGS_CONNECT_SNAPSHOTS, /* one that a newer has already replaced is skipped unparsed */
} AgsConnectMessages;

#define AGS_TYPE_CONNECT_SUBSCRIBER (ags_connect_subscriber_get_type ())
G_DECLARE_FINAL_TYPE (AgsConnectSubscriber, ags_connect_subscriber, AGS, CONNECT_SUBSCRIBER,
                      GObject)

/* Dropping it closes the connection. */
AgsConnectSubscriber *ags_connect_subscriber_new (AgsHttp *http, const char *method,
                                                  JsonObject *request, AgsConnectMessages messages);

G_END_DECLS
