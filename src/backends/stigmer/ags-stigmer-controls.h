/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Stopping, steering and answering executions, of agents and of workflows. */

#pragma once

#include "backends/ags-http-backend.h"

G_BEGIN_DECLS

gboolean ags_stigmer_stop (AgsBackend *backend, const AgsTopic *topic, const char *execution_id,
                           GError **error);
gboolean ags_stigmer_command (AgsBackend *backend, const AgsTopic *topic, const char *execution_id,
                              AgsCommand command, GError **error);
gboolean ags_stigmer_answer (AgsBackend *backend, const AgsTopic *topic, const AgsAnswer *answer,
                             GError **error);

G_END_DECLS
