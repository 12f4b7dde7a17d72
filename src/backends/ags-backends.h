/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The protocols that we speak. */

#pragma once

#include "backends/ags-backend.h"

G_BEGIN_DECLS

/* NULL past the last one. */
const AgsBackendClass *ags_backends_get (guint index);
/* NULL if there is no such kind. */
const AgsBackendClass *ags_backends_find (const char *kind);

G_END_DECLS
