/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/composer/ags-attachment-tray.h"

#include <glib/gi18n.h>

#include "base/ags-property.h"
#include "ui/widgets/ags-attachment-chip.h"
#include "ui/widgets/ags-compat.h"
#include "ui/widgets/ags-text.h"
#include "ui/widgets/ags-widget-util.h"

#define ATTACHMENT_KEY "ags-attachment"
#define MAX_REFUSAL_BYTES 600
#define MAX_REFUSAL_LINES 4

struct _AgsAttachmentTray
{
  GtkBox parent_instance;

  GtkWidget *refusal;
  GtkLabel *refusal_label;
  GtkWidget *strip;
  GtkWidget *chips;

  GtkTextView *text_view;
  GtkDropTarget *drop_target;
  AgsDraft *draft;
  GSignalGroup *draft_signals;
  guint n_pending;
};

G_DEFINE_FINAL_TYPE (AgsAttachmentTray, ags_attachment_tray, GTK_TYPE_BOX)

static gboolean
can_attach (AgsAttachmentTray *self)
{
  return self->draft != NULL && ags_draft_can_attach (self->draft);
}

static gboolean
is_filled (AgsAttachmentTray *self)
{
  return self->draft != NULL && ags_draft_get_attachments (self->draft)->len > 0;
}

/* Returns a reference, for the callback that calls end_work (). */
static gpointer
begin_work (AgsAttachmentTray *self)
{
  self->n_pending++;
  ags_attachment_tray_dismiss_refusal (self);
  ags_notify_changes (self);
  return g_object_ref (self);
}

static void
end_work (AgsAttachmentTray *self, const GError *error)
{
  self->n_pending--;
  ags_notify_changes (self);
  if (error != NULL && self->draft != NULL)
    ags_attachment_tray_show_refusal (self, error->message);
}

static void
attached_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (AgsAttachmentTray) self = user_data;
  const char *remarks = ags_draft_get_remarks (AGS_DRAFT (source), result);
  g_autoptr (GError) error = NULL;

  if (*remarks != '\0')
    gtk_widget_activate_action (GTK_WIDGET (self), "win.show-toast", "s", remarks);
  ags_draft_attach_finish (AGS_DRAFT (source), result, &error);
  end_work (self, error);
}

static void
attach_files (AgsAttachmentTray *self, GSList *files)
{
  GtkTextBuffer *buffer = gtk_text_view_get_buffer (self->text_view);
  g_autoptr (GSList) wanted = NULL;

  for (GSList *link = files; link != NULL; link = link->next)
    {
      g_autofree char *uri = g_file_get_uri (link->data);

      /* A browser offers a link as it would a file. */
      if (g_str_has_prefix (uri, "http:") || g_str_has_prefix (uri, "https:"))
        gtk_text_buffer_insert_interactive_at_cursor (buffer, uri, -1, TRUE);
      else
        wanted = g_slist_prepend (wanted, link->data);
    }

  wanted = g_slist_reverse (wanted);
  if (wanted != NULL)
    ags_draft_attach_files_async (self->draft, wanted, attached_cb, begin_work (self));
}

static void
encode_in_thread (GTask *task, gpointer texture, gpointer data, GCancellable *cancellable)
{
  g_task_return_pointer (task, gdk_texture_save_to_png_bytes (texture),
                         (GDestroyNotify) g_bytes_unref);
}

static void
encoded_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (AgsAttachmentTray) self = user_data;
  g_autoptr (GBytes) png = g_task_propagate_pointer (G_TASK (result), NULL);
  /* Translators: the file name of an image that was pasted or dropped. */
  g_autofree char *name = g_strconcat (_ ("Pasted Image"), ".png", NULL);

  if (can_attach (self))
    ags_draft_attach_bytes_async (self->draft, name, png, attached_cb, begin_work (self));
  end_work (self, NULL);
}

static gboolean
attach_value (AgsAttachmentTray *self, const GValue *value)
{
  g_autoptr (GTask) task = NULL;

  if (!can_attach (self))
    return FALSE;

  if (G_VALUE_HOLDS (value, GDK_TYPE_FILE_LIST))
    attach_files (self, g_value_get_boxed (value));
  else
    {
      task = g_task_new (g_value_get_object (value), NULL, encoded_cb, begin_work (self));
      g_task_run_in_thread (task, encode_in_thread);
    }

  gtk_widget_grab_focus (GTK_WIDGET (self->text_view));
  return TRUE;
}

static void
pasted_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (AgsAttachmentTray) self = user_data;
  g_autoptr (GError) error = NULL;
  const GValue *value = gdk_clipboard_read_value_finish (GDK_CLIPBOARD (source), result, &error);

  if (value != NULL)
    attach_value (self, value);
  end_work (self, error);
}

static void
paste_cb (AgsAttachmentTray *self, GtkWidget *text_view)
{
  GdkClipboard *clipboard = gtk_widget_get_clipboard (text_view);
  GdkContentFormats *formats = gdk_clipboard_get_formats (clipboard);
  gboolean has_files = gdk_content_formats_contain_gtype (formats, GDK_TYPE_FILE_LIST);
  /* Office programs offer a picture of the text that was copied. */
  gboolean has_image = gdk_content_formats_contain_gtype (formats, GDK_TYPE_TEXTURE)
                       && !gdk_content_formats_contain_gtype (formats, G_TYPE_STRING);

  if (!can_attach (self) || !(has_files || has_image))
    return;

  g_signal_stop_emission_by_name (text_view, "paste-clipboard");
  gdk_clipboard_read_value_async (clipboard, has_files ? GDK_TYPE_FILE_LIST : GDK_TYPE_TEXTURE,
                                  G_PRIORITY_DEFAULT, NULL, pasted_cb, begin_work (self));
}

static void
chosen_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  AgsAttachmentTray *self = AGS_ATTACHMENT_TRAY (source);
  g_autoptr (GListModel) chosen = ags_compat_choose_finish (GTK_WIDGET (self), result);
  g_autoslist (GFile) files = NULL;

  if (chosen == NULL || !can_attach (self))
    return;

  for (guint i = g_list_model_get_n_items (chosen); i > 0; i--)
    files = g_slist_prepend (files, g_list_model_get_item (chosen, i - 1));
  attach_files (self, files);
  gtk_widget_grab_focus (GTK_WIDGET (self->text_view));
}

static void
remove_cb (AgsAttachmentTray *self, GtkWidget *button)
{
  gtk_widget_grab_focus (GTK_WIDGET (self->text_view));
  ags_draft_detach (self->draft,
                    g_object_get_data (G_OBJECT (gtk_widget_get_parent (button)), ATTACHMENT_KEY));
}

/* Translators: the file name of a long text that was pasted or dropped. */
#define PASTED_TEXT _ ("Pasted Text")

static gboolean
has_attachment_called (AgsAttachmentTray *self, const char *wanted)
{
  GPtrArray *attachments = ags_draft_get_attachments (self->draft);

  for (guint i = 0; i < attachments->len; i++)
    {
      const char *name;

      g_variant_get (attachments->pdata[i], "(&s&s@ay)", &name, NULL, NULL);
      if (g_str_equal (name, wanted))
        return TRUE;
    }

  return FALSE;
}

/* What could be a message, if @attachment is a text that was pasted; or NULL. */
static GBytes *
get_pasted_text (GVariant *attachment)
{
  g_autoptr (GVariant) bytes = NULL;
  const char *name;

  g_variant_get (attachment, "(&s&s@ay)", &name, NULL, &bytes);
  if (!g_str_has_prefix (name, PASTED_TEXT) || !g_str_has_suffix (name, ".txt")
      || g_variant_get_size (bytes) > AGS_MAX_PROMPT_SIZE)
    return NULL;

  return g_variant_get_data_as_bytes (bytes);
}

static void
unpack_cb (AgsAttachmentTray *self, GtkWidget *button)
{
  g_autoptr (GBytes) text = get_pasted_text (
      g_object_get_data (G_OBJECT (gtk_widget_get_parent (button)), ATTACHMENT_KEY));

  g_signal_emit_by_name (self, "unpacked", text);
  remove_cb (self, button);
}

static void
add_button (AgsAttachmentTray *self, GtkWidget *chip, const char *icon_name, const char *label,
            GCallback clicked)
{
  GtkWidget *button = g_object_new (GTK_TYPE_BUTTON, "icon-name", icon_name, "has-frame", FALSE,
                                    "valign", GTK_ALIGN_CENTER, "tooltip-text", label, NULL);

  ags_widget_set_accessible_label (button, label);
  gtk_widget_add_css_class (button, "circular");
  g_signal_connect_swapped (button, "clicked", clicked, self);
  gtk_box_append (GTK_BOX (chip), button);
}

static GtkWidget *
create_chip (AgsAttachmentTray *self, GVariant *attachment)
{
  GtkWidget *chip = ags_attachment_chip_new (attachment);
  /* Translators: %s is the name of an attached file. */
  g_autofree char *label = g_strdup_printf (_ ("Remove “%s”"), gtk_widget_get_tooltip_text (chip));
  g_autoptr (GBytes) text = get_pasted_text (attachment);

  if (text != NULL)
    add_button (self, chip, "insert-text-symbolic", _ ("Insert as Text"), G_CALLBACK (unpack_cb));
  add_button (self, chip, "window-close-symbolic", label, G_CALLBACK (remove_cb));
  g_object_set_data_full (G_OBJECT (chip), ATTACHMENT_KEY, g_variant_ref (attachment),
                          (GDestroyNotify) g_variant_unref);
  return chip;
}

/* Keeps the chips that it can, and their thumbnails. */
static void
show_attachments (AgsAttachmentTray *self)
{
  GPtrArray *attachments = self->draft != NULL ? ags_draft_get_attachments (self->draft) : NULL;
  guint n_wanted = attachments != NULL ? attachments->len : 0;
  guint n_shown = 0;

  for (GtkWidget *chip = gtk_widget_get_first_child (self->chips), *next; chip != NULL; chip = next)
    {
      next = gtk_widget_get_next_sibling (chip);
      if (n_shown < n_wanted
          && g_object_get_data (G_OBJECT (chip), ATTACHMENT_KEY) == attachments->pdata[n_shown])
        n_shown++;
      else
        gtk_box_remove (GTK_BOX (self->chips), chip);
    }

  for (; n_shown < n_wanted; n_shown++)
    gtk_box_append (GTK_BOX (self->chips), create_chip (self, attachments->pdata[n_shown]));
  gtk_widget_set_visible (self->strip, n_wanted > 0);
  ags_notify_changes (self);
}

static void
allow_drops (AgsAttachmentTray *self)
{
  /* Before the text view, which would take a file for its address. */
  gtk_event_controller_set_propagation_phase (GTK_EVENT_CONTROLLER (self->drop_target),
                                              can_attach (self) ? GTK_PHASE_CAPTURE
                                                                : GTK_PHASE_NONE);
}

static void
ags_attachment_tray_dispose (GObject *object)
{
  AgsAttachmentTray *self = AGS_ATTACHMENT_TRAY (object);

  g_clear_object (&self->draft_signals);
  g_clear_object (&self->draft);
  g_clear_object (&self->drop_target);
  gtk_widget_dispose_template (GTK_WIDGET (self), AGS_TYPE_ATTACHMENT_TRAY);

  G_OBJECT_CLASS (ags_attachment_tray_parent_class)->dispose (object);
}

static void
ags_attachment_tray_class_init (AgsAttachmentTrayClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ags_attachment_tray_dispose;

  AGS_DERIVED_PROPERTY (klass, "idle", G_TYPE_BOOLEAN, ags_attachment_tray_is_idle);
  AGS_DERIVED_PROPERTY (klass, "filled", G_TYPE_BOOLEAN, is_filled);
  AGS_SIGNAL (klass, "unpacked", 1, G_TYPE_BYTES);

  gtk_widget_class_set_css_name (widget_class, "attachmenttray");
  gtk_widget_class_set_template_from_resource (
      widget_class, "/org/example/AgentShell/composer/ags-attachment-tray.ui");
  gtk_widget_class_bind_template_child (widget_class, AgsAttachmentTray, refusal);
  gtk_widget_class_bind_template_child (widget_class, AgsAttachmentTray, refusal_label);
  gtk_widget_class_bind_template_child (widget_class, AgsAttachmentTray, strip);
  gtk_widget_class_bind_template_child (widget_class, AgsAttachmentTray, chips);
  gtk_widget_class_bind_template_callback (widget_class, ags_attachment_tray_dismiss_refusal);
}

static void
ags_attachment_tray_init (AgsAttachmentTray *self)
{
  GType types[] = { GDK_TYPE_FILE_LIST, GDK_TYPE_TEXTURE };

  gtk_widget_init_template (GTK_WIDGET (self));

  self->drop_target = gtk_drop_target_new (G_TYPE_INVALID, GDK_ACTION_COPY);
  gtk_drop_target_set_gtypes (self->drop_target, types, G_N_ELEMENTS (types));
  AGS_WATCH (self, self->drop_target, "drop", attach_value);

  self->draft_signals = g_signal_group_new (AGS_TYPE_DRAFT);
  g_signal_group_connect_swapped (self->draft_signals, "notify::attachments",
                                  G_CALLBACK (show_attachments), self);
  g_signal_group_connect_swapped (self->draft_signals, "notify::can-attach",
                                  G_CALLBACK (allow_drops), self);
}

void
ags_attachment_tray_set_draft (AgsAttachmentTray *self, AgsDraft *draft)
{
  g_signal_group_set_target (self->draft_signals, draft);
  g_set_object (&self->draft, draft);
  ags_attachment_tray_dismiss_refusal (self);
  allow_drops (self);
  show_attachments (self);
}

void
ags_attachment_tray_choose (AgsAttachmentTray *self)
{
  ags_compat_choose_files_async (GTK_WIDGET (self), _ ("Attach Files"), chosen_cb, NULL);
}

void
ags_attachment_tray_take_drops (AgsAttachmentTray *self, GtkWidget *area)
{
  gtk_widget_add_controller (area, g_object_ref (GTK_EVENT_CONTROLLER (self->drop_target)));
}

void
ags_attachment_tray_take_pastes (AgsAttachmentTray *self, GtkTextView *text_view)
{
  self->text_view = text_view;
  AGS_WATCH (self, text_view, "paste-clipboard", paste_cb);
}

gboolean
ags_attachment_tray_attach_text (AgsAttachmentTray *self, GBytes *text)
{
  g_autofree char *name = g_strconcat (PASTED_TEXT, ".txt", NULL);

  if (!can_attach (self))
    return FALSE;

  for (guint number = 2; has_attachment_called (self, name); number++)
    {
      g_free (name);
      name = g_strdup_printf ("%s %u.txt", PASTED_TEXT, number);
    }

  ags_draft_attach_bytes_async (self->draft, name, text, attached_cb, begin_work (self));
  return TRUE;
}

void
ags_attachment_tray_hold (AgsAttachmentTray *self)
{
  begin_work (self);
}

void
ags_attachment_tray_release (AgsAttachmentTray *self)
{
  end_work (self, NULL);
  g_object_unref (self);
}

gboolean
ags_attachment_tray_is_idle (AgsAttachmentTray *self)
{
  return self->n_pending == 0;
}

void
ags_attachment_tray_show_refusal (AgsAttachmentTray *self, const char *reason)
{
  g_autofree char *text = ags_text_shorten (reason, MAX_REFUSAL_BYTES, MAX_REFUSAL_LINES);

  gtk_label_set_label (self->refusal_label, text);
  gtk_widget_set_visible (self->refusal, TRUE);
  ags_compat_announce (GTK_WIDGET (self), text);
}

void
ags_attachment_tray_dismiss_refusal (AgsAttachmentTray *self)
{
  if (self->refusal == NULL)
    return;

  if (gtk_widget_get_focus_child (self->refusal) != NULL)
    gtk_widget_grab_focus (GTK_WIDGET (self->text_view));
  gtk_widget_set_visible (self->refusal, FALSE);
}
