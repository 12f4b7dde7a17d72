/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Observes a transcript, and notes what of it the store has yet to be given. */

#pragma once

#include "model/ags-transcript.h"

G_BEGIN_DECLS

/* The store does these in order. */
typedef struct
{
  AgsObserver observer;
  AgsTranscript *transcript;

  gint64 stale_from, stale_until; /* forget the positions in this half-open range */
  GPtrArray *removed;             /* ids */
  GHashTable *changed;            /* AgsExecution → a set of AgsPart, or NULL for all of them */
} AgsUnsaved;

/* What @transcript holds already counts as saved. */
AgsUnsaved *ags_unsaved_new (AgsTranscript *transcript);
void ags_unsaved_free (AgsUnsaved *self);

/* For when a write has failed. */
void ags_unsaved_add_all (AgsUnsaved *self);
void ags_unsaved_clear (AgsUnsaved *self);

G_END_DECLS
