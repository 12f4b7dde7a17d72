/* SPDX-License-Identifier: GPL-3.0-or-later */

/* GObject properties and signals, a line each.
 *
 * A property's type is G_TYPE_BOOLEAN, G_TYPE_UINT (also for enums and flags), G_TYPE_INT64,
 * G_TYPE_DOUBLE, G_TYPE_STRING, G_TYPE_VARIANT, G_TYPE_POINTER or that of an object. Its getter
 * gives no reference. */

#pragma once

#include <glib-object.h>

G_BEGIN_DECLS

/* Read-only. It never changes, or its owner calls g_object_notify () when it does. */
#define AGS_PROPERTY(klass, name, type, get)                                                       \
  ags_property_install (klass, name, type, &(AgsAccessors){ .getter = G_CALLBACK (get) })
/* The same, for what needs no getter. */
#define AGS_FIELD_PROPERTY(klass, name, type, Struct, member)                                      \
  ags_property_install (klass, name, type,                                                         \
                        &(AgsAccessors){ .offset = G_STRUCT_OFFSET (Struct, member) })
/* Read-only, and worked out from other state: ags_notify_changes () tells when it has changed. */
#define AGS_DERIVED_PROPERTY(klass, name, type, get)                                               \
  ags_property_install (klass, name, type,                                                         \
                        &(AgsAccessors){ .getter = G_CALLBACK (get), .is_derived = TRUE })
/* Write-only, for a template to bind. Its type is not a number. */
#define AGS_INPUT_PROPERTY(klass, name, type, set)                                                 \
  ags_property_install (klass, name, type, &(AgsAccessors){ .setter = G_CALLBACK (set) })

typedef struct
{
  glong offset;
  GCallback getter;
  GCallback setter; /* does its own notifying */
  gboolean is_derived;
} AgsAccessors;

/* For a type that has no properties of any other make. */
void ags_property_install (gpointer klass, const char *name, GType type,
                           const AgsAccessors *access);
/* Notifies of each derived property whose value is not what it was at the last call. */
void ags_notify_changes (gpointer object);

#define AGS_MAX_PROPERTIES 16

typedef union
{
  gint64 number;
  double real;
  gpointer pointer;
} AgsPropertyValue;

typedef struct
{
  GObject *object;
  GArray *properties;
  AgsPropertyValue values[AGS_MAX_PROPERTIES];
} AgsPropertyValues;

/* When the enclosing block is left, notifies of each property that is not what it is now. The
 * object keeps nothing for this, so it suits those that come by the thousand. Do not nest it. */
#define AGS_NOTIFY_ON_RETURN(object)                                                               \
  __attribute__ ((cleanup (ags_property_values_notify), unused))                                   \
  AgsPropertyValues ags_values_before = ags_property_values_read (object)
AgsPropertyValues ags_property_values_read (gpointer object);
void ags_property_values_notify (AgsPropertyValues *before);

/* The number of its arguments follows, and then their types. */
#define AGS_SIGNAL(klass, name, ...)                                                               \
  g_signal_new (name, G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,           \
                G_TYPE_NONE, __VA_ARGS__)

/* @handler gets @self first, for as long as that lasts. */
#define AGS_WATCH(self, source, signal, handler)                                                   \
  g_signal_connect_object (source, signal, G_CALLBACK (handler), self, G_CONNECT_SWAPPED)

G_END_DECLS
