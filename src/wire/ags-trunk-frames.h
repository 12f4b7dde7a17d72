/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What the app and “agent-shell-relay serve” say to each other over their one connection, the
 * trunk. Only the app opens lanes; it numbers them upwards from 1, and waits for no answer. */

#pragma once

#include <stdint.h>

#define AGS_TRUNK_VERSION 1

/* Either end gives the other up after this many milliseconds without a byte. */
#define AGS_TRUNK_PATIENCE (30 * 60 * 1000)

#define AGS_TRUNK_MAX_LANES 512
/* What may be on its way along a lane, or wait at its end. */
#define AGS_TRUNK_LANE_WINDOW ((size_t) 2 << 20)
/* The most data in a frame: 40 ms of a slow link. */
#define AGS_TRUNK_PIECE_SIZE ((size_t) 2048)
#define AGS_TRUNK_MAX_INPUT_MIB 256

/* As a shell gives it. Also for a port that refuses. */
#define AGS_TRUNK_CANNOT_RUN 127

/* Names the relay's folder to its subcommands, since a login may move the user's cache. */
#define AGS_RELAY_FOLDER_VARIABLE "AGS_RELAY_FOLDER"
/* And the socket of the SSH agent that this connection forwards, if any. */
#define AGS_FORWARDED_AGENT_VARIABLE "AGS_FORWARDED_AGENT"

typedef struct
{
  uint64_t identity;
  char *home;
  char *data_folder;
  char *relay_folder;
} AgsGreeting;

typedef enum
{
  AGS_TRUNK_HELLO = 1, /* the relay's first: version, then AgsGreeting's fields */
  AGS_TRUNK_RECEIPT,   /* how many bytes have arrived in all, receipts aside */
  AGS_TRUNK_PING,      /* only brings a receipt */
  AGS_TRUNK_RESET,     /* every lane is over, as if the connection had broken */
  AGS_TRUNK_DISMISS,   /* the identity of an earlier relay, which may not know that its link is gone
                        */

  /* These begin with a lane's number. */
  AGS_TRUNK_OPEN = 16, /* AgsLaneKind, a number and words, as that says */
  AGS_TRUNK_DATA,      /* bytes */
  AGS_TRUNK_ERRORS,    /* bytes, of a command's standard error */
  AGS_TRUNK_CREDIT,    /* how many more of those bytes may come */
  AGS_TRUNK_RESIZE,    /* columns, rows */
  AGS_TRUNK_END,       /* no more data comes this way */
  AGS_TRUNK_CLOSE,     /* status; nothing more goes either way */
} AgsTrunkFrameType;

typedef enum
{
  /* The words are its arguments. It starts only once all its input is there, and then runs to its
   * end, unless its lane is closed. */
  AGS_LANE_COMMAND,
  /* The relay itself, with the words as arguments. The number is whether it needs the login. */
  AGS_LANE_RELAY,
  AGS_LANE_TERMINAL,
  /* The number is the port, and the one word an address of the loopback. */
  AGS_LANE_PORT,
  AGS_N_LANE_KINDS
} AgsLaneKind;
