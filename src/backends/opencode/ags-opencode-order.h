/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A prompt with all that was chosen for it, and the requests that carry it out. This does no I/O.
 */

#pragma once

#include "backends/opencode/ags-opencode-rules.h"

G_BEGIN_DECLS

typedef struct
{
  const AgsPromptRecord *prompt;
  AgsOpencodeSettings *settings;

  /* Once it is settled. */
  JsonObject *command; /* one of theirs */
  const char *arguments;
  AgsOpencodeRuling ruling; /* for before the turn starts */
} AgsOpencodeOrder;

void ags_opencode_order_clear (AgsOpencodeOrder *self);

/* Applies the choices to the settings. Refuses what the server cannot do. */
gboolean ags_opencode_order_settle (AgsOpencodeOrder *self, GError **error);

/* The bodies of the requests that store it, and that run its command. */
JsonObject *ags_opencode_order_make_message (AgsOpencodeOrder *self);
JsonObject *ags_opencode_order_make_command (AgsOpencodeOrder *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (AgsOpencodeOrder, ags_opencode_order_clear)

G_END_DECLS
