/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Where in a folder agents find programs to start as soon as they open it. */

#pragma once

#include <glib.h>

G_BEGIN_DECLS

typedef enum
{
  AGS_HOOKS_OF_OPENCODE = 1 << 0,
  AGS_HOOKS_OF_QWEN = 1 << 1,
  AGS_HOOKS_OF_CLAUDE = 1 << 2,
  AGS_HOOKS_OF_CODEX = 1 << 3,
  AGS_HOOKS_OF_GEMINI = 1 << 4,
  AGS_HOOKS_OF_ANY = (1 << 5) - 1,
} AgsHookKinds;

/* The others read no settings from above a folder's repository. */
#define AGS_HOOKS_FROM_ABOVE AGS_HOOKS_OF_OPENCODE

typedef struct
{
  AgsHookKinds kinds;
  const char *path; /* that of a folder ends in a slash */
  const char *keys; /* of a file: a pattern for the settings that start something */
} AgsHookPlace;

/* NULL past the last. */
const AgsHookPlace *ags_hook_place_get (guint index);
/* @content is a file's text, or the names in a folder. */
gboolean ags_hook_place_is_used (const AgsHookPlace *self, const char *content);

G_END_DECLS
