/* SPDX-License-Identifier: GPL-3.0-or-later */

/* One request to the model, as the message that history has for it. Events are only changes, so we
 * apply them to that message as the server does, and read both in one way. This does no I/O. */

#pragma once

#include <json-glib/json-glib.h>

G_BEGIN_DECLS

/* For the event that starts one. */
JsonObject *ags_opencode2_step_new (JsonObject *event);

/* Changes the step itself, and returns whether the event was one that does. */
gboolean ags_opencode2_step_apply (JsonObject *step, JsonObject *event);
/* The index of the item of its content that the event is about, which it adds or changes; or -1 if
 * there is none, or nothing is new. */
int ags_opencode2_step_apply_to_item (JsonObject *step, JsonObject *event);

JsonObject *ags_opencode2_step_get_item (JsonObject *step, guint index);
guint ags_opencode2_step_get_size (JsonObject *step);
char *ags_opencode2_step_dup_item_id (JsonObject *step, guint index);
/* Text that streams, and is empty until it ends; or a call that has yet to end. */
gboolean ags_opencode2_item_is_open (JsonObject *item);

/* Whether it ended with a word from the model or the server. A later step closes one that did not.
 */
gboolean ags_opencode2_step_is_finished (JsonObject *step);
/* It grows with all that history keeps. */
gint64 ags_opencode2_step_measure (JsonObject *step);

G_END_DECLS
