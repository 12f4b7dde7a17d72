/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What a folder offers, and what a session's next prompt would run on. */

#pragma once

#include "backends/ags-backend.h"

#include <json-glib/json-glib.h>

G_BEGIN_DECLS

typedef struct
{
  JsonObject *session; /* NULL for one that is not yet created */
  JsonArray *agents;
  JsonArray *providers; /* those that work */
  JsonArray *commands;  /* NULL unless asked for */
  JsonArray *tools;     /* their names, without those of MCP servers */
  JsonObject *mcp;      /* by the server's name */
  gboolean is_busy;

  JsonObject *agent; /* one of @agents */
  char *provider_id; /* these may name a model that is not on offer */
  char *model_id;
  char *variant;
} AgsOpencode1Settings;

/* For fibers. This also reloads a folder whose loading was abandoned, and which would fail every
 * prompt. @statuses are those of the topic's folder, if the caller has just asked; or NULL. */
AgsOpencode1Settings *ags_opencode1_settings_load (AgsBackend *backend, const AgsTopic *topic,
                                                   gboolean with_commands, AgsFuture *statuses,
                                                   GError **error);
void ags_opencode1_settings_free (AgsOpencode1Settings *self);

/* Each is NULL if it is not on offer. */
JsonObject *ags_opencode1_settings_get_provider (AgsOpencode1Settings *self);
JsonObject *ags_opencode1_settings_get_model (AgsOpencode1Settings *self);
/* One that the user can talk to. A NULL @name finds the default one. */
JsonObject *ags_opencode1_settings_find_agent (AgsOpencode1Settings *self, const char *name);

void ags_opencode1_settings_set_model (AgsOpencode1Settings *self, const char *provider_id,
                                       const char *model_id);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AgsOpencode1Settings, ags_opencode1_settings_free)

G_END_DECLS
