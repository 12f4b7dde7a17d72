/* SPDX-License-Identifier: GPL-3.0-or-later */

/* OpenCode as a product. Each generation of its server has a folder beneath this one. */

#pragma once

#include "backends/ags-protocol.h"

G_BEGIN_DECLS

extern const AgsProtocol ags_opencode_protocol;

G_END_DECLS
