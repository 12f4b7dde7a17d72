/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Whether a run of asterisks, underscores or tildes is markup, or part of what is said. */

#pragma once

#include <glib.h>

G_BEGIN_DECLS

typedef struct
{
  gboolean opens;
  gboolean closes;
} AgsFlanks;

/* The run is the @length bytes at @at, in the valid and terminated @text. */
AgsFlanks ags_judge_emphasis (const char *text, const char *at, gsize length);

G_END_DECLS
