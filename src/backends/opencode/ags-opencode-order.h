/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A prompt with all that was chosen for it, and the requests that carry it out. This does no I/O.
 */

#pragma once

#include "backends/opencode/ags-opencode-rules.h"

G_BEGIN_DECLS

typedef struct
{
  char *id;
  char *text;
  GVariant *options;
  GVariant *attachments;
  gboolean steers;

  /* Once it is settled. */
  AgsOpencodeSettings *settings;
  JsonObject *command; /* one of theirs */
  const char *arguments;
  AgsOpencodeRuling ruling; /* for before the turn starts */
} AgsOpencodeOrder;

void ags_opencode_order_init (AgsOpencodeOrder *self, const AgsPromptRecord *prompt);
void ags_opencode_order_clear (AgsOpencodeOrder *self);

/* Takes @settings, and applies the choices to them. Refuses what the server cannot do. */
gboolean ags_opencode_order_settle (AgsOpencodeOrder *self, AgsOpencodeSettings *settings,
                                    gboolean is_busy, GError **error);

/* The bodies of the requests that store it, and that run its command. */
JsonObject *ags_opencode_order_make_message (AgsOpencodeOrder *self);
JsonObject *ags_opencode_order_make_command (AgsOpencodeOrder *self);

G_END_DECLS
