/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The extra headers of a server, for editing. Emits "changed", and "activated" for Enter. */

#pragma once

#include <adwaita.h>

G_BEGIN_DECLS

#define AGS_TYPE_HEADER_GROUP (ags_header_group_get_type ())
G_DECLARE_FINAL_TYPE (AgsHeaderGroup, ags_header_group, AGS, HEADER_GROUP, AdwPreferencesGroup)

/* Name, value, name, value…; or NULL for none. A header that was left blank does not count. */
void ags_header_group_add_headers (AgsHeaderGroup *self, const char *const *headers);
GStrv ags_header_group_dup_headers (AgsHeaderGroup *self);

/* Of the first header that cannot be sent beside @secret; or NULL. */
GtkWidget *ags_header_group_find_faulty_field (AgsHeaderGroup *self, const char *secret);

G_END_DECLS
