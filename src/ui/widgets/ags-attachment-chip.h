/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A file that waits to be sent: a thumbnail or an icon, its name and its size. */

#pragma once

#include <gtk/gtk.h>

G_BEGIN_DECLS

/* A box. @attachment is an item of AGS_ATTACHMENTS_TYPE. */
GtkWidget *ags_attachment_chip_new (GVariant *attachment);

G_END_DECLS
