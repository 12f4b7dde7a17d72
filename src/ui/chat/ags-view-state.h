/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What the user has done to parts in one window. It outlasts their rows and widgets, and is
 * forgotten with each part. Emits "toggled" (AgsPart) when one is expanded or collapsed, or the run
 * that it begins is.
 *
 * It also has the clock by which that window reads the parts’ times. */

#pragma once

#include "model/ags-part.h"

G_BEGIN_DECLS

/* Of a step, towards the run of steps that it is or may become part of. */
typedef enum
{
  AGS_FOLD_AWAY,
  AGS_FOLD_OPEN,  /* the run is unfolded */
  AGS_FOLD_APART, /* the reader had it in view or open, so it joins no run */
} AgsFold;

typedef gint64 (*AgsTimeFunc) (gpointer clock);

#define AGS_TYPE_VIEW_STATE (ags_view_state_get_type ())
G_DECLARE_FINAL_TYPE (AgsViewState, ags_view_state, AGS, VIEW_STATE, GObject)

AgsViewState *ags_view_state_new (void);

gboolean ags_view_state_is_expanded (AgsViewState *self, AgsPart *part);
void ags_view_state_set_expanded (AgsViewState *self, AgsPart *part, gboolean expanded);

AgsFold ags_view_state_get_fold (AgsViewState *self, AgsPart *step);
/* Emits nothing. */
void ags_view_state_set_fold (AgsViewState *self, AgsPart *step, AgsFold fold);

/* @get_time gives the server’s, and is NULL for ours. Takes no reference to @clock. */
void ags_view_state_set_clock (AgsViewState *self, AgsTimeFunc get_time, gpointer clock);
/* One of the server’s times on our clock. 0 stays 0. */
gint64 ags_view_state_to_local_time (AgsViewState *self, gint64 time);

/* Those so far: AGS_ANSWERS_TYPE, or NULL. */
GVariant *ags_view_state_get_answers (AgsViewState *self, AgsPart *question);
void ags_view_state_set_answers (AgsViewState *self, AgsPart *question, GVariant *answers);

G_END_DECLS
