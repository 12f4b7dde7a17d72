/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The recent outages of one server, however brief. An outage lasts from when the first of its
 * subscriptions is lost until the last has caught up.
 *
 * Properties: is-out, and n-prompts-sent, of those that the newest outage held up. */

#pragma once

#include "sync/conversation/ags-bookmark.h"
#include "sync/conversation/ags-conversation.h"
#include "sync/link/ags-subscription.h"

G_BEGIN_DECLS

#define AGS_MAX_OUTAGES 20

typedef struct
{
  gint64 date;   /* of its start, in milliseconds since the epoch */
  gint64 length; /* in milliseconds; so far, unless it is over */
  gboolean is_over;
  const GError *cause; /* its message may quote the server */
  AgsCatchUp catch_up;
} AgsOutage;

#define AGS_TYPE_OUTAGE_LOG (ags_outage_log_get_type ())
G_DECLARE_FINAL_TYPE (AgsOutageLog, ags_outage_log, AGS, OUTAGE_LOG, GObject)

AgsOutageLog *ags_outage_log_new (AgsClock *clock);

/* The newest is first. FALSE past the last one. */
gboolean ags_outage_log_get (AgsOutageLog *self, guint index, AgsOutage *outage);
gboolean ags_outage_log_is_out (AgsOutageLog *self);

/* Call whenever @link changes. It feeds @conversation or, if that is NULL, the list of sessions. */
void ags_outage_log_note (AgsOutageLog *self, AgsConversation *conversation, AgsSubscription *link);
/* For one that is no longer followed. */
void ags_outage_log_forget (AgsOutageLog *self, AgsConversation *conversation);

G_END_DECLS
