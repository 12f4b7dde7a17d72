/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What the fake conversation’s server says when it is asked for changes. */

#pragma once

#include "sync/conversation/ags-changes.h"

G_BEGIN_DECLS

/* A @diff or, for NULL, an error with that code. At first it lists no changes. */
void ags_fake_changes_set (AgsConversation *conversation, const char *diff, GIOErrorEnum code);

G_END_DECLS
