/* SPDX-License-Identifier: GPL-3.0-or-later */

/* How the servers that we start ourselves are run. */

#pragma once

#include "backends/ags-backend.h"
#include "host/ags-daemon.h"
#include "model/ags-server.h"

G_BEGIN_DECLS

/* The kind of agent that the demo runs on its scripted model. */
const AgsProtocol *ags_local_server_get_demo_kind (void);

/* @gate may be NULL. */
AgsDaemon *ags_local_server_new_agent (const AgsServerRecord *server, AgsFolderGate *gate);

/* Whether its agent starts only once the user runs the command below. */
gboolean ags_local_server_waits_for_user (const AgsServerRecord *server);
char *ags_local_server_get_demo_command (const char *folder);

G_END_DECLS
