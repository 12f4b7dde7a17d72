/* SPDX-License-Identifier: GPL-3.0-or-later */

/* When the model breaks off and is asked again, the daemon streams both tries as one text, and
 * replays them so from memory. Only its disk knows that the first was dropped. A tally of a turn's
 * events shows whether the two differ. */

#pragma once

#include <json-glib/json-glib.h>

G_BEGIN_DECLS

typedef struct
{
  gint64 n_bytes; /* of the model's words, without blank space, which the disk trims */
  guint n_answers;
} AgsQwenTally;

void ags_qwen_tally_add (AgsQwenTally *self, JsonObject *event);
AgsQwenTally ags_qwen_tally_events (GPtrArray *events);
gboolean ags_qwen_tally_has_dropped_text (const AgsQwenTally *streamed, const AgsQwenTally *stored);

G_END_DECLS
