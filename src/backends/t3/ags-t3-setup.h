/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The models and modes that a prompt can have. */

#pragma once

#include "backends/ags-http-backend.h"

G_BEGIN_DECLS

#define AGS_T3_FIRST_ASKING "approval-required"
#define AGS_T3_FIRST_MODE "default"
#define AGS_T3_PLAN_MODE "plan"

AgsSetup *ags_t3_describe (AgsBackend *backend, const AgsTopic *topic, GError **error);

/* As an option’s value, a model is its provider’s id, a slash, and its own name. */
char *ags_t3_model_to_value (JsonObject *selection);
void ags_t3_set_model (JsonObject *command, const char *value);
/* NULL if no provider works. */
char *ags_t3_get_default_model (JsonObject *config);
/* For a while after it starts, the server has not tried its providers. */
gboolean ags_t3_is_looking_for_providers (JsonObject *config);

G_END_DECLS
