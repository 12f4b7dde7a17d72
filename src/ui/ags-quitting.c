/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/ags-quitting.h"

#include "base/ags-fiber.h"

static void
stop_and_quit (gpointer data)
{
  g_autoptr (AgsEngine) engine = g_object_ref (data);

  ags_engine_stop_local_turns (engine);
  g_application_quit (g_application_get_default ());
}

void
ags_stop_and_quit (AgsEngine *engine)
{
  ags_fiber_start (NULL, stop_and_quit, engine);
}
