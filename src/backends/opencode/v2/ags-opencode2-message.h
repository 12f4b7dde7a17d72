/* SPDX-License-Identifier: GPL-3.0-or-later */

/* How a session's messages fall into turns. This does no I/O.
 *
 * A slash command takes no id, and is stored as its template. So we send a herald ahead of it: a
 * remark that has our id and holds the command as it was typed. The prompt that follows a herald is
 * its expansion, unless it is one of ours. */

#pragma once

#include <json-glib/json-glib.h>

G_BEGIN_DECLS

/* In the messages that we send. The server keeps the first text that it got under an id. */
#define AGS_OPENCODE2_MARK_CHECKSUM "metadata.agentShell.checksum"
#define AGS_OPENCODE2_MARK_TYPED "metadata.agentShell.typed"

gboolean ags_opencode2_message_is (JsonObject *message, const char *type);
gboolean ags_opencode2_message_is_herald (JsonObject *message);
gboolean ags_opencode2_message_may_be_expansion (JsonObject *message);
/* A prompt, a herald, or a compaction that somebody asked for. */
gboolean ags_opencode2_message_opens_turn (JsonObject *message);
/* Whether it was copied from version 1. */
gboolean ags_opencode2_message_is_migrated (JsonObject *message);

/* The message that an item of the inbox will become. */
JsonObject *ags_opencode2_message_new_for_item (const char *id, JsonObject *item, gint64 time);
/* The one that an event adds to the history, apart from prompts and steps; or NULL. */
JsonObject *ags_opencode2_message_new_for_event (JsonObject *event);

/* The first message that the user has undone, or NULL. It and all after it are still listed. */
const char *ags_opencode2_session_get_undone (JsonObject *session);

/* Copies those members that @source has. */
void ags_opencode2_copy_members (JsonObject *target, JsonObject *source, const char *const *names);

G_END_DECLS
