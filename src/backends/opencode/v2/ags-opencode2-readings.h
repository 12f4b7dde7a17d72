/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What sending a prompt begins by reading, asked for while its checkpoint is taken. */

#pragma once

#include "backends/opencode/v2/ags-opencode2-settings.h"
#include "base/ags-fiber.h"

G_BEGIN_DECLS

typedef struct
{
  AgsFuture *inbox;
  AgsFuture *message;
  AgsFuture *settings; /* it owns its AgsOpencode2Settings */
} AgsOpencode2Readings;

void ags_opencode2_look_ahead (AgsBackend *backend, const AgsTopic *topic,
                               const AgsPromptRecord *prompt, gboolean is_admitted);

/* Fills in @readings, unless there are none or they have aged. */
void ags_opencode2_readings_take (AgsOpencode2Readings *readings, AgsBackend *backend,
                                  const char *prompt_id);
void ags_opencode2_readings_clear (AgsOpencode2Readings *readings);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (AgsOpencode2Readings, ags_opencode2_readings_clear)

/* To read a folder’s rules opens it, which starts its plug-ins. So they are read beside the check
 * for those only while the folder is sure to be open, as it is for a while after a prompt. */
void ags_opencode2_note_prompt (AgsBackend *backend, const char *folder);
/* @info is a ping’s answer, or NULL if there was none. */
void ags_opencode2_note_server (AgsBackend *backend, JsonObject *info);

G_END_DECLS
