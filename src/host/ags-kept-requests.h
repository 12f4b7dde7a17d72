/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What is asked of the relay beside attaching. ags-kept-process.h has the rest of it. */

#pragma once

#include "host/ags-kept-process.h"

G_BEGIN_DECLS

/* Whether ags_kept_list () leaves out that name. */
void ags_kept_set_ours (const char *name, gboolean is_ours);

/* Ends and deletes one as soon as the link allows, unless a client other than @client has it. That
 * may be NULL, for any. It @is_start_on_its_way if one was sent and never answered. */
void ags_kept_delete (AgsHost *host, const char *owner, const char *name, const char *client,
                      gboolean is_start_on_its_way);

/* How long to wait before trying the relay again on a link that holds; -1 to give up. */
int ags_kept_get_retry_delay (guint n_failures);

G_END_DECLS
