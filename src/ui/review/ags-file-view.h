/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <gtk/gtk.h>

#include "sync/conversation/ags-workplace.h"

G_BEGIN_DECLS

/* A file of a session’s folder, to read. It relies on the action "chat.hide-details", and on those
 * of AgsDiffPane. */

#define AGS_TYPE_FILE_VIEW (ags_file_view_get_type ())
G_DECLARE_FINAL_TYPE (AgsFileView, ags_file_view, AGS, FILE_VIEW, GtkBox)

/* @path is as for ags_workplace_read_file (). @number is that of a line, or 0. */
GtkWidget *ags_file_view_new (AgsWorkplace *workplace, const char *path, guint number);

G_END_DECLS
