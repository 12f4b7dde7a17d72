/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "workspace/ags-checkout.h"

G_BEGIN_DECLS

/* Committing, and getting commits to where they belong, with the user’s hooks, keys and signing.
 *
 * What they give is all that Git and its hooks said. Cancelling one ends Git, which tidies up. If
 * the link is lost while Git is at it, they wait for the next one to learn the outcome. */

/* Why nothing can be committed, pushed or merged now, or NULL. */
const char *ags_publish_find_obstacle (const AgsSnapshot *snapshot);

/* Commits what is staged. If nothing is, all the uncommitted changes of the paths in the set
 * @listed. Either must be as they were in @shown. */
char *ags_publish_commit (AgsCheckout *checkout, const AgsSnapshot *shown, GHashTable *listed,
                          const char *message, GError **error);
/* The edits that such a commit of @listed would hold. */
GPtrArray *ags_publish_list_uncommitted (AgsCheckout *checkout, const AgsSnapshot *shown,
                                         GHashTable *listed, GError **error);

/* To the branch of the same name, unless the user’s push.default says “upstream”. It never forces.
 */
char *ags_publish_push (AgsCheckout *checkout, GError **error);

/* Wherever @base is checked out. The message of an AGS_GIT_ERROR_CONFLICT is a list of the files,
 * and nothing has been changed. */
char *ags_publish_merge (AgsCheckout *checkout, const char *base, GError **error);

/* Pushes, and gives the address of the branch’s pull request, which `gh` opens if there is none. */
char *ags_publish_open_pull_request (AgsCheckout *checkout, const char *base, GError **error);

G_END_DECLS
