/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <gtk/gtk.h>

#include "model/ags-records.h"

G_BEGIN_DECLS

/* How a kind of tool is shown. The strings are not yet translated. */
typedef struct
{
  const char *icon;
  const char *verb;
  const char *question; /* heads an approval */
} AgsToolLooks;

const AgsToolLooks *ags_tool_get_looks (AgsTool tool);
const char *ags_tool_get_verb (AgsTool tool);
/* What follows the verb, for a tool call or an approval. */
char *ags_tool_dup_subject (const AgsPartRecord *record);
/* Shows the verb, and the subject on one line, with the style class “literal” unless it is prose.
 */
void ags_tool_show (const AgsPartRecord *record, GtkLabel *verb, GtkLabel *subject);
/* Of an approval or a question, translated. */
const char *ags_request_get_heading (const AgsPartRecord *request);

G_END_DECLS
