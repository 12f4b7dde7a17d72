/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <gtk/gtk.h>

#include "sync/sessions/ags-session-actions.h"

G_BEGIN_DECLS

/* Lists the files of @plan, and asks. The dialog emits "response::confirm" for the session's own
 * files, or "response::all". */
GObject *ags_revert_dialog_present (GtkWidget *parent, const AgsRevertPlan *plan);
/* The files that the user has unticked. */
GStrv ags_revert_dialog_list_spared (GObject *dialog);

G_END_DECLS
