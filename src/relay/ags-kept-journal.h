/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A keeper's journal: numbered entries in a row of files, each named after its first. It makes room
 * by deleting whole files. What returns false sets errno, and has entered nothing. */

#pragma once

#include "relay/ags-kept-record.h"

typedef struct
{
  uint64_t first;
  uint64_t end; /* the number after its last */
  uint64_t size;
  uint64_t input_end; /* after its last that is for the agent, or 0 */
} AgsSegment;

typedef struct
{
  /* For reading. */
  uint64_t bound;
  uint64_t next;
  uint64_t n_inputs;
  uint64_t input_end;
  bool has_memo;
  uint64_t memo_from;
  AgsWireBuffer memo;
  int status; /* -1 until the exit is entered */

  /* Private. */
  int folder;
  int fd;
  AgsSegment *segments;
  size_t n_segments;
  uint64_t head_size;
  uint64_t n_open; /* pieces of an input whose last is still to come */
  uint64_t open_size;
  AgsWireBuffer scratch;
} AgsKeptJournal;

/* Both borrow @folder. One that is loaded is only for reading, and ends with its last whole entry.
 */
bool ags_kept_journal_create (AgsKeptJournal *self, int folder, uint64_t bound);
void ags_kept_journal_load (AgsKeptJournal *self, int folder);
void ags_kept_journal_clear (AgsKeptJournal *self);

/* Entries that are continued count only once their last is in; failing or abandoning drops them. */
bool ags_kept_journal_append (AgsKeptJournal *self, AgsRecord record);
void ags_kept_journal_abandon (AgsKeptJournal *self);
void ags_kept_journal_sync (AgsKeptJournal *self);

/* While it is past its bound, deletes what lies before @acked and holds no input from @fed on. */
void ags_kept_journal_trim (AgsKeptJournal *self, uint64_t acked, uint64_t fed);
/* The size of what has to stay for each of those two reasons. */
uint64_t ags_kept_journal_measure_unacked (const AgsKeptJournal *self, uint64_t acked);
uint64_t ags_kept_journal_measure_unfed (const AgsKeptJournal *self, uint64_t fed);

typedef struct
{
  uint64_t next; /* it jumps over what is deleted or damaged */
  uint64_t segment;
  AgsRecordReader reader;
} AgsCursor;

#define AGS_CURSOR_AT(number) ((AgsCursor){ .next = (number), .reader.fd = -1 })

/* False at the end. @record lasts until the next call. */
bool ags_cursor_next (AgsCursor *self, const AgsKeptJournal *journal, AgsRecord *record);
void ags_cursor_skip_to_end (AgsCursor *self, const AgsKeptJournal *journal);
void ags_cursor_clear (AgsCursor *self);
