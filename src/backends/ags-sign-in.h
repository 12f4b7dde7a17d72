/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* Whether an agent has been signed in to its provider, and the ways that it offers for that. */

typedef struct
{
  char *id;
  char *name;
  char *description; /* or NULL */
  char *command;     /* for the user to run in a terminal; NULL if the agent does it when asked */
} AgsSignInMethod;

typedef struct
{
  gboolean is_needed;
  GArray *methods; /* AgsSignInMethod */
} AgsSignIn;

AgsSignIn *ags_sign_in_new (void);
void ags_sign_in_add (AgsSignIn *self, const char *id, const char *name, const char *description,
                      const char *command);
void ags_sign_in_free (AgsSignIn *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AgsSignIn, ags_sign_in_free)

G_END_DECLS
