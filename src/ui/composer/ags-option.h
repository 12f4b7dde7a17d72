/* SPDX-License-Identifier: GPL-3.0-or-later */

/* One of the things that can be chosen for a prompt, as it stands in a conversation. */

#pragma once

#include "sync/conversation/ags-conversation.h"

G_BEGIN_DECLS

/* Its strings last until it is cleared, or the conversation changes. */
typedef struct
{
  GVariant *variant;
  const char *key;
  const char *title;
  GVariant *choices;         /* a(ss): none if any text will do */
  const char *value;         /* what the next prompt will run with */
  const char *label;         /* of that value */
  const char *running_label; /* of the value of the turn under way, if that is another */
} AgsOption;

/* @conversation may be NULL. */
gsize ags_count_options (AgsConversation *conversation);
AgsOption ags_option_get (AgsConversation *conversation, gsize index);
void ags_option_clear (AgsOption *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (AgsOption, ags_option_clear)

G_END_DECLS
