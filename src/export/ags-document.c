/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "export/ags-document.h"

#include <glib/gi18n.h>

#include "markdown/ags-terminal-text.h"
#include "model/ags-conceal.h"

#define MAX_NAME_BYTES 120

static void
clear_part (gpointer data)
{
  AgsDocumentPart *part = data;

  ags_part_record_clear (&part->record);
  g_array_unref (part->gaps);
}

static void
clear_turn (gpointer data)
{
  AgsDocumentTurn *turn = data;

  ags_execution_record_clear (&turn->record);
  g_array_unref (turn->parts);
}

static void
add_part (AgsDocumentTurn *turn, AgsPart *original)
{
  AgsDocumentPart part = { .gaps = g_array_new (FALSE, FALSE, sizeof (guint32)) };
  gsize n_gaps;
  const guint32 *gaps = ags_part_get_gaps (original, &n_gaps);

  ags_part_record_update (&part.record, ags_part_get_record (original));
  g_array_append_vals (part.gaps, gaps, n_gaps);
  g_array_append_val (turn->parts, part);
}

static void
add_turn (AgsDocument *self, AgsExecution *execution)
{
  AgsDocumentTurn turn = { .parts = g_array_new (FALSE, FALSE, sizeof (AgsDocumentPart)) };
  AgsKeyedList *parts = ags_execution_get_parts (execution);

  g_array_set_clear_func (turn.parts, clear_part);
  ags_execution_record_update (&turn.record, ags_execution_get_record (execution));
  turn.record.phase = ags_execution_get_phase (execution);
  for (guint i = 0; i < ags_keyed_list_get_size (parts); i++)
    add_part (&turn, ags_keyed_list_get (parts, i));
  g_array_append_val (self->turns, turn);
}

static void
replace (const char **field, char *text)
{
  g_free ((char *) *field);
  *field = text;
}

/* Each of @gaps, which may be NULL, stays at its place in the text. */
static void
remove_escapes (const char **text, GArray *gaps)
{
  GString *plain;
  gsize start = 0;

  if (*text == NULL)
    return;

  plain = g_string_new (NULL);
  for (guint i = 0; gaps != NULL && i < gaps->len; i++)
    {
      guint32 *gap = &g_array_index (gaps, guint32, i);

      ags_append_without_escapes (plain, *text + start, *gap - start);
      start = *gap;
      *gap = plain->len;
    }

  ags_append_without_escapes (plain, *text + start, strlen (*text + start));
  replace (text, g_string_free (plain, FALSE));
}

/* In a command or a diff they are part of what was run or written. */
static void
reveal_escapes (const char **text)
{
  g_auto (GStrv) pieces =
      *text != NULL && strchr (*text, '\033') != NULL ? g_strsplit (*text, "\033", -1) : NULL;

  if (pieces != NULL)
    replace (text, g_strjoinv ("␛", pieces));
}

static void
make_plain (AgsDocumentPart *part)
{
  AgsPartRecord *record = &part->record;

  if (record->kind == AGS_PART_TOOL)
    replace (&record->text, ags_replay_output (record->text));
  else
    remove_escapes (&record->text, part->gaps);

  remove_escapes (&record->title, NULL);
  reveal_escapes (&record->input);
  reveal_escapes (&record->diff);
}

AgsDocument *
ags_document_new (AgsServer *server, AgsSession *session, AgsTranscript *transcript,
                  const char *problem)
{
  AgsDocument *self = g_new0 (AgsDocument, 1);
  AgsKeyedList *executions = ags_transcript_get_executions (transcript);
  AgsSessionRecord record = *ags_session_get_record (session);

  record.title = ags_session_get_title (session);
  ags_session_record_update (&self->session, &record);
  self->server_name = g_strdup (ags_server_get_record (server)->name);
  self->server_kind = g_strdup (ags_server_get_record (server)->kind);
  self->exported_at = g_get_real_time () / 1000;
  self->problem = g_strdup (problem);

  self->turns = g_array_new (FALSE, FALSE, sizeof (AgsDocumentTurn));
  g_array_set_clear_func (self->turns, clear_turn);
  for (guint i = 0; i < ags_keyed_list_get_size (executions); i++)
    add_turn (self, ags_keyed_list_get (executions, i));

  return self;
}

void
ags_document_free (AgsDocument *self)
{
  g_free (self->server_name);
  g_free (self->server_kind);
  ags_session_record_clear (&self->session);
  g_free (self->problem);
  g_array_unref (self->turns);
  g_free (self);
}

void
ags_document_conceal (AgsDocument *self, const char *const *secrets)
{
  ags_conceal_text (self->session.title, secrets);
  ags_conceal_text (self->problem, secrets);
  for (guint i = 0; i < self->turns->len; i++)
    {
      GArray *parts = g_array_index (self->turns, AgsDocumentTurn, i).parts;

      for (guint j = 0; j < parts->len; j++)
        ags_part_record_conceal (&g_array_index (parts, AgsDocumentPart, j).record, secrets);
    }
}

char *
ags_document_write (AgsDocument *self, AgsFormat format, const char *const *secrets)
{
  ags_document_conceal (self, secrets);
  if (format == AGS_FORMAT_JSON)
    return ags_document_to_json (self);

  remove_escapes (&self->session.title, NULL);
  for (guint i = 0; i < self->turns->len; i++)
    {
      GArray *parts = g_array_index (self->turns, AgsDocumentTurn, i).parts;

      for (guint j = 0; j < parts->len; j++)
        make_plain (&g_array_index (parts, AgsDocumentPart, j));
    }

  /* A secret that was coloured in part is whole only now. */
  ags_document_conceal (self, secrets);
  return ags_document_to_markdown (self);
}

char *
ags_document_name_file (const char *title, AgsFormat format)
{
  g_autoptr (GString) name = g_string_new (NULL);

  for (; *title != '\0' && name->len < MAX_NAME_BYTES; title = g_utf8_next_char (title))
    {
      gunichar c = g_utf8_get_char (title);

      /* A name that begins with one of these is hidden, or taken for an option or a home. */
      if (name->len == 0 && strchr (".-~", *title) != NULL)
        continue;

      if (g_unichar_isgraph (c) && !g_unichar_isspace (c) && !strchr ("/\\:*?\"<>|", *title))
        g_string_append_unichar (name, c);
      else if (name->len > 0 && name->str[name->len - 1] != ' ')
        g_string_append_c (name, ' ');
    }

  while (name->len > 0 && strchr (". ", name->str[name->len - 1]) != NULL)
    g_string_truncate (name, name->len - 1);

  /* Translators: the name of a file. */
  return g_strconcat (name->len > 0 ? name->str : C_ ("file name", "Session"),
                      format == AGS_FORMAT_JSON ? ".json" : ".md", NULL);
}
