/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Calls that GTK or libadwaita replaced after our oldest versions. No other file checks them. */

#pragma once

#include <adwaita.h>

G_BEGIN_DECLS

/* A sidebar that lies over the content when @window is too narrow for both. It sets the window's
 * "collapsed" property and shares its "show-sidebar", which collapsing leaves alone. */
GtkWidget *ags_compat_split_view_new (AdwApplicationWindow *window, GtkWidget *sidebar,
                                      GtkWidget *content);

/* @content brings its own header bar, and the dialog follows its natural size. */
void ags_compat_present_dialog (GtkWidget *parent, GtkWidget *content, const char *title);
/* For content that scrolls: the dialog keeps this size, as far as the window has room. */
void ags_compat_present_sized_dialog (GtkWidget *parent, GtkWidget *content, const char *title,
                                      int width, int height);
void ags_compat_close_dialog (GtkWidget *content);

/* Asks before something that cannot be undone, in plain text. The dialog that is returned emits
 * "response::confirm" if the user goes ahead. */
GObject *ags_compat_confirm (GtkWidget *parent, const char *heading, const char *body,
                             const char *confirm_label);

/* Tells of something, in plain text. */
GObject *ags_compat_alert (GtkWidget *parent, const char *heading, const char *body);
/* For an alert whose closing gives something up. */
void ags_compat_offer_cancel (GObject *alert);
/* Adds a harmless way to go on from that, for which the dialog emits "response::confirm". */
void ags_compat_suggest (GObject *alert, const char *label);
/* Adds a further way to go ahead, for which the dialog emits "response::@id". */
void ags_compat_add_confirmation (GObject *dialog, const char *id, const char *label);
/* Adds a harmless one, likewise. */
void ags_compat_add_alternative (GObject *dialog, const char *id, const char *label);

void ags_compat_refuse_confirmation (GObject *dialog);
/* @field is in its extra child. */
void ags_compat_focus_alert (GObject *alert, GtkWidget *field);
/* For one that needs no answer any more. It may have gone already. */
void ags_compat_dismiss_alert (GObject *alert);

void ags_compat_show_preferences (GtkWidget *parent, AdwPreferencesPage *page);
void ags_compat_show_about (GtkWidget *parent, const char *first_property,
                            ...) G_GNUC_NULL_TERMINATED;

GtkWidget *ags_compat_shortcut_label_new (const char *accelerator);

void ags_compat_choose_folder_async (GtkWidget *parent, GAsyncReadyCallback callback,
                                     gpointer user_data);
void ags_compat_choose_files_async (GtkWidget *parent, const char *title,
                                    GAsyncReadyCallback callback, gpointer user_data);
void ags_compat_choose_destination_async (GtkWidget *parent, const char *title, const char *name,
                                          GAsyncReadyCallback callback, gpointer user_data);
/* A GFile or, of several files, a GListModel. NULL if nothing was chosen. */
gpointer ags_compat_choose_finish (GtkWidget *parent, GAsyncResult *result);

/* Refuses all but http, https and mailto. */
void ags_compat_open_uri_async (GtkWindow *parent, const char *uri, GAsyncReadyCallback callback,
                                gpointer user_data);
gboolean ags_compat_open_uri_finish (GtkWindow *parent, GAsyncResult *result, GError **error);

/* One of libadwaita's named colours; or, for a @name of NULL, that of the widget's text. */
GdkRGBA ags_compat_get_color (GtkWidget *widget, const char *name);

/* Has a screen reader speak @message, where GTK can. */
void ags_compat_announce (GtkWidget *widget, const char *message);

/* Works around GTK's faults with screen readers, in its own widgets too. Call once. */
void ags_compat_mend_accessibility (void);

G_END_DECLS
