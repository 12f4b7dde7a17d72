/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/sidebar/ags-heading.h"

#include "base/ags-property.h"

struct _AgsHeading
{
  GObject parent_instance;

  AgsServer *server;
  char *folder;
  gboolean expanded;
};

G_DEFINE_FINAL_TYPE (AgsHeading, ags_heading, G_TYPE_OBJECT)

static gboolean
is_folded (AgsHeading *self)
{
  return !self->expanded;
}

static void
ags_heading_finalize (GObject *object)
{
  AgsHeading *self = AGS_HEADING (object);

  g_object_unref (self->server);
  g_free (self->folder);

  G_OBJECT_CLASS (ags_heading_parent_class)->finalize (object);
}

static void
ags_heading_class_init (AgsHeadingClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_heading_finalize;

  AGS_PROPERTY (klass, "is-folded", G_TYPE_BOOLEAN, is_folded);
}

static void
ags_heading_init (AgsHeading *self)
{
}

AgsHeading *
ags_heading_new (AgsServer *server, const char *folder)
{
  AgsHeading *self = g_object_new (AGS_TYPE_HEADING, NULL);

  self->server = g_object_ref (server);
  self->folder = g_strdup (folder);
  self->expanded = g_strcmp0 (folder, AGS_HEADING_ARCHIVED) != 0;
  return self;
}

AgsServer *
ags_heading_get_server (AgsHeading *self)
{
  return self->server;
}

const char *
ags_heading_get_folder (AgsHeading *self)
{
  return self->folder;
}

gboolean
ags_heading_is_expanded (AgsHeading *self)
{
  return self->expanded;
}

void
ags_heading_set_expanded (AgsHeading *self, gboolean expanded)
{
  AGS_NOTIFY_ON_RETURN (self);

  self->expanded = expanded;
}
