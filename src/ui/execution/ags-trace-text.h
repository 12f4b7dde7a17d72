/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What the timeline and the waterfall say about events and bars, as plain text. */

#pragma once

#include "model/ags-bar.h"

G_BEGIN_DECLS

/* In the order in which the filter offers them. */
typedef enum
{
  AGS_CATEGORY_ALL,
  AGS_CATEGORY_MESSAGES,
  AGS_CATEGORY_MODEL,
  AGS_CATEGORY_TOOLS,
  AGS_CATEGORY_AGENTS,
  AGS_CATEGORY_REQUESTS,
  AGS_CATEGORY_TASKS,
  AGS_CATEGORY_BUDGET,
  AGS_CATEGORY_PROBLEMS,
  AGS_N_CATEGORIES
} AgsCategory;

const char *ags_category_get_name (AgsCategory category);
gboolean ags_event_is_in (AgsPart *event, AgsCategory category);

const char *ags_event_get_icon (AgsPart *event);
/* One line. */
char *ags_event_dup_title (AgsPart *event);
/* Its times, figures and text, on several lines. */
char *ags_event_dup_details (AgsPart *event);
/* The end of its @title that is a command, and of its @details that a command printed, or NULL. */
const char *ags_event_find_command (AgsPart *event, const char *title);
const char *ags_event_find_output (AgsPart *event, const char *details);

char *ags_bar_dup_title (AgsBar *bar);
/* Its length, or a word in place of one. A running bar needs a @now. */
char *ags_bar_dup_length (AgsBar *bar, gint64 now);
/* All that its drawing shows. With a @now of 0, nothing that changes with time. */
char *ags_bar_dup_description (AgsBar *bar, gint64 origin, gint64 now);

G_END_DECLS
