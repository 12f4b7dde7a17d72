/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Every time that recovery depends on, in milliseconds. */

#pragma once

/* The ladder of waits between attempts. The first three are the defaults of AgsPolicy. */
#define AGS_FIRST_WAIT 1000
#define AGS_LONGEST_WAIT 30000
#define AGS_MAX_RETRIES 10
#define AGS_SHORTEST_WAIT 250
/* A stream that stays up this long has proved itself, even with nothing to deliver. */
#define AGS_PROVEN_AFTER 5000
/* A drop that heals sooner is not shown. */
#define AGS_DROP_SHOWN_AFTER 1000

/* An attempt fails after this long without a byte. Sooner than that, we fetch instead. */
#define AGS_ATTEMPT_DEADLINE 15000
#define AGS_FETCH_INSTEAD_AFTER 3000
#define AGS_POLL_INTERVAL 5000

/* Knocking on a server that does not answer: while something waits for it, and after giving up. */
#define AGS_URGENT_KNOCK_INTERVAL 1000
#define AGS_URGENT_KNOCKING_LASTS 30000
#define AGS_KNOCK_INTERVAL 5000
#define AGS_KNOCKING_SLOWS_AFTER 600000
#define AGS_SLOW_KNOCK_INTERVAL 60000

/* Silence. A stream is dead after one and a half heartbeats and this margin. */
#define AGS_HEARTBEAT_MARGIN 3000
#define AGS_CHECK_AFTER 3000
#define AGS_QUIET_CHECK_INTERVAL 6000
#define AGS_UNANSWERED_CHECK_INTERVAL 2000
/* A stream that is behind may only have stalled. It gets both of these to deliver. */
#define AGS_STALL_TOLERATED 4800
#define AGS_CHECK_GRACE 300
#define AGS_START_PATIENCE 10000
#define AGS_SLOW_AFTER 60000

#define AGS_WAKE_COALESCING 500

#define AGS_SAVE_DELAY 300
/* Typing starts an agent, or keeps it from ending, at most this often. */
#define AGS_WARM_UP_INTERVAL 60000
/* A request whose answer was lost gets this long to land before we ask about it. */
#define AGS_DOUBT_SETTLING 1000
#define AGS_OVERDUE_AFTER 3600000
