/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Shows the alerts of an AgsAttention as the desktop’s notifications. One about a command offers
 * to allow it if it can show all of it, through the action "app.allow". */

#pragma once

#include <gio/gio.h>

#include "sync/ags-engine.h"
#include "sync/sessions/ags-attention.h"

G_BEGIN_DECLS

/* The ids of a server and a session, and a ticket that means something in this run only. */
#define AGS_ALLOW_TARGET "(sss)"

#define AGS_TYPE_NOTIFIER (ags_notifier_get_type ())
G_DECLARE_FINAL_TYPE (AgsNotifier, ags_notifier, AGS, NOTIFIER, GObject)

/* Emits "send" (const char *id, GNotification *) and "withdraw" (const char *id). */
AgsNotifier *ags_notifier_new (AgsEngine *engine, AgsAttention *attention);

/* FALSE, and nothing is allowed, unless the request that was shown still waits, unchanged. */
gboolean ags_notifier_allow (AgsNotifier *self, GVariant *target);

G_END_DECLS
