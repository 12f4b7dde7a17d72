/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/execution/ags-trace-text.h"

#include <glib/gi18n.h>

#include "base/ags-util.h"
#include "markdown/ags-markdown.h"
#include "ui/widgets/ags-figures.h"
#include "ui/widgets/ags-text.h"
#include "ui/widgets/ags-tool-looks.h"

#define MAX_TITLE_BYTES 240
#define MAX_OPENING_BYTES 1000
#define MAX_TEXT_BYTES 700
#define MAX_TEXT_LINES 10

typedef struct
{
  AgsCategory category;
  const char *icon;
  const char *title;
} Looks;

static const char *const category_names[] = {
  [AGS_CATEGORY_ALL] = NC_ ("filter", "All Events"),
  [AGS_CATEGORY_MESSAGES] = NC_ ("filter", "Messages"),
  [AGS_CATEGORY_MODEL] = NC_ ("filter", "Model Steps"),
  [AGS_CATEGORY_TOOLS] = NC_ ("filter", "Tools"),
  [AGS_CATEGORY_AGENTS] = NC_ ("filter", "Sub-Agents"),
  [AGS_CATEGORY_REQUESTS] = NC_ ("filter", "Approvals"),
  [AGS_CATEGORY_TASKS] = NC_ ("filter", "Tasks"),
  [AGS_CATEGORY_BUDGET] = NC_ ("filter", "Budget"),
  [AGS_CATEGORY_PROBLEMS] = NC_ ("filter", "Problems"),
};

static const Looks part_looks[] = {
  [AGS_PART_PROMPT] = { AGS_CATEGORY_MESSAGES, "ags-arrow-up-symbolic", NC_ ("event", "Prompt") },
  [AGS_PART_TEXT] = { AGS_CATEGORY_MESSAGES, "ags-arrow-down-symbolic", NC_ ("event", "Reply") },
  [AGS_PART_REASONING] = { AGS_CATEGORY_MESSAGES, "ags-thought-symbolic",
                           NC_ ("event", "Reasoning") },
  [AGS_PART_PLAN] = { AGS_CATEGORY_MESSAGES, "ags-step-done-symbolic", NC_ ("event", "Plan") },
  [AGS_PART_APPROVAL] = { AGS_CATEGORY_REQUESTS, "dialog-question-symbolic",
                          NC_ ("event", "Approval") },
  [AGS_PART_QUESTION] = { AGS_CATEGORY_REQUESTS, "dialog-question-symbolic",
                          NC_ ("event", "Question") },
  [AGS_PART_ERROR] = { AGS_CATEGORY_PROBLEMS, "dialog-warning-symbolic", NC_ ("event", "Error") },
  [AGS_PART_RETRY] = { AGS_CATEGORY_PROBLEMS, "view-refresh-symbolic", NC_ ("event", "Retry") },
  [AGS_PART_NOTICE] = { AGS_CATEGORY_MESSAGES, "ags-info-symbolic", NC_ ("event", "Notice") },
  [AGS_PART_STEP] = { AGS_CATEGORY_MODEL, "ags-working-symbolic", NC_ ("event", "Model") },
  [AGS_PART_FILE] = { AGS_CATEGORY_MESSAGES, "mail-attachment-symbolic", NC_ ("event", "File") },
};

static const Looks event_looks[] = {
  [AGS_EVENT_OTHER] = { AGS_CATEGORY_ALL, "ags-info-symbolic", NC_ ("event", "Event") },
  [AGS_EVENT_RUN_STARTED] = { AGS_CATEGORY_ALL, "media-playback-start-symbolic",
                              NC_ ("event", "Workflow started") },
  [AGS_EVENT_RUN_COMPLETED] = { AGS_CATEGORY_ALL, "ags-step-done-symbolic",
                                NC_ ("event", "Workflow completed") },
  [AGS_EVENT_RUN_FAILED] = { AGS_CATEGORY_PROBLEMS, "dialog-warning-symbolic",
                             NC_ ("event", "Workflow failed") },
  [AGS_EVENT_RUN_PAUSED] = { AGS_CATEGORY_ALL, "media-playback-pause-symbolic",
                             NC_ ("event", "Workflow paused") },
  [AGS_EVENT_RUN_RESUMED] = { AGS_CATEGORY_ALL, "media-playback-start-symbolic",
                              NC_ ("event", "Workflow resumed") },
  [AGS_EVENT_RUN_CANCELLED] = { AGS_CATEGORY_ALL, "ags-stop-symbolic",
                                NC_ ("event", "Workflow stopped") },
  /* Translators: these are said of a workflow’s task. */
  [AGS_EVENT_TASK_STARTED] = { AGS_CATEGORY_TASKS, "ags-step-active-symbolic",
                               NC_ ("event", "Started") },
  [AGS_EVENT_TASK_COMPLETED] = { AGS_CATEGORY_TASKS, "ags-step-done-symbolic",
                                 NC_ ("event", "Completed") },
  [AGS_EVENT_TASK_FAILED] = { AGS_CATEGORY_TASKS, "dialog-warning-symbolic",
                              NC_ ("event", "Failed") },
  [AGS_EVENT_ATTEMPT_FAILED] = { AGS_CATEGORY_TASKS, "dialog-warning-symbolic",
                                 NC_ ("event", "Attempt failed") },
  [AGS_EVENT_TASK_RETRYING] = { AGS_CATEGORY_TASKS, "view-refresh-symbolic",
                                NC_ ("event", "Will be tried again") },
  [AGS_EVENT_TASK_SKIPPED] = { AGS_CATEGORY_TASKS, "ags-step-dropped-symbolic",
                               NC_ ("event", "Skipped") },
  [AGS_EVENT_AGENT_STARTED] = { AGS_CATEGORY_AGENTS, "ags-agent-symbolic",
                                NC_ ("event", "Agent started") },
  [AGS_EVENT_AGENT_PROGRESS] = { AGS_CATEGORY_AGENTS, "ags-agent-symbolic",
                                 NC_ ("event", "Agent at work") },
  [AGS_EVENT_AGENT_ENDED] = { AGS_CATEGORY_AGENTS, "ags-agent-symbolic",
                              NC_ ("event", "Agent finished") },
  [AGS_EVENT_ANSWERED] = { AGS_CATEGORY_REQUESTS, "object-select-symbolic",
                           NC_ ("event", "Answered") },
  [AGS_EVENT_BUDGET] = { AGS_CATEGORY_BUDGET, "ags-info-symbolic", NC_ ("event", "Spent so far") },
};

static const char *const state_names[] = {
  [AGS_BAR_RUNNING] = NC_ ("bar", "Running"),
  [AGS_BAR_WAITING] = NC_ ("bar", "Waiting for you"),
  [AGS_BAR_RETRYING] = NC_ ("bar", "Retrying"),
  [AGS_BAR_DONE] = NC_ ("bar", "Completed"),
  [AGS_BAR_FAILED] = NC_ ("bar", "Failed"),
  [AGS_BAR_SKIPPED] = NC_ ("bar", "Skipped"),
  [AGS_BAR_UNFINISHED] = NC_ ("bar", "Unfinished"),
};

static Looks
get_looks (AgsPart *event)
{
  const AgsPartRecord *record = ags_part_get_record (event);
  AgsEventKind kind = ags_part_get_event (event).kind;
  Looks looks;

  if (record->kind == AGS_PART_TOOL)
    return (Looks){ record->tool == AGS_TOOL_AGENT ? AGS_CATEGORY_AGENTS : AGS_CATEGORY_TOOLS,
                    ags_tool_get_looks (record->tool)->icon, ags_tool_get_verb (record->tool) };

  if (record->kind < G_N_ELEMENTS (part_looks) && part_looks[record->kind].icon != NULL)
    looks = part_looks[record->kind];
  else
    looks = event_looks[kind < G_N_ELEMENTS (event_looks) ? kind : AGS_EVENT_OTHER];

  looks.title = g_dpgettext2 (NULL, "event", looks.title);
  return looks;
}

/* The first line that says something, without its marks. */
static char *
dup_opening (const char *text)
{
  g_autoptr (AgsMarkdown) markdown = ags_markdown_new ();
  gsize length = ags_text_measure_start (text, MAX_OPENING_BYTES, MAX_TEXT_LINES);
  g_autoptr (GString) plain = g_string_new (NULL);

  ags_markdown_append (markdown, text, length);
  for (guint i = 0; i < g_list_model_get_n_items (G_LIST_MODEL (markdown)); i++)
    {
      g_autoptr (AgsBlock) block = g_list_model_get_item (G_LIST_MODEL (markdown), i);

      g_string_append_printf (plain, "%s\n", ags_block_get_text (block));
    }
  if (!ags_text_is_blank (text + length))
    g_string_append (plain, "…");

  return ags_text_shorten (g_strchug (g_strdelimit (plain->str, "\t", ' ')), MAX_TITLE_BYTES, 1);
}

static char *
dup_subject (AgsPart *event)
{
  const AgsPartRecord *record = ags_part_get_record (event);
  AgsEvent figures = ags_part_get_event (event);

  if (record->kind == AGS_PART_TOOL)
    return ags_tool_dup_subject (record);
  if ((record->kind == AGS_PART_TEXT || record->kind == AGS_PART_REASONING)
      && ags_is_empty (record->title))
    return dup_opening (record->text);
  if (figures.kind == AGS_EVENT_BUDGET)
    return ags_format_cost (figures.cost);
  if (figures.kind == AGS_EVENT_TASK_STARTED && figures.number > 1)
    return g_strdup_printf (_ ("Attempt %u"), (guint) figures.number);

  return ags_text_shorten (!ags_is_empty (record->title) ? record->title : record->text,
                           MAX_TITLE_BYTES, 1);
}

/* Takes @value. */
static void
add_fact (GString *facts, const char *name, char *value)
{
  g_autofree char *taken = value;

  if (facts->len > 0)
    g_string_append_c (facts, '\n');
  /* Translators: a fact, as in “Cost: $0.12”. */
  g_string_append_printf (facts, C_ ("fact", "%s: %s"), name, taken);
}

static void
add_usage (GString *facts, double cost, gint64 tokens)
{
  if (tokens > 0)
    add_fact (facts, _ ("Tokens"), ags_format_count (tokens));
  if (cost > 0)
    add_fact (facts, _ ("Cost"), ags_format_cost (cost));
}

static char *
dup_unknown (void)
{
  /* Translators: said of a time that the server does not give. */
  return g_strdup (_ ("not known"));
}

const char *
ags_category_get_name (AgsCategory category)
{
  return g_dpgettext2 (NULL, "filter", category_names[category]);
}

gboolean
ags_event_is_in (AgsPart *event, AgsCategory category)
{
  return category == AGS_CATEGORY_ALL || get_looks (event).category == category
         || (category == AGS_CATEGORY_PROBLEMS && !ags_part_is_request (event)
             && ags_part_get_record (event)->state == AGS_PART_STATE_FAILED);
}

const char *
ags_event_get_icon (AgsPart *event)
{
  return get_looks (event).icon;
}

char *
ags_event_dup_title (AgsPart *event)
{
  const AgsPartRecord *record = ags_part_get_record (event);
  gboolean has_task = record->kind == AGS_PART_EVENT && !ags_is_empty (record->name);
  g_autofree char *subject = dup_subject (event);
  g_autofree char *what =
      g_strjoin (" · ", get_looks (event).title, *subject != '\0' ? subject : NULL, NULL);
  g_autofree char *whole = has_task ? g_strjoin (" · ", record->name, what, NULL) : NULL;

  return ags_text_shorten (has_task ? whole : what, MAX_TITLE_BYTES, 1);
}

const char *
ags_event_find_command (AgsPart *event, const char *title)
{
  const AgsPartRecord *record = ags_part_get_record (event);
  const char *separator = strstr (title, " · ");

  if (separator == NULL || record->tool != AGS_TOOL_COMMAND
      || (record->kind != AGS_PART_TOOL && record->kind != AGS_PART_APPROVAL))
    return NULL;

  return separator + strlen (" · ");
}

const char *
ags_event_find_output (AgsPart *event, const char *details)
{
  const AgsPartRecord *record = ags_part_get_record (event);

  return record->kind == AGS_PART_TOOL && record->tool == AGS_TOOL_COMMAND
             ? strstr (details, "\n\n")
             : NULL;
}

char *
ags_event_dup_details (AgsPart *event)
{
  const AgsPartRecord *record = ags_part_get_record (event);
  AgsEvent figures = ags_part_get_event (event);
  g_autoptr (GDateTime) start =
      record->started_at > 0 ? g_date_time_new_from_unix_local (record->started_at / 1000) : NULL;
  g_autofree char *text = ags_text_shorten (
      *record->text != '\0' || record->title == NULL ? record->text : record->title, MAX_TEXT_BYTES,
      MAX_TEXT_LINES);
  gboolean has_length =
      record->kind == AGS_PART_STEP || record->kind == AGS_PART_TOOL || ags_part_is_request (event);
  GString *facts = g_string_new (NULL);

  add_fact (facts, record->kind == AGS_PART_EVENT ? _ ("Server’s time") : _ ("Agent’s time"),
            start != NULL ? g_date_time_format (start, "%x %X") : dup_unknown ());
  if (has_length && record->state != AGS_PART_STATE_ACTIVE)
    add_fact (facts, _ ("Duration"),
              start != NULL && record->ended_at > 0
                  ? ags_format_duration (record->ended_at - record->started_at)
                  : dup_unknown ());
  if (figures.kind == AGS_EVENT_TASK_RETRYING)
    add_fact (facts, _ ("Backoff"), ags_format_duration (figures.number));
  add_usage (facts, figures.cost, figures.tokens);

  if (*g_strstrip (text) != '\0')
    g_string_append_printf (facts, "\n\n%s", text);
  return g_string_free (facts, FALSE);
}

char *
ags_bar_dup_title (AgsBar *bar)
{
  /* A task goes by its name, and anything else by its part's id. */
  if (g_strcmp0 (bar->id, ags_part_get_id (bar->part)) != 0)
    return ags_text_shorten (bar->id, MAX_TITLE_BYTES, 1);
  if (ags_part_get_record (bar->part)->kind == AGS_PART_STEP)
    return g_strdup (get_looks (bar->part).title);

  return ags_event_dup_title (bar->part);
}

char *
ags_bar_dup_length (AgsBar *bar, gint64 now)
{
  gint64 end = ags_bar_get_end (bar);

  if (bar->state == AGS_BAR_SKIPPED)
    return g_strdup (g_dpgettext2 (NULL, "bar", state_names[bar->state]));
  if (end == 0)
    return dup_unknown ();

  return ags_format_duration ((end == AGS_ONGOING ? now : end) - ags_bar_get_start (bar));
}

static void
add_share (GString *facts, const char *name, AgsBar *bar, AgsSpanKind kind, gint64 now)
{
  gint64 sum = ags_bar_sum (bar, kind, now);

  if (sum != 0)
    add_fact (facts, name, sum > 0 ? ags_format_duration (sum) : dup_unknown ());
}

char *
ags_bar_dup_description (AgsBar *bar, gint64 origin, gint64 now)
{
  GString *facts = g_string_new (g_dpgettext2 (NULL, "bar", state_names[bar->state]));

  if (bar->spans->len > 0)
    /* Translators: how long after the execution’s own start. */
    add_fact (facts, _ ("Began after"), ags_format_duration (ags_bar_get_start (bar) - origin));
  if (bar->state != AGS_BAR_SKIPPED && (now > 0 || ags_bar_get_end (bar) != AGS_ONGOING))
    add_fact (facts, _ ("Duration"), ags_bar_dup_length (bar, now));
  if (bar->n_attempts > 1)
    add_fact (facts, _ ("Attempts"), ags_format_count (bar->n_attempts));

  add_share (facts, _ ("Backoff"), bar, AGS_SPAN_BACKOFF, now);
  add_share (facts, _ ("Waiting for you"), bar, AGS_SPAN_WAIT, now);
  add_share (facts, _ ("Agent"), bar, AGS_SPAN_AGENT, now);
  add_usage (facts, bar->cost, bar->tokens);
  return g_string_free (facts, FALSE);
}
