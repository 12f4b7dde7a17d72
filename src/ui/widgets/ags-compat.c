/* SPDX-License-Identifier: GPL-3.0-or-later */

#undef ADW_VERSION_MAX_ALLOWED
#undef GDK_VERSION_MAX_ALLOWED

#include "config.h"

#include "ui/widgets/ags-compat.h"

#include <glib/gi18n.h>

#include "base/ags-bidi.h"

#if ADW_CHECK_VERSION(1, 4, 0)

/* Its animation divides by the sidebar’s width, which is 0 until the first layout. */
static gboolean
follow_window (GtkWidget *view, GdkFrameClock *clock, gpointer window)
{
  gboolean show_sidebar;

  if (gtk_widget_get_mapped (view) && adw_swipeable_get_distance (ADW_SWIPEABLE (view)) <= 0)
    return G_SOURCE_CONTINUE;

  g_object_get (window, "show-sidebar", &show_sidebar, NULL);
  adw_overlay_split_view_set_show_sidebar (ADW_OVERLAY_SPLIT_VIEW (view), show_sidebar);
  return G_SOURCE_REMOVE;
}

static void
show_sidebar_changed_cb (gpointer window, GParamSpec *pspec, GtkWidget *view)
{
  if (follow_window (view, NULL, window) == G_SOURCE_CONTINUE)
    gtk_widget_add_tick_callback (view, follow_window, window, NULL);
}

#endif

GtkWidget *
ags_compat_split_view_new (AdwApplicationWindow *window, GtkWidget *sidebar, GtkWidget *content)
{
  GtkWidget *view;

#if ADW_CHECK_VERSION(1, 4, 0)
  AdwBreakpoint *narrow = adw_breakpoint_new (adw_breakpoint_condition_parse ("max-width: 680sp"));

  view = g_object_new (ADW_TYPE_OVERLAY_SPLIT_VIEW, "sidebar", sidebar, "content", content,
                       "pin-sidebar", TRUE, "enable-show-gesture", FALSE, NULL);
  adw_breakpoint_add_setters (narrow, G_OBJECT (view), "collapsed", TRUE, NULL);
  adw_application_window_add_breakpoint (window, narrow);
  g_object_bind_property (view, "collapsed", window, "collapsed", G_BINDING_DEFAULT);
  follow_window (view, NULL, window);
  g_object_bind_property (view, "show-sidebar", window, "show-sidebar", G_BINDING_DEFAULT);
  g_signal_connect_object (window, "notify::show-sidebar", G_CALLBACK (show_sidebar_changed_cb),
                           view, 0);
#else
  view = g_object_new (ADW_TYPE_FLAP, "flap", sidebar, "content", content, "locked", TRUE,
                       "swipe-to-open", FALSE, "fold-duration", 0, NULL);
  gtk_widget_add_css_class (sidebar, "flap-sidebar");
  g_object_bind_property (view, "folded", window, "collapsed", G_BINDING_DEFAULT);
  g_object_bind_property (view, "folded", view, "modal", G_BINDING_SYNC_CREATE);
  g_object_bind_property (view, "folded", view, "swipe-to-close", G_BINDING_SYNC_CREATE);
  g_object_bind_property (window, "show-sidebar", view, "reveal-flap",
                          G_BINDING_SYNC_CREATE | G_BINDING_BIDIRECTIONAL);
#endif

  return view;
}

#if ADW_CHECK_VERSION(1, 5, 0)

#define ALERT_TYPE ADW_TYPE_ALERT_DIALOG
#define ABOUT_TYPE ADW_TYPE_ABOUT_DIALOG
#define alert_add_response adw_alert_dialog_add_response
#define alert_set_response_enabled adw_alert_dialog_set_response_enabled
#define alert_set_response_label adw_alert_dialog_set_response_label
#define alert_set_response_appearance adw_alert_dialog_set_response_appearance

static void
present (gpointer dialog, GtkWidget *parent)
{
  adw_dialog_present (dialog, parent);
}

void
ags_compat_present_dialog (GtkWidget *parent, GtkWidget *content, const char *title)
{
  present (g_object_new (ADW_TYPE_DIALOG, "child", content, "title", title, "follows-content-size",
                         TRUE, NULL),
           parent);
}

void
ags_compat_present_sized_dialog (GtkWidget *parent, GtkWidget *content, const char *title,
                                 int width, int height)
{
  present (g_object_new (ADW_TYPE_DIALOG, "child", content, "title", title, "content-width", width,
                         "content-height", height, NULL),
           parent);
}

void
ags_compat_show_preferences (GtkWidget *parent, AdwPreferencesPage *page)
{
  AdwPreferencesDialog *dialog = ADW_PREFERENCES_DIALOG (adw_preferences_dialog_new ());

  adw_preferences_dialog_add (dialog, page);
  present (dialog, parent);
}

void
ags_compat_close_dialog (GtkWidget *content)
{
  adw_dialog_close (ADW_DIALOG (gtk_widget_get_ancestor (content, ADW_TYPE_DIALOG)));
}

void
ags_compat_focus_alert (GObject *alert, GtkWidget *field)
{
  adw_dialog_set_focus (ADW_DIALOG (alert), field);
}

void
ags_compat_dismiss_alert (GObject *alert)
{
  if (gtk_widget_get_root (GTK_WIDGET (alert)) != NULL)
    adw_dialog_force_close (ADW_DIALOG (alert));
}

#else

#define PREFERENCES_WIDTH 560
#define PREFERENCES_HEIGHT 480

#define ALERT_TYPE ADW_TYPE_MESSAGE_DIALOG
#define ABOUT_TYPE ADW_TYPE_ABOUT_WINDOW
#define alert_add_response adw_message_dialog_add_response
#define alert_set_response_enabled adw_message_dialog_set_response_enabled
#define alert_set_response_label adw_message_dialog_set_response_label
#define alert_set_response_appearance adw_message_dialog_set_response_appearance

/* An alert that has closed would still point at its parent, even if that goes before it. */
static void
leave_parent (GtkWindow *alert)
{
  gtk_window_set_transient_for (alert, NULL);
}

static void
present (gpointer dialog, GtkWidget *parent)
{
  if (ADW_IS_MESSAGE_DIALOG (dialog))
    g_signal_connect (dialog, "unrealize", G_CALLBACK (leave_parent), NULL);
  g_object_set (dialog, "transient-for", gtk_widget_get_root (parent), "modal", TRUE,
                "destroy-with-parent", TRUE, NULL);
  gtk_window_present (dialog);
}

/* A @height of -1 follows the content. */
static void
fit (gpointer dialog, GtkWidget *parent, int width, int height)
{
  GtkWidget *window = GTK_WIDGET (gtk_widget_get_root (parent));

  gtk_window_set_default_size (dialog, MIN (width, gtk_widget_get_width (window)),
                               MIN (height, gtk_widget_get_height (window)));
}

void
ags_compat_present_sized_dialog (GtkWidget *parent, GtkWidget *content, const char *title,
                                 int width, int height)
{
  GtkWidget *dialog = g_object_new (ADW_TYPE_WINDOW, "content", content, "title", title,
                                    "resizable", height >= 0, NULL);
  GtkEventController *keys = gtk_shortcut_controller_new ();

  fit (dialog, parent, width, height);
  gtk_shortcut_controller_add_shortcut (
      GTK_SHORTCUT_CONTROLLER (keys), gtk_shortcut_new (gtk_keyval_trigger_new (GDK_KEY_Escape, 0),
                                                        gtk_named_action_new ("window.close")));
  gtk_widget_add_controller (dialog, keys);
  present (dialog, parent);
}

void
ags_compat_present_dialog (GtkWidget *parent, GtkWidget *content, const char *title)
{
  int width;

  gtk_widget_measure (content, GTK_ORIENTATION_HORIZONTAL, -1, NULL, &width, NULL, NULL);
  ags_compat_present_sized_dialog (parent, content, title, width, -1);
}

void
ags_compat_show_preferences (GtkWidget *parent, AdwPreferencesPage *page)
{
  AdwPreferencesWindow *dialog =
      g_object_new (ADW_TYPE_PREFERENCES_WINDOW, "search-enabled", FALSE, NULL);

  adw_preferences_window_add (dialog, page);
  fit (dialog, parent, PREFERENCES_WIDTH, PREFERENCES_HEIGHT);
  present (dialog, parent);
}

void
ags_compat_close_dialog (GtkWidget *content)
{
  gtk_window_close (GTK_WINDOW (gtk_widget_get_root (content)));
}

void
ags_compat_focus_alert (GObject *alert, GtkWidget *field)
{
  /* A closing window tells a password entry that it has lost the focus, even after that has gone.
   */
  g_object_set_data_full (alert, "ags-field", g_object_ref (field), g_object_unref);
  gtk_widget_grab_focus (field);
}

void
ags_compat_dismiss_alert (GObject *alert)
{
  gtk_window_destroy (GTK_WINDOW (alert));
}

#endif

static void mend (GtkWidget *widget, gboolean is_held_back);

/* To one that is shown already, and so has been mended without it. */
static void
add_late_response (gpointer alert, const char *id, const char *label)
{
  alert_add_response (alert, id, label);
  mend (alert, TRUE);
}

static gpointer
create_alert (const char *heading, const char *body)
{
  g_autofree char *shown_heading = ags_bidi_isolate_quoted (heading);
  g_autofree char *shown_body = ags_bidi_isolate_quoted (body);

  return g_object_new (ALERT_TYPE, "heading", shown_heading, "body", shown_body, NULL);
}

GObject *
ags_compat_confirm (GtkWidget *parent, const char *heading, const char *body,
                    const char *confirm_label)
{
  gpointer dialog = create_alert (heading, body);

  alert_add_response (dialog, "cancel", _ ("_Cancel"));
  alert_add_response (dialog, "confirm", confirm_label);
  alert_set_response_appearance (dialog, "confirm", ADW_RESPONSE_DESTRUCTIVE);
  g_object_set (dialog, "default-response", "cancel", "close-response", "cancel", NULL);
  present (dialog, parent);
  return dialog;
}

GObject *
ags_compat_alert (GtkWidget *parent, const char *heading, const char *body)
{
  gpointer dialog = create_alert (heading, body);

  alert_add_response (dialog, "cancel", _ ("_Close"));
  g_object_set (dialog, "default-response", "cancel", "close-response", "cancel", NULL);
  present (dialog, parent);
  return dialog;
}

void
ags_compat_offer_cancel (GObject *alert)
{
  alert_set_response_label ((gpointer) alert, "cancel", _ ("_Cancel"));
}

void
ags_compat_suggest (GObject *alert, const char *label)
{
  ags_compat_offer_cancel (alert);
  add_late_response (alert, "confirm", label);
  alert_set_response_appearance ((gpointer) alert, "confirm", ADW_RESPONSE_SUGGESTED);
}

void
ags_compat_refuse_confirmation (GObject *dialog)
{
  alert_set_response_enabled ((gpointer) dialog, "confirm", FALSE);
}

void
ags_compat_add_alternative (GObject *dialog, const char *id, const char *label)
{
  add_late_response (dialog, id, label);
  alert_set_response_appearance ((gpointer) dialog, id, ADW_RESPONSE_SUGGESTED);
}

void
ags_compat_add_confirmation (GObject *dialog, const char *id, const char *label)
{
  alert_add_response ((gpointer) dialog, id, label);
  alert_set_response_appearance ((gpointer) dialog, "confirm", ADW_RESPONSE_DEFAULT);
  alert_set_response_appearance ((gpointer) dialog, id, ADW_RESPONSE_DESTRUCTIVE);
}

void
ags_compat_show_about (GtkWidget *parent, const char *first_property, ...)
{
  va_list properties;

  va_start (properties, first_property);
  present (g_object_new_valist (ABOUT_TYPE, first_property, properties), parent);
  va_end (properties);
}

GtkWidget *
ags_compat_shortcut_label_new (const char *accelerator)
{
#if ADW_CHECK_VERSION(1, 8, 0)
  GType type = ADW_TYPE_SHORTCUT_LABEL;
#else
  GType type = GTK_TYPE_SHORTCUT_LABEL;
#endif

  return g_object_new (type, "accelerator", accelerator, "valign", GTK_ALIGN_CENTER, NULL);
}

#if GTK_CHECK_VERSION(4, 10, 0)

static void
chosen_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  GtkFileDialog *dialog = GTK_FILE_DIALOG (source);
  g_autoptr (GTask) task = user_data;
  gpointer chosen;

  if (g_task_get_source_tag (task) == ags_compat_choose_files_async)
    chosen = gtk_file_dialog_open_multiple_finish (dialog, result, NULL);
  else if (g_task_get_source_tag (task) == ags_compat_choose_destination_async)
    chosen = gtk_file_dialog_save_finish (dialog, result, NULL);
  else
    chosen = gtk_file_dialog_select_folder_finish (dialog, result, NULL);

  g_task_return_pointer (task, chosen, g_object_unref);
}

static void
choose (GtkWindow *parent, GtkFileChooserAction action, const char *title, const char *name,
        GTask *task)
{
  g_autoptr (GtkFileDialog) dialog =
      g_object_new (GTK_TYPE_FILE_DIALOG, "title", title, "initial-name", name, NULL);

  if (action == GTK_FILE_CHOOSER_ACTION_OPEN)
    gtk_file_dialog_open_multiple (dialog, parent, NULL, chosen_cb, task);
  else if (action == GTK_FILE_CHOOSER_ACTION_SAVE)
    gtk_file_dialog_save (dialog, parent, NULL, chosen_cb, task);
  else
    gtk_file_dialog_select_folder (dialog, parent, NULL, chosen_cb, task);
}

#define launch_finish(launcher, result, error)                                                     \
  gtk_uri_launcher_launch_finish (GTK_URI_LAUNCHER (launcher), result, error)

static void
launch (GtkWindow *parent, const char *uri, GAsyncReadyCallback callback, GTask *task)
{
  g_autoptr (GtkUriLauncher) launcher = gtk_uri_launcher_new (uri);

  gtk_uri_launcher_launch (launcher, parent, NULL, callback, task);
}

#else

static void
chosen_cb (GtkFileChooser *dialog, int response, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  gpointer chosen = NULL;

  if (response == GTK_RESPONSE_ACCEPT && gtk_file_chooser_get_select_multiple (dialog))
    chosen = gtk_file_chooser_get_files (dialog);
  else if (response == GTK_RESPONSE_ACCEPT)
    chosen = gtk_file_chooser_get_file (dialog);

  g_task_return_pointer (task, chosen, g_object_unref);
}

static void
choose (GtkWindow *parent, GtkFileChooserAction action, const char *title, const char *name,
        GTask *task)
{
  GtkFileChooserNative *dialog = gtk_file_chooser_native_new (
      title, parent, action, action == GTK_FILE_CHOOSER_ACTION_SAVE ? NULL : _ ("_Select"), NULL);

  gtk_file_chooser_set_select_multiple (GTK_FILE_CHOOSER (dialog),
                                        action == GTK_FILE_CHOOSER_ACTION_OPEN);
  if (name != NULL)
    gtk_file_chooser_set_current_name (GTK_FILE_CHOOSER (dialog), name);
  g_task_set_task_data (task, dialog, g_object_unref);
  g_signal_connect (dialog, "response", G_CALLBACK (chosen_cb), task);
  gtk_native_dialog_set_modal (GTK_NATIVE_DIALOG (dialog), TRUE);
  gtk_native_dialog_show (GTK_NATIVE_DIALOG (dialog));
}

#define launch_finish(window, result, error)                                                       \
  gtk_show_uri_full_finish (GTK_WINDOW (window), result, error)

static void
launch (GtkWindow *parent, const char *uri, GAsyncReadyCallback callback, GTask *task)
{
  gtk_show_uri_full (parent, uri, GDK_CURRENT_TIME, NULL, callback, task);
}

#endif

void
ags_compat_choose_folder_async (GtkWidget *parent, GAsyncReadyCallback callback, gpointer user_data)
{
  GTask *task = g_task_new (parent, NULL, callback, user_data);

  g_task_set_source_tag (task, ags_compat_choose_folder_async);
  choose (GTK_WINDOW (gtk_widget_get_root (parent)), GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER,
          _ ("Select a Folder"), NULL, task);
}

void
ags_compat_choose_files_async (GtkWidget *parent, const char *title, GAsyncReadyCallback callback,
                               gpointer user_data)
{
  GTask *task = g_task_new (parent, NULL, callback, user_data);

  g_task_set_source_tag (task, ags_compat_choose_files_async);
  choose (GTK_WINDOW (gtk_widget_get_root (parent)), GTK_FILE_CHOOSER_ACTION_OPEN, title, NULL,
          task);
}

void
ags_compat_choose_destination_async (GtkWidget *parent, const char *title, const char *name,
                                     GAsyncReadyCallback callback, gpointer user_data)
{
  GTask *task = g_task_new (parent, NULL, callback, user_data);

  g_task_set_source_tag (task, ags_compat_choose_destination_async);
  choose (GTK_WINDOW (gtk_widget_get_root (parent)), GTK_FILE_CHOOSER_ACTION_SAVE, title, name,
          task);
}

gpointer
ags_compat_choose_finish (GtkWidget *parent, GAsyncResult *result)
{
  g_return_val_if_fail (g_task_is_valid (result, parent), NULL);

  return g_task_propagate_pointer (G_TASK (result), NULL);
}

static void
launched_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  GError *error = NULL;

  if (launch_finish (source, result, &error))
    g_task_return_boolean (task, TRUE);
  else
    g_task_return_error (task, error);
}

void
ags_compat_open_uri_async (GtkWindow *parent, const char *uri, GAsyncReadyCallback callback,
                           gpointer user_data)
{
  static const char *const schemes[] = { "http", "https", "mailto", NULL };
  g_autoptr (GTask) task = g_task_new (parent, NULL, callback, user_data);
  const char *scheme = g_uri_peek_scheme (uri);

  g_task_set_source_tag (task, ags_compat_open_uri_async);

  if (scheme != NULL && g_strv_contains (schemes, scheme))
    launch (parent, uri, launched_cb, g_steal_pointer (&task));
  else
    g_task_return_new_error (task, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED, "%s",
                             _ ("Only web and email links can be opened"));
}

gboolean
ags_compat_open_uri_finish (GtkWindow *parent, GAsyncResult *result, GError **error)
{
  g_return_val_if_fail (g_task_is_valid (result, parent), FALSE);

  return g_task_propagate_boolean (G_TASK (result), error);
}

GdkRGBA
ags_compat_get_color (GtkWidget *widget, const char *name)
{
  GtkStyleContext *context = gtk_widget_get_style_context (widget);
  GdkRGBA color;

  if (name == NULL || !gtk_style_context_lookup_color (context, name, &color))
    gtk_style_context_get_color (context, &color);
  return color;
}

void
ags_compat_announce (GtkWidget *widget, const char *message)
{
#if GTK_CHECK_VERSION(4, 14, 0)
  GtkATContext *context = gtk_accessible_get_at_context (GTK_ACCESSIBLE (widget));

  /* The context for tests, which may also stand in for a missing bus, crashes on this. */
  if (context != NULL && !g_str_equal (G_OBJECT_TYPE_NAME (context), "GtkTestATContext"))
    gtk_accessible_announce (GTK_ACCESSIBLE (widget), message,
                             GTK_ACCESSIBLE_ANNOUNCEMENT_PRIORITY_MEDIUM);
  g_clear_object (&context);
#endif
}

#if !GTK_CHECK_VERSION(4, 12, 0)

/* GTK names one with a mnemonic by its label as written, and then again as shown. */
static gboolean
needs_name (GtkWidget *widget)
{
  return GTK_IS_BUTTON (widget) || GTK_IS_CHECK_BUTTON (widget);
}

static void
forget_icon (GtkWidget *button)
{
  if (gtk_button_get_icon_name (GTK_BUTTON (button)) != NULL)
    gtk_accessible_reset_relation (GTK_ACCESSIBLE (button), GTK_ACCESSIBLE_RELATION_LABELLED_BY);
}

/* GTK has a button labelled by its icon, which is spoken as “GtkImage”. */
static void
mend_button (GtkWidget *button)
{
  g_signal_handlers_disconnect_by_func (button, forget_icon, NULL);
  g_signal_connect (button, "notify::icon-name", G_CALLBACK (forget_icon), NULL);
  forget_icon (button);
}

#else

/* GTK names one after its label, to which it has given a role that has no name. */
static gboolean
needs_name (GtkWidget *widget)
{
  GtkAccessibleRole role = gtk_accessible_get_accessible_role (GTK_ACCESSIBLE (widget));

  return role == GTK_ACCESSIBLE_ROLE_MENU_ITEM || role == GTK_ACCESSIBLE_ROLE_MENU_ITEM_CHECKBOX
         || role == GTK_ACCESSIBLE_ROLE_MENU_ITEM_RADIO;
}

#define mend_button(button) (void) (button)

#endif

static void
name_control (GtkWidget *control, GParamSpec *pspec, GtkLabel *label)
{
  gtk_accessible_reset_relation (GTK_ACCESSIBLE (control), GTK_ACCESSIBLE_RELATION_LABELLED_BY);
  gtk_accessible_update_property (GTK_ACCESSIBLE (control), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  gtk_label_get_text (label), -1);
}

static void
mend_label (GtkLabel *label)
{
  GtkWidget *control =
      gtk_label_get_mnemonic_widget (label) ?: gtk_widget_get_parent (GTK_WIDGET (label));

  if (!gtk_label_get_use_underline (label) || !needs_name (control))
    return;

  /* GTK puts its own name back when the label or the state changes, and then notifies. */
  g_signal_handlers_disconnect_by_func (control, name_control, label);
  g_signal_connect_object (control, "notify", G_CALLBACK (name_control), label, 0);
  name_control (control, NULL, label);
}

/* A screen reader also meets what a container holds back, which will not be mapped. */
static void
mend (GtkWidget *widget, gboolean is_held_back)
{
  if (GTK_IS_LABEL (widget))
    mend_label (GTK_LABEL (widget));
  else if (GTK_IS_BUTTON (widget))
    mend_button (widget);

  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    if (is_held_back || !gtk_widget_get_child_visible (child))
      mend (child, TRUE);
}

static gboolean
mapped_cb (GSignalInvocationHint *hint, guint n_values, const GValue *values, gpointer user_data)
{
  mend (g_value_get_object (values), FALSE);
  return TRUE;
}

#if !GTK_CHECK_VERSION(4, 14, 0)

static GObjectGetPropertyFunc get_tag_property;

static void
get_tag_property_or_color (GObject *tag, guint id, GValue *value, GParamSpec *pspec)
{
  if (g_str_equal (pspec->name, "foreground"))
    {
      g_value_unset (value);
      g_object_get_property (tag, "foreground-rgba", value);
    }
  else
    get_tag_property (tag, id, value, pspec);
}

/* When a screen reader asks about coloured text, GTK reads a tag's write-only "foreground" as a
 * GdkRGBA, and crashes. This makes it one. */
static void
mend_text_tags (void)
{
  GObjectClass *tag_class = g_type_class_ref (GTK_TYPE_TEXT_TAG);

  g_object_class_find_property (tag_class, "foreground")->flags |= G_PARAM_READABLE;
  get_tag_property = tag_class->get_property;
  tag_class->get_property = get_tag_property_or_color;
}

#else

#define mend_text_tags()

#endif

void
ags_compat_mend_accessibility (void)
{
  /* Which makes its signals. */
  g_type_class_ref (GTK_TYPE_WIDGET);
  g_signal_add_emission_hook (g_signal_lookup ("map", GTK_TYPE_WIDGET), 0, mapped_cb, NULL, NULL);
  mend_text_tags ();
}
