/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Keeps a name from outside in its own order, and the words around it in theirs. Text that has
 * neither directional controls nor right-to-left letters comes through unchanged. */

#pragma once

#include <glib.h>

G_BEGIN_DECLS

gboolean ags_bidi_is_right_to_left (gunichar character);

/* Takes out the overrides, embeddings and isolates, in place. Returns @text, which may be NULL. */
char *ags_bidi_drop_controls (char *text);

/* “a · b”, of those @names that are not NULL, each isolated. */
char *ags_bidi_join (const char *const *names, gsize n_names);
#define AGS_BIDI_JOIN(...)                                                                         \
  ags_bidi_join ((const char *[]){ __VA_ARGS__ },                                                  \
                 sizeof ((const char *[]){ __VA_ARGS__ }) / sizeof (char *))

/* For a finished sentence, where it is shown: isolates each name that it quotes. NULL for NULL. */
char *ags_bidi_isolate_quoted (const char *sentence);

G_END_DECLS
