/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The way of input: from a client into the journal, in whole lines, and from there to the agent. */

#pragma once

#include "relay/ags-kept-journal.h"

typedef struct
{
  uint64_t count; /* of what has been taken, the pieces of an unfinished line included */

  /* Private. */
  AgsKeptJournal *journal;
  int folder;
  int spool; /* the pieces of an unfinished line */
  uint64_t spool_size;
  bool is_after_memo;
  AgsCursor cursor;
  AgsWireBuffer unwritten;
} AgsKeeperInput;

void ags_keeper_input_init (AgsKeeperInput *self, AgsKeptJournal *journal, int folder);
void ags_keeper_input_clear (AgsKeeperInput *self);

/* Takes an INPUT frame, unless it is out of turn. Returns 0 or errno: EAGAIN if the journal holds
 * too much that the client has not @acked, or that the agent has not read. */
int ags_keeper_input_take (AgsKeeperInput *self, AgsWireFrame *frame, uint64_t acked);
/* For when another client takes over. */
void ags_keeper_input_drop_unfinished (AgsKeeperInput *self);

/* Writes what it can to *@pipe, which it may close. Returns whether more is waiting. */
bool ags_keeper_input_feed (AgsKeeperInput *self, int *pipe);
/* The first entry that it may still need. */
uint64_t ags_keeper_input_get_fed (const AgsKeeperInput *self);
