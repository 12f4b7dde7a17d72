/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What a user runs to start an agent that we may not start, and how we then reach it. */

#pragma once

#include <glib.h>

G_BEGIN_DECLS

typedef struct
{
  char *command;
  char *address;
  char *secret;
} AgsInvitation;

AgsInvitation *ags_invitation_new (const char *kind);
void ags_invitation_free (AgsInvitation *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AgsInvitation, ags_invitation_free)

G_END_DECLS
