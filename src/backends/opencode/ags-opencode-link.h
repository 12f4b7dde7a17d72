/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "backends/ags-protocol.h"

G_BEGIN_DECLS

gboolean ags_opencode_parse_link (GUri *address, AgsLink *link);

G_END_DECLS
