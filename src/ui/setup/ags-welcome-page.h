/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What the window shows while it knows no server: the ways in. */

#pragma once

#include <adwaita.h>

G_BEGIN_DECLS

#define AGS_TYPE_WELCOME_PAGE (ags_welcome_page_get_type ())
G_DECLARE_FINAL_TYPE (AgsWelcomePage, ags_welcome_page, AGS, WELCOME_PAGE, AdwBin)

G_END_DECLS
