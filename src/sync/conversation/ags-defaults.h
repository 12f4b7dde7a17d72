/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What each agent’s new sessions start with in each project.
 *
 * Properties: projects, which is writable: [(agent, the project’s folder, AGS_CHOSEN_TYPE)]. */

#pragma once

#include "model/ags-server.h"

G_BEGIN_DECLS

#define AGS_TYPE_DEFAULTS (ags_defaults_get_type ())
G_DECLARE_FINAL_TYPE (AgsDefaults, ags_defaults, AGS, DEFAULTS, GObject)

AgsDefaults *ags_defaults_new (void);

/* The value of an option, or NULL for none. It lasts until the next change. */
const char *ags_defaults_get (AgsDefaults *self, AgsServer *server, const char *project,
                              const char *key);
void ags_defaults_set (AgsDefaults *self, AgsServer *server, const char *project, const char *key,
                       const char *value);
/* Forgets those of @server’s agent. Outside its own folder, it spares the projects in which the
 * same agent works for one of the @others, which are AgsServers. */
void ags_defaults_erase (AgsDefaults *self, AgsServer *server, GPtrArray *others);

G_END_DECLS
