/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "net/ags-http.h"
#include "net/ags-sse-parser.h"

G_BEGIN_DECLS

/* One attempt at a stream of server-sent events, on a connection of its own. It never retries, and
 * has a deadline only until it opens. Its signals, all emitted from the main loop:
 *
 * - opened (AgsHttpResponse *): the status and headers have come.
 * - alive: some bytes have come, if only a comment. It precedes their events.
 * - event (const AgsSseEvent *): a large one comes parsed by another thread, still in its turn.
 * - retry (guint milliseconds): the server's advice on when to reconnect.
 * - ended (const GError *): once, last. As for a request, or AGS_ERROR_DROPPED for any end of the
 *   stream, or AGS_ERROR_LIMIT.
 *
 * Arguments are valid during the emission. Closing it or dropping the last reference, from a
 * handler too, hangs up and silences it. */
#define AGS_TYPE_SSE_SUBSCRIBER (ags_sse_subscriber_get_type ())
G_DECLARE_FINAL_TYPE (AgsSseSubscriber, ags_sse_subscriber, AGS, SSE_SUBSCRIBER, GObject)

/* Starts connecting. */
AgsSseSubscriber *ags_sse_subscriber_new (AgsHttp *http, const AgsHttpRequest *request);
void ags_sse_subscriber_close (AgsSseSubscriber *self);
/* Once it has ended with AGS_ERROR_LIMIT: how the event began, which may tell whose it was. */
const char *ags_sse_subscriber_get_unfinished (AgsSseSubscriber *self);

G_END_DECLS
