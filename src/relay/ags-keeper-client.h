/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A keeper's end of one connection: what that client has still to be told. */

#pragma once

#include "relay/ags-keeper-hello.h"
#include "relay/ags-kept-journal.h"

#define AGS_ERRORS_SIZE 2048

/* All that a client learns beside the entries. It is told only the latest, so one that does not
 * read costs no memory. */
typedef struct
{
  uint64_t n_inputs;
  uint64_t n_declined;
  int trouble;
  uint64_t errors_version;
  size_t errors_size;
  uint8_t errors[AGS_ERRORS_SIZE];
  int status;    /* -1 while it runs */
  bool is_whole; /* the journal will get no more */
} AgsNews;

typedef struct
{
  int fd;
  AgsWireBuffer in;
  bool wants_end;

  /* Private. */
  AgsWireBuffer out;
  AgsCursor cursor;
  uint64_t past_end;
  uint64_t backlog_end;
  uint64_t sent_end; /* after the last entry that was sent */
  uint64_t acked;
  int64_t room;
  uint64_t told_inputs;
  uint64_t told_declined;
  uint64_t told_errors;
  int told_trouble;
  bool told_caught_up;
  bool told_status;
  bool told_all;
} AgsKeeperClient;

/* Takes @fd and @in, and welcomes it. */
AgsKeeperClient *ags_keeper_client_new (int fd, AgsWireBuffer *in, const AgsHello *hello,
                                        const AgsKeptJournal *journal, const AgsNews *news,
                                        bool is_log);
void ags_keeper_client_free (AgsKeeperClient *self);

void ags_keeper_client_take_ack (AgsKeeperClient *self, AgsWireFrame *frame);
/* The first entry that it may still need. */
uint64_t ags_keeper_client_get_acked (const AgsKeeperClient *self);

/* As much as it has room for. Returns whether to go on when its socket is writable. */
bool ags_keeper_client_tell (AgsKeeperClient *self, const AgsKeptJournal *journal,
                             const AgsNews *news);
