/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The menu of what can be done to one session, as things stand. */

#pragma once

#include "sync/ags-engine.h"

G_BEGIN_DECLS

GMenuModel *ags_session_menu_new (AgsEngine *engine, AgsSession *session);

G_END_DECLS
