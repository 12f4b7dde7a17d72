/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The real clock, which can be made to run ten times as fast for a while. */

#pragma once

#include "base/ags-clock.h"

G_BEGIN_DECLS

G_DECLARE_FINAL_TYPE (HurriedClock, hurried_clock, HURRIED, CLOCK, AgsClock)

AgsClock *hurried_clock_new (void);
void hurried_clock_set_hurrying (HurriedClock *self, gboolean is_hurrying);

G_END_DECLS
