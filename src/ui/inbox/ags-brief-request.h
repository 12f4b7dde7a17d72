/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "model/ags-records.h"

G_BEGIN_DECLS

/* All that the card of @request says, as the body of a notification; or NULL if a desktop might
 * cut that, reflow it or read markup in it. @folder is the session’s, or NULL. */
char *ags_request_put_briefly (const AgsPartRecord *request, const char *folder);

G_END_DECLS
