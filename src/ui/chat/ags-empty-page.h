/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Says why a conversation has nothing to show, and is hidden while it has something.
 *
 * Properties: conversation (write-only). */

#pragma once

#include <adwaita.h>

G_BEGIN_DECLS

#define AGS_TYPE_EMPTY_PAGE (ags_empty_page_get_type ())
G_DECLARE_FINAL_TYPE (AgsEmptyPage, ags_empty_page, AGS, EMPTY_PAGE, AdwBin)

G_END_DECLS
