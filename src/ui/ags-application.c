/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/ags-application.h"

#include <glib-unix.h>
#include <glib/gi18n.h>

#include "base/ags-property.h"
#include "sync/sessions/ags-session-actions.h"
#include "ui/ags-background.h"
#include "ui/ags-command-line.h"
#include "ui/ags-notifier.h"
#include "ui/ags-preferences.h"
#include "ui/ags-quitting.h"
#include "ui/ags-shortcuts.h"
#include "ui/ags-waiting-window.h"
#include "ui/ags-window.h"
#include "ui/widgets/ags-compat.h"

struct _AgsApplication
{
  AdwApplication parent_instance;

  char *secret;
  AgsEngine *engine;
  AgsAttention *attention;
  AgsNotifier *notifier;
  GSettings *settings;
  guint signal_sources[2];

  /* What was asked for before the engine had loaded waits until it has. */
  gboolean loaded;
  gboolean must_quit;
  GtkWindow *waiting_window;
  GVariantDict *options;
  GVariant *session_ids;
};

G_DEFINE_FINAL_TYPE (AgsApplication, ags_application, ADW_TYPE_APPLICATION)

/* The one that was used last; NULL in the background. */
static AgsWindow *
get_window (AgsApplication *self)
{
  return AGS_WINDOW (gtk_application_get_active_window (GTK_APPLICATION (self)));
}

static void
fill_window (AgsApplication *self, AgsWindow *window)
{
  ags_window_set_engine (window, self->engine, self->attention);
}

static AgsWindow *
ensure_window (AgsApplication *self)
{
  if (get_window (self) == NULL)
    {
      fill_window (self, ags_window_new (GTK_APPLICATION (self), self->settings));
      ags_window_show_session (get_window (self), ags_engine_get_last_session (self->engine));
    }

  return get_window (self);
}

/* Its result keeps a signal's source, and a window that is asked to close. */
static gboolean
terminate_cb (gpointer user_data)
{
  AgsApplication *self = user_data;

  self->must_quit = TRUE;
  if (self->loaded)
    ags_stop_and_quit (self->engine);
  else if (self->engine == NULL || self->waiting_window != NULL)
    g_application_quit (G_APPLICATION (self));

  return TRUE;
}

static void
waiting_cb (AgsApplication *self, const char *reason)
{
  gboolean is_new = self->waiting_window == NULL;

  if (self->must_quit)
    {
      g_application_quit (G_APPLICATION (self));
      return;
    }

  if (is_new)
    self->waiting_window = ags_waiting_window_new ();
  ags_waiting_window_set_reason (AGS_WAITING_WINDOW (self->waiting_window), reason);
  if (is_new)
    {
      g_signal_connect_swapped (self->waiting_window, "close-request", G_CALLBACK (terminate_cb),
                                self);
      gtk_window_present (self->waiting_window);
    }
}

static void
show_problem (AgsApplication *self, const char *message)
{
  if (get_window (self) != NULL)
    ags_window_show_toast (get_window (self), message);
}

static void
open_session (AgsApplication *self, GVariant *ids)
{
  AgsSession *session = ags_engine_look_up_session (self->engine, ids);
  AgsWindow *window = ensure_window (self);

  for (GList *l = gtk_application_get_windows (GTK_APPLICATION (self)); l != NULL; l = l->next)
    if (session != NULL && ags_window_get_session (l->data) == session)
      window = l->data;

  gtk_widget_activate_action_variant (GTK_WIDGET (window), "win.open-session", ids);
  gtk_window_present (GTK_WINDOW (window));
}

static void
loaded_cb (GObject *engine, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (AgsApplication) self = user_data;
  g_autoptr (GVariantDict) options = g_steal_pointer (&self->options);
  g_autoptr (GVariant) session_ids = g_steal_pointer (&self->session_ids);

  self->loaded = TRUE;
  ags_engine_load_finish (self->engine, result);
  g_clear_pointer (&self->waiting_window, gtk_window_destroy);

  if (self->must_quit)
    {
      g_application_quit (G_APPLICATION (self));
      return;
    }

  self->attention = ags_engine_new_attention (self->engine);
  self->notifier = ags_notifier_new (self->engine, self->attention);
  AGS_WATCH (self, self->notifier, "send", g_application_send_notification);
  AGS_WATCH (self, self->notifier, "withdraw", g_application_withdraw_notification);
  if (self->settings != NULL)
    {
      ags_preferences_bind (self->settings, ags_engine_get_policy (self->engine));
      ags_preferences_bind_defaults (self->settings, ags_engine_get_defaults (self->engine));
      ags_background_follow (G_APPLICATION (self), self->settings);
    }

  fill_window (self, get_window (self));
  if (options == NULL || !ags_command_line_open (options, ensure_window (self)))
    ags_window_show_session (get_window (self), ags_engine_get_last_session (self->engine));
  if (session_ids != NULL)
    open_session (self, session_ids);
  gtk_window_present (GTK_WINDOW (get_window (self)));
}

static void
quit_cb (GSimpleAction *action, GVariant *parameter, gpointer user_data)
{
  AgsApplication *self = user_data;

  if (self->loaded && ags_must_ask_to_quit (self->engine))
    ags_window_ask_to_quit (ensure_window (self));
  else
    terminate_cb (self);
}

/* A notification may be clicked long after we have quit. */
static void
open_session_cb (GSimpleAction *action, GVariant *ids, gpointer user_data)
{
  AgsApplication *self = user_data;

  if (self->loaded)
    {
      open_session (self, ids);
      return;
    }

  g_clear_pointer (&self->session_ids, g_variant_unref);
  self->session_ids = g_variant_ref (ids);
  g_application_activate (G_APPLICATION (self));
}

/* One that has gone stale leads to the session instead. */
static void
allow_cb (GSimpleAction *action, GVariant *target, gpointer user_data)
{
  AgsApplication *self = user_data;
  const char *server_id, *session_id;

  if (self->notifier != NULL && ags_notifier_allow (self->notifier, target))
    return;

  g_variant_get (target, "(&s&ss)", &server_id, &session_id, NULL);
  g_action_group_activate_action (G_ACTION_GROUP (self), "open-session",
                                  g_variant_new ("(ss)", server_id, session_id));
}

static void
open_window_cb (GSimpleAction *action, GVariant *ids, gpointer user_data)
{
  AgsApplication *self = user_data;
  AgsSession *session = self->loaded ? ags_engine_look_up_session (self->engine, ids) : NULL;
  AgsWindow *window;

  if (session == NULL)
    return;

  window = ags_window_new (GTK_APPLICATION (self), self->settings);
  fill_window (self, window);
  g_object_set (window, "show-sidebar", FALSE, NULL);
  ags_window_show_session (window, session);
  gtk_window_present (GTK_WINDOW (window));
}

static void
about_cb (GSimpleAction *action, GVariant *parameter, gpointer user_data)
{
  AgsApplication *self = user_data;

  g_application_activate (G_APPLICATION (self));
  /* clang-format off */
  ags_compat_show_about (GTK_WIDGET (get_window (self)),
                         "application-name", g_get_application_name (),
                         "application-icon", APP_ID,
                         "version", PACKAGE_VERSION,
                         "developer-name", _("The Agent Shell Contributors"),
                         "comments", _("Chat with AI agents"),
                         "license-type", GTK_LICENSE_GPL_3_0,
                         "copyright", _("Formulas and diagrams are drawn with MathJax (Apache-2.0), "
                                        "beautiful-mermaid (MIT), elkjs (GPL-3.0-or-later) and "
                                        "entities (BSD-2-Clause)."),
                         /* Translators: your names, one a line. */
                         "translator-credits", _("translator-credits"),
                         NULL);
  /* clang-format on */
}

static int
ags_application_handle_local_options (GApplication *application, GVariantDict *options)
{
  return ags_command_line_prepare (options, AGS_APPLICATION (application)->secret);
}

static void
ags_application_startup (GApplication *application)
{
  static const GActionEntry actions[] = {
    { "about", about_cb },
    { "quit", quit_cb },
    { "allow", allow_cb, AGS_ALLOW_TARGET },
    /* These take the ids of a server and a session. */
    { "open-session", open_session_cb, "(ss)" },
    { "open-window", open_window_cb, "(ss)" },
  };
  AgsApplication *self = AGS_APPLICATION (application);

  self->signal_sources[0] = g_unix_signal_add (SIGTERM, terminate_cb, self);
  self->signal_sources[1] = g_unix_signal_add (SIGINT, terminate_cb, self);

  G_APPLICATION_CLASS (ags_application_parent_class)->startup (application);

  g_action_map_add_action_entries (G_ACTION_MAP (self), actions, G_N_ELEMENTS (actions), self);
  ags_shortcuts_install (GTK_APPLICATION (self), FALSE);
  gtk_window_set_default_icon_name (APP_ID);
}

/* Not at startup: the bus may have started us only to ask what we can do. */
static void
load (AgsApplication *self)
{
  g_autofree char *directory = g_build_filename (g_get_user_data_dir (), GETTEXT_PACKAGE, NULL);

  /* The disk is read while the window is built, and the window is shown with what was read. */
  self->engine = ags_engine_new (directory);
  ags_engine_load_async (self->engine, loaded_cb, g_object_ref (self));

  self->settings = ags_preferences_open ();
  ags_window_new (GTK_APPLICATION (self), self->settings);
  AGS_WATCH (self, self->engine, "waiting", waiting_cb);
  AGS_WATCH (self, self->engine, "problem", show_problem);
}

static void
ags_application_activate (GApplication *application)
{
  AgsApplication *self = AGS_APPLICATION (application);

  if (self->engine == NULL)
    load (self);
  else if (self->loaded)
    gtk_window_present (GTK_WINDOW (ensure_window (self)));
  else if (self->waiting_window != NULL)
    gtk_window_present (self->waiting_window);
}

static int
ags_application_command_line (GApplication *application, GApplicationCommandLine *command_line)
{
  AgsApplication *self = AGS_APPLICATION (application);
  GVariantDict *options = g_application_command_line_get_options_dict (command_line);

  if (!self->loaded)
    {
      g_clear_pointer (&self->options, g_variant_dict_unref);
      self->options = g_variant_dict_ref (options);
    }
  else
    ags_command_line_open (options, ensure_window (self));

  g_application_activate (application);
  return EXIT_SUCCESS;
}

static void
ags_application_shutdown (GApplication *application)
{
  AgsApplication *self = AGS_APPLICATION (application);

  while (get_window (self) != NULL)
    gtk_window_destroy (GTK_WINDOW (get_window (self)));
  g_clear_pointer (&self->waiting_window, gtk_window_destroy);
  g_clear_object (&self->notifier);
  g_clear_object (&self->attention);
  if (self->loaded)
    ags_engine_shut_down (self->engine);

  for (gsize i = 0; i < G_N_ELEMENTS (self->signal_sources); i++)
    g_clear_handle_id (&self->signal_sources[i], g_source_remove);

  G_APPLICATION_CLASS (ags_application_parent_class)->shutdown (application);
}

static void
ags_application_finalize (GObject *object)
{
  AgsApplication *self = AGS_APPLICATION (object);

  g_free (self->secret);
  g_clear_object (&self->engine);
  g_clear_object (&self->settings);
  g_clear_pointer (&self->session_ids, g_variant_unref);
  g_clear_pointer (&self->options, g_variant_dict_unref);

  G_OBJECT_CLASS (ags_application_parent_class)->finalize (object);
}

static void
ags_application_class_init (AgsApplicationClass *klass)
{
  GApplicationClass *application_class = G_APPLICATION_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ags_application_finalize;

  application_class->handle_local_options = ags_application_handle_local_options;
  application_class->startup = ags_application_startup;
  application_class->activate = ags_application_activate;
  application_class->command_line = ags_application_command_line;
  application_class->shutdown = ags_application_shutdown;
}

static void
ags_application_init (AgsApplication *self)
{
  ags_command_line_describe (G_APPLICATION (self));
}

AgsApplication *
ags_application_new (const char *secret)
{
  AgsApplication *self = g_object_new (AGS_TYPE_APPLICATION, "application-id", APP_ID, "flags",
                                       G_APPLICATION_HANDLES_COMMAND_LINE, NULL);

  self->secret = g_strdup (secret);
  return self;
}
