/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/ags-sign-in.h"

static void
clear_method (gpointer data)
{
  AgsSignInMethod *method = data;

  g_free (method->id);
  g_free (method->name);
  g_free (method->description);
  g_free (method->command);
}

AgsSignIn *
ags_sign_in_new (void)
{
  AgsSignIn *self = g_new0 (AgsSignIn, 1);

  self->methods = g_array_new (FALSE, FALSE, sizeof (AgsSignInMethod));
  g_array_set_clear_func (self->methods, clear_method);
  return self;
}

void
ags_sign_in_add (AgsSignIn *self, const char *id, const char *name, const char *description,
                 const char *command)
{
  AgsSignInMethod method = { g_strdup (id), g_strdup (name), g_strdup (description),
                             g_strdup (command) };

  g_array_append_val (self->methods, method);
}

void
ags_sign_in_free (AgsSignIn *self)
{
  g_array_unref (self->methods);
  g_free (self);
}
