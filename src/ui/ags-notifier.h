/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Desktop notifications, which activate "app.open-session". */

#pragma once

#include <gio/gio.h>

#include "sync/sessions/ags-attention.h"

G_BEGIN_DECLS

void ags_notifier_connect (GApplication *application, AgsAttention *attention);

G_END_DECLS
