/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "model/ags-session.h"

#include <glib/gi18n.h>

#include "base/ags-bidi.h"
#include "base/ags-property.h"

#define MAX_TITLE_CHARACTERS 200

struct _AgsSession
{
  GObject parent_instance;

  char *server_id;
  AgsSessionRecord record;
  AgsStatus status;
  AgsSessionPresence presence;
  AgsSessionMarks marks;
  GVariant *place;
  gboolean has_draft;
  gboolean has_history;
};

G_DEFINE_FINAL_TYPE (AgsSession, ags_session, G_TYPE_OBJECT)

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

  ags_bidi_drop_controls (line->str);
  g_strstrip (line->str);
  return *line->str != '\0' ? g_strdup (line->str) : NULL;
}

static gboolean
update_record (AgsSession *self, const AgsSessionRecord *update)
{
  /* A list that is polled repeats nearly every title. */
  g_autofree char *title =
      g_strcmp0 (update->title, self->record.title) != 0 ? make_one_line (update->title) : NULL;
  AgsSessionRecord stored = *update;

  self->record.status = update->status ?: self->record.status;
  stored.title = title;
  return ags_session_record_update (&self->record, &stored);
}

/* For what every session goes through as a list loads, where comparing all would be felt. */
static void
notify_if (AgsSession *self, gboolean changed, const char *name)
{
  if (changed)
    g_object_notify (G_OBJECT (self), name);
}

static void
ags_session_finalize (GObject *object)
{
  AgsSession *self = AGS_SESSION (object);

  g_free (self->server_id);
  g_clear_pointer (&self->place, g_variant_unref);
  ags_session_record_clear (&self->record);

  G_OBJECT_CLASS (ags_session_parent_class)->finalize (object);
}

static void
ags_session_class_init (AgsSessionClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_session_finalize;

  AGS_PROPERTY (klass, "title", G_TYPE_STRING, ags_session_get_title);
  AGS_FIELD_PROPERTY (klass, "folder", G_TYPE_STRING, AgsSession, record.folder);
  AGS_FIELD_PROPERTY (klass, "updated-at", G_TYPE_INT64, AgsSession, record.updated_at);
  AGS_FIELD_PROPERTY (klass, "shelf", G_TYPE_UINT, AgsSession, record.shelf);
  AGS_PROPERTY (klass, "is-log", G_TYPE_BOOLEAN, ags_session_is_log);
  AGS_FIELD_PROPERTY (klass, "status", G_TYPE_UINT, AgsSession, status);
  AGS_FIELD_PROPERTY (klass, "presence", G_TYPE_UINT, AgsSession, presence);
  AGS_FIELD_PROPERTY (klass, "is-pinned", G_TYPE_BOOLEAN, AgsSession, marks.is_pinned);
  AGS_FIELD_PROPERTY (klass, "is-unread", G_TYPE_BOOLEAN, AgsSession, marks.is_unread);
  AGS_PROPERTY (klass, "place", G_TYPE_VARIANT, ags_session_get_place);
  AGS_PROPERTY (klass, "standing", G_TYPE_UINT, ags_session_get_standing);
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
  update_record (self, record);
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
  AGS_NOTIFY_ON_RETURN (self);

  return update_record (self, update);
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
  AgsStanding standing = ags_session_get_standing (self);

  if (self->status == status)
    return;

  self->status = status;
  notify_if (self, standing != ags_session_get_standing (self), "standing");
  g_object_notify (G_OBJECT (self), "status");
}

AgsStanding
ags_session_get_standing (AgsSession *self)
{
  if (self->presence == AGS_SESSION_GONE)
    return AGS_STANDING_GONE;
  if (self->status == AGS_STATUS_FAILED || self->marks.noted_status == AGS_STATUS_FAILED)
    return AGS_STANDING_FAILED;
  if (self->status == AGS_STATUS_WORKING)
    return AGS_STANDING_WORKING;
  if (self->status == AGS_STATUS_NEEDS_YOU)
    return AGS_STANDING_NEEDS_YOU;

  return self->record.shelf == AGS_SHELF_SETTLED ? AGS_STANDING_SETTLED : AGS_STANDING_NONE;
}

AgsSessionMarks
ags_session_get_marks (AgsSession *self)
{
  return self->marks;
}

gboolean
ags_session_set_marks (AgsSession *self, AgsSessionMarks marks)
{
  AgsSessionMarks before = self->marks;
  AgsStanding standing = ags_session_get_standing (self);

  if (marks.is_pinned == self->marks.is_pinned && marks.is_unread == self->marks.is_unread
      && marks.noted_status == self->marks.noted_status
      && marks.is_inherited == self->marks.is_inherited)
    return FALSE;

  self->marks = marks;
  notify_if (self, standing != ags_session_get_standing (self), "standing");
  notify_if (self, before.is_pinned != marks.is_pinned, "is-pinned");
  notify_if (self, before.is_unread != marks.is_unread, "is-unread");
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

  AGS_NOTIFY_ON_RETURN (self);
  self->presence = presence;
}

GVariant *
ags_session_get_place (AgsSession *self)
{
  return self->place;
}

gboolean
ags_session_set_place (AgsSession *self, GVariant *place)
{
  g_autoptr (GVariant) given = place != NULL ? g_variant_ref_sink (place) : NULL;

  if (given == self->place
      || (given != NULL && self->place != NULL && g_variant_equal (given, self->place)))
    return FALSE;

  g_clear_pointer (&self->place, g_variant_unref);
  self->place = g_steal_pointer (&given);
  g_object_notify (G_OBJECT (self), "place");
  return TRUE;
}

const char *
ags_session_get_project (AgsSession *self)
{
  const char *project = self->record.folder;

  if (self->place != NULL)
    g_variant_get_child (self->place, 0, "&s", &project);
  return project;
}
