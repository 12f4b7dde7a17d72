/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "base/ags-fiber.h"
#include "host/ags-host.h"

G_BEGIN_DECLS

/* A kept process waits out a lost link, and so does the work that we do with it. Whoever has asked
 * for that work must not. */

/* It is given its subject and its data, and always a place for its error. */
typedef gboolean (*AgsAcpErrandFunc) (gpointer subject, gpointer data, GError **error);

/* For fibers. Runs @func under this fiber’s cancellable. If the link to @host is lost first, that
 * is the error, and @func goes on by itself; while the link is down, it is not begun. It has a
 * reference to @subject, and takes @data. @host and @free_data may be NULL. */
gboolean ags_acp_run_errand (AgsHost *host, AgsAcpErrandFunc func, gpointer subject, gpointer data,
                             GDestroyNotify free_data, GError **error);

G_END_DECLS
