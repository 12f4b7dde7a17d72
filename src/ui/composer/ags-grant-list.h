/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What “Always Allow” has allowed in a session, each with a button to revoke it. */

#pragma once

#include <gtk/gtk.h>

#include "sync/conversation/ags-permissions.h"

G_BEGIN_DECLS

#define AGS_TYPE_GRANT_LIST (ags_grant_list_get_type ())
G_DECLARE_FINAL_TYPE (AgsGrantList, ags_grant_list, AGS, GRANT_LIST, GtkBox)

GtkWidget *ags_grant_list_new (AgsPermissions *permissions);

G_END_DECLS
