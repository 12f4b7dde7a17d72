/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What the app and a keeper say to each other, and what a journal holds. A keeper or a journal may
 * be older than the app, so the rules of ags-wire.h hold for all of this, and no number changes.
 *
 * The app speaks first, on the input of one of three subcommands of the relay:
 *   attach  HELLO, and then INPUT, ACK and END. It is a bridge to the keeper's socket.
 *   list    LIST, which is answered by a KEPT for each, and DONE.
 *   delete  DELETE, which is answered by DONE. It needs no word from a keeper.
 *
 * Each request begins with our version, a root and an owner. The root is the relay's folder, or
 * empty for the usual one. Under it are:
 *   kept/OWNER/NAME.MACHINE/  a keeper's socket and journal
 *   ties/CLIENT               a named pipe that the app holds open
 *   ssh/HASH                  a link to the SSH agent that a keeper's client forwards
 *   deleted/NAME              the mark that stops a start which is still on its way */

#pragma once

#define AGS_KEEPING_VERSION 1
/* The oldest that we can speak to. */
#define AGS_KEEPING_OLDEST_VERSION 1

#define AGS_KEEPING_ROOT "agent-shell-relay"
#define AGS_KEEPING_KEPT "kept"
#define AGS_KEEPING_TIES "ties"
#define AGS_KEEPING_SSH_AGENTS "ssh"
#define AGS_KEEPING_DELETED "deleted"
#define AGS_KEEPING_NO_OWNER "_"

/* The most that one entry holds, but for a memo. */
#define AGS_KEEPING_PIECE_SIZE ((size_t) 64 << 10)
#define AGS_KEEPING_MAX_MEMO_SIZE ((size_t) 1 << 20)
/* An entry takes this much of a client's room, beside its bytes. */
#define AGS_KEEPING_ENTRY_COST 64
#define AGS_KEEPING_VANISHED 256
#define AGS_KEEPING_ABANDONED 257
/* A start is repeated for no longer than this, and what says that it was made stays longer. */
#define AGS_KEEPING_START_SECONDS (24L * 60 * 60)

typedef enum
{
  /* version, root, owner, name, client, attempt, AgsKeepingMode, whether to end it, the first entry
   * to send, the end of the past, room, whether it is tied; and for a start: argv, folders,
   * variables, the sentence for a missing folder, takes input, is a log, the journal's size, idle
   * milliseconds. Of what follows the past, only output is sent. */
  AGS_KEEPING_HELLO = 1,
  /* Its count, AgsKeepingKind, detail, bytes. Counts go on from client to client, and only the next
   * one is taken. Bytes that do not end a line wait for those that do. */
  AGS_KEEPING_INPUT = 2,
  AGS_KEEPING_ACK = 3, /* the first entry that is not dealt with, more room */
  AGS_KEEPING_END = 4,
  AGS_KEEPING_LIST = 5, /* version, root, owner */
  /* version, root, owner, a name or empty for all, a client or empty for any, whether to mark it */
  AGS_KEEPING_DELETE = 6,

  /* version, oldest version, its time, the next entry, the count of input, the journal's size, is a
   * log */
  AGS_KEEPING_WELCOME = 32,
  AGS_KEEPING_REFUSED = 33,   /* AgsKeepingRefusal, errno */
  AGS_KEEPING_ENTRY = 34,     /* AgsKeepingKind, number, time, detail, bytes */
  AGS_KEEPING_GAP = 35,       /* the entry after it */
  AGS_KEEPING_CAUGHT_UP = 36, /* All that it held at the greeting is sent, and it still runs. */
  AGS_KEEPING_ENTERED = 37,   /* the count of input */
  AGS_KEEPING_DECLINED = 38,  /* There was no room for the next input. */
  AGS_KEEPING_TROUBLE = 39,   /* why the journal cannot be written, as errno; 0 once it can */
  AGS_KEEPING_ERRORS = 40,    /* the end of standard error */
  /* Status, whether all output has been sent. Only after END does one come before that. */
  AGS_KEEPING_EXIT = 41,
  AGS_KEEPING_KEPT_ONE = 42, /* name, is running, has a memo, the memo, its detail */
  AGS_KEEPING_DONE = 43,     /* errno, how many are kept for other owners */
} AgsKeepingFrame;

typedef enum
{
  AGS_KEEPING_START = 0,  /* unless this client has done so already */
  AGS_KEEPING_ADOPT = 1,  /* whoever has it */
  AGS_KEEPING_RESUME = 2, /* unless another client has it */
} AgsKeepingMode;

typedef enum
{
  AGS_KEEPING_GONE = 0,
  AGS_KEEPING_FENCED = 1,
  AGS_KEEPING_FAILED = 2,
} AgsKeepingRefusal;

/* A journal is files of frames with these types. Each has a checksum of its type and all that
 * follows; and a number, milliseconds since the epoch, the count of input, a detail, and bytes. */
typedef enum
{
  /* Begins each file, and takes no number. Its detail is 0, or 1 more than that of the latest memo,
   * which it repeats. */
  AGS_KEEPING_KIND_HEAD = 1,
  AGS_KEEPING_KIND_OUTPUT = 2,
  AGS_KEEPING_KIND_INPUT = 3, /* its detail is whether the next entry continues it */
  AGS_KEEPING_KIND_MEMO = 4,
  AGS_KEEPING_KIND_INPUT_END = 5,
  AGS_KEEPING_KIND_EXIT = 6, /* its detail is the status */
} AgsKeepingKind;
