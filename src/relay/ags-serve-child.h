/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A child of “serve”, which leads a session of its own. */

#pragma once

#include <stdbool.h>
#include <sys/types.h>

/* As fork (). In the child, @fds are the standard three, with /dev/null for any that is -1, and
 * signals are as a program expects them. */
pid_t ags_child_fork (const int fds[3]);
/* To its process group. */
void ags_child_signal (pid_t child, int signal_number);
/* @status is as a shell gives it. The child is not reaped, so that its group's number cannot pass
 * to a stranger while we may still signal that. */
bool ags_child_has_exited (pid_t child, int *status);
/* Returns false if it still runs. */
bool ags_child_reap (pid_t child);

/* Our end does not block. */
bool ags_open_pipe (int *ours, int *theirs, bool is_ours_to_write);
/* Sets *@fd to -1, if it is not that already. */
void ags_close (int *fd);
