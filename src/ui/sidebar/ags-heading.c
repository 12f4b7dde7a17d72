/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/sidebar/ags-heading.h"

struct _AgsHeading
{
  GObject parent_instance;

  AgsServer *server;
  char *folder;
  gboolean expanded;
};

G_DEFINE_FINAL_TYPE (AgsHeading, ags_heading, G_TYPE_OBJECT)

static guint changed_signal;

static void
emit_changed (AgsHeading *self)
{
  g_signal_emit (self, changed_signal, 0);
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

  changed_signal = g_signal_new ("changed", AGS_TYPE_HEADING, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 0);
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
  if (folder == NULL)
    g_signal_connect_object (server, "changed", G_CALLBACK (emit_changed), self, G_CONNECT_SWAPPED);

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
  if (self->expanded == expanded)
    return;

  self->expanded = expanded;
  emit_changed (self);
}
