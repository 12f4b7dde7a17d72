/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <json-glib/json-glib.h>

G_BEGIN_DECLS

/* What the scripted model needs to know of a request, in whichever format it came. */
typedef struct
{
  char *prompt;               /* the user's latest words, without the agent's own additions */
  char *folder;               /* the agent's working folder, or NULL */
  GPtrArray *tools;           /* names of the tools on offer; none in a side request */
  GPtrArray *results;         /* tool results since the prompt */
  GPtrArray *earlier_results; /* tool results before it */
  GPtrArray *texts;           /* all that came from the user since the last reply */
  GPtrArray *images;          /* likewise, as data: addresses or in base64 */
  gboolean may_escalate;      /* a command can ask to run outside a sandbox */
  gboolean wants_title;
  gboolean wants_stream;
  gsize size;
} AgsDemoRequest;

AgsDemoRequest *ags_demo_request_new (gsize size);
void ags_demo_request_free (AgsDemoRequest *self);

/* For formats: the tools first, and then the rest in order. @content is a string or a list of
 * parts. Any argument may be NULL. */
void ags_demo_request_add_tools (AgsDemoRequest *self, JsonArray *tools, const char *name_path);
void ags_demo_request_add_message (AgsDemoRequest *self, const char *role, JsonNode *content);
void ags_demo_request_add_image (AgsDemoRequest *self, const char *image);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AgsDemoRequest, ags_demo_request_free)

G_END_DECLS
