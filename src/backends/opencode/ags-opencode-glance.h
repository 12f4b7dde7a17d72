/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What can be told of an event from how its text begins, without parsing it. */

#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* Each is NULL if it cannot be told. */
char *ags_opencode_peek_type (const char *data);
char *ags_opencode_peek_session (const char *data);

G_END_DECLS
