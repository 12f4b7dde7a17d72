/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What a folder offers, and what a session's next prompt would run on. Some of it holds keys. */

#pragma once

#include "backends/ags-backend.h"

#include <json-glib/json-glib.h>

G_BEGIN_DECLS

typedef enum
{
  AGS_OPENCODE2_WITH_MODELS = 1 << 0,
  AGS_OPENCODE2_WITH_COMMANDS = 1 << 1,
  AGS_OPENCODE2_WITH_NAMES = 1 << 2, /* of providers and plug-ins */
} AgsOpencode2Extras;

typedef struct
{
  char *folder;
  JsonObject *session; /* NULL for one that is not yet created */
  gboolean is_busy;
  JsonArray *agents;
  JsonArray *grants; /* that any client has saved for the project */

  /* Each is NULL unless it was asked for. */
  JsonArray *models;
  JsonArray *commands;
  JsonArray *providers;
  JsonArray *plugins;

  JsonObject *agent; /* one of @agents */
  /* With the models. These may name one that is not on offer. */
  char *provider_id;
  char *model_id;
  char *variant;
} AgsOpencode2Settings;

/* For fibers. */
AgsOpencode2Settings *ags_opencode2_settings_load (AgsBackend *backend, const AgsTopic *topic,
                                                   AgsOpencode2Extras extras, GError **error);
void ags_opencode2_settings_free (AgsOpencode2Settings *self);

/* NULL if it is not on offer. */
JsonObject *ags_opencode2_settings_get_model (AgsOpencode2Settings *self);
/* One that the user can talk to. A NULL @id finds the default one. */
JsonObject *ags_opencode2_settings_find_agent (AgsOpencode2Settings *self, const char *id);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AgsOpencode2Settings, ags_opencode2_settings_free)

G_END_DECLS
