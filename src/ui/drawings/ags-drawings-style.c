/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/drawings/ags-drawings-resources.h"
#include "ui/drawings/ags-drawings-style.h"

void
ags_drawings_ensure_style (void)
{
  static GtkCssProvider *provider;

  if (provider != NULL)
    return;

  /* Naming the resource is what makes the linker take it from a static library. */
  g_resources_register (ags_drawings_get_resource ());

  provider = gtk_css_provider_new ();
  gtk_css_provider_load_from_resource (provider, "/org/example/AgentShell/drawings/drawings.css");
  /* It overrides the style of blocks, whichever is loaded first. */
  gtk_style_context_add_provider_for_display (gdk_display_get_default (),
                                              GTK_STYLE_PROVIDER (provider),
                                              GTK_STYLE_PROVIDER_PRIORITY_APPLICATION + 1);
}
