/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

/* One run of an agent's server, under the guard. Freeing it ends the agent and all it started. */
typedef struct _AgsAgentProcess AgsAgentProcess;

/* Either callback may free the process. */
typedef struct
{
  void (*listening) (const char *address, gpointer user_data);
  void (*exited) (int status, gpointer user_data); /* as a shell gives it: 128 + N for signal N */
} AgsAgentProcessCallbacks;

AgsAgentProcess *ags_agent_process_spawn (const char *const *argv, const char *folder,
                                          GStrv environment,
                                          const AgsAgentProcessCallbacks *callbacks,
                                          gpointer user_data, GError **error);
void ags_agent_process_free (AgsAgentProcess *self);

/* The last lines of its standard error, as plain valid text. */
char *ags_agent_process_get_last_words (AgsAgentProcess *self);

G_END_DECLS
