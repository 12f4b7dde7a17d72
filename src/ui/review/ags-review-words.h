/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "ui/review/ags-review.h"

G_BEGIN_DECLS

/* What a review says of its own state. */

typedef struct
{
  char *note; /* above its files, or NULL */

  /* In place of them. */
  const char *icon_name;
  const char *title;
  char *description;
} AgsReviewWords;

void ags_review_words_init (AgsReviewWords *words, AgsReview *review,
                            AgsConversation *conversation);
void ags_review_words_clear (AgsReviewWords *words);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (AgsReviewWords, ags_review_words_clear)

G_END_DECLS
