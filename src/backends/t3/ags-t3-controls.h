/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Commands about one execution. The server would apply each to whichever is the newest, and gives
 * a good receipt for a stale one, so each looks first. */

#pragma once

#include "backends/ags-http-backend.h"

G_BEGIN_DECLS

gboolean ags_t3_stop (AgsBackend *backend, const AgsTopic *topic, const char *execution_id,
                      GError **error);
gboolean ags_t3_answer (AgsBackend *backend, const AgsTopic *topic, const AgsAnswer *answer,
                        GError **error);
gboolean ags_t3_run_stored (AgsBackend *backend, const AgsTopic *topic, const char *execution_id,
                            AgsCommand command, GError **error);

G_END_DECLS
