/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The program that a keeper keeps, under a guard that ends it and its descendants with the keeper.
 */

#pragma once

#include <sys/types.h>

#include "relay/ags-keeper-hello.h"
#include "relay/ags-serve-child.h"

/* A descriptor is -1 once it is closed, and none blocks. */
typedef struct
{
  pid_t guard; /* 0 once it has been reaped */
  int status;
  int lifeline;
  int input;
  int output;
  int errors;
  int deaths; /* is readable when it is worth reaping */
} AgsWard;

#define AGS_NO_WARD ((AgsWard){ 0, AGS_KEEPING_VANISHED, -1, -1, -1, -1, -1 })

/* The guard holds on to @lock. Sets errno if it fails. */
bool ags_ward_start (AgsWard *self, const AgsHello *launch, int lock);
void ags_ward_end (AgsWard *self);
void ags_ward_reap (AgsWard *self);

/* Closes every descriptor from @first on. */
void ags_close_from (int first);
/* Has ps show @role in place of the subcommand, which is @argument at first. */
void ags_role_init (char *argument);
void ags_role_set (const char *role);
