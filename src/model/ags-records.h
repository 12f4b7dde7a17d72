/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Plain descriptions of sessions, executions and parts: what backends report and the store keeps.
 *
 * A record is also an update. A member left NULL or 0 says nothing, and the earlier value stays.
 * Strings are valid UTF-8; times are milliseconds since the epoch, on the server's clock. */

#pragma once

#include <glib-object.h>

G_BEGIN_DECLS

/* The numbers of these enumerations are stored: append only. */

typedef enum
{
  AGS_STATUS_UNKNOWN,
  AGS_STATUS_IDLE,
  AGS_STATUS_WORKING,
  AGS_STATUS_NEEDS_YOU,
  AGS_STATUS_FAILED,
} AgsStatus;

typedef enum
{
  AGS_SHELF_UNKNOWN,
  AGS_SHELF_IN_USE,
  AGS_SHELF_ARCHIVED,
  AGS_SHELF_SETTLED, /* marked as dealt with, until its next prompt */
} AgsShelf;

typedef enum
{
  AGS_PHASE_UNKNOWN,
  AGS_PHASE_PENDING, /* the server holds the prompt, and has shown no sign of work on it */
  AGS_PHASE_RUNNING,
  AGS_PHASE_WAITING, /* for the user; a running execution with an open request counts too */
  AGS_PHASE_PAUSED,
  AGS_PHASE_COMPLETED,
  AGS_PHASE_FAILED,
  AGS_PHASE_CANCELLED,
  AGS_PHASE_INTERRUPTED, /* unfinished, and the server no longer works on it */
  AGS_PHASE_NOT_RUN, /* the server has stored the prompt, and will not run it unless asked again */
  AGS_PHASE_CUT_OFF, /* the model reached its limit of output */
  AGS_PHASE_ENDED,   /* it is over, and nobody can tell how it went */
} AgsPhase;

typedef enum
{
  AGS_PART_UNKNOWN,
  AGS_PART_PROMPT,    /* text */
  AGS_PART_TEXT,      /* text, as Markdown */
  AGS_PART_REASONING, /* text, as Markdown */
  /* tool, name, title, input, text (its output or error), diff; details: AGS_EXIT_CODE_TYPE */
  AGS_PART_TOOL,
  AGS_PART_PLAN,     /* details: AGS_PLAN_TYPE */
  AGS_PART_APPROVAL, /* as a tool, but its text is Markdown; details: AGS_CHOICES_TYPE */
  AGS_PART_QUESTION, /* details: AGS_QUESTIONS_TYPE */
  AGS_PART_ERROR, /* text: why the turn failed; input: the end of the agent’s log, if it is ours */
  AGS_PART_RETRY, /* text: why the server tries the model again; ended_at: when it will */
  /* text: a remark of the server's, such as a compaction. With AGS_TOOL_DECISION it is ours, and
   * says why the user rejected a request */
  AGS_PART_NOTICE,
  AGS_PART_STEP,  /* one request to the model; title: the model */
  AGS_PART_EVENT, /* of a workflow's log. name: its task; details: AGS_EVENT_TYPE */
  /* A file that came with the prompt before it, or from the agent. title: its name, if it has one;
   * name: its media type; input: of an image, its bytes in base64, where the server gives them */
  AGS_PART_FILE,
  /* What a turn did to the folder, where its tools tell no diffs. details: AGS_CHANGES_TYPE */
  AGS_PART_CHANGES,
} AgsPartKind;

typedef enum
{
  AGS_PART_STATE_UNKNOWN,
  AGS_PART_STATE_ACTIVE, /* streaming, running, or waiting for an answer */
  AGS_PART_STATE_DONE,
  AGS_PART_STATE_FAILED,
  AGS_PART_STATE_CUT,      /* left unfinished */
  AGS_PART_STATE_REJECTED, /* of a tool: somebody would not let it run */
} AgsPartState;

/* What a tool does, whatever its server calls it. */
typedef enum
{
  AGS_TOOL_UNKNOWN,
  AGS_TOOL_OTHER,
  AGS_TOOL_COMMAND,  /* title: the command; input: the whole command, as typed */
  AGS_TOOL_READ,     /* title: the path */
  AGS_TOOL_EDIT,     /* title: the path */
  AGS_TOOL_SEARCH,   /* title: the pattern */
  AGS_TOOL_FETCH,    /* title: the address */
  AGS_TOOL_AGENT,    /* title: the sub-agent's task; input: its prompt; link: its session */
  AGS_TOOL_QUESTION, /* title: the question; text: the answer */
  AGS_TOOL_DECISION, /* no tool, but a workflow that asks a person; title: what it asks */
  AGS_TOOL_PLAN,     /* puts a plan to the user. title: its first line; text: it, as Markdown */
} AgsTool;

static inline gboolean
ags_tool_gives_markdown (AgsTool tool)
{
  return tool == AGS_TOOL_AGENT || tool == AGS_TOOL_PLAN;
}

typedef enum
{
  AGS_CHOICE_ALLOW_ONCE,
  /* Ours, never the server's: it allows once, and makes a grant. Offered only once all that the
   * request would do is known. */
  AGS_CHOICE_ALLOW_ALWAYS,
  AGS_CHOICE_REJECT,
  AGS_CHOICE_OTHER,
} AgsChoiceKind;

typedef enum
{
  AGS_STEP_PENDING,
  AGS_STEP_ACTIVE,
  AGS_STEP_DONE,
  AGS_STEP_DROPPED,
} AgsStepState;

/* What an event's title, text, link and number are. */
typedef enum
{
  AGS_EVENT_OTHER, /* title: what happened, in the server's words */
  AGS_EVENT_RUN_STARTED,
  AGS_EVENT_RUN_COMPLETED,
  AGS_EVENT_RUN_FAILED, /* text: why */
  AGS_EVENT_RUN_PAUSED,
  AGS_EVENT_RUN_RESUMED,
  AGS_EVENT_RUN_CANCELLED,
  AGS_EVENT_TASK_STARTED, /* number: the attempt */
  AGS_EVENT_TASK_COMPLETED,
  AGS_EVENT_TASK_FAILED,    /* text: why */
  AGS_EVENT_ATTEMPT_FAILED, /* text: why. The task will be tried again */
  AGS_EVENT_TASK_RETRYING,  /* number: the wait, in milliseconds */
  AGS_EVENT_TASK_SKIPPED,   /* text: why */
  AGS_EVENT_AGENT_STARTED,  /* title: the agent; link: leads to its session */
  AGS_EVENT_AGENT_PROGRESS, /* title: its tool */
  AGS_EVENT_AGENT_ENDED,    /* text: why it failed, if it did */
  AGS_EVENT_ANSWERED,       /* title: the answer to the task's request */
  AGS_EVENT_BUDGET,         /* number: millionths of a dollar left, or -1 for no limit */
} AgsEventKind;

/* (AgsEventKind, cost in US dollars, tokens, number) */
#define AGS_EVENT_TYPE G_VARIANT_TYPE ("(udxx)")
/* What can be chosen for a prompt: (key, title, present value, [(value, label)] or any text) */
#define AGS_OPTIONS_TYPE G_VARIANT_TYPE ("a(sssa(ss))")
#define AGS_OPTION_MODEL "model"
#define AGS_OPTION_MODE "mode"     /* the agent, or its mode */
#define AGS_OPTION_ASKING "asking" /* how much it asks before it acts: the most first */
/* The start of the keys of an agent’s own further options. Their usual value is “default” or
 * “false”. */
#define AGS_OPTION_EXTRA "x-"
/* Never offered. Of one prompt: the message of the AGS_ERROR_UNASKED that the user has accepted. */
#define AGS_OPTION_CONSENT "consent"
/* What has been: key → value */
#define AGS_CHOSEN_TYPE G_VARIANT_TYPE ("a{ss}")
/* NULL if nothing was, or @chosen is NULL. */
const char *ags_get_chosen (GVariant *chosen, const char *key);
/* Changes one in *@chosen, which may be NULL. Returns whether that was a change. */
gboolean ags_set_chosen (GVariant **chosen, const char *key, const char *value);

/* Of a command that failed. */
#define AGS_EXIT_CODE_TYPE G_VARIANT_TYPE_INT64
/* (name, media type, bytes). Text is "text/plain", in UTF-8 with no byte-order mark. */
#define AGS_ATTACHMENTS_TYPE G_VARIANT_TYPE ("a(ssay)")
/* (name without its slash, description) */
#define AGS_SLASH_COMMANDS_TYPE G_VARIANT_TYPE ("a(ss)")
/* (files, lines added, lines removed) */
#define AGS_CHANGES_TYPE G_VARIANT_TYPE ("(uuu)")
/* (text, AgsStepState) */
#define AGS_PLAN_TYPE G_VARIANT_TYPE ("a(su)")
/* (id, label or "" for the kind's usual one, what it covers or "", AgsChoiceKind) */
#define AGS_CHOICES_TYPE G_VARIANT_TYPE ("a(sssu)")
/* Floating: allow, reject and perhaps a grant, under the server's ids for the first two. */
GVariant *ags_new_usual_choices (const char *allow_id, const char *reject_id, gboolean can_grant);
/* The id of the first choice of that kind, or NULL. @choices may be NULL. */
const char *ags_find_choice (GVariant *choices, AgsChoiceKind kind);
/* (header, question, several may be chosen, free text is allowed, [(label, description)]) */
#define AGS_QUESTIONS_TYPE G_VARIANT_TYPE ("a(ssbba(ss))")
/* For each question, the labels chosen or the text typed. */
#define AGS_ANSWERS_TYPE G_VARIANT_TYPE ("aas")

typedef struct
{
  const char *id;
  const char *title; /* "" while the server has only a placeholder */
  const char *folder;
  const char *model; /* as shown to people */
  gint64 updated_at;
  AgsStatus status;
  gboolean is_workflow; /* for backends, the store and exports; others ask AgsSession */
  AgsShelf shelf;
} AgsSessionRecord;

typedef struct
{
  const char *id;        /* unique in its session, and the same live and in history */
  const char *prompt_id; /* our own id for the prompt that caused it, where the server echoes it */
  const char *model;
  AgsPhase phase;
  gint64 started_at;
  gint64 ended_at;
  gint64 input_tokens;
  gint64 output_tokens;
  gint64 tokens; /* where the server does not tell the two apart */
  double cost;   /* US dollars */
  /* The server cannot tell how it ended, so an ending that we saw stays. Not stored. */
  gboolean phase_is_assumed;
  /* The server copied it from an earlier generation, with other ids for its parts and perhaps with
   * losses. So if we hold it, one of the two stays whole. Not stored. */
  gboolean is_copy;
  /* It is the agent’s retelling. If we hold it, it only adds what follows our text. Not stored. */
  gboolean only_adds;
} AgsExecutionRecord;

typedef struct
{
  const char *id; /* unique in its execution, and the same live and in history */
  const char *execution_id;
  AgsPartKind kind;
  AgsPartState state;
  AgsTool tool;
  const char *name;  /* the server's name for the tool */
  const char *title; /* one line */
  const char *input; /* a tool's arguments: indented JSON, unless AgsTool says otherwise */
  const char *text;
  const char *diff; /* unified */
  const char *link; /* of a request: the id of the tool part that it is about */
  GVariant *details;
  gint64 started_at;
  gint64 ended_at;
  /* The server cannot tell the text so far, so some may have been missed. What we hold stays,
   * later deltas go after a gap mark, and the next whole text replaces both. */
  gboolean text_withheld;
  const char *folder; /* where a command runs, if it names a place of its own */
} AgsPartRecord;

typedef struct
{
  guint n_files;
  guint added;
  guint removed;
} AgsTally;

/* 0 unless it is a command that failed with one. */
int ags_get_exit_code (const AgsPartRecord *part);

gboolean ags_phase_is_terminal (AgsPhase phase);

/* Copies what @update says into @record, which owns its members. Returns whether it changed. */
gboolean ags_session_record_update (AgsSessionRecord *record, const AgsSessionRecord *update);
gboolean ags_execution_record_update (AgsExecutionRecord *record, const AgsExecutionRecord *update);
gboolean ags_part_record_update (AgsPartRecord *record, const AgsPartRecord *update);

/* Masks @secrets in a record that owns its members. */
void ags_part_record_conceal (AgsPartRecord *record, const char *const *secrets);

void ags_session_record_clear (AgsSessionRecord *record);
void ags_execution_record_clear (AgsExecutionRecord *record);
void ags_part_record_clear (AgsPartRecord *record);

G_END_DECLS
