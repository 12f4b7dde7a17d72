/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The server’s failures, as AgsErrors. */

#pragma once

#include "net/ags-error.h"

G_BEGIN_DECLS

#define AGS_T3_PROTOCOL 1

/* NULL if a call succeeded. A subscription has no good end. */
GError *ags_t3_failure_from_exit (JsonObject *exit, gboolean is_subscription);
GError *ags_t3_failure_from_defect (JsonObject *frame);
/* AGS_ERROR_DROPPED or AGS_ERROR_TIMED_OUT. */
GError *ags_t3_failure_of_socket (AgsError code);
GError *ags_t3_failure_of_missing_thread (void);

/* Whether the server refused a command in these words of its own, which are never translated. */
gboolean ags_t3_failure_says (const GError *error, const char *words);
/* Whether it only repeats its refusal of an earlier command with the same id. */
gboolean ags_t3_failure_is_remembered (const GError *error);

G_END_DECLS
