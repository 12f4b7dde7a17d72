/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A rewind restores every file that the session ever edited, whoever has changed it since, or else
 * none. This compares those files with what the session's edits left of them. */

#pragma once

#include "backends/ags-http-backend.h"
#include "backends/qwen/ags-qwen-history.h"

G_BEGIN_DECLS

/* For a rewind to turn @first of @history, which holds all turns. */
AgsRevertPlan *ags_qwen_judge_files (AgsBackend *backend, AgsQwenHistory *history, guint first,
                                     GError **error);

G_END_DECLS
