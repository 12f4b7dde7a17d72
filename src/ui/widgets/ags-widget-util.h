/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Small helpers for stock widgets. */

#pragma once

#include <adwaita.h>

G_BEGIN_DECLS

void ags_widget_set_accessible_label (GtkWidget *widget, const char *label);

/* A label for plain text that wraps anywhere. @css_class may be NULL. */
GtkWidget *ags_wrapping_label_new (const char *text, const char *css_class);
/* Hides @label if @text is NULL or empty, and lays nothing out again if it is the same. */
void ags_label_show_text (GtkLabel *label, const char *text);
/* Sets @command, where @label has it, in monospace. It may be NULL. Replaces its attributes. */
void ags_label_mark_command (GtkLabel *label, const char *command);
/* The same for any layout of @text. NULL if it lacks @command. */
PangoAttrList *ags_command_attributes_new (const char *text, const char *command);

/* For one that is read-only. Its keys then move a cursor, which a screen reader follows. */
void ags_text_view_show_cursor_on_keys (GtkTextView *view);

/* An icon that only repeats what the text beside it says. */
GtkWidget *ags_decorative_icon_new (const char *icon_name);

/* Shows @widget only while the action of @button is enabled. Give it its parent first: GTK
 * aborts if a widget shows itself while it is being added to one that is mapped. */
void ags_widget_follow_action (GtkWidget *widget, GtkWidget *button);

/* A small flat one, with @name as its tooltip too. */
GtkWidget *ags_icon_button_new (const char *icon_name, const char *name);

/* A button whose label wraps. */
GtkWidget *ags_choice_button_new (const char *label, gboolean has_mnemonic);

/* @description is plain text. It and @icon_name may be NULL. */
void ags_status_page_show (AdwStatusPage *page, const char *icon_name, const char *title,
                           const char *description);

/* A closure for templates, to show a widget only while it has something to say. */
gboolean ags_has_text_cb (gpointer template, const char *text);
/* For such closures: a value for "css-classes". Either may be NULL. */
GStrv ags_css_classes_new (const char *first, const char *second);

void ags_widget_set_css_class (GtkWidget *widget, const char *css_class, gboolean set);
void ags_widget_remove_children (GtkWidget *widget);

G_END_DECLS
