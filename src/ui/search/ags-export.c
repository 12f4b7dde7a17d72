/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/search/ags-export.h"

#include <glib/gi18n.h>

#include "sync/conversation/ags-export.h"
#include "ui/widgets/ags-compat.h"

typedef struct
{
  GtkWidget *parent; /* weak */
  GApplication *application;
  AgsConversation *conversation;
  AgsFormat format;
  GFile *file;
  char *text;
  char *problem;
} Export;

static Export *
export_new (GtkWidget *parent, AgsConversation *conversation, AgsFormat format)
{
  Export *self = g_new0 (Export, 1);

  g_set_weak_pointer (&self->parent, parent);
  self->conversation = g_object_ref (conversation);
  self->format = format;
  return self;
}

static void
export_free (Export *self)
{
  g_clear_weak_pointer (&self->parent);
  g_clear_pointer (&self->application, g_application_release);
  g_object_unref (self->conversation);
  g_clear_object (&self->file);
  g_free (self->text);
  g_free (self->problem);
  g_free (self);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Export, export_free)

G_GNUC_PRINTF (2, 3)
static void
report (Export *self, const char *format, ...)
{
  g_autofree char *message = NULL;
  va_list arguments;

  va_start (arguments, format);
  message = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  if (self->parent != NULL && gtk_widget_get_visible (self->parent))
    gtk_widget_activate_action (self->parent, "win.show-toast", "s", message);
}

static void
saved_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (Export) self = user_data;
  g_autofree char *base = g_file_get_basename (self->file);
  g_autofree char *name = g_filename_display_name (base);
  g_autoptr (GError) error = NULL;

  if (!g_file_replace_contents_finish (self->file, result, NULL, &error))
    /* Translators: %s is the reason. */
    report (self, _ ("Could not export: %s"), error->message);
  else if (self->problem != NULL)
    /* Translators: %s is the reason. */
    report (self, _ ("Exported, but messages may be missing: %s"), self->problem);
  else
    /* Translators: %s is the name of a file. */
    report (self, _ ("Exported as “%s”"), name);
}

static void
save_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  Export *self = user_data;

  self->text = ags_document_export_finish (self->conversation, result, &self->problem);
  g_file_replace_contents_async (self->file, self->text, strlen (self->text), NULL, FALSE,
                                 G_FILE_CREATE_PRIVATE, NULL, saved_cb, self);
}

static void
chosen_cb (GObject *parent, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (Export) self = user_data;

  self->file = ags_compat_choose_finish (GTK_WIDGET (parent), result);
  if (self->file == NULL)
    return;

  /* Closing the window must not lose the file. */
  self->application = g_application_get_default ();
  g_application_hold (self->application);
  ags_document_export_async (self->conversation, self->format, save_cb, self);
  self = NULL;
}

static void
copy_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (Export) self = user_data;

  self->text = ags_document_export_finish (self->conversation, result, &self->problem);
  gdk_clipboard_set_text (gdk_display_get_clipboard (gdk_display_get_default ()), self->text);

  if (self->problem != NULL)
    /* Translators: %s is the reason. */
    report (self, _ ("Copied, but messages may be missing: %s"), self->problem);
  else
    report (self, "%s", _ ("Conversation copied"));
}

void
ags_export_save (GtkWidget *parent, AgsConversation *conversation, const char *format_name)
{
  AgsFormat format = g_str_equal (format_name, "json") ? AGS_FORMAT_JSON : AGS_FORMAT_MARKDOWN;
  g_autofree char *name = ags_document_name_file (
      ags_session_get_title (ags_conversation_get_session (conversation)), format);

  ags_compat_choose_destination_async (parent, _ ("Export Session"), name, chosen_cb,
                                       export_new (parent, conversation, format));
}

void
ags_export_copy (GtkWidget *parent, AgsConversation *conversation)
{
  ags_document_export_async (conversation, AGS_FORMAT_MARKDOWN, copy_cb,
                             export_new (parent, conversation, AGS_FORMAT_MARKDOWN));
}
