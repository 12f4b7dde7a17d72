/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What a folder offers, and what a session's next prompt would run on. */

#pragma once

#include "backends/ags-http-backend.h"

G_BEGIN_DECLS

/* The server's name for no variant of a model. */
#define AGS_OPENCODE_NO_VARIANT "default"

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
} AgsOpencodeSettings;

/* For fibers. This also reloads a folder whose loading was abandoned, and which would fail every
 * prompt. @statuses are those of the topic's folder, if the caller has just asked; or NULL. */
AgsOpencodeSettings *ags_opencode_settings_load (AgsBackend *backend, const AgsTopic *topic,
                                                 gboolean with_commands, AgsFuture *statuses,
                                                 GError **error);
void ags_opencode_settings_free (AgsOpencodeSettings *self);

/* Each is NULL if it is not on offer. */
JsonObject *ags_opencode_settings_get_provider (AgsOpencodeSettings *self);
JsonObject *ags_opencode_settings_get_model (AgsOpencodeSettings *self);
/* One that the user can talk to. A NULL @name finds the default one. */
JsonObject *ags_opencode_settings_find_agent (AgsOpencodeSettings *self, const char *name);

void ags_opencode_settings_set_model (AgsOpencodeSettings *self, const char *provider_id,
                                      const char *model_id);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AgsOpencodeSettings, ags_opencode_settings_free)

G_END_DECLS
