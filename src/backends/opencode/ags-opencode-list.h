/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Fetches the root sessions of all folders, each with its status. */

#pragma once

#include "backends/opencode/ags-opencode-roster.h"

G_BEGIN_DECLS

void ags_opencode_list_fetch_async (AgsBackend *backend, GCancellable *cancellable,
                                    GAsyncReadyCallback callback, gpointer user_data);
/* @roster, which is optional, carries on from the snapshot. */
AgsBatch *ags_opencode_list_fetch_finish (GAsyncResult *result, AgsOpencodeRoster **roster,
                                          GError **error);

G_END_DECLS
