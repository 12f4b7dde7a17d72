/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* Follows a file through its versions, to tell who added each line that it has now, and who
 * removed each that it had at first. An author is any pointer; NULL stands for nobody. */

typedef struct _AgsBlame AgsBlame;

/* The texts must outlast it. */
AgsBlame *ags_blame_new (const char *first);
void ags_blame_free (AgsBlame *self);
void ags_blame_add_version (AgsBlame *self, const char *text, gconstpointer author);

/* Lines are numbered from 1. */
gconstpointer ags_blame_get_adder (AgsBlame *self, guint new_number);
gconstpointer ags_blame_get_remover (AgsBlame *self, guint old_number);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AgsBlame, ags_blame_free)

G_END_DECLS
