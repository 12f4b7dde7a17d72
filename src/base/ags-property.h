/* SPDX-License-Identifier: GPL-3.0-or-later */

/* GObject properties and signals, a line each.
 *
 * A property's type is G_TYPE_BOOLEAN, G_TYPE_UINT (also for enums and flags), G_TYPE_STRING,
 * G_TYPE_VARIANT, G_TYPE_POINTER or that of an object. Its getter gives no reference. */

#pragma once

#include <glib-object.h>

G_BEGIN_DECLS

/* Read-only. It never changes, or its owner calls g_object_notify () when it does. */
#define AGS_PROPERTY(klass, name, type, get)                                                       \
  ags_property_install (klass, name, type, G_CALLBACK (get), NULL, FALSE)
/* Read-only, and worked out from other state: ags_notify_changes () tells when it has changed. */
#define AGS_DERIVED_PROPERTY(klass, name, type, get)                                               \
  ags_property_install (klass, name, type, G_CALLBACK (get), NULL, TRUE)
/* Write-only, for a template to bind. Its type is G_TYPE_POINTER or that of an object. */
#define AGS_INPUT_PROPERTY(klass, name, type, set)                                                 \
  ags_property_install (klass, name, type, NULL, G_CALLBACK (set), FALSE)

/* For a final type that has no properties of any other make. */
void ags_property_install (gpointer klass, const char *name, GType type, GCallback get,
                           GCallback set, gboolean is_derived);
/* Notifies of each derived property whose value is not what it was at the last call. */
void ags_notify_changes (gpointer object);

/* The number of its arguments follows, and then their types. */
#define AGS_SIGNAL(klass, name, ...)                                                               \
  g_signal_new (name, G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,           \
                G_TYPE_NONE, __VA_ARGS__)

/* @handler gets @self first, for as long as that lasts. */
#define AGS_WATCH(self, source, signal, handler)                                                   \
  g_signal_connect_object (source, signal, G_CALLBACK (handler), self, G_CONNECT_SWAPPED)

G_END_DECLS
