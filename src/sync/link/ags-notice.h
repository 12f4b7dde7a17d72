/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <glib.h>

G_BEGIN_DECLS

typedef enum
{
  AGS_NOTICE_NONE,
  AGS_NOTICE_RECONNECTING, /* attempt, retry_at, cause */
  AGS_NOTICE_SLOW,
  AGS_NOTICE_NOT_STARTED,
  AGS_NOTICE_BUFFERED, /* requests work but events are held back, so we catch up by fetching */
  AGS_NOTICE_GAVE_UP,  /* cause */
  AGS_NOTICE_SIGN_IN,
  AGS_NOTICE_GONE,            /* the server no longer has this session */
  AGS_NOTICE_NEEDS_COMMAND,   /* the agent starts once the user runs a command */
  AGS_NOTICE_CANNOT_RESUME,   /* cause. Only we have this session, and not its agent */
  AGS_NOTICE_UNTRUSTED,       /* cause, which is the question about its folder */
  AGS_NOTICE_MACHINE_SIGN_IN, /* cause. It is the machine that asks, and not the agent */
} AgsNoticeKind;

/* The one thing that the user should know about the connection. */
typedef struct
{
  AgsNoticeKind kind;
  guint attempt;
  gint64 retry_at; /* on g_get_monotonic_time (); 0 while an attempt is under way */
  const char *cause;
  const char *advice; /* in place of the usual words for its kind, or NULL */
} AgsNotice;

G_END_DECLS
