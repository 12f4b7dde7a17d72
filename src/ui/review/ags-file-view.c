/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/review/ags-file-view.h"

#include <glib/gi18n.h>

#include "base/ags-fiber.h"
#include "base/ags-property.h"
#include "base/ags-util.h"
#include "ui/review/ags-diff-pane.h"
#include "ui/widgets/ags-text.h"
#include "ui/widgets/ags-widget-util.h"
#include "workspace/ags-files.h"

#define MAX_TITLE_BYTES 1000

struct _AgsFileView
{
  GtkBox parent_instance;

  GtkLabel *title;
  GtkWidget *edit_button;
  AgsDiffPane *lines;
  AdwStatusPage *page;

  AgsWorkplace *workplace;
  GCancellable *cancellable;
  char *path;
  guint number;
  gboolean awaits_link;
};

G_DEFINE_FINAL_TYPE (AgsFileView, ags_file_view, GTK_TYPE_BOX)

typedef struct
{
  const char *path;
  GBytes *bytes;
} Content;

static char *
dup_name (AgsCheckout *checkout, const char *path)
{
  g_autofree char *top = checkout != NULL
                             ? g_strconcat (ags_checkout_get_git (checkout)->folder, "/", NULL)
                             : g_strdup ("");

  return g_utf8_make_valid (g_str_has_prefix (path, top) ? path + strlen (top) : path, -1);
}

static gpointer
split_lines (gpointer data)
{
  const Content *content = data;
  g_autoptr (GString) text = g_string_new_len (g_bytes_get_data (content->bytes, NULL),
                                               (gssize) g_bytes_get_size (content->bytes));
  g_autoptr (AgsChangedFile) diff =
      ags_changed_file_new_unchanged (content->path, text->str, text->len);

  return ags_listed_file_new (diff);
}

static void
show_lines (AgsFileView *self, AgsListedFile *file)
{
  g_autoptr (GPtrArray) files = g_ptr_array_new ();
  AgsDiffList *list = ags_diff_pane_get_list (self->lines);

  g_ptr_array_add (files, file);
  ags_diff_pane_show (self->lines, files, NULL, FALSE);
  gtk_widget_set_visible (GTK_WIDGET (self->lines), TRUE);
  if (self->number > 0)
    ags_diff_list_go_to_line (list, self->number);
}

/* An editor or a file manager on another machine would open on its screen, if it has one. */
static gboolean
is_on_computer (AgsWorkplace *workplace)
{
  AgsHost *host = ags_workplace_get_host (workplace);

  return host != NULL && ags_host_get_name (host) == NULL;
}

static void
load (gpointer data)
{
  AgsFileView *self = data;
  g_autoptr (AgsWorkplace) workplace = g_object_ref (self->workplace);
  g_autofree char *given = g_strdup (self->path), *whole = NULL;
  g_autoptr (GError) error = NULL;
  g_autoptr (GBytes) bytes = ags_workplace_read_file (workplace, given, &whole, &error);
  g_autoptr (AgsListedFile) file =
      bytes != NULL ? ags_fiber_run_in_thread (split_lines, &(Content){ given, bytes }) : NULL;

  if (ags_fiber_is_cancelled ())
    return;

  self->awaits_link = ags_error_is_of_link (error);
  if (!self->awaits_link)
    ags_set_string (&self->path, whole);
  gtk_widget_set_visible (
      self->edit_button,
      is_on_computer (workplace)
          && (bytes != NULL || g_error_matches (error, G_IO_ERROR, G_IO_ERROR_MESSAGE_TOO_LARGE)));

  gtk_widget_set_visible (GTK_WIDGET (self->page), FALSE);
  if (file == NULL)
    ags_status_page_show (self->page, "dialog-warning-symbolic", _ ("Could Not Open File"),
                          error->message);
  else if (file->diff->lines->len == 0)
    ags_status_page_show (self->page, "text-x-generic-symbolic",
                          file->diff->is_binary ? _ ("Binary File") : _ ("Empty File"), NULL);
  else
    show_lines (self, file);
}

static void
reached_cb (AgsFileView *self)
{
  if (!self->awaits_link || self->workplace == NULL)
    return;

  self->awaits_link = FALSE;
  ags_fiber_start (self->cancellable, load, self);
}

static void
hand_over (AgsFileView *view, gboolean (*func) (AgsHost *host, const char *path, GError **error))
{
  g_autoptr (AgsFileView) self = g_object_ref (view);
  g_autoptr (GError) error = NULL;

  if (!func (ags_workplace_get_host (self->workplace), self->path, &error))
    gtk_widget_activate_action (GTK_WIDGET (self), "win.show-toast", "s", error->message);
}

static void
edit (gpointer self)
{
  hand_over (self, ags_files_edit);
}

static void
show (gpointer self)
{
  hand_over (self, ags_files_show);
}

static void
hand_over_action (GtkWidget *widget, const char *action, GVariant *parameter)
{
  ags_fiber_start (NULL, g_str_equal (action, "file.edit") ? edit : show, widget);
}

static void
ags_file_view_dispose (GObject *object)
{
  AgsFileView *self = AGS_FILE_VIEW (object);

  g_cancellable_cancel (self->cancellable);
  g_clear_object (&self->cancellable);
  g_clear_object (&self->workplace);
  g_clear_pointer (&self->path, g_free);
  gtk_widget_dispose_template (GTK_WIDGET (self), AGS_TYPE_FILE_VIEW);

  G_OBJECT_CLASS (ags_file_view_parent_class)->dispose (object);
}

static void
ags_file_view_class_init (AgsFileViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ags_file_view_dispose;

  gtk_widget_class_install_action (widget_class, "file.edit", NULL, hand_over_action);
  gtk_widget_class_install_action (widget_class, "file.show", NULL, hand_over_action);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "chat.hide-details", NULL);

  g_type_ensure (AGS_TYPE_DIFF_PANE);
  gtk_widget_class_set_css_name (widget_class, "reviewview");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/example/AgentShell/review/ags-file-view.ui");
  gtk_widget_class_bind_template_child (widget_class, AgsFileView, title);
  gtk_widget_class_bind_template_child (widget_class, AgsFileView, edit_button);
  gtk_widget_class_bind_template_child (widget_class, AgsFileView, lines);
  gtk_widget_class_bind_template_child (widget_class, AgsFileView, page);
}

static void
ags_file_view_init (AgsFileView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  ags_diff_list_set_name (ags_diff_pane_get_list (self->lines), _ ("Lines"));
  self->cancellable = g_cancellable_new ();
}

GtkWidget *
ags_file_view_new (AgsWorkplace *workplace, const char *path, guint number)
{
  AgsFileView *self = g_object_new (AGS_TYPE_FILE_VIEW, NULL);
  g_autofree char *name = dup_name (ags_workplace_get_checkout (workplace), path);
  g_autofree char *start = ags_text_shorten (name, MAX_TITLE_BYTES, 1);
  g_autofree char *title = ags_text_reveal_controls (start);

  self->workplace = g_object_ref (workplace);
  self->path = g_strdup (path);
  self->number = number;
  gtk_label_set_label (self->title, title);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->title), title);
  AGS_WATCH (self, workplace, "reached", reached_cb);
  ags_fiber_start (self->cancellable, load, self);
  return GTK_WIDGET (self);
}
