/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A process that the relay owns, so that it can outlive a link and the app. The relay enters what
 * it says and what it is told in a numbered journal.
 *
 * A lost link does not show on its pipes: they carry on when its host is reached again, with no
 * byte lost or repeated. Input reaches it in whole lines or not at all. If the relay is killed or
 * the machine restarts, its output ends after all that the journal holds, and it exits with
 * AGS_EXIT_VANISHED.
 *
 * Ending it ends it there, as soon as the link allows; dropping the object also deletes the
 * journal. On this computer it ends with the app, as any process does, unless it has been left.
 *
 * Properties:
 *   attached  It runs, the relay has answered on the present link, and all that it held has
 * arrived. trouble   A sentence on why it is held up, while its journal cannot be written; or NULL.
 */

#pragma once

#include "host/ags-host.h"

G_BEGIN_DECLS

#define AGS_EXIT_VANISHED 256
/* The relay ended it, as nobody had come back for it in a long time. */
#define AGS_EXIT_ABANDONED 257

#define AGS_TYPE_KEPT_PROCESS (ags_kept_process_get_type ())
G_DECLARE_FINAL_TYPE (AgsKeptProcess, ags_kept_process, AGS, KEPT_PROCESS, AgsProcess)

/* For hosts. It does not wait, and starts the program once at most. One with no owner soon ends if
 * nobody comes back for it. */
AgsProcess *ags_kept_process_start (AgsHost *host, const AgsLaunch *launch);
/* Likewise, for a host that has found the program and made its PATH by itself. */
AgsProcess *ags_kept_process_start_found (AgsHost *host, const AgsLaunch *launch, GError **error);

/* Unique among its owner's. */
const char *ags_kept_process_get_name (AgsKeptProcess *self);
gboolean ags_kept_process_is_attached (AgsKeptProcess *self);
const char *ags_kept_process_get_trouble (AgsKeptProcess *self);

/* The number that would go with a memo now. One read of its output never spans two entries. */
guint64 ags_kept_process_get_position (AgsKeptProcess *self);
/* That of the entry which its output was last read from, as in AgsEntry; or 0. */
gint64 ags_kept_process_get_read_time (AgsKeptProcess *self);

/* Enters @memo in the journal, in order with what is written to its input, for whoever adopts it
 * later. With it goes the number of the first entry whose output has not all been read yet. It
 * holds 1 MiB at most. */
void ags_kept_process_add_memo (AgsKeptProcess *self, GBytes *memo);
/* For fibers. Until all input and memos so far are in the journal. If the link is lost first, or
 * the disk there is full, that is the error, and they still go when they can. It is AGS_ERROR_GONE
 * if they never will. */
gboolean ags_kept_process_flush (AgsKeptProcess *self, GError **error);

/* Lets it go on without us: nothing that is done to this object reaches it any more. It does not
 * wait, and holds even if the app exits at once. One that was told to end still does, but keeps
 * its journal. */
void ags_kept_process_leave (AgsKeptProcess *self);

typedef struct
{
  char *name;
  gboolean is_running;
  GBytes *memo;      /* the latest, or NULL */
  guint64 memo_from; /* the number that went with it */
} AgsKept;

/* For fibers. AgsKept: what the relay holds for @owner, whether it runs or has only left a journal,
 * less what this run of the app has started or adopted, and not left. */
GPtrArray *ags_kept_list (AgsHost *host, const char *owner, GError **error);
/* For fibers. Ends all of @owner's, waits until they have gone, and deletes their journals. */
gboolean ags_kept_end_all (AgsHost *host, const char *owner, GError **error);
/* For fibers. How many the relay's folder holds beside those: for other owners, or for other
 * machines that share it. -1 with an error. */
int ags_kept_count_others (AgsHost *host, const char *owner, GError **error);

typedef enum
{
  AGS_ENTRY_OUTPUT,
  AGS_ENTRY_INPUT, /* whole lines */
  AGS_ENTRY_MEMO,
  AGS_ENTRY_GAP, /* the journal no longer holds what came here */
} AgsEntryKind;

typedef struct
{
  AgsEntryKind kind;
  guint64 number;
  gint64 time; /* milliseconds since the epoch, by our clock */
  GBytes *bytes;
  guint64 memo_from;
} AgsEntry;

void ags_entry_free (AgsEntry *entry);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (AgsEntry, ags_entry_free)

/* Takes over one of those that are listed, and shuts out whoever had it. It does not wait. */
AgsKeptProcess *ags_kept_process_adopt (AgsHost *host, const char *owner, const char *name,
                                        guint64 from);
/* For fibers. The entries from that number up to its adoption, one at a time; then NULL with no
 * error. Only then does its output flow, and "exited" come. It waits out lost links. */
AgsEntry *ags_kept_process_read_past (AgsKeptProcess *self, GError **error);

G_END_DECLS
