/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <json-glib/json-glib.h>

G_BEGIN_DECLS

/* What the scripted model needs to know of a chat completion request. */
typedef struct
{
  char *prompt;               /* the user's latest words, without the agent's own additions */
  char *folder;               /* the agent's working folder, or NULL */
  GPtrArray *tools;           /* names of the tools on offer; none in a side request */
  GPtrArray *results;         /* tool results since the prompt */
  GPtrArray *earlier_results; /* tool results before it */
  GPtrArray *texts;           /* all that came from the user since the last reply */
  GPtrArray *images;          /* likewise, as data: addresses */
  gboolean wants_title;
  gboolean wants_stream;
  gsize size;
} AgsDemoRequest;

AgsDemoRequest *ags_demo_request_parse (const char *body, gsize size, GError **error);
void ags_demo_request_free (AgsDemoRequest *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AgsDemoRequest, ags_demo_request_free)

G_END_DECLS
