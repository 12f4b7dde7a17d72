/* SPDX-License-Identifier: GPL-3.0-or-later */

/*
 * agent-shell-guard PROGRAM [ARGUMENT…]
 *
 * Runs a program, and ends it and all its descendants when it exits or when the pipe on descriptor
 * 3 closes. Exits as a shell would: with the program's status, or 128 plus its signal.
 */

#include <stdio.h>

#include "wire/ags-guard.h"

int
main (int argc, char **argv)
{
  if (argc > 1)
    return ags_guard_run (argv + 1);

  fputs ("Usage: agent-shell-guard PROGRAM [ARGUMENT…]\n", stderr);
  return AGS_GUARD_CANNOT_RUN;
}
