/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The part of a form that asks on which machine, and gets that one connected.
 *
 * Property: machine, which is NULL for this computer. */

#pragma once

#include <adwaita.h>

#include "sync/ags-machines.h"

G_BEGIN_DECLS

#define AGS_TYPE_MACHINE_PICKER (ags_machine_picker_get_type ())
G_DECLARE_FINAL_TYPE (AgsMachinePicker, ags_machine_picker, AGS, MACHINE_PICKER, AdwBin)

/* Call once. */
void ags_machine_picker_fill (AgsMachinePicker *self, AgsEngine *engine, AgsMachine *chosen);
/* No reference. */
AgsMachine *ags_machine_picker_get_machine (AgsMachinePicker *self);

G_END_DECLS
