/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Waiting for the store's thread. Use with G_TEST_OPTION_ISOLATE_DIRS. */

#pragma once

#include "store/ags-read.h"
#include "store/ags-write.h"

/* A GAsyncReadyCallback that keeps its result in @slot, a GAsyncResult **. */
void ags_test_keep_result (GObject *source, GAsyncResult *result, gpointer slot);
GAsyncResult *ags_test_wait (GAsyncResult **slot);
/* The value of a job that must succeed. */
gpointer ags_test_finish (AgsStore *store, GAsyncResult **slot);

/* Takes @write. */
gboolean ags_test_commit (AgsStore *store, AgsWrite *write, GError **error);
AgsStoredServers *ags_test_read_servers (AgsStore *store);
AgsStoredSession *ags_test_read_session (AgsStore *store, AgsSession *session);
/* Waits until the store has done all that it can for now. */
void ags_test_settle (AgsStore *store);
/* Has the database refuse to grow, as on a full disk. */
void ags_test_set_disk_full (AgsStore *store, gboolean full);
