/* SPDX-License-Identifier: GPL-3.0-or-later */

/*
 * A script is the directives in a prompt, played in order; the text around them is ignored.
 * Square brackets inside a directive must balance. TEXT may hold C escapes such as \n.
 *
 *   [[say TEXT]]               reply text; {result} stands for the latest tool result
 *   [[think TEXT]]             reasoning
 *   [[pace MS]]                from here on, send text a word at a time (0: each text whole)
 *   [[words N MS]]             "w0 w1 … ", MS apart (default 0); a later one counts on
 *   [[markdown]]               a showcase of Markdown
 *   [[bulk SHAPE BYTES MS]]    prose, paragraph, code or table, in deltas of 256 characters,
 *                              MS apart (default 0), ending with "Finis."
 *   [[pause MS]]               silence
 *   [[gate NAME]]              silence until that gate is opened
 *   [[fail STATUS N WAIT]]     an HTTP error for the first N requests (default: all of them),
 *                              with a Retry-After of WAIT seconds (default 1)
 *   [[drop TEXT]]              the first request gets only TEXT, and a stream that ends early
 *   [[cut]]                    the reply ends here, as at the limit of its length
 *
 * These call a tool, and the script goes on when its result comes back:
 *
 *   [[run COMMAND]]
 *   [[read PATH]]              a relative PATH is in the agent's folder
 *   [[write PATH | TEXT]]
 *   [[edit PATH | TEXT | TEXT]]                    some agents want the file read first
 *   [[ask Colour? | Red | Blue ; *Sizes? | S | M]] a star allows several choices
 *   [[plan x Done | > Under way | Pending]]
 *   [[agent SCRIPT]]           a sub-agent, with SCRIPT as its prompt
 *   [[tool NAME | JSON]]       any other tool
 *
 * A script with nothing to say after its last tool says "Done."
 */

#pragma once

#include "demo/ags-demo-request.h"

G_BEGIN_DECLS

typedef enum
{
  AGS_DEMO_STEP_TEXT,
  AGS_DEMO_STEP_THOUGHT,
  AGS_DEMO_STEP_PAUSE,
  AGS_DEMO_STEP_GATE,
  AGS_DEMO_STEP_TOOL,
} AgsDemoStepKind;

typedef struct
{
  AgsDemoStepKind kind;
  char *text; /* a delta, a gate's name, or a tool's arguments */
  char *tool;
  guint delay; /* milliseconds before this step */
} AgsDemoStep;

/* The stretch of a script that answers one request: from one tool result to the next call. */
typedef struct
{
  GArray *steps;
  guint failure_status; /* or 0 */
  guint n_failures;
  guint retry_after;
  char *dropped_text; /* in place of a failure's status, or NULL */
  gboolean is_cut;
  gboolean ends_early;
} AgsDemoReply;

gboolean ags_demo_is_script (const char *prompt);
char *ags_demo_script_get_title (const char *request);
AgsDemoReply *ags_demo_script_play (const char *script, const AgsDemoRequest *request,
                                    GError **error);

AgsDemoReply *ags_demo_reply_new_for_text (const char *text);
void ags_demo_reply_free (AgsDemoReply *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AgsDemoReply, ags_demo_reply_free)

G_END_DECLS
