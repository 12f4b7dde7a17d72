/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Signing in to a machine, with dialogs for what SSH asks. Only ever at the user’s wish. */

#pragma once

#include <gtk/gtk.h>

#include "sync/ags-machines.h"

G_BEGIN_DECLS

/* For fibers, which must be cancelled if @parent goes. As ags_engine_add_machine (). */
AgsMachine *ags_sign_in_to_machine (GtkWidget *parent, AgsEngine *engine, const char *typed,
                                    GError **error);

/* For a button. A refusal is told in an alert if @tells, and otherwise left to the machine’s state.
 */
void ags_start_signing_in (GtkWidget *parent, AgsEngine *engine, AgsMachine *machine,
                           gboolean tells);

G_END_DECLS
