/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "backends/ags-http-backend.h"

G_BEGIN_DECLS

/* Each is the method of AgsBackendClass that it is named after. */
char *ags_qwen_send (AgsBackend *backend, const AgsTopic *topic, const AgsPromptRecord *prompt,
                     GError **error);
gboolean ags_qwen_compact (AgsBackend *backend, const AgsTopic *topic, GError **error);

/* Whether @prompt is to join a running turn, and can. */
gboolean ags_qwen_can_inject (const AgsPromptRecord *prompt);
/* After such a command, the daemon fails every prompt of the session. @name has no slash. */
gboolean ags_qwen_is_clearing_command (const char *name);

G_END_DECLS
