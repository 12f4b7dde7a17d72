/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "base/ags-clock.h"
#include "model/ags-review-notes.h"
#include "model/ags-session.h"
#include "store/ags-store.h"

G_BEGIN_DECLS

/* Keeps a session’s review notes on the disk. */

#define AGS_TYPE_NOTEBOOK (ags_notebook_get_type ())
G_DECLARE_FINAL_TYPE (AgsNotebook, ags_notebook, AGS, NOTEBOOK, GObject)

AgsNotebook *ags_notebook_new (AgsSession *session, AgsStore *store, AgsClock *clock);
AgsReviewNotes *ags_notebook_get_notes (AgsNotebook *self);
/* Nothing is written before this. @stored may be NULL. */
void ags_notebook_open (AgsNotebook *self, GVariant *stored);
/* Nor after this. */
void ags_notebook_close (AgsNotebook *self, gboolean save);

G_END_DECLS
