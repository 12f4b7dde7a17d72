/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A child of the app, under the guard, which ends it with the app however that ends. */

#pragma once

#include "host/ags-process.h"

G_BEGIN_DECLS

#define AGS_TYPE_GUARDED_PROCESS (ags_guarded_process_get_type ())
G_DECLARE_FINAL_TYPE (AgsGuardedProcess, ags_guarded_process, AGS, GUARDED_PROCESS, AgsProcess)

/* For hosts. @argv[0] is an absolute path. */
AgsProcess *ags_guarded_process_new (const char *const *argv, const char *folder, GStrv environment,
                                     gboolean takes_input, GError **error);

G_END_DECLS
