/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What the guard does, for its own program and for the relay. Needs only libc. */

#pragma once

/* The kernel closes a pipe however the process at its other end dies. */
#define AGS_GUARD_LIFELINE_FD 3
#define AGS_GUARD_CANNOT_RUN 127
/* If it is set, what has left the program's family and process group is the user's, and stays. */
#define AGS_GUARD_SPARES_ORPHANS_VARIABLE "AGS_GUARD_SPARES_ORPHANS"

/* Takes over this process. Runs a program, and ends it and all its descendants when it exits or
 * when the lifeline closes. Returns its status. */
int ags_guard_run (char **argv);

/* From what waitpid () gives to what a shell does: the exit status, or 128 plus the signal. */
int ags_guard_read_status (int status);
