/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/widgets/ags-tool-looks.h"

#include <glib/gi18n.h>

#include "base/ags-util.h"
#include "ui/widgets/ags-text.h"
#include "ui/widgets/ags-widget-util.h"

#define MAX_SUBJECT_BYTES 240

static const AgsToolLooks looks[] = {
  /* Translators: what a tool does. Its command, file or address follows. */
  [AGS_TOOL_OTHER] = { "system-run-symbolic", NC_ ("tool", "Use"), N_ ("Allow this action?") },
  [AGS_TOOL_COMMAND] = { "ags-terminal-symbolic", NC_ ("tool", "Run"), N_ ("Run this command?") },
  [AGS_TOOL_READ] = { "text-x-generic-symbolic", NC_ ("tool", "Read"), N_ ("Read this file?") },
  [AGS_TOOL_EDIT] = { "document-edit-symbolic", NC_ ("tool", "Edit"), N_ ("Make this change?") },
  [AGS_TOOL_SEARCH] = { "edit-find-symbolic", NC_ ("tool", "Search"), N_ ("Allow this search?") },
  [AGS_TOOL_FETCH] = { "ags-globe-symbolic", NC_ ("tool", "Fetch"), N_ ("Fetch this address?") },
  [AGS_TOOL_AGENT] = { "ags-agent-symbolic", NC_ ("tool", "Sub-agent"), N_ ("Start a sub-agent?") },
  [AGS_TOOL_QUESTION] = { "dialog-question-symbolic", NC_ ("tool", "Ask"),
                          N_ ("Allow a question?") },
  [AGS_TOOL_DECISION] = { "dialog-question-symbolic", NC_ ("tool", "Ask"),
                          N_ ("The workflow needs your decision") },
  [AGS_TOOL_PLAN] = { "view-list-symbolic", NC_ ("tool", "Plan"), N_ ("Go ahead with this plan?") },
};

const AgsToolLooks *
ags_tool_get_looks (AgsTool tool)
{
  return &looks[tool != AGS_TOOL_UNKNOWN && tool < G_N_ELEMENTS (looks) ? tool : AGS_TOOL_OTHER];
}

const char *
ags_request_get_heading (const AgsPartRecord *request)
{
  return request->kind == AGS_PART_QUESTION && request->tool != AGS_TOOL_DECISION
             ? _ ("The agent needs your answer")
             : _ (ags_tool_get_looks (request->tool)->question);
}

const char *
ags_tool_get_verb (AgsTool tool)
{
  return g_dpgettext2 (NULL, "tool", ags_tool_get_looks (tool)->verb);
}

char *
ags_tool_dup_subject (const AgsPartRecord *record)
{
  /* For any other tool, only the server's name for it says what it does. */
  gboolean is_known = ags_tool_get_looks (record->tool) != &looks[AGS_TOOL_OTHER];

  if (is_known || ags_is_empty (record->name) || g_strcmp0 (record->name, record->title) == 0)
    return g_strdup (record->title != NULL ? record->title : "");

  return g_strjoin (" ", record->name, record->title, NULL);
}

void
ags_tool_show (const AgsPartRecord *record, GtkLabel *verb, GtkLabel *subject)
{
  gboolean is_path = record->tool == AGS_TOOL_READ || record->tool == AGS_TOOL_EDIT;
  g_autofree char *whole = ags_tool_dup_subject (record);
  g_autofree char *shown = ags_text_shorten (whole, MAX_SUBJECT_BYTES, 1);

  ags_label_show_text (verb, ags_tool_get_verb (record->tool));
  ags_label_show_text (subject, shown);
  gtk_label_set_ellipsize (subject, is_path ? PANGO_ELLIPSIZE_START : PANGO_ELLIPSIZE_END);
  ags_widget_set_css_class (GTK_WIDGET (subject), "literal",
                            !ags_tool_gives_markdown (record->tool)
                                && record->tool != AGS_TOOL_QUESTION);
}
