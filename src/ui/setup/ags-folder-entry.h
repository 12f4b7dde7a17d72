/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A row in which to type the path of a folder. */

#pragma once

#include <adwaita.h>

#include "sync/ags-machine.h"

G_BEGIN_DECLS

#define AGS_TYPE_FOLDER_ENTRY (ags_folder_entry_get_type ())
G_DECLARE_FINAL_TYPE (AgsFolderEntry, ags_folder_entry, AGS, FOLDER_ENTRY, AdwEntryRow)

/* A folder of this computer, as at first, can also be picked, or be given from the home folder. */
void ags_folder_entry_set_local (AgsFolderEntry *self, gboolean local);
/* That is then true of @machine instead, unless it is NULL. */
void ags_folder_entry_set_machine (AgsFolderEntry *self, AgsMachine *machine);

/* NULL if the row is blank. */
char *ags_folder_entry_get_path (AgsFolderEntry *self);

G_END_DECLS
