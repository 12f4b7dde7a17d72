/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Chooses a folder of another machine: a path, and below it the folders that complete it.
 *
 * Signal: chosen (const char *), with a whole path. */

#pragma once

#include <adwaita.h>

#include "sync/ags-machine.h"

G_BEGIN_DECLS

#define AGS_TYPE_FOLDER_BROWSER (ags_folder_browser_get_type ())
G_DECLARE_FINAL_TYPE (AgsFolderBrowser, ags_folder_browser, AGS, FOLDER_BROWSER, AdwBin)

/* It starts in @folder, or for NULL at home. No reference. */
AgsFolderBrowser *ags_folder_browser_present (GtkWidget *parent, AgsMachine *machine,
                                              const char *folder);

G_END_DECLS
