/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A walk back through a conversation’s prompts, which holds the draft meanwhile. */

#pragma once

#include "sync/conversation/ags-conversation.h"

G_BEGIN_DECLS

typedef struct _AgsRecall AgsRecall;

/* It starts at @draft, the newest entry. */
AgsRecall *ags_recall_new (AgsConversation *conversation, const char *draft);
void ags_recall_free (AgsRecall *self);

/* Keeps @shown, which may have been edited, and gives the entry before or after it; or NULL. */
const char *ags_recall_step (AgsRecall *self, const char *shown, gboolean back);
gboolean ags_recall_is_at_draft (AgsRecall *self);
const char *ags_recall_get_draft (AgsRecall *self);
/* Whether @shown is a prompt just as it was sent. */
gboolean ags_recall_is_unedited (AgsRecall *self, const char *shown);

G_END_DECLS
