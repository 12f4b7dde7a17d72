/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The way from here to a server on a host's loopback: a Unix socket that only this user can use.
 * For this computer there is no socket, as the server's address will do.
 *
 * It closes when the link is lost, for anybody may have that port by the time there is another. */

#pragma once

#include "host/ags-host.h"

G_BEGIN_DECLS

#define AGS_TYPE_FORWARD (ags_forward_get_type ())
G_DECLARE_FINAL_TYPE (AgsForward, ags_forward, AGS, FORWARD, GObject)

/* It is closed at first. */
AgsForward *ags_forward_new (AgsHost *host);

/* @url is the server's address there. The error is a sentence. */
gboolean ags_forward_open (AgsForward *self, const char *url, GError **error);
/* Cuts its connections, and refuses new ones before they can send anything. */
void ags_forward_close (AgsForward *self);
gboolean ags_forward_is_open (AgsForward *self);

/* The socket's path, which only this process can use. It stays the same from the first opening on,
 * and never leads anywhere else. NULL before that, and for this computer. */
const char *ags_forward_get_socket (AgsForward *self);

G_END_DECLS
