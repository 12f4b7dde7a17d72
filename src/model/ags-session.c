/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "model/ags-session.h"

#include <glib/gi18n.h>

#define MAX_TITLE_CHARACTERS 200

struct _AgsSession
{
  GObject parent_instance;

  char *server_id;
  AgsSessionRecord record;
  AgsStatus status;
  AgsSessionPresence presence;
  AgsSessionMarks marks;
  gboolean has_draft;
  gboolean has_history;
};

G_DEFINE_FINAL_TYPE (AgsSession, ags_session, G_TYPE_OBJECT)

static guint changed_signal;

/* NULL if nothing visible is left, so that a placeholder never replaces a title. */
static char *
make_one_line (const char *text)
{
  g_autoptr (GString) line = g_string_new (NULL);
  guint n_characters = 0;
  gboolean space = FALSE;

  for (const char *p = text; p != NULL && *p != '\0' && n_characters < MAX_TITLE_CHARACTERS;
       p = g_utf8_next_char (p))
    {
      gunichar c = g_utf8_get_char (p);

      if (g_unichar_isspace (c) || g_unichar_iscntrl (c))
        {
          space = line->len > 0;
          continue;
        }
      if (space)
        g_string_append_c (line, ' ');
      g_string_append_unichar (line, c);
      space = FALSE;
      n_characters++;
    }

  return line->len > 0 ? g_strdup (line->str) : NULL;
}

static void
ags_session_finalize (GObject *object)
{
  AgsSession *self = AGS_SESSION (object);

  g_free (self->server_id);
  ags_session_record_clear (&self->record);

  G_OBJECT_CLASS (ags_session_parent_class)->finalize (object);
}

static void
ags_session_class_init (AgsSessionClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_session_finalize;

  changed_signal = g_signal_new ("changed", AGS_TYPE_SESSION, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 0);
}

static void
ags_session_init (AgsSession *self)
{
}

AgsSession *
ags_session_new (const char *server_id, const AgsSessionRecord *record)
{
  AgsSession *self = g_object_new (AGS_TYPE_SESSION, NULL);

  self->server_id = g_strdup (server_id);
  ags_session_update (self, record);
  return self;
}

const char *
ags_session_get_id (AgsSession *self)
{
  return self->record.id;
}

void
ags_session_set_id (AgsSession *self, const char *id)
{
  ags_session_record_update (&self->record, &(AgsSessionRecord){ .id = id });
}

const char *
ags_session_get_server_id (AgsSession *self)
{
  return self->server_id;
}

const AgsSessionRecord *
ags_session_get_record (AgsSession *self)
{
  return &self->record;
}

gboolean
ags_session_update (AgsSession *self, const AgsSessionRecord *update)
{
  g_autofree char *title = make_one_line (update->title);
  AgsSessionRecord stored = *update;

  ags_session_record_update (&self->record, &(AgsSessionRecord){ .status = update->status });

  stored.title = title;
  if (!ags_session_record_update (&self->record, &stored))
    return FALSE;

  g_signal_emit (self, changed_signal, 0);
  return TRUE;
}

const char *
ags_session_get_title (AgsSession *self)
{
  return ags_session_has_title (self) ? self->record.title : _ ("New Session");
}

gboolean
ags_session_has_title (AgsSession *self)
{
  return self->record.title != NULL;
}

gboolean
ags_session_takes_prompts (AgsSession *self)
{
  return !self->record.is_workflow;
}

gboolean
ags_session_is_log (AgsSession *self)
{
  return self->record.is_workflow;
}

gboolean
ags_session_is_editable (AgsSession *self)
{
  return self->presence == AGS_SESSION_ON_SERVER && !self->record.is_workflow;
}

AgsStatus
ags_session_get_status (AgsSession *self)
{
  return self->status;
}

void
ags_session_set_status (AgsSession *self, AgsStatus status)
{
  if (self->status == status)
    return;

  self->status = status;
  g_signal_emit (self, changed_signal, 0);
}

AgsSessionMarks
ags_session_get_marks (AgsSession *self)
{
  return self->marks;
}

gboolean
ags_session_set_marks (AgsSession *self, AgsSessionMarks marks)
{
  if (marks.is_pinned == self->marks.is_pinned && marks.is_unread == self->marks.is_unread
      && marks.noted_status == self->marks.noted_status
      && marks.is_inherited == self->marks.is_inherited)
    return FALSE;

  self->marks = marks;
  g_signal_emit (self, changed_signal, 0);
  return TRUE;
}

gboolean
ags_session_get_has_draft (AgsSession *self)
{
  return self->has_draft;
}

void
ags_session_set_has_draft (AgsSession *self, gboolean has_draft)
{
  self->has_draft = has_draft;
}

void
ags_session_note_history (AgsSession *self)
{
  self->has_history = TRUE;
}

gboolean
ags_session_is_worth_keeping (AgsSession *self)
{
  return self->has_history || self->has_draft || self->marks.is_pinned;
}

AgsSessionPresence
ags_session_get_presence (AgsSession *self)
{
  return self->presence;
}

void
ags_session_set_presence (AgsSession *self, AgsSessionPresence presence)
{
  if (self->presence == presence)
    return;

  self->presence = presence;
  g_signal_emit (self, changed_signal, 0);
}
