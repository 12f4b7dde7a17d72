/* SPDX-License-Identifier: GPL-3.0-or-later */

/* One entry of a journal, as it is on disk. */

#pragma once

#include "wire/ags-keeping.h"
#include "wire/ags-wire.h"

typedef struct
{
  uint8_t kind;
  uint64_t detail;
  const uint8_t *bytes;
  size_t size;
  /* The journal fills these in. */
  uint64_t number;
  uint64_t time;
  uint64_t n_inputs;
} AgsRecord;

void ags_record_write (const AgsRecord *self, AgsWireBuffer *out);
/* Whether the next entry belongs with it. */
bool ags_record_is_continued (const AgsRecord *self);

/* Goes through one file, which may grow meanwhile. */
typedef struct
{
  int fd;
  uint64_t offset; /* after the last entry that it gave */
  AgsWireBuffer ahead;
} AgsRecordReader;

/* False at the end, and at an entry that is torn or damaged. @record lasts until the next call. */
bool ags_record_reader_next (AgsRecordReader *self, AgsRecord *record);
void ags_record_reader_close (AgsRecordReader *self);

uint64_t ags_checksum (uint8_t salt, const void *data, size_t size);
/* In milliseconds: since the epoch, and since some moment, less any suspend. */
uint64_t ags_get_real_time (void);
uint64_t ags_get_steady_time (void);
