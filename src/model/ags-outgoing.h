/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A prompt from when it leaves the composer until the server's own copy takes its place.
 *
 * Properties: state, problem, in-doubt, steers, echoed. */

#pragma once

#include <glib-object.h>

G_BEGIN_DECLS

/* The numbers are stored: append only. */
typedef enum
{
  AGS_OUTGOING_WAITING,     /* for the server to be reachable */
  AGS_OUTGOING_QUEUED,      /* behind a turn or another prompt */
  AGS_OUTGOING_SENDING,     /* a try is under way, or its outcome is being looked up */
  AGS_OUTGOING_SENT,        /* the server has accepted it */
  AGS_OUTGOING_FAILED,      /* it did not run; see the problem */
  AGS_OUTGOING_UNCONFIRMED, /* it may have been sent, and nobody can tell */
  AGS_OUTGOING_OVERDUE,     /* it has waited so long that it goes only when asked to */
  AGS_OUTGOING_HELD,        /* likewise, since what it was queued behind did not go well */
  AGS_OUTGOING_UNASKED,     /* likewise, since it would do what the problem says without asking */
  AGS_OUTGOING_LEAVING,     /* it was taken back, and the disk has yet to say so. Never stored. */
  AGS_OUTGOING_DELIVERED,   /* it has become a turn, and is kept only in case that fails */
} AgsOutgoingState;

typedef struct
{
  char *id;
  char *text;
  gint64 written_at; /* on our clock */
  AgsOutgoingState state;
  char *problem;
  gboolean in_doubt;     /* a try may have reached the server */
  char *after;           /* the session's last execution before the first try */
  char *receipt;         /* the execution that the server promised */
  GVariant *options;     /* AGS_CHOSEN_TYPE, or NULL */
  GVariant *attachments; /* AGS_ATTACHMENTS_TYPE, or NULL */
  gboolean steers;       /* it does not wait for the running turn to end */
} AgsOutgoingRecord;

#define AGS_TYPE_OUTGOING (ags_outgoing_get_type ())
G_DECLARE_FINAL_TYPE (AgsOutgoing, ags_outgoing, AGS, OUTGOING, GObject)

AgsOutgoing *ags_outgoing_new (const AgsOutgoingRecord *record);

const char *ags_outgoing_get_id (AgsOutgoing *self);
const AgsOutgoingRecord *ags_outgoing_get_record (AgsOutgoing *self);

/* Whether it waits for the user to have it sent, or to take it back. */
gboolean ags_outgoing_needs_choice (AgsOutgoing *self);
gboolean ags_outgoing_goes_by_itself (AgsOutgoing *self);
/* Whether the server has it, or may have. */
gboolean ags_outgoing_is_under_way (AgsOutgoing *self);
/* Whether taking it back is sure to keep it from running. */
gboolean ags_outgoing_can_withdraw (AgsOutgoing *self);

/* Whether the transcript already shows its text, so that only its state is left to show. */
gboolean ags_outgoing_get_echoed (AgsOutgoing *self);
void ags_outgoing_set_echoed (AgsOutgoing *self, gboolean echoed);

/* The execution that it is queued behind, or NULL. Not stored: the stored transcript tells. */
const char *ags_outgoing_get_behind (AgsOutgoing *self);
void ags_outgoing_set_behind (AgsOutgoing *self, const char *execution_id);

void ags_outgoing_set_state (AgsOutgoing *self, AgsOutgoingState state, const char *problem);
void ags_outgoing_set_in_doubt (AgsOutgoing *self, gboolean in_doubt);
/* Returns whether that was a change. */
gboolean ags_outgoing_set_option (AgsOutgoing *self, const char *key, const char *value);
void ags_outgoing_set_steers (AgsOutgoing *self, gboolean steers);
void ags_outgoing_set_written_at (AgsOutgoing *self, gint64 written_at);
void ags_outgoing_set_after (AgsOutgoing *self, const char *after);
void ags_outgoing_set_receipt (AgsOutgoing *self, const char *receipt);

G_END_DECLS
