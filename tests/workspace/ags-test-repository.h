/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "ags-lossy-host.h"
#include "workspace/ags-listing.h"
#include "workspace/ags-rewrite.h"

/* A real repository with one commit, and two sessions in it. Each test runs in a fiber. */
typedef struct
{
  char *home;
  char *folder;
  AgsHost *host;
  LossyHost *machine; /* the same, or NULL on this computer */
  AgsStore *store;
  AgsCheckout *checkout;
  AgsSession *sessions[2];
  AgsOpenTurn *turns[2];
  guint n_ids;
} Repo;

void repo_add_test (const char *path, void (*test) (Repo *repo));
void repo_add_machine_test (const char *path, void (*test) (Repo *repo));

/* Runs a script in its folder, which must succeed. The result lasts for good. */
const char *repo_run (Repo *repo, const char *script);
void repo_write (Repo *repo, const char *path, const char *text);
/* NULL if there is no such file. */
char *repo_read (Repo *repo, const char *path);
/* As a new process would find it. */
void repo_reopen (Repo *repo);

/* Returns the id of its execution, which lasts for good. */
const char *repo_begin_turn (Repo *repo, guint session);
/* Tells of a call that has ended. */
void repo_call_tool (Repo *repo, guint session, AgsTool tool, const char *path);
void repo_report_edit (Repo *repo, guint session, const char *path, const char *diff);
void repo_set_waiting (Repo *repo, guint session, gboolean is_waiting);
void repo_end_turn (Repo *repo, guint session);
/* A whole turn, with one command. */
const char *repo_run_turn (Repo *repo, guint session, const char *script);

/* As the first session sees it. */
GPtrArray *repo_list (Repo *repo, AgsScope scope, const char *execution_id);
/* For each file its path, and then each changed line with its sign and its author: s for this
 * session, o for another, u for the user and ? for nobody known. The result lasts for good. */
const char *repo_describe (Repo *repo, AgsScope scope, const char *execution_id);
/* The whole file, for a negative @nth_hunk. */
GArray *repo_pick (AgsListedFile *file, int nth_hunk);

#define assert_failure(error, code, words)                                                         \
  G_STMT_START                                                                                     \
  {                                                                                                \
    g_assert_error (error, AGS_GIT_ERROR, code);                                                   \
    if (strstr ((error)->message, words) == NULL)                                                  \
      g_error ("“%s” does not say “%s”", (error)->message, words);                                 \
    g_clear_error (&(error));                                                                      \
  }                                                                                                \
  G_STMT_END
