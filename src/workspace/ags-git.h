/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "host/ags-once.h"

G_BEGIN_DECLS

/* The user’s own Git, in a folder of a host. Everything in this layer that waits is for fibers.
 *
 * A script is a literal for sh, and gets its arguments as $1, $2 and so on, so no name is ever
 * shell syntax. In it `git` runs no hook, and `command git` is Git as the user has set it up. $own
 * is a folder of ours in the Git directory; after `own_index`, Git uses an index of the script’s
 * own. `split_input SIZES` puts the parts of its input in the files "$own/partN.$$", from 1 on. */

#define AGS_GIT_ERROR (ags_git_error_quark ())

typedef enum
{
  AGS_GIT_ERROR_FAILED,  /* the message is all that Git and its hooks said */
  AGS_GIT_ERROR_REFUSED, /* by us */
  AGS_GIT_ERROR_NO_GIT,
  AGS_GIT_ERROR_NO_FOLDER,
  AGS_GIT_ERROR_NO_REPOSITORY,
  AGS_GIT_ERROR_UNTRUSTED,
  AGS_GIT_ERROR_STALE, /* a file is no longer as it was shown */
  AGS_GIT_ERROR_CONFLICT,
} AgsGitError;

typedef struct
{
  AgsHost *host;
  char *folder;
  char *git_dir; /* NULL for scripts that need no $own */
} AgsGit;

GQuark ags_git_error_quark (void);

/* The output of a script that succeeds. @input may be NULL. */
GString *ags_git_run (const AgsGit *git, const GString *input, GError **error, const char *script,
                      ...) G_GNUC_NULL_TERMINATED;
/* Likewise without its last newline. */
char *ags_git_ask (const AgsGit *git, const GString *input, GError **error, const char *script,
                   ...) G_GNUC_NULL_TERMINATED;
gboolean ags_git_do (const AgsGit *git, const GString *input, GError **error, const char *script,
                     ...) G_GNUC_NULL_TERMINATED;
/* As ags_git_run (), for a script that changes what is the user’s. See ags_command_run_once (). */
GString *ags_git_change (const AgsGit *git, const GString *input, GError **error,
                         const char *script, ...) G_GNUC_NULL_TERMINATED;

/* Steps that do without what Git cannot tell them must not take a lost link for that. So their
 * caller counts before them, and fails with the link’s error if any script has met with it since.
 */
guint ags_git_count_losses (const AgsGit *git);
gboolean ags_git_check_losses (const AgsGit *git, guint n_before, GError **error);

/* An input for `split_input`. */
typedef struct
{
  GString *input;
  GString *sizes;
} AgsParts;

/* @self starts as all zeros. */
void ags_parts_add (AgsParts *self, const GString *part);
void ags_parts_clear (AgsParts *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (AgsParts, ags_parts_clear)

/* Steps through output whose fields end in NULs. *@offset starts at 0. NULL after the last. */
const char *ags_git_next_field (const GString *output, gsize *offset);
void ags_git_add_field (GString *input, const char *prefix, const char *field);

/* Sets @error to that code, and returns FALSE. */
gboolean ags_git_fail (GError **error, AgsGitError code, const char *format, ...)
    G_GNUC_PRINTF (3, 4);

/* Valid text, with a line for each of the first few of @names. */
char *ags_git_list_names (GPtrArray *names);

/* Sets AGS_GIT_ERROR_STALE for @path, and returns FALSE. */
gboolean ags_fail_as_stale (const char *path, GError **error);

G_END_DECLS
