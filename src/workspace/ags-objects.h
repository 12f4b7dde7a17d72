/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "diff/ags-changed-file.h"
#include "model/ags-records.h"
#include "workspace/ags-git.h"

G_BEGIN_DECLS

/* Trees and blobs.
 *
 * A *version* of a file is its mode and its object’s id, as in “100644 e69de2…”, or "" if there is
 * no such file. Paths are from the top of the checkout, and need not be text. */

typedef struct
{
  char *path;
  char *before;
  char *after;
} AgsFileEdit;

/* An array of those. */
GPtrArray *ags_file_edits_new (void);
void ags_file_edits_add (GPtrArray *edits, const char *path, const char *before, const char *after);

/* One edit for each path, from before the first of @edits to after the last. */
GPtrArray *ags_file_edits_join (GPtrArray *edits);
/* A field “FACTS ./PATH” for each of their files that is on the disk. @facts is for find -printf.
 */
GString *ags_file_edits_survey (const AgsGit *git, GPtrArray *edits, const char *facts,
                                GError **error);

guint ags_version_get_mode (const char *version);
const char *ags_version_get_id (const char *version);
/* Whether it is neither absent, a link nor a submodule. */
gboolean ags_version_is_file (const char *version);

/* Reads a record of `git diff-tree --raw -z`, with no path. Its versions are the caller’s. */
gboolean ags_versions_read (const char *record, char **before, char **after);
/* Adds a record for `git update-index -z --index-info`. */
void ags_file_edit_add_entry (const AgsFileEdit *edit, gboolean is_after, GString *input);

/* The edits that lead from one tree to another. */
GPtrArray *ags_trees_compare (const AgsGit *git, const char *before, const char *after,
                              GError **error);
gboolean ags_trees_count (const AgsGit *git, const char *before, const char *after, AgsTally *tally,
                          GError **error);
/* Two trees that hold nothing but the two sides of @edits. */
GStrv ags_trees_make (const AgsGit *git, GPtrArray *edits, GError **error);
/* Path → version, for the path of each of @edits. */
GHashTable *ags_tree_look_up (const AgsGit *git, const char *tree, GPtrArray *edits,
                              GError **error);

/* Version → GString, for each of @versions whose blob the repository has. */
GHashTable *ags_blobs_read (const AgsGit *git, GPtrArray *versions, GError **error);

/* @ours, with the change from @base to @theirs. The message of an AGS_GIT_ERROR_CONFLICT shows the
 * lines that clash, or says what else does. */
char *ags_versions_merge (const AgsGit *git, const char *base, const char *ours, const char *theirs,
                          GError **error);

/* The version between those of @edit that ags_hunks_mix () makes. */
char *ags_versions_mix (const AgsGit *git, const AgsFileEdit *edit, AgsChangedFile *diff,
                        GArray *hunks, gboolean keeps_chosen, GError **error);

G_END_DECLS
