/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A kept process's input. It takes all that is written at once, and holds each whole line until the
 * keeper has entered it.
 *
 * Signals:
 *   grew ()  There is more to send. */

#pragma once

#include "host/ags-kept-channel.h"

G_BEGIN_DECLS

#define AGS_TYPE_KEPT_INPUT (ags_kept_input_get_type ())
G_DECLARE_FINAL_TYPE (AgsKeptInput, ags_kept_input, AGS, KEPT_INPUT, GOutputStream)

void ags_kept_input_add_memo (AgsKeptInput *self, GBytes *memo, guint64 from);
/* From now on it takes nothing. What it holds is still sent. */
void ags_kept_input_seal (AgsKeptInput *self);

/* How many pieces it has ever taken, and how many of those are entered. */
guint64 ags_kept_input_count_taken (AgsKeptInput *self);
guint64 ags_kept_input_count_entered (AgsKeptInput *self);

/* Tells it the keeper's count from before our first piece; and the keeper's count now. */
void ags_kept_input_set_base (AgsKeptInput *self, guint64 count);
void ags_kept_input_confirm (AgsKeptInput *self, guint64 count);

/* Sends what is due, but not so much that other frames would wait long behind it. */
void ags_kept_input_send (AgsKeptInput *self, AgsKeptChannel *channel);
/* Makes all that is not entered due again. */
void ags_kept_input_rewind (AgsKeptInput *self);

G_END_DECLS
