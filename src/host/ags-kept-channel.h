/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Frames to and from one run of a subcommand of the relay.
 *
 * Signals:
 *   frame (AgsWireFrame *)
 *   broken (GError *)       Its output has ended; the error is NULL if nothing says why. */

#pragma once

#include "host/ags-host.h"
#include "wire/ags-keeping.h"
#include "wire/ags-wire.h"

G_BEGIN_DECLS

#define AGS_TYPE_KEPT_CHANNEL (ags_kept_channel_get_type ())
G_DECLARE_FINAL_TYPE (AgsKeptChannel, ags_kept_channel, AGS, KEPT_CHANNEL, GObject)

AgsKeptChannel *ags_kept_channel_open (AgsHost *host, const char *subcommand, gboolean needs_login,
                                       GError **error);
/* Takes the reference. It emits nothing more, and what it has not yet written is dropped. */
void ags_kept_channel_close (AgsKeptChannel *self);

/* Begins a frame, whose fields go into what this gives; and sends it, unless it is too large. */
AgsWireBuffer *ags_kept_channel_begin (AgsKeptChannel *self, AgsKeepingFrame type);
gboolean ags_kept_channel_send (AgsKeptChannel *self);
/* Likewise, with the fields that every request begins with. */
AgsWireBuffer *ags_kept_channel_begin_request (AgsKeptChannel *self, AgsKeepingFrame type,
                                               AgsHost *host, const char *owner);

/* The relay's folder on this computer, which a sandbox shares with its host. */
char *ags_kept_dup_local_root (void);

G_END_DECLS
