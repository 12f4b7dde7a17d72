/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "export/ags-document.h"

#include <glib/gi18n.h>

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
