/* SPDX-License-Identifier: GPL-3.0-or-later */

/* For fibers. A prompt with all that was chosen for it, and the requests that carry it out. */

#pragma once

#include "backends/opencode/v2/ags-opencode2-settings.h"

#include <json-glib/json-glib.h>

G_BEGIN_DECLS

typedef struct
{
  AgsBackend *backend;
  const AgsPromptRecord *prompt;
  AgsOpencode2Settings *settings;

  /* Once it is prepared. */
  JsonObject *command; /* one of the settings', or NULL */
  const char *arguments;
} AgsOpencode2Order;

/* What its settings must have been loaded with. */
AgsOpencode2Extras ags_opencode2_order_list_needs (const AgsPromptRecord *prompt);

/* Gives the session the rules, agent and model that were chosen. Before any of that, it refuses
 * what the server cannot do, and what would run unasked without consent. */
gboolean ags_opencode2_order_prepare (AgsOpencode2Order *self, GError **error);

/* The bodies of requests. */
JsonObject *ags_opencode2_order_make_prompt (AgsOpencode2Order *self);
JsonObject *ags_opencode2_order_make_herald (AgsOpencode2Order *self);
JsonObject *ags_opencode2_order_make_command (AgsOpencode2Order *self);

/* Whether what the server holds under the prompt's id is that prompt, as far as it tells. */
gboolean ags_opencode2_order_matches (const AgsPromptRecord *prompt, JsonObject *stored);

G_END_DECLS
