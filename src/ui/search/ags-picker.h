/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A dialog with an entry above a list of results. The focus stays in the entry, where the arrows
 * move through the list. Emits "edited" after each edit of the entry. */

#pragma once

#include <adwaita.h>

#include "model/ags-server.h"

G_BEGIN_DECLS

typedef struct
{
  AgsServer *server;
  AgsSession *session;
  gint64 time;
  GVariant *target; /* for the action; taken if floating */

  /* Optional, with a span to stress, in bytes. */
  const char *snippet;
  guint match_start;
  guint match_end;
  gboolean is_command;
} AgsPick;

#define AGS_TYPE_PICKER (ags_picker_get_type ())
G_DECLARE_FINAL_TYPE (AgsPicker, ags_picker, AGS, PICKER, AdwBin)

/* Picking a result closes the dialog, and activates @action on @parent. */
AgsPicker *ags_picker_present (GtkWidget *parent, const char *title, const char *placeholder,
                               const char *action);

const char *ags_picker_get_text (AgsPicker *self);
/* Says that results for the text are on their way. Enter waits for them. */
void ags_picker_expect_results (AgsPicker *self);
/* @remark goes below them, and may be NULL. */
void ags_picker_set_results (AgsPicker *self, const AgsPick *picks, guint n_picks,
                             const char *remark);
/* What is shown in place of no results, in plain text. */
void ags_picker_set_empty_page (AgsPicker *self, const char *title, const char *description);
void ags_picker_add_footer (AgsPicker *self, GtkWidget *footer);

G_END_DECLS
