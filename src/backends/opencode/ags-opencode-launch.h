/* SPDX-License-Identifier: GPL-3.0-or-later */

/* For the routes that answer only when their turn is over. */

#pragma once

#include "backends/opencode/ags-opencode-round.h"

G_BEGIN_DECLS

/* Makes @call, and finishes once the session is at work or the call is answered. With a
 * @command_id, that stored command must also have been expanded. The turn outlives the call. */
void ags_opencode_launch_async (AgsBackend *backend, const AgsTopic *topic,
                                const AgsOpencodeCall *call, const char *command_id,
                                GCancellable *cancellable, GAsyncReadyCallback callback,
                                gpointer user_data);
gboolean ags_opencode_launch_finish (GAsyncResult *result, GError **error);

G_END_DECLS
