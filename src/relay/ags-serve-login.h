/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Finds out which variables the user has after logging in, without waiting; and gives this
 * process the umask that goes with them.
 *
 * Version managers set themselves up where only an interactive shell reads, so one of those is
 * asked first. If it hangs, or replaces itself with another program, a plain login shell is asked;
 * and if that fails too, our own variables have to do. */

#pragma once

#include <sys/types.h>

#include "wire/ags-wire.h"

#define AGS_LOGIN_N_SHELLS 2

typedef struct
{
  char **variables; /* NULL until they are known */
  int fd;           /* to poll for input, or -1 */
  int64_t deadline; /* when to advance it at the latest, while there is that */

  /* Private. */
  int64_t patience;
  int writing_fd;
  pid_t shells[AGS_LOGIN_N_SHELLS];
  size_t n_shells;
  AgsWireBuffer report;
} AgsLogin;

/* Times are in milliseconds. The first shell gets @patience, and the second half of that. */
void ags_login_start (AgsLogin *self, int64_t patience, int64_t now);
void ags_login_advance (AgsLogin *self, int64_t now);
void ags_login_clear (AgsLogin *self);

/* What the shell runs: “serve --report @path”. */
int ags_login_report (const char *path);
