/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Only what an agent wrote as Markdown is left as Markdown. All else stays the text that it was. */

#include "config.h"

#include "export/ags-document.h"

#include <glib/gi18n.h>

#include "base/ags-util.h"
#include "markdown/ags-fence.h"

#define MIN_FENCE 3
#define MAX_FENCE_INDENT 3

/* With one blank line before it. */
static void
begin_block (GString *out)
{
  while (out->len > 0 && (out->len < 2 || !g_str_equal (out->str + out->len - 2, "\n\n")))
    g_string_append_c (out, '\n');
}

static void
append_escaped (GString *out, const char *text)
{
  for (; *text != '\0'; text++)
    {
      if (strchr ("\\`*_[]<>#&~|$", *text) != NULL)
        g_string_append_c (out, '\\');
      g_string_append_c (out, g_ascii_iscntrl (*text) ? ' ' : *text);
    }
}

static void
append_code_span (GString *out, const char *text)
{
  g_autofree char *line = g_strdelimit (g_strdup (text), "\r\n", ' ');

  g_string_append_c (out, ' ');
  ags_append_code_span (out, line);
}

static void
append_code_block (GString *out, const char *language, const char *text)
{
  if (ags_is_empty (text))
    return;

  begin_block (out);
  ags_append_code_block (out, language, text);
}

/* A reply that was cut off inside a code block must not swallow all that follows it. */
static void
append_markdown (GString *out, const char *text, gsize length)
{
  g_autofree char *trimmed = g_strchomp (g_strndup (text, length));
  const char *open = NULL;
  gsize open_indent = 0, open_length = 0;

  if (*trimmed == '\0')
    return;

  for (const char *line = trimmed; *line != '\0'; line += *line == '\n')
    {
      gsize indent = strspn (line, " ");
      const char *mark = line + indent;
      gsize run = strspn (mark, *mark == '~' ? "~" : "`");

      line = strchrnul (line, '\n');
      if (run < MIN_FENCE || indent > open_indent + MAX_FENCE_INDENT)
        continue;

      if (open == NULL && (*mark == '~' || !memchr (mark + run, '`', line - mark - run)))
        {
          open = mark;
          open_indent = indent;
          open_length = run;
        }
      else if (open != NULL && *mark == *open && run >= open_length
               && mark + run + strspn (mark + run, " \t\r") == line)
        {
          open = NULL;
          open_indent = 0;
        }
    }

  begin_block (out);
  g_string_append_printf (out, "%s\n", trimmed);
  if (open != NULL)
    g_string_append_printf (out, "%.*s\n", (int) (open_indent + open_length), open - open_indent);
}

static void
append_quote (GString *out, const char *text)
{
  begin_block (out);
  while (*text != '\0')
    {
      gsize length = strcspn (text, "\r\n");

      g_string_append_printf (out, ">%s%.*s\n", length > 0 ? " " : "", (int) length, text);
      text += length;
      text += *text == '\r';
      text += *text == '\n';
    }
}

static void
append_label (GString *out, const char *label, const char *text)
{
  begin_block (out);
  g_string_append_printf (out, "**%s**%s", label, ags_is_empty (text) ? "" : " ");
  append_escaped (out, text != NULL ? text : "");
}

static void
append_remark (GString *out, const char *remark)
{
  begin_block (out);
  g_string_append_printf (out, "*%s*\n", remark);
}

static void
append_prose (GString *out, const AgsDocumentPart *part)
{
  gsize start = 0;

  for (guint i = 0; i < part->gaps->len; i++)
    {
      gsize gap = g_array_index (part->gaps, guint32, i);

      append_markdown (out, part->record.text + start, gap - start);
      append_remark (out, _ ("Some text was missed here."));
      start = gap;
    }

  append_markdown (out, part->record.text + start, strlen (part->record.text + start));
}

static void
append_reasoning (GString *out, const AgsDocumentPart *part)
{
  g_autoptr (GString) quoted = g_string_new (NULL);

  append_label (quoted, _ ("Reasoning"), NULL);
  append_prose (quoted, part);
  append_quote (out, quoted->str);
}

static void
append_tool (GString *out, const AgsPartRecord *record, const char *label)
{
  gboolean is_command = record->tool == AGS_TOOL_COMMAND;

  append_label (out, label, record->name);
  if (!ags_is_empty (record->title) && !(is_command && !ags_is_empty (record->input)))
    append_code_span (out, record->title);

  /* A diff says all that an edit's arguments do. */
  if (!ags_is_empty (record->diff))
    append_code_block (out, "diff", record->diff);
  else
    append_code_block (out,
                       is_command                       ? "sh"
                       : record->tool == AGS_TOOL_AGENT ? ""
                                                        : "json",
                       record->input);
  append_code_block (out, "text", record->text);
}

static void
append_plan (GString *out, GVariant *plan)
{
  append_label (out, _ ("Plan:"), NULL);
  begin_block (out);
  for (gsize i = 0; i < g_variant_n_children (plan); i++)
    {
      const char *text, *strike;
      guint state;

      g_variant_get_child (plan, i, "(&su)", &text, &state);
      strike = state == AGS_STEP_DROPPED ? "~~" : "";
      g_string_append_printf (out, "- [%c] %s", state == AGS_STEP_DONE ? 'x' : ' ', strike);
      append_escaped (out, text);
      g_string_append_printf (out, "%s\n", strike);
    }
}

static void
append_questions (GString *out, GVariant *questions)
{
  for (gsize i = 0; i < g_variant_n_children (questions); i++)
    {
      const char *text;

      g_variant_get_child (questions, i, "(s&sbba(ss))", NULL, &text, NULL, NULL, NULL);
      append_label (out, _ ("Question:"), text);
    }
}

static void
append_event (GString *out, const AgsPartRecord *record)
{
  const char *fields[] = { record->name, record->title, record->text };
  guint kind;

  g_variant_get_child (record->details, 0, "u", &kind);
  begin_block (out);
  g_string_append_printf (out, "- `%s`", ags_document_name_event (kind));
  for (gsize i = 0; i < G_N_ELEMENTS (fields); i++)
    if (!ags_is_empty (fields[i]))
      {
        g_string_append (out, " · ");
        append_escaped (out, fields[i]);
      }
}

static gboolean
has_details (const AgsPartRecord *record, const GVariantType *type)
{
  return record->details != NULL && g_variant_is_of_type (record->details, type);
}

static void
append_part (GString *out, const AgsDocumentPart *part)
{
  const AgsPartRecord *record = &part->record;
  /* Once a request has been answered, its tool call says it all. */
  gboolean is_open = record->state == AGS_PART_STATE_ACTIVE;

  if (record->kind == AGS_PART_PROMPT)
    append_quote (out, record->text);
  else if (record->kind == AGS_PART_TEXT)
    append_prose (out, part);
  else if (record->kind == AGS_PART_REASONING && *record->text != '\0')
    append_reasoning (out, part);
  else if (record->kind == AGS_PART_TOOL)
    append_tool (out, record,
                 record->state == AGS_PART_STATE_DONE       ? _ ("Tool:")
                 : record->state == AGS_PART_STATE_REJECTED ? _ ("Rejected tool:")
                 : record->state == AGS_PART_STATE_FAILED   ? _ ("Failed tool:")
                                                            : _ ("Unfinished tool:"));
  else if (record->kind == AGS_PART_APPROVAL && is_open)
    append_tool (out, record, _ ("Awaiting approval:"));
  else if (record->kind == AGS_PART_FILE)
    append_label (out, _ ("File:"), ags_is_empty (record->title) ? record->name : record->title);
  else if (record->kind == AGS_PART_ERROR)
    append_label (out, _ ("Error:"), record->text);
  else if (record->kind == AGS_PART_NOTICE || record->kind == AGS_PART_RETRY)
    append_label (out, _ ("Note:"), record->text);
  else if (has_details (record, AGS_PLAN_TYPE))
    append_plan (out, record->details);
  else if (has_details (record, AGS_QUESTIONS_TYPE) && is_open)
    append_questions (out, record->details);
  else if (has_details (record, AGS_EVENT_TYPE))
    append_event (out, record);
}

static void
append_turn (GString *out, const AgsDocumentTurn *turn, const char *agent)
{
  const char *you = C_ ("speaker", "You");
  const char *speaker = NULL;

  for (guint i = 0; i < turn->parts->len; i++)
    {
      const AgsDocumentPart *part = &g_array_index (turn->parts, AgsDocumentPart, i);
      AgsPartKind kind = part->record.kind;
      gboolean is_yours = kind == AGS_PART_PROMPT || (kind == AGS_PART_FILE && speaker == you);

      if (speaker != (is_yours ? you : agent))
        {
          speaker = is_yours ? you : agent;
          begin_block (out);
          g_string_append_printf (out, "## %s\n", speaker);
        }
      append_part (out, part);
    }

  if (turn->record.phase == AGS_PHASE_FAILED)
    append_remark (out, _ ("This turn failed."));
  else if (turn->record.phase == AGS_PHASE_CANCELLED)
    append_remark (out, _ ("This turn was stopped."));
  else if (turn->record.phase == AGS_PHASE_CUT_OFF)
    append_remark (out, _ ("This turn was cut off at the model’s length limit."));
  else if (turn->record.phase != AGS_PHASE_COMPLETED && turn->record.phase != AGS_PHASE_ENDED)
    append_remark (out, _ ("This turn had not finished."));
}

static void
append_fact (GString *out, const char *label, const char *value)
{
  if (ags_is_empty (value))
    return;

  g_string_append_printf (out, "- %s ", label);
  append_escaped (out, value);
  g_string_append_c (out, '\n');
}

char *
ags_document_to_markdown (const AgsDocument *self)
{
  GString *out = g_string_new ("# ");
  g_autoptr (GDateTime) date = g_date_time_new_from_unix_local (self->exported_at / 1000);
  g_autofree char *exported = g_date_time_format (date, "%F %R %:z");

  append_escaped (out, self->session.title);
  begin_block (out);
  append_fact (out, _ ("Server:"), self->server_name);
  append_fact (out, _ ("Folder:"), self->session.folder);
  append_fact (out, _ ("Model:"), self->session.model);
  append_fact (out, _ ("Exported:"), exported);
  if (self->problem != NULL)
    append_label (out, _ ("Messages may be missing:"), self->problem);

  for (guint i = 0; i < self->turns->len; i++)
    append_turn (out, &g_array_index (self->turns, AgsDocumentTurn, i),
                 self->session.is_workflow ? C_ ("speaker", "Workflow") : C_ ("speaker", "Agent"));

  begin_block (out);
  return g_string_free (g_string_truncate (out, out->len - 1), FALSE);
}
