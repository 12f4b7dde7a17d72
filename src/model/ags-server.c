/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "model/ags-server.h"

#include "base/ags-bidi.h"
#include "base/ags-property.h"
#include "base/ags-util.h"

struct _AgsServer
{
  GObject parent_instance;

  AgsServerRecord record;
  char *home;
  AgsKeyedList *sessions;
  AgsServerState state;
  char *problem;
  char *offered_certificate;
};

G_DEFINE_FINAL_TYPE (AgsServer, ags_server, G_TYPE_OBJECT)

static const char *
get_place (AgsServer *self)
{
  return self->record.address ?: self->record.folder;
}

static void
ags_server_finalize (GObject *object)
{
  AgsServer *self = AGS_SERVER (object);

  g_free (self->record.id);
  g_free (self->record.kind);
  g_free (self->record.name);
  g_free (self->record.address);
  g_free (self->record.folder);
  g_free (self->record.machine);
  g_free (self->record.certificate);
  g_strfreev (self->record.trusted_folders);
  g_free (self->home);
  g_object_unref (self->sessions);
  g_free (self->problem);
  g_free (self->offered_certificate);

  G_OBJECT_CLASS (ags_server_parent_class)->finalize (object);
}

static void
ags_server_class_init (AgsServerClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_server_finalize;

  AGS_FIELD_PROPERTY (klass, "name", G_TYPE_STRING, AgsServer, record.name);
  AGS_PROPERTY (klass, "place", G_TYPE_STRING, get_place);
  AGS_FIELD_PROPERTY (klass, "state", G_TYPE_UINT, AgsServer, state);
  AGS_FIELD_PROPERTY (klass, "problem", G_TYPE_STRING, AgsServer, problem);
  AGS_FIELD_PROPERTY (klass, "offered-certificate", G_TYPE_STRING, AgsServer, offered_certificate);
}

static void
ags_server_init (AgsServer *self)
{
  self->sessions = ags_keyed_list_new (AGS_TYPE_SESSION, (AgsKeyFunc) ags_session_get_id);
}

AgsServer *
ags_server_new (const AgsServerRecord *record)
{
  AgsServer *self = g_object_new (AGS_TYPE_SERVER, NULL);

  self->record = *record;
  self->record.id = g_strdup (record->id);
  self->record.kind = g_strdup (record->kind);
  self->record.name = ags_bidi_drop_controls (g_strdup (record->name));
  self->record.address = g_strdup (record->address);
  self->record.folder = g_strdup (record->folder);
  self->record.machine = g_strdup (record->machine);
  self->record.certificate = g_strdup (record->certificate);
  self->record.trusted_folders = g_strdupv (record->trusted_folders);
  return self;
}

const char *
ags_server_get_id (AgsServer *self)
{
  return self->record.id;
}

const AgsServerRecord *
ags_server_get_record (AgsServer *self)
{
  return &self->record;
}

void
ags_server_set_record (AgsServer *self, const AgsServerRecord *record)
{
  AGS_NOTIFY_ON_RETURN (self);

  ags_set_strv (&self->record.trusted_folders, record->trusted_folders);
  ags_set_string (&self->record.name, record->name);
  ags_bidi_drop_controls (self->record.name);
  ags_set_string (&self->record.address, record->address);
  ags_set_string (&self->record.certificate, record->certificate);
  self->record.has_secret = record->has_secret;
  self->record.has_headers = record->has_headers;
  self->record.is_removed = record->is_removed;
  self->record.generation = record->generation;
}

const char *
ags_server_get_home (AgsServer *self)
{
  return self->home;
}

void
ags_server_set_home (AgsServer *self, const char *home)
{
  ags_set_string (&self->home, home);
}

AgsKeyedList *
ags_server_get_sessions (AgsServer *self)
{
  return self->sessions;
}

AgsServerState
ags_server_get_state (AgsServer *self)
{
  return self->state;
}

void
ags_server_set_state (AgsServer *self, AgsServerState state, const char *problem)
{
  AGS_NOTIFY_ON_RETURN (self);

  self->state = state;
  ags_set_string (&self->problem, problem);
}

const char *
ags_server_get_offered_certificate (AgsServer *self)
{
  return self->offered_certificate;
}

void
ags_server_set_offered_certificate (AgsServer *self, const char *pem)
{
  AGS_NOTIFY_ON_RETURN (self);

  ags_set_string (&self->offered_certificate, pem);
}
