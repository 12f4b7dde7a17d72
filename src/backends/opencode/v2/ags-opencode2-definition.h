/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What a slash command does. The server tells only its name, so this looks where commands are
 * defined: in its settings, and in files beside them. */

#pragma once

#include "backends/opencode/ags-opencode-rulebook.h"
#include "backends/opencode/v2/ags-opencode2-settings.h"

G_BEGIN_DECLS

typedef struct
{
  GPtrArray *templates;  /* of each definition that was found */
  char *agent;           /* that it names, or NULL */
  gboolean is_delegated; /* a sub-agent runs it */
  gboolean is_unknown;   /* it may do anything */
} AgsOpencode2Definition;

/* For fibers. */
gboolean ags_opencode2_definition_load (AgsOpencode2Definition *self, AgsBackend *backend,
                                        AgsOpencode2Settings *settings, const char *name,
                                        GError **error);
void ags_opencode2_definition_clear (AgsOpencode2Definition *self);

/* Adds a line for each thing that it would do that no rule applies to. */
void ags_opencode2_definition_list_unasked (AgsOpencode2Definition *self,
                                            AgsOpencode2Settings *settings, const char *arguments,
                                            AgsOpencodeAsking asking, GString *lines);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (AgsOpencode2Definition, ags_opencode2_definition_clear)

G_END_DECLS
