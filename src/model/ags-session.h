/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A conversation as the sidebar knows it.
 *
 * Properties: title, folder, updated-at, shelf, is-log, status, presence, is-pinned, is-unread,
 * standing and place. */

#pragma once

#include "model/ags-records.h"

G_BEGIN_DECLS

#define AGS_TYPE_SESSION (ags_session_get_type ())
G_DECLARE_FINAL_TYPE (AgsSession, ags_session, AGS, SESSION, GObject)

/* The numbers are stored: append only. */
typedef enum
{
  AGS_SESSION_ON_SERVER,
  AGS_SESSION_NOT_CREATED, /* it reaches the server with its first prompt */
  AGS_SESSION_GONE,        /* the server no longer has it */
} AgsSessionPresence;

/* The one thing to say of it in a list. */
typedef enum
{
  AGS_STANDING_NONE,
  AGS_STANDING_WORKING,
  AGS_STANDING_NEEDS_YOU,
  AGS_STANDING_FAILED,
  AGS_STANDING_SETTLED,
  AGS_STANDING_GONE,
} AgsStanding;

/* What only this computer knows of a session. */
typedef struct
{
  gboolean is_pinned;
  gboolean is_unread;
  AgsStatus noted_status; /* the last that was known, in this run or the one before */
  gboolean is_inherited;  /* from another generation of its server, which may have had more of it */
} AgsSessionMarks;

AgsSession *ags_session_new (const char *server_id, const AgsSessionRecord *record);

const char *ags_session_get_id (AgsSession *self);
/* For ags_keyed_list_set_key (). */
void ags_session_set_id (AgsSession *self, const char *id);
const char *ags_session_get_server_id (AgsSession *self);
/* Its status is the server's last word, however old: show ags_session_get_status () instead. */
const AgsSessionRecord *ags_session_get_record (AgsSession *self);
/* Returns whether anything that is stored changed. */
gboolean ags_session_update (AgsSession *self, const AgsSessionRecord *update);

/* The server's title, else the start of the first prompt, else "New Session". One line. */
const char *ags_session_get_title (AgsSession *self);
gboolean ags_session_has_title (AgsSession *self);

/* If not, it has no conversation to show, and nothing to set up. */
gboolean ags_session_takes_prompts (AgsSession *self);
/* Whether its history is the log of one execution: events that only grow, may be very many, are
 * read from a cursor, and end for good. The execution runs on while one of its tasks waits. */
gboolean ags_session_is_log (AgsSession *self);
/* Whether its server holds it as something to rename and, if it has the means, to fork, revert,
 * archive and delete. */
gboolean ags_session_is_editable (AgsSession *self);

/* Unknown while what we know may be stale. */
AgsStatus ags_session_get_status (AgsSession *self);
void ags_session_set_status (AgsSession *self, AgsStatus status);
AgsStanding ags_session_get_standing (AgsSession *self);

AgsSessionMarks ags_session_get_marks (AgsSession *self);
/* Returns whether they changed. */
gboolean ags_session_set_marks (AgsSession *self, AgsSessionMarks marks);

gboolean ags_session_get_has_draft (AgsSession *self);
void ags_session_set_has_draft (AgsSession *self, gboolean has_draft);
/* Some of its messages are on this computer. */
void ags_session_note_history (AgsSession *self);
/* Whether this computer holds more of it than a title: messages, unsent text or a pin. */
gboolean ags_session_is_worth_keeping (AgsSession *self);

AgsSessionPresence ags_session_get_presence (AgsSession *self);
void ags_session_set_presence (AgsSession *self, AgsSessionPresence presence);

/* Of a session in a worktree, as last seen: (its project’s folder, its branch, lines added, lines
 * removed). */
#define AGS_PLACE_TYPE G_VARIANT_TYPE ("(ssuu)")
/* NULL for any other. */
GVariant *ags_session_get_place (AgsSession *self);
/* Takes @place if it is floating. Returns whether that was a change. */
gboolean ags_session_set_place (AgsSession *self, GVariant *place);
/* The folder that it is listed under: that of its project, or else its own. */
const char *ags_session_get_project (AgsSession *self);

G_END_DECLS
