/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/review/ags-review-words.h"

#include <glib/gi18n.h>

#include "ui/widgets/ags-text.h"

#define MAX_PROBLEM_BYTES 600
#define MAX_PROBLEM_LINES 8

static char *
dup_problem (AgsReview *review)
{
  const GError *problem = ags_review_get_problem (review);

  /* The user is about to allow what this names. */
  if (g_error_matches (problem, AGS_GIT_ERROR, AGS_GIT_ERROR_UNTRUSTED))
    return ags_text_reveal_command (problem->message);
  return ags_text_shorten (problem != NULL ? problem->message : "", MAX_PROBLEM_BYTES,
                           MAX_PROBLEM_LINES);
}

static char *
dup_left_out (const AgsSnapshot *snapshot)
{
  guint n = snapshot->left_out->len;
  g_autofree char *first = g_utf8_make_valid (n > 0 ? snapshot->left_out->pdata[0] : "", -1);
  g_autofree char *name = ags_text_shorten (first, MAX_PROBLEM_BYTES / 4, 1);

  return n == 0 ? NULL
                : g_strdup_printf (ngettext ("%1$'u untracked file, “%2$s”, is left out: it is "
                                             "over %3$d MiB, unreadable or a repository.",
                                             "%1$'u untracked files, such as “%2$s”, are left out: "
                                             "they are over %3$d MiB, unreadable or repositories.",
                                             n),
                                   n, name, AGS_MAX_UNTRACKED_MIB);
}

static char *
dup_note (AgsReview *review, AgsConversation *conversation)
{
  g_autofree char *problem = dup_problem (review);
  gboolean is_own = ags_review_get_scope (review) <= AGS_SCOPE_SESSION;

  switch (ags_review_get_state (review))
    {
    case AGS_REVIEW_LOADING:
      return NULL;
    case AGS_REVIEW_SEEN:
      if (ags_review_is_partial (review))
        return g_strdup (
            _ ("Some of this happened without checkpoints, so changes may be missing."));
      return is_own ? NULL : dup_left_out (ags_review_get_snapshot (review));
    case AGS_REVIEW_LISTED:
      return g_strdup (is_own && !ags_conversation_offers (conversation, AGS_CAN_TRACK_COMMANDS)
                           ? _ ("This agent does not track changes made by commands.")
                           : NULL);
    default:
      if (ags_review_get_files (review)->len == 0)
        return NULL;
      return g_strjoin (
          "\n", problem,
          ags_review_is_partial (review)
              ? _ ("These are the agent’s edits in the messages loaded so far, one after another. "
                   "Changes made by commands are missing.")
              : _ ("These are the agent’s edits, one after another. "
                   "Changes made by commands are missing."),
          NULL);
    }
}

static const char *
explain_lack (AgsReview *review)
{
  gboolean is_seen = ags_review_get_state (review) == AGS_REVIEW_SEEN;

  switch (ags_review_get_scope (review))
    {
    case AGS_SCOPE_TURN:
      return is_seen ? _ ("This turn has changed no files")
                     : _ ("The agent lists no changed files for this turn");
    case AGS_SCOPE_SESSION:
      return is_seen ? _ ("This session has changed no files")
                     : _ ("The agent lists no changed files for this session");
    case AGS_SCOPE_UNCOMMITTED:
      return _ ("Everything is committed");
    default:
      return _ ("This branch has changed nothing that its base lacks");
    }
}

void
ags_review_words_init (AgsReviewWords *words, AgsReview *review, AgsConversation *conversation)
{
  char *note = dup_note (review, conversation);

  switch (ags_review_get_state (review))
    {
    case AGS_REVIEW_LOADING:
      *words = (AgsReviewWords){ note, "content-loading-symbolic", _ ("Loading Changes"),
                                 g_strdup ("") };
      break;
    case AGS_REVIEW_FAILED:
      *words = (AgsReviewWords){ note, "dialog-warning-symbolic", _ ("Could Not Load Changes"),
                                 dup_problem (review) };
      break;
    case AGS_REVIEW_EDITS_ONLY:
      *words = (AgsReviewWords){ note, "ags-changes-symbolic",
                                 _ ("No Edits in the Loaded Messages"), dup_problem (review) };
      break;
    default:
      *words = (AgsReviewWords){ note, "ags-changes-symbolic", _ ("No Changes"),
                                 g_strdup (explain_lack (review)) };
    }
}

void
ags_review_words_clear (AgsReviewWords *words)
{
  g_free (words->note);
  g_free (words->description);
}
