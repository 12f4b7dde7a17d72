/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A lane of a trunk, as a stream for the main thread. Its halves are pollable, and a call that
 * would block fails with G_IO_ERROR_WOULD_BLOCK instead.
 *
 * Closing the output ends the input at the other end. Closing it all, or dropping it, ends a
 * command or a terminal at once; anything else first gets what has been written. When the lane is
 * cut, reading gives what had arrived, and then the trunk's error. */

#pragma once

#include "host/ags-trunk.h"

G_BEGIN_DECLS

#define AGS_TYPE_TRUNK_CHANNEL (ags_trunk_channel_get_type ())
G_DECLARE_FINAL_TYPE (AgsTrunkChannel, ags_trunk_channel, AGS, TRUNK_CHANNEL, GIOStream)

/* @trunk is up. It does not wait. */
AgsTrunkChannel *ags_trunk_channel_new (AgsTrunk *trunk, AgsLaneKind kind, guint number,
                                        const char *const *words, GError **error);
void ags_trunk_channel_resize (AgsTrunkChannel *self, guint n_columns, guint n_rows);
/* Of a command or a terminal that has been read to its end, as a shell gives it. */
int ags_trunk_channel_get_status (AgsTrunkChannel *self);
/* Appends a command's standard error to @errors, until it is closed. */
void ags_trunk_channel_gather_errors (AgsTrunkChannel *self, GString *errors);

G_END_DECLS
