/* SPDX-License-Identifier: GPL-3.0-or-later */

/* One of the things that can be chosen for a prompt, as it stands in a conversation. */

#pragma once

#include "sync/conversation/ags-agent-setup.h"

G_BEGIN_DECLS

/* Its strings last until it is cleared, or the set-up changes. */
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

gsize ags_count_options (AgsAgentSetup *setup);
AgsOption ags_option_get (AgsAgentSetup *setup, gsize index);
/* With no variant if the agent does not offer it. */
AgsOption ags_option_find (AgsAgentSetup *setup, const char *key);
/* That of the choice with @value; or that itself, if there is none. */
const char *ags_option_get_label (const AgsOption *self, const char *value);
void ags_option_clear (AgsOption *self);

/* Whether a choice has each word of @search, in any order. */
gboolean ags_choice_matches (const char *value, const char *label, const char *search);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (AgsOption, ags_option_clear)

G_END_DECLS
