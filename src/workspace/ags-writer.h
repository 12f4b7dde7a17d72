/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "workspace/ags-objects.h"

G_BEGIN_DECLS

/* Puts versions of files on the disk or in the index. @edits are AgsFileEdit. Each writes by
 * one script, so that a lost link leaves nothing half done. */

/* Writes nothing, and fails with AGS_GIT_ERROR_STALE, unless each file is as its edit found it. It
 * never deletes an ignored file or touches a submodule: such edits are taken out of @edits. @staged
 * goes into the index along with them.
 *
 * @permissions maps paths, which it owns, to modes. It gets those of the files that are there, and
 * each file that is written gets its own. Folders that are left empty go, but for @kept_folders. */
gboolean ags_write_files (const AgsGit *git, GPtrArray *edits, GPtrArray *staged,
                          GHashTable *permissions, GHashTable *kept_folders, GError **error);

gboolean ags_write_index (const AgsGit *git, GPtrArray *edits, gboolean is_after, GError **error);

/* For a script that does that among other things: adds two parts, and a function that takes the
 * number of the first. */
void ags_parts_add_index (AgsParts *parts, GPtrArray *edits, gboolean is_after);
#define AGS_WRITE_INDEX_FUNCTION                                                                   \
  "write_index () {\n"                                                                             \
  "  [ ! -s \"$own/part$1.$$\" ] || git update-index -z --index-info <\"$own/part$1.$$\"\n"        \
  "  set -- \"$own/part$(($1 + 1)).$$\"\n"                                                         \
  "  [ ! -s \"$1\" ] || git update-index -z --force-remove --stdin <\"$1\"\n"                      \
  "}\n"

/* Fails in that way unless @tree has each file as it is on that side of its edit. */
gboolean ags_check_versions (const AgsGit *git, const char *tree, GPtrArray *edits,
                             gboolean is_after, GError **error);

G_END_DECLS
