/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Words for the health of a connection, shared by the window and the report. None of them comes
 * from a server, so all are safe to pass on. */

#pragma once

#include "model/ags-server.h"
#include "sync/ags-check.h"
#include "sync/conversation/ags-bookmark.h"

G_BEGIN_DECLS

/* The agent behind it; NULL if its name says that already. */
const char *ags_describe_agent (AgsServer *server);
const char *ags_describe_state (AgsServer *server);
/* The same, but it also tells when only some of what is followed has been lost. */
const char *ags_describe_health (AgsServer *server, gboolean is_out);
/* The kind of failure, without its message. */
char *ags_describe_cause (const GError *error);
char *ags_describe_length (gint64 milliseconds);
/* How long ago the last sign of life was; a negative time for never. */
char *ags_describe_silence (gint64 milliseconds);
/* NULL if there was nothing. */
char *ags_describe_catch_up (const AgsCatchUp *catch_up);
const char *ags_describe_verdict (AgsVerdict verdict);

G_END_DECLS
