/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The one instance: it owns the engine and the window, and takes the options of every launch. */

#pragma once

#include <adwaita.h>

G_BEGIN_DECLS

#define AGS_TYPE_APPLICATION (ags_application_get_type ())
G_DECLARE_FINAL_TYPE (AgsApplication, ags_application, AGS, APPLICATION, AdwApplication)

/* @secret is for this launch's --server, and may be NULL. */
AgsApplication *ags_application_new (const char *secret);

G_END_DECLS
