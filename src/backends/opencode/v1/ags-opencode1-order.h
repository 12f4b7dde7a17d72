/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A prompt with all that was chosen for it, and the requests that carry it out. This does no I/O.
 */

#pragma once

#include "backends/opencode/v1/ags-opencode1-rules.h"

#include <json-glib/json-glib.h>

G_BEGIN_DECLS

typedef struct
{
  const AgsPromptRecord *prompt;
  AgsOpencode1Settings *settings;

  /* Once it is settled. */
  JsonObject *command; /* one of theirs */
  const char *arguments;
  AgsOpencode1Ruling ruling; /* for before the turn starts */
} AgsOpencode1Order;

void ags_opencode1_order_clear (AgsOpencode1Order *self);

/* Applies the choices to the settings. Refuses what the server cannot do. */
gboolean ags_opencode1_order_settle (AgsOpencode1Order *self, GError **error);

/* The bodies of the requests that store it, and that run its command. */
JsonObject *ags_opencode1_order_make_message (AgsOpencode1Order *self);
JsonObject *ags_opencode1_order_make_command (AgsOpencode1Order *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (AgsOpencode1Order, ags_opencode1_order_clear)

G_END_DECLS
