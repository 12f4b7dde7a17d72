/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/ags-background.h"

#include <glib/gi18n.h>

#include "host/ags-sandbox.h"

#define PORTAL "org.freedesktop.portal.Desktop"
#define PORTAL_PATH "/org/freedesktop/portal/desktop"
#define REQUEST_TOKEN "background"

typedef struct
{
  GApplication *application;
  gboolean is_held;
  guint subscription;
} Background;

static void
answered_cb (GDBusConnection *bus, const char *sender, const char *path, const char *interface,
             const char *signal, GVariant *parameters, gpointer settings)
{
  g_autoptr (GVariant) results = NULL;
  gboolean is_allowed = FALSE;

  if (!g_str_has_suffix (path, "/" REQUEST_TOKEN)
      || !g_variant_is_of_type (parameters, G_VARIANT_TYPE ("(ua{sv})")))
    return;

  results = g_variant_get_child_value (parameters, 1);
  g_variant_lookup (results, "background", "b", &is_allowed);
  if (!is_allowed)
    g_settings_set_boolean (settings, AGS_BACKGROUND_KEY, FALSE);
}

/* A desktop with no such portal does not stop apps in the background either. */
static void
ask_desktop (Background *self, GSettings *settings)
{
  GDBusConnection *bus = g_application_get_dbus_connection (self->application);

  if (bus == NULL)
    return;

  if (self->subscription == 0)
    self->subscription = g_dbus_connection_signal_subscribe (
        bus, PORTAL, "org.freedesktop.portal.Request", "Response", NULL, NULL,
        G_DBUS_SIGNAL_FLAGS_NONE, answered_cb, g_object_ref (settings), g_object_unref);

  g_dbus_connection_call (
      bus, PORTAL, PORTAL_PATH, "org.freedesktop.portal.Background", "RequestBackground",
      g_variant_new_parsed ("('', {'handle_token': <%s>, 'reason': <%s>})", REQUEST_TOKEN,
                            _ ("To tell you when an agent has finished or needs you")),
      NULL, G_DBUS_CALL_FLAGS_NONE, -1, NULL, NULL, NULL);
}

static void
setting_changed_cb (GSettings *settings, const char *key, Background *self)
{
  if (self->is_held == g_settings_get_boolean (settings, AGS_BACKGROUND_KEY))
    return;

  self->is_held = !self->is_held;
  if (!self->is_held)
    {
      g_application_release (self->application);
      return;
    }

  g_application_hold (self->application);
  if (ags_get_sandbox () != AGS_SANDBOX_NONE)
    ask_desktop (self, settings);
}

void
ags_background_follow (GApplication *application, GSettings *settings)
{
  Background *self = g_new0 (Background, 1);

  self->application = application;
  g_object_set_data_full (G_OBJECT (settings), "ags-background", self, g_free);
  g_signal_connect (settings, "changed::" AGS_BACKGROUND_KEY, G_CALLBACK (setting_changed_cb),
                    self);
  setting_changed_cb (settings, NULL, self);
}
