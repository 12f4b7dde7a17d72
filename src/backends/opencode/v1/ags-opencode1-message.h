/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A prompt as the message that we store. Every part has an id of our own, since a repeat
 * overwrites a part of the same id and would add any other. This does no I/O.
 *
 * A command is stored as it was typed, in a part that the model never sees. Running it adds the
 * expanded template to that message. */

#pragma once

#include <json-glib/json-glib.h>

G_BEGIN_DECLS

void ags_opencode1_message_add_parts (JsonObject *body, const char *id, const char *text,
                                      gboolean is_command, GVariant *attachments);

/* The server stores one part at a time. */
gboolean ags_opencode1_message_is_whole (JsonObject *message, GVariant *attachments);
gboolean ags_opencode1_message_awaits_expansion (JsonObject *message);
gboolean ags_opencode1_part_is_typed_command (JsonObject *part);

G_END_DECLS
