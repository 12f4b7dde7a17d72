/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What the user should know about the model before sending. Hidden if there is nothing. */

#pragma once

#include <gtk/gtk.h>

#include "sync/ags-engine.h"

G_BEGIN_DECLS

#define AGS_TYPE_SETUP_NOTE (ags_setup_note_get_type ())
G_DECLARE_FINAL_TYPE (AgsSetupNote, ags_setup_note, AGS, SETUP_NOTE, GtkBox)

/* @setup may be NULL. */
void ags_setup_note_update (AgsSetupNote *self, AgsServer *server, const AgsSetup *setup);

G_END_DECLS
