/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The way to one keeper, over one channel after another. It opens the next when its host is reached
 * again, and when only the channel broke.
 *
 * Signals:
 *   opened ()                 There is a new channel, on which the greeting has gone.
 *   frame (AgsWireFrame *)
 *   closed (GError *)         The channel has gone; with an error if the host's link has too.
 *   failed (char *)           The relay cannot be used, for the reason in that sentence. */

#pragma once

#include "host/ags-kept-channel.h"
#include "host/ags-kept-output.h"

G_BEGIN_DECLS

/* The most output that we hold for a reader. */
#define AGS_KEPT_ROOM ((guint64) 1 << 20)

#define AGS_TYPE_KEPT_LINK (ags_kept_link_get_type ())
G_DECLARE_FINAL_TYPE (AgsKeptLink, ags_kept_link, AGS, KEPT_LINK, GObject)

/* It starts @launch, or adopts if that is NULL. It asks for what @output lacks, and acknowledges
 * what that lets go of. */
AgsKeptLink *ags_kept_link_new (AgsHost *host, const char *owner, const char *name,
                                const AgsLaunch *launch, AgsKeptOutput *output);
/* It fails only on this computer. Elsewhere it goes on trying. */
gboolean ags_kept_link_open (AgsKeptLink *self, GError **error);

/* NULL while there is none, or none on which input may go yet. */
AgsKeptChannel *ags_kept_link_get_channel (AgsKeptLink *self);

/* Has the keeper end its program, now or on the next channel. */
void ags_kept_link_end (AgsKeptLink *self);
/* Unties the keeper from the app. Nothing is acknowledged or deleted from now on. */
void ags_kept_link_leave (AgsKeptLink *self);
/* It opens no further channel. */
void ags_kept_link_stop (AgsKeptLink *self);
/* Takes the reference. Ends the program and deletes its journal, unless it was left. */
void ags_kept_link_close (AgsKeptLink *self);

G_END_DECLS
